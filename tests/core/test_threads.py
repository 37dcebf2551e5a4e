import os
import sys
import threading
import time
import weakref

import numpy as np
import pytest

from wekalike.core.errors import UsageError
from wekalike.core.monitor import WekalikeNotice, notice, progress
from wekalike.core.parallel import threads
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


def on_the_helper(function):
    """What `function` gives on the second of two threads."""
    both_started, first = threading.Barrier(2, timeout=30), threading.current_thread()

    def work(_):
        both_started.wait()
        return [] if threading.current_thread() is first else [function()]

    with using_threads(2):
        (result,) = sum(parallel_map(work, range(2)), [])
    return result


def test_an_exit_on_a_helper_reaches_the_caller():
    with pytest.raises(SystemExit, match="3"):
        on_the_helper(lambda: sys.exit(3))


def test_a_helper_treats_floating_point_errors_as_its_caller_does():
    with np.errstate(divide="raise", over="ignore"):
        assert on_the_helper(np.geterr) == np.geterr()


def test_work_goes_on_when_no_thread_can_be_started(monkeypatch):
    def refuse(task):
        raise RuntimeError("can't start new thread")

    with monkeypatch.context() as patch, using_threads(2):
        patch.setattr(threads, "start_helper", refuse)
        assert parallel_map(abs, [-1, -2, -3]) == [1, 2, 3]
    assert len(set(both_threads())) == 2


def test_the_items_are_freed_without_the_garbage_collector():
    items = [np.zeros(1), np.zeros(1)]
    watched = weakref.ref(items[0])
    with using_threads(2):
        parallel_map(len, items)
    del items
    assert watched() is None


@pytest.mark.parametrize("count", [0, -1])
def test_fewer_than_one_thread_is_refused(count):
    with pytest.raises(UsageError, match="at least 1"), using_threads(count):
        pass


def test_a_notice_points_at_the_callers_line_from_any_thread():
    both_started = threading.Barrier(2, timeout=30)

    def speak(text):
        both_started.wait()
        notice(text)

    with using_threads(2), pytest.warns(WekalikeNotice) as heard:
        line = sys._getframe().f_lineno + 1
        parallel_map(speak, ["one", "two"])
    assert [(each.filename, each.lineno) for each in heard] == [(__file__, line)] * 2
