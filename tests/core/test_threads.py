import os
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


def both_threads():
    """The thread of each of two items, which must run at the same time."""
    both_started = threading.Barrier(2, timeout=30)
    with using_threads(2):
        return parallel_map(lambda _: (both_started.wait(), threading.current_thread())[1], range(2))


def test_a_helper_ends_when_no_more_work_comes():
    (helper,) = set(both_threads()) - {threading.current_thread()}
    helper.join(30)
    assert not helper.is_alive()
    assert len(set(both_threads())) == 2


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_does_not_wait_for_its_parents_helpers():
    both_threads()
    if not (child := os.fork()):
        try:
            os._exit(len(set(both_threads())))
        finally:
            os._exit(1)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 2
