from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from forecasting.core.caching import cached_property


def test_two_instances_compute_at_once_and_each_only_once():
    both_inside = Barrier(2, timeout=20)

    class Slow:
        @cached_property
        def turn(self):
            return both_inside.wait()

    instances = Slow(), Slow()
    with ThreadPoolExecutor(2) as pool:
        turns = list(pool.map(lambda each: each.turn, instances))
    assert sorted(turns) == [0, 1]
    assert [each.turn for each in instances] == turns
