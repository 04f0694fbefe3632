"""Sage crashes after a collection on another thread, so none may happen while our threads run."""

import gc
import multiprocessing
import threading
import weakref

import pytest

from isokat.base.garbage import collected_on_this_thread
from isokat.kat import Workers, generate, workers
from isokat.kat.crosscheck import crosscheck
from isokat.protocols import CSIDH, Yoo
from support.running import run_python


@pytest.fixture
def collecting_threads(monkeypatch):
    """Make collections constant, and note the thread of each."""
    monkeypatch.setattr(workers, "_WARM_UP_SECONDS", 0)
    threads, thresholds = set(), gc.get_threshold()
    gc.callbacks.append(lambda *_: threads.add(threading.current_thread()))
    gc.set_threshold(1)
    yield threads
    gc.set_threshold(*thresholds)
    gc.callbacks.pop()


def ours(threads):
    """Leave out the threads that outlive the call, such as the test runner's."""
    return {thread for thread in threads if not thread.is_alive()}


@pytest.mark.parametrize("batched", [True, False])
def test_signing_threads_never_collect(collecting_threads, batched):
    Yoo("yoo-toy").sign(5, b"", "seed", jobs=2, batched=batched)
    assert collecting_threads and not ours(collecting_threads)


def test_a_process_pools_threads_never_collect(collecting_threads):
    assert list(Workers(2).map(abs, range(-30, 0))) == list(range(30, 0, -1))
    assert collecting_threads and not ours(collecting_threads)


def test_cycles_are_still_freed():
    with collected_on_this_thread() as collect:
        cycle = threading.Event()
        cycle.itself, watch = cycle, weakref.ref(cycle)
        del cycle
        assert watch() is not None
        collect()
        assert watch() is None
    assert gc.isenabled()


def test_a_collector_that_was_off_stays_off():
    with collected_on_this_thread():
        with collected_on_this_thread():
            pass
        assert not gc.isenabled()


def interrupt(done, total):
    if not gc.isenabled():
        raise KeyboardInterrupt


@pytest.mark.parametrize(
    "run",
    [
        lambda folder, **options: generate("csidh-toy", folder, **options),
        lambda folder, **options: generate("sike-p434", folder, format="rsp", **options),
        lambda _, **options: crosscheck("csidh-toy", CSIDH("csidh-toy"), seed="s", **options),
        lambda _, workers, **options: Yoo("yoo-toy").sign(5, b"", jobs=2, **options),
    ],
)
def test_an_interrupt_leaves_no_worker_and_the_collector_on(tmp_path, monkeypatch, run):
    monkeypatch.setattr(workers, "_WARM_UP_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt) as kept_as_in_a_notebook:
        run(tmp_path, workers=Workers(2), progress=interrupt)
    assert gc.isenabled() and not multiprocessing.active_children()
    del kept_as_in_a_notebook


def test_workers_end_with_a_parent_that_is_killed():
    """They hold its standard output, so the call returns only once they have ended."""
    code = (
        "import os\n"
        "from isokat.kat import workers\n"
        "workers._WARM_UP_SECONDS = 0\n"
        "for result in workers.Workers(2).map(abs, range(-9, 0)):\n"
        "    print(result, flush=True)\n"
        "    os.kill(os.getpid(), 9)"
    )
    assert run_python(code)[:2] == (-9, "9\n")
