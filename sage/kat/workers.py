"""Running tasks on several cores, with results in order and a bounded number in flight."""

import os
import signal
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from dataclasses import dataclass
from itertools import chain, islice
from multiprocessing import get_context
from typing import Any, TypeVar

from isokat.base.errors import InputError

MAX_JOBS = 1024

# Work that ends sooner than this stays in the calling process: starting workers would cost more.
_WARM_UP_SECONDS = 0.1

T = TypeVar("T")
Result = TypeVar("Result")


def available_cores() -> int:
    """Return the number of cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """Yield lists of `size` items, the last perhaps shorter."""
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk


@dataclass(frozen=True)
class Workers:
    """Where tasks run: in this process, or in `jobs` others. The results are the same.

    Workers are processes, because Sage and PARI must stay on a main thread. As with any use of
    `multiprocessing`, a script that asks for more than one job needs a `__main__` guard.
    """

    jobs: int = 1

    def __post_init__(self) -> None:
        if not 1 <= self.jobs <= MAX_JOBS:
            raise InputError(f"jobs must lie between 1 and {MAX_JOBS}, not {self.jobs}")

    def map(self, function: Callable[[T], Result], tasks: Iterable[T]) -> Iterator[Result]:
        """Yield `function(task)` for each task, in order. Both must be picklable."""
        pending = iter(tasks)
        deadline = time.monotonic() + _WARM_UP_SECONDS
        for task in pending:
            if self.jobs > 1 and time.monotonic() > deadline:
                yield from self._map_in_processes(function, chain([task], pending))
            else:
                yield function(task)

    def _map_in_processes(
        self, function: Callable[[T], Result], tasks: Iterable[T]
    ) -> Iterator[Result]:
        pool: Any = ProcessPoolExecutor(
            self.jobs, get_context("spawn"), signal.signal, (signal.SIGINT, signal.SIG_IGN)
        )
        try:
            yield from _in_order(pool, function, tasks, window=4 * self.jobs)
        finally:
            for process in list(pool._processes.values()):  # public only from Python 3.14
                process.kill()
            pool.shutdown(cancel_futures=True)


def _in_order(
    pool: Executor, function: Callable[[T], Result], tasks: Iterable[T], window: int
) -> Iterator[Result]:
    running: deque[Future[Result]] = deque()
    for task in tasks:
        running.append(pool.submit(function, task))
        if len(running) >= window:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()
