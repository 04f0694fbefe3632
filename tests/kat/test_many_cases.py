"""Jobs, clusters and resuming change nothing in the result."""

import os
import signal
import socket
from functools import partial
from itertools import islice

import pytest

from isokat.base.errors import InputError
from isokat.base.garbage import collected_on_this_thread
from isokat.kat import Workers, building, generate, journal, verify
from isokat.kat import workers as workers_module
from isokat.kat.answers import answer
from isokat.kat.journal import Journal
from support.memory import peak


def many(folder, count=130, **options):
    return generate("heo-toy", folder, count=count, force=True, **options)


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    return many(tmp_path_factory.mktemp("serial")).read_bytes()


def test_two_jobs_give_the_same_bytes(tmp_path, monkeypatch, expected):
    monkeypatch.setattr(workers_module, "_WARM_UP_SECONDS", 0)
    path = many(tmp_path, workers=Workers(2))
    assert path.read_bytes() == expected
    assert verify(path, workers=Workers(2)).to_json() == verify(path).to_json()


def test_a_killed_worker_process_is_reported(monkeypatch):
    monkeypatch.setattr(workers_module, "_WARM_UP_SECONDS", 0)
    with pytest.raises(InputError, match="worker process was killed"):
        list(Workers(2).map(os._exit, [1, 1]))


def test_a_batch_is_its_cases_one_at_a_time(tmp_path, monkeypatch, expected):
    monkeypatch.setattr(
        building, "answer_all", lambda s, op, inputs: [answer(s, op, given) for given in inputs]
    )
    assert many(tmp_path).read_bytes() == expected


@pytest.mark.parametrize("damage", [0, 10])
def test_an_interrupted_run_resumes(tmp_path, monkeypatch, expected, damage):
    monkeypatch.setattr(journal, "_WORTHWHILE_SECONDS", 0)
    computed, totals, answer_all = [], [], building.answer_all
    monkeypatch.setattr(building, "answer_all", lambda *a: computed.append(1) or answer_all(*a))

    def interrupt(done, total):
        totals.append(total)
        if done == 20:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as stopped:
        many(tmp_path, workers=Workers(journal=Journal(tmp_path / "cache")), progress=interrupt)
    del stopped
    [left] = (tmp_path / "cache").iterdir()
    os.truncate(left, left.stat().st_size - damage)
    path = many(tmp_path, workers=Workers(journal=Journal(tmp_path / "cache", resume=True)))
    assert path.read_bytes() == expected
    assert damage or len(computed) == totals[0]
    assert not list((tmp_path / "cache").iterdir())


def test_a_journal_is_reused_only_for_the_same_tasks(tmp_path):
    workers = Workers(journal=Journal(tmp_path, resume=True))
    first = workers.map(abs, [-1, -2, -3, -4])
    assert list(islice(first, 3)) == [1, 2, 3]
    first.close()
    assert list(workers.map(abs, [-1, -5, -3])) == [1, 5, 3]


def test_the_same_run_twice_at_once_and_a_journal_of_last_week(tmp_path):
    (tmp_path / "old.journal").touch()
    os.utime(tmp_path / "old.journal", (0, 0))
    first, second = (Workers(journal=Journal(tmp_path, True)).map(abs, [-1, -2]) for _ in "ab")
    assert list(zip(first, second, strict=True)) == [(1, 1), (2, 2)]
    assert not list(tmp_path.iterdir())


def test_a_cache_that_cannot_be_written_does_not_stop_the_run(tmp_path):
    (tmp_path / "file").touch()
    assert list(Workers(journal=Journal(tmp_path / "file")).map(abs, [-1])) == [1]


@pytest.mark.slow
def test_the_cases_of_a_long_file_are_not_held_in_memory(tmp_path):
    """Held cases would take several times their text. Buffers fill too, but by under a megabyte."""
    peaks, sizes = [], []
    verify(many(tmp_path, 1))  # imports and caches
    for count in 200, 2000:
        peaks.append(peak(lambda n: verify(many(tmp_path, n)), count))
        sizes.append((tmp_path / "heo-toy.json").stat().st_size)
    assert peaks[1] - peaks[0] < 0.75 * (sizes[1] - sizes[0])


def test_a_dask_cluster_gives_the_same_bytes_though_a_worker_dies(tmp_path, expected):
    distributed = pytest.importorskip("distributed", reason="needs the extra isokat[dask]")
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    local = partial(distributed.LocalCluster, host="127.0.0.1", **options)
    with collected_on_this_thread(), local() as cluster:  # its scheduler is a thread of ours
        victim = cluster.workers[0].pid

        def kill_a_worker(done, total):
            if done == 5:
                os.kill(victim, signal.SIGKILL)

        workers = Workers(scheduler=cluster.scheduler_address)
        path = many(tmp_path, workers=workers, progress=kill_a_worker)
        assert cluster.workers[0].pid != victim
        assert path.read_bytes() == expected
        assert verify(path, workers=workers)
        with pytest.raises(InputError, match="native backend only"):
            verify(path, workers=workers, backend="reference")


def test_an_absent_scheduler_is_named(tmp_path, monkeypatch):
    pytest.importorskip("distributed", reason="needs the extra isokat[dask]")
    monkeypatch.setattr(workers_module, "_CLUSTER_SECONDS", 0.3)
    with socket.socket() as ours:  # bound, and not listening
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="cannot reach a Dask scheduler"):
            many(tmp_path, workers=Workers(scheduler=f"127.0.0.1:{ours.getsockname()[1]}"))


def test_a_dask_cluster_that_loses_its_last_worker(tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed", reason="needs the extra isokat[dask]")
    options = {"n_workers": 1, "threads_per_worker": 1, "dashboard_address": None}
    with (
        collected_on_this_thread(),
        distributed.LocalCluster(host="127.0.0.1", **options) as cluster,
    ):
        workers = Workers(scheduler=cluster.scheduler_address)
        with monkeypatch.context() as patch:
            patch.setattr(workers_module, "version", lambda name: "0.0.0")
            patch.setattr(distributed.Client, "run", lambda *_: {"worker": "9.9.9"})
            with pytest.raises(InputError, match="a worker has isokat 9.9.9"):
                many(tmp_path, workers=workers)

        def end_the_worker(done, total):
            monkeypatch.setattr(workers_module, "_CLUSTER_SECONDS", 0.5)
            cluster.sync(cluster.workers[0].close)

        with pytest.raises(InputError, match="no workers left"):
            many(tmp_path, workers=workers, progress=end_the_worker)
