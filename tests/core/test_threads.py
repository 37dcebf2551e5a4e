import threading
import time

import pytest

from wekalike.core.monitor import progress
from wekalike.core.parallel.threads import parallel_map, using_threads


@pytest.mark.parametrize("count", [1, 3])
def test_nested_calls_keep_their_order_and_stay_within_the_thread_count(count):
    running, most, lock = set(), [0], threading.Lock()

    def square(number):
        with lock:
            running.add(threading.get_ident())
            most[0] = max(most[0], len(running))
        time.sleep(0.002)
        running.remove(threading.get_ident())
        return number * number

    with using_threads(count):
        assert parallel_map(lambda n: parallel_map(square, range(n)), range(8)) == [
            [i * i for i in range(n)] for n in range(8)
        ]
    assert most[0] <= count


def test_one_failure_stops_the_other_threads():
    both_started = threading.Barrier(2, timeout=30)

    def work(number):
        both_started.wait()
        if number:
            raise ValueError("the cause")
        with progress("Endless", 1) as step:
            while True:
                step.advance()

    with using_threads(2), pytest.raises(ValueError, match="the cause"):
        parallel_map(work, [0, 1])
