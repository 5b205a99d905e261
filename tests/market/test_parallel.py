import time
from types import SimpleNamespace

from forecasting.core.errors import InputError
from forecasting.market.parallel import run_all

CASINOS = [SimpleNamespace(name=f"Casino {number}", number=number) for number in range(40)]


def test_an_unexpected_fault_in_one_series_does_not_stop_the_rest():
    first, second = run_all(lambda casino: 1 / casino.number, CASINOS[:2])
    assert (type(first), second) == (InputError, 1)


def test_stopping_one_run_leaves_another_visitors_whole(tmp_path):
    def work(casino):
        time.sleep(0.03)
        return casino.number

    def noted(casino):
        (tmp_path / casino.name).touch()
        time.sleep(0.3)

    stopped, other = run_all(noted, CASINOS, 2), run_all(work, CASINOS[:10], 2)
    next(stopped)
    first = next(other)
    stopped.close()
    assert [first, *other] == list(range(10))
    assert len(list(tmp_path.iterdir())) < len(CASINOS)
