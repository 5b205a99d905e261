from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from forecasting.core import caching
from forecasting.core.caching import cached_property, keep_within_memory, remembered


def test_two_instances_compute_at_once_and_each_only_once():
    both_inside = Barrier(2, timeout=20)

    class Slow:
        @cached_property
        def turn(self):
            return both_inside.wait()

    instances = Slow(), Slow()
    with ThreadPoolExecutor(2) as pool:
        turns = list(pool.map(lambda instance: instance.turn, instances))
    assert sorted(turns) == [0, 1]
    assert [instance.turn for instance in instances] == turns


def test_results_are_kept_until_the_process_has_grown_too_much(monkeypatch):
    result_for = remembered(2)(lambda key: object())
    first = result_for("key")
    monkeypatch.setattr(caching, "_size_when_cleared", 0)
    monkeypatch.setattr(caching, "_MOST_GROWTH", 1)
    keep_within_memory()
    assert result_for("key") is first
    monkeypatch.setattr(caching, "_MOST_GROWTH", 0)
    keep_within_memory()
    assert result_for("key") is not first
