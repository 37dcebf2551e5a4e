"""Where folds and parts of a table are worked on: this machine's threads, unless a cluster is in use."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from wekalike.core.monitor import progress
from wekalike.core.parallel.threads import parallel_map

if TYPE_CHECKING:
    from wekalike.core.parallel.parts import Parts

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Result = TypeVar("Result")


class Workers:
    """Local threads. Functions given here must be defined at a module's top level, so that they can travel."""

    def run(
        self, function: Callable[[Any, Any], Any], shared: Any, tasks: Sequence[Any], done: Callable[[int, Any], None]
    ) -> None:
        """Call `done(position, function(shared, task))` for each task, in any order and from any thread."""
        parallel_map(lambda position: done(position, function(shared, tasks[position])), range(len(tasks)))

    def place(self, function: Callable[[Task], Result], tasks: Sequence[Task]) -> "Parts[Result]":
        """`function(task)` for each task, left where it was made."""
        from wekalike.core.parallel.parts import LocalParts

        return LocalParts(parallel_map(function, tasks))


_in_use = [Workers()]


def current_workers() -> Workers:
    return _in_use[-1]


@contextmanager
def using_workers(workers: Workers) -> Iterator[None]:
    _in_use.append(workers)
    try:
        yield
    finally:
        _in_use.remove(workers)


def spread(
    label: str,
    function: Callable[[Shared, Task], Result],
    shared: Shared,
    tasks: Sequence[Task],
    on_result: Callable[[Task, Result], None] | None = None,
) -> list[Result]:
    """`function(shared, task)` for each task, in order. `shared` goes to each worker once."""
    results: dict[int, Result] = {}

    def done(position: int, result: Result) -> None:
        results[position] = result
        if on_result:
            on_result(tasks[position], result)
        step.advance()

    with progress(label, len(tasks)) as step:
        current_workers().run(function, shared, tasks, done)
    return [results[position] for position in range(len(tasks))]
