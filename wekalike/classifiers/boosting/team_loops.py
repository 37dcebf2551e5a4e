# mypy: ignore-errors
# ruff: noqa: F821
"""Threads that share many short jobs without the GIL, and meet at locks after each."""

import cython
from cython.cimports.cpython.pythread import (
    PyThread_acquire_lock,
    PyThread_allocate_lock,
    PyThread_free_lock,
    PyThread_release_lock,
)
from cython.cimports.libc.string import memset

from wekalike.core.parallel.threads import parallel_map


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def wait_for(lock: PyThread_type_lock) -> cython.void:
    """Most waits are shorter than falling asleep and waking would be."""
    for _ in range(1200):
        if PyThread_acquire_lock(lock, 0):
            return
    PyThread_acquire_lock(lock, 1)


@cython.cfunc
@cython.exceptval(check=True)
def held_lock() -> PyThread_type_lock:
    lock: PyThread_type_lock = PyThread_allocate_lock()
    if not lock:
        raise MemoryError
    PyThread_acquire_lock(lock, 1)
    return lock


class Team:
    """A leader, and a helper for each further shard. The leader does the shards of helpers that have not come."""

    def __init__(self, shards: cython.int):
        self.shards = min(shards, MOST_SHARDS)
        for shard in range(1, self.shards):
            self.started[shard] = held_lock()
            self.finished[shard] = held_lock()

    def __dealloc__(self):
        for shard in range(1, self.shards):
            if self.started[shard]:
                PyThread_free_lock(self.started[shard])
            if self.finished[shard]:
                PyThread_free_lock(self.finished[shard])

    def lead(self, action):
        """The result of `action`, during which idle cores help with each job that it runs."""

        def take_part(shard):
            if shard:
                return self.help(shard)
            try:
                return action()
            finally:
                self.close()

        self.is_open = True
        try:
            return parallel_map(take_part, range(self.shards))[0] if self.shards > 1 else action()
        finally:
            self.close()  # Ctrl-C may come after a helper has started, and before the leader has

    def help(self, shard: cython.int):
        """Work on a shard until the team is closed. The GIL keeps coming and closing apart."""
        stays: cython.bint = self.is_open
        self.present[shard] = stays
        with cython.nogil:
            while stays:
                wait_for(self.started[shard])
                stays = self.job != LEAVE
                self.work(shard)
                PyThread_release_lock(self.finished[shard])

    def close(self):
        self.is_open = False
        with cython.nogil:
            self.run(LEAVE)
        memset(self.present, 0, cython.sizeof(self.present))

    def run(self, job):
        """Have `work` done on every shard, and wait for it."""
        is_helped = cython.declare(cython.bint[MOST_SHARDS])
        shard: cython.int
        self.job = job
        for shard in range(self.shards):
            is_helped[shard] = self.present[shard]
            if is_helped[shard]:
                PyThread_release_lock(self.started[shard])
        for shard in range(self.shards):
            if not is_helped[shard]:
                self.work(shard)
        for shard in range(self.shards):
            if is_helped[shard]:
                wait_for(self.finished[shard])

    def work(self, shard):
        """A subclass does `self.job` on one shard. It does nothing for LEAVE."""
