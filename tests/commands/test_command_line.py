import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

from isokat.benchmarks import bench
from isokat.parameters import built_in_sets
from support.paths import ROOT
from support.running import ISOKAT, run_main, run_python

TOY = ROOT / "vectors" / "csidh-toy.json"


def test_list_names_every_set(capsys):
    names = [parameters.name for parameters in built_in_sets()]
    assert [row["name"] for row in json.loads(run_main(capsys, "list", "--json").out)] == names
    assert [line.split()[0] for line in run_main(capsys, "list").out.splitlines()[2:]] == names


def test_generate_then_verify(capsys, tmp_path):
    path = tmp_path / "new" / "heo-toy.json"
    options = "--out", path.parent, "--seed", 'a "seed" é', "--count", 3, "--jobs", 1
    assert run_main(capsys, "generate", "HEOTOY", *options)[:2] == (0, f"{path}\n")
    document = json.loads(path.read_text())
    assert document["seed"] == 'a "seed" é'
    [keys] = [g["tests"] for g in document["testGroups"] if g["comment"] == "random public keys"]
    assert len(keys) == 3
    status, out, _ = run_main(capsys, "verify", path, "--json", "--jobs", 1)
    assert status == 0 and json.loads(out)["files"][0]["checked"] == document["numberOfTests"]


def test_verify_exits_1_for_a_wrong_case_and_2_for_an_unreadable_file(capsys, tmp_path):
    wrong = tmp_path / "wrong.json"
    wrong.write_text(
        TOY.read_text().replace('"output": {"A": "0x9e"}', '"output": {"A": "0x9f"}', 1)
    )
    status, out, _ = run_main(capsys, "verify", wrong, "--jobs", 1)
    assert status == 1 and "expected 0x9e" in out and "found    0x9f" in out
    status, out, err = run_main(capsys, "verify", tmp_path / "absent", wrong, "--jobs", 1)
    assert status == 2 and "No such file" in err and "FAIL" in out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "required"),
        (["generate", "csidh-toy", "csidh-513"], "did you mean csidh-512"),
        (["generate", "csidh-toy", "--count", "-1"], "count must lie"),
        (["generate", "csidh-toy", "--jobs", "0"], "jobs must lie"),
        (["generate", "csidh-toy", "--out", TOY], "cannot write"),
        (["generate", "absent.toml"], "No such file"),
        (["verify", ROOT / "vectors"], "directory"),
        (["verify", ROOT / "LICENSE"], "no known format"),
        (["bench", "csid"], "did you mean csidh"),
    ],
)
def test_a_mistake_exits_2_with_its_cause(capsys, monkeypatch, tmp_path, arguments, cause):
    monkeypatch.chdir(tmp_path)
    status, out, err = run_main(capsys, *arguments)
    assert (status, out) == (2, "") and cause in err
    assert not list(tmp_path.iterdir())


def test_a_file_name_that_is_not_text_is_printed(tmp_path):
    path = os.fsencode(tmp_path) + b"/\xff.json"
    shutil.copy(ROOT / "vectors" / "sidh-toy.json", path)
    result = subprocess.run([*ISOKAT, "verify", path, "--jobs", "1"], capture_output=True)
    assert result.returncode == 0 and b"PASS" in result.stdout


def test_serve_answers_each_line_before_the_next_and_in_optimised_mode():
    command = [sys.executable, "-O", *ISOKAT[1:], "serve"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:
        for A, valid in (1, False), (3, False), (6, True):
            request = {"id": A, "set": "csidh-512", "op": "validate", "input": {"A": A}}
            print(json.dumps(request), file=run.stdin, flush=True)
            assert json.loads(run.stdout.readline()) == {"id": A, "output": {"valid": valid}}
    assert run.returncode == 0


@pytest.mark.parametrize(("jobs", "stop"), [("1", signal.SIGINT), ("2", signal.SIGTERM)])
def test_an_interrupted_generate_leaves_the_earlier_file_whole(tmp_path, jobs, stop):
    earlier = tmp_path / "csidh-512.json"
    earlier.write_text("earlier")
    options = "--out", tmp_path, "--count", "100000", "--jobs", jobs, "--force"
    command = [*ISOKAT, "generate", "csidh-512", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
        while run.poll() is None and not any(p.stat().st_size for p in tmp_path.glob(".*.tmp")):
            time.sleep(0.02)
        run.send_signal(stop)
        err = run.stderr.read()
    assert run.returncode == 130 and "interrupted" in err and "Traceback" not in err
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [(earlier.name, "earlier")]


def test_a_command_under_nohup_outlives_a_hangup():
    command = ["nohup", *ISOKAT, "serve"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:
        for number in range(2):
            request = {"id": number, "set": "csidh-toy", "op": "validate", "input": {"A": "0x0"}}
            print(json.dumps(request), file=run.stdin, flush=True)
            assert json.loads(run.stdout.readline()) == {"id": number, "output": {"valid": True}}
            run.send_signal(signal.SIGHUP)
    assert run.returncode == 0


@pytest.mark.parametrize("algorithm", [None, "castryck"])
def test_a_signal_interrupts_a_native_loop(algorithm):
    """Uninterrupted, this walk takes minutes; the limit on CPU time would end it with a failure."""
    outcome = run_python(f"""
import resource, signal
from isokat.protocols import CSIDH
csidh = CSIDH("ctidh-2048", algorithm={algorithm!r})
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_REAL, 0.2)
try:
    csidh.public_key([255] * 231)
except KeyboardInterrupt:
    print("interrupted")
""")
    assert outcome[:2] == (0, "interrupted\n")


@pytest.mark.slow
def test_bench_checks_the_rows_that_have_only_a_yardstick(capsys, monkeypatch):
    status, out, _ = run_main(capsys, "bench", "sqisign", "--rounds", 1)
    assert status == 0 and out.count("E.isogeny of degree 2^248") == 4
    monkeypatch.setattr("isokat.isogenies.coordinates", lambda *_: (1, 1))
    with pytest.raises(RuntimeError, match=r"coordinates.*our answer is wrong"):
        bench(["sqisign"], rounds=1)


@pytest.mark.slow
def test_bench_reports_a_ratio(capsys):
    status, out, _ = run_main(capsys, "bench", "csidh", "--rounds", 1, "--json")
    [timing] = json.loads(out)["timings"]
    assert status == 0
    assert timing["ratio"]["median"] == pytest.approx(timing["ours_ms"] / timing["baseline_ms"])
