"""One pool of threads for kernels, which survives `fork` and obeys the user's thread limits.

numba's own `prange` dies after `fork` or under Python threads, depending on its back end.
"""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

import scipy.linalg  # noqa: F401  (loads SciPy's BLAS, so that the controller finds it)
from threadpoolctl import ThreadpoolController

Result = TypeVar("Result")

# Seconds of work that repay waking a thread several times over.
_SMALLEST_CHUNK = 1.5e-4
# Enough to balance a few dozen cores; each chunk costs a call and an accumulator.
_MOST_CHUNKS = 32


@cache
def _libraries() -> list[Any]:
    return list(ThreadpoolController().lib_controllers)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Workers:
    """While entered, BLAS keeps to one thread, so that its idle threads do not spin beside ours."""

    def __init__(self) -> None:
        self._limits: list[tuple[Any, int]] = []
        self._count = 1
        self._own = threading.local()
        self._restart()

    def _restart(self) -> None:
        self._restore()
        self._lock = threading.Lock()
        self._users = 0
        self._pool = ThreadPoolExecutor(max(os.cpu_count() or 1, 2), "oddsfit")

    def _restore(self) -> None:
        while self._limits:
            library, limit = self._limits.pop()
            library.set_num_threads(limit)

    def __enter__(self) -> None:
        with self._lock:
            self._users += 1
            if self._users > 1:
                return
            limits = [(library, library.num_threads or 1) for library in _libraries()]
            stated = os.environ.get("OMP_NUM_THREADS", "")
            allowed = int(stated) if stated.isdigit() else _cores()
            self._count = max(1, min(allowed, _cores(), *(limit for _, limit in limits)))
            self._limits = [pair for pair in limits if pair[0].user_api == "blas" and pair[1] > 1]
            for library, _ in self._limits:
                library.set_num_threads(1)

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users = max(self._users - 1, 0)
            if not self._users:
                self._restore()

    def allowed(self) -> int:
        """How many threads may work at once."""
        with self:
            return self._count

    @contextmanager
    def alone(self, wanted: bool = True) -> Iterator[None]:
        """This thread gets no help in the block, since the other cores have work of their own."""
        before, self._own.alone = getattr(self._own, "alone", False), wanted
        try:
            with self:
                yield
        finally:
            self._own.alone = before

    def map(self, task: Callable[[int], Result], count: int) -> list[Result]:
        """`[task(0), ..., task(count - 1)]`, shared between this thread and the pool."""
        if count == 1:
            return [task(0)]
        if getattr(self._own, "alone", False):
            return [task(index) for index in range(count)]
        results: list[Any] = [None] * count
        pending = iter(range(count))

        def work() -> None:
            for index in pending:
                results[index] = task(index)

        with self:
            helpers = [self._pool.submit(work) for _ in range(min(self._count, count) - 1)]
            try:
                work()
            finally:
                for helper in helpers:
                    if not helper.cancel():
                        helper.result()
        return results


workers = _Workers()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=workers._restart)


def chunk_count(seconds: float, most: float = _MOST_CHUNKS) -> int:
    """Into how many chunks to cut a job: a power of two, from the job's size alone.

    The number of threads has no say, so sums come out the same to the last bit on any number.
    """
    wanted = int(min(seconds / _SMALLEST_CHUNK, most, _MOST_CHUNKS))
    return 1 << max(wanted.bit_length() - 1, 0)
