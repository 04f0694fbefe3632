"""Running tasks on several cores or machines, with a bounded number in flight."""

import os
import signal
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from itertools import chain, islice
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, Pipe
from platform import python_version_tuple
from threading import Thread
from typing import Any, NamedTuple, TypeVar

from isokat.base.errors import InputError, brief
from isokat.base.garbage import collected_on_this_thread
from isokat.kat.journal import Journal

MAX_JOBS = 1024

# Work that ends sooner than this stays in the calling process: starting workers would cost more.
_WARM_UP_SECONDS = 0.1
_CLUSTER_SECONDS = 10
_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

T = TypeVar("T")
Result = TypeVar("Result")
Submit = Callable[[Callable[[Any], Any], Any], Any]
"""Starts a function on a task, and returns a future."""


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
    """Where tasks run: in this process, in `jobs` others, or on the Dask cluster at `scheduler`.

    The results are the same. Local workers are processes, because Sage must stay on a main thread.
    Dask runs tasks on threads, so it takes the native backend only. A `journal` lets an
    interrupted run resume.
    """

    jobs: int = 1
    scheduler: str | None = None
    journal: Journal | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.jobs <= MAX_JOBS:
            raise InputError(f"jobs must lie between 1 and {MAX_JOBS}, not {self.jobs}")

    def require_backend(self, backend: str) -> None:
        """Refuse a backend that these workers cannot run.

        :meta private:
        """
        if self.scheduler is not None and backend != "native":
            raise InputError("a Dask cluster runs the native backend only")

    def map(self, function: Callable[[T], Result], tasks: Iterable[T]) -> Generator[Result]:
        """Yield `function(task)` for each task, in order. Both must be picklable.

        Closing the generator ends the workers.

        :meta private:
        """
        if self.journal is None:
            yield from self._compute(function, tasks)
        else:
            yield from self.journal.map(self._compute, function, tasks)

    def _compute(self, function: Callable[[T], Result], tasks: Iterable[T]) -> Iterator[Result]:
        pending = iter(tasks)
        if self.scheduler is not None:
            with collected_on_this_thread() as collect, _cluster(self.scheduler) as (submit, size):
                yield from _in_order(submit, function, pending, 4 * size, collect)
            return
        deadline = time.monotonic() + _WARM_UP_SECONDS
        for task in pending:
            if self.jobs == 1 or time.monotonic() < deadline:
                yield function(task)
                continue
            rest = chain([task], pending)
            with collected_on_this_thread() as collect, _processes(self.jobs) as submit:
                yield from _in_order(submit, function, rest, 4 * self.jobs, collect)


def _in_order(
    submit: Submit,
    function: Callable[[T], Result],
    tasks: Iterable[T],
    window: int,
    collect: Callable[[], None],
) -> Iterator[Result]:
    running: deque[Any] = deque()
    for task in tasks:
        running.append(submit(function, task))
        if len(running) >= window:
            collect()
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


def _end_with_parent(lifeline: Connection) -> None:
    """Run in each worker: leave the signals to the parent, and never outlive its end of a pipe."""

    def watch() -> None:
        lifeline.poll(None)
        os._exit(1)

    for number in _SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    Thread(target=watch, daemon=True).start()


@contextmanager
def _signals_held() -> Iterator[None]:
    """A process that starts here inherits the mask, so Ctrl-C cannot hit it while it loads."""
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, _SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


@contextmanager
def _processes(jobs: int) -> Iterator[Submit]:
    from loky import ProcessPoolExecutor

    theirs, ours = Pipe(duplex=False)
    with _signals_held():
        resource_tracker.ensure_running()  # now, since in Python 3.11 its start lifts the mask
        pool = ProcessPoolExecutor(jobs, initializer=_end_with_parent, initargs=(theirs,))
    with theirs, ours:
        try:
            yield _signals_held()(pool.submit)
        except BrokenExecutor:
            raise InputError("a worker process was killed; perhaps memory ran out") from None
        finally:
            pool.shutdown(kill_workers=True)


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Submit, int]]:
    """Connect to Dask, which gives a dead worker's tasks to the others."""
    try:
        import distributed
    except ModuleNotFoundError:
        raise InputError("a scheduler needs Dask: install the extra isokat[dask]") from None
    try:
        client = distributed.Client(address, timeout=_CLUSTER_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {brief(address)}: {error}") from None
    except Exception as error:  # the handshake of another version can fail in any way
        raise _other_version(f"connecting gave {brief(error, 200)}") from None
    with client:
        size = _require_our_cluster(client, address)

        def submit(function: Callable[[Any], Any], task: Any) -> Any:
            return _ClusterTask(client, client.submit(partial(function, task), pure=False))

        try:
            yield submit, size
        except (distributed.KilledWorker, CancelledError) as error:
            raise InputError(f"the Dask cluster lost a task: {error}") from None


def _other_version(detail: str) -> InputError:
    ours = f"isokat {version('isokat')}, distributed {version('distributed')}"
    python = ".".join(python_version_tuple()[:2])
    return InputError(f"the Dask cluster needs {ours} and Python {python} throughout; {detail}")


def _require_our_cluster(client: Any, address: str) -> int:
    """Return the number of threads of a cluster that runs what we run."""

    def essentials(packages: dict[str, str]) -> tuple[str, list[str]]:
        return packages["distributed"], packages["python"].split(".")[:2]

    try:
        found = client.get_versions()
        parties = [found["scheduler"], *found["workers"].values()]
        ours = essentials(found["client"]["packages"])
        if others := [x["packages"] for x in parties if essentials(x["packages"]) != ours]:
            distributed, python = essentials(others[0])
            raise _other_version(f"it has distributed {distributed} and Python {'.'.join(python)}")
        client.wait_for_workers(1, timeout=_CLUSTER_SECONDS)
        if releases := set(client.run(version, "isokat").values()) - {version("isokat")}:
            raise _other_version(f"a worker has isokat {min(releases)}")
        return sum(client.nthreads().values())
    except InputError:
        raise
    except TimeoutError:
        raise InputError(f"the Dask scheduler at {brief(address)} has no workers") from None
    except Exception as error:  # isokat is missing, or the messages of another version
        raise _other_version(f"asking for its versions gave {brief(error, 200)}") from None


class _ClusterTask(NamedTuple):
    """A future that stops waiting once the cluster has no workers, which Dask's does not."""

    client: Any
    future: Any

    def result(self) -> Any:
        while True:
            with suppress(TimeoutError):
                return self.future.result(timeout=1)
            try:
                self.client.wait_for_workers(1, timeout=_CLUSTER_SECONDS)
            except (TimeoutError, OSError):
                raise InputError("the Dask cluster has no workers left") from None
