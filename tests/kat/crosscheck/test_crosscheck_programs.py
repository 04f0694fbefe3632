"""The command, on programs that behave and programs that do not."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest

from isokat.kat.crosscheck import crosscheck
from isokat.parameters import lookup
from support.paths import ROOT
from support.running import ISOKAT, run_main, run_python

PROGRAM = [sys.executable, "-S", str(ROOT / "tests" / "support" / "toy_program.py")]


@pytest.fixture
def check(capsys):
    def run(*quirks, options=()):
        result = run_main(
            capsys, "crosscheck", "csidh-toy", "--json", *options, "--", *PROGRAM, *quirks
        )
        return result.status, json.loads(result.out)

    return run


@pytest.mark.parametrize(
    "quirks",
    [
        (),
        ("decimal", "noisy"),
        ("no-hello", "errors"),
        ("crash-on-hello",),
        ("reads-past-the-end",),
    ],
)
def test_a_sound_program_passes(check, quirks):
    status, report = check(*quirks)
    assert (status, report["passed"], report["diagnoses"]) == (0, True, [])
    assert report["operations"]["action"]["passed"] > 400
    assert report["operations"]["ladder"]["unsupported"] > 400


def test_the_command_keeps_its_own_dashes(capsys):
    command = ["sh", "-c", 'echo "$@" >&2', "sh", "--", "--json"]
    assert "ends: -- --json" in run_main(capsys, "crosscheck", "csidh-toy", "--", *command).out


def test_errors_in_place_of_the_action_are_failures(check):
    assert check("no-hello", "errors", "broken-action")[0] == 1


def test_another_set_means_that_nothing_was_checked(check, tmp_path):
    status, report = check("other-set", options=["--junit", tmp_path / "out.xml"])
    assert (status, report["passed"]) == (2, False)
    assert ElementTree.parse(tmp_path / "out.xml").getroot().get("errors") == "1"


def test_the_replay_lines_work(check, capsys):
    status, report = check("inverse", options=["--count", 2])
    assert (status, report["diagnoses"]) == (1, ["inverse-action"])
    smallest = report["smallest"]
    replayed = subprocess.run(smallest["replay"], shell=True, capture_output=True, check=True)
    assert json.loads(replayed.stdout)["output"] == {"A": 261}
    assert smallest["expected"] == {"output": {"A": "0x9e"}}
    again = run_main(capsys, *shlex.split(smallest["rerun"])[1:])
    assert again.status == 1
    assert "FAIL: 1 failed" in again.out


def test_checking_an_invalid_case_again_passes_once_it_is_mended(check, capsys):
    rerun = shlex.split(check("crash-on-2", options=["--op", "validate"])[1]["smallest"]["rerun"])
    assert run_main(capsys, *rerun[1:]).status == 1
    assert run_main(capsys, *rerun[1:-1]).status == 0


def test_fresh_cases_follow_their_seed():
    def inputs(**options):
        report = crosscheck("csidh-toy", [*PROGRAM, "inverse"], ops="action", count=3, **options)
        return report.seed, [f.trial.input for f in report.failures if "fresh" in f.trial.name]

    seed, first = inputs()
    assert first
    assert inputs(seed=seed)[1] == first != inputs(seed="another")[1]


def test_the_run_goes_on_after_a_crash(check, tmp_path):
    status, report = check("crash-on-2", options=["--junit", tmp_path / "out.xml"])
    assert (status, report["counts"]["failed"], report["counts"]["not_run"]) == (1, 0, 0)
    assert report["counts"]["crashed"] == 5
    assert report["operations"]["action"]["passed"] > 400
    assert "signal 9" in report["failures"][0]["detail"]
    root = ElementTree.parse(tmp_path / "out.xml").getroot()
    assert (root.get("failures"), root.get("errors")) == ("0", "4")
    assert "cheese <&>" in root.find(".//error").text
    assert root.find(".//skipped").get("type") == "unsupported"


def test_the_run_goes_on_after_a_time_out(check):
    _, report = check("hang-on-2", options=["--timeout", 1, "--op", "validate"])
    assert (report["counts"]["timed_out"], report["counts"]["not_run"]) == (2, 0)


@pytest.mark.parametrize(
    ("quirk", "outcome", "words"),
    [
        ("exit", "crashed", "status 3"),
        ("hang", "timed_out", "no reply within 0.2 s"),
        ("flood", "garbled", "more than 4 MiB"),
        ("rubbish", "garbled", "not JSON"),
        ("wrong-id", "garbled", "another id"),
    ],
)
def test_a_hopeless_program_is_given_up_and_cleaned_up(check, tmp_path, quirk, outcome, words):
    timeout = 0.2 if quirk == "hang" else 30
    status, report = check(quirk, "child", tmp_path / "pids", options=["--timeout", timeout])
    assert status == 1
    assert 3 <= report["counts"][outcome] <= 12
    assert report["counts"]["not_run"] > 500
    assert report["lowest_failing_layer"] is None
    assert words in report["failures"][0]["detail"]
    assert_all_end((tmp_path / "pids").read_text().split())


def assert_all_end(pids):
    def is_alive(pid):
        state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True)
        return state.stdout.strip()[:1] not in ("", "Z")

    deadline = time.monotonic() + 10
    while any(map(is_alive, pids)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert pids
    assert not any(map(is_alive, pids))


@pytest.mark.parametrize(
    ("quirk", "words"),
    [("leak", "LeakSanitizer"), ("ubsan", "shift exponent"), ("abort", "signal 9")],
)
def test_an_incident_after_the_last_reply_fails(check, tmp_path, quirk, words):
    status, report = check(quirk, options=["--op", "validate", "--junit", tmp_path / "out.xml"])
    assert (status, report["result"], report["counts"]["failed"]) == (1, "FAIL", 0)
    assert words in report["exit_incident"]
    assert ElementTree.parse(tmp_path / "out.xml").getroot().get("errors") == "1"


def test_junit_names_do_not_depend_on_the_outcome(check, tmp_path):
    names = []
    for quirks in (), ("inverse",), ("crash-on-2",):
        check(*quirks, options=["--junit", tmp_path / "out.xml"])
        root = ElementTree.parse(tmp_path / "out.xml").getroot()
        names.append([(test.get("classname"), test.get("name")) for test in root.iter("testcase")])
        assert set(root.attrib) == {"name", "tests", "failures", "errors"}
    assert names[0] == names[1] == names[2]
    assert len(set(names[0])) == len(names[0])


def test_an_interruption_inside_exec_or_a_finalizer_still_exits_with_130(tmp_path):
    (tmp_path / "interrupting.py").write_text(
        "import os, sys, time, isokat.commands.list as command\n"
        "from isokat.__main__ import main\n"
        "class Finalized:\n"
        "    def __del__(self): os.kill(os.getpid(), 15); time.sleep(1)\n"
        "command.run = lambda _: exec(sys.argv[1]) or time.sleep(30)\n"
        "sys.exit(main(['list']))\n"
    )
    for code in "os.kill(os.getpid(), 15); time.sleep(1)", "Finalized()":
        run = subprocess.run([sys.executable, "-m", "interrupting", code], cwd=tmp_path)
        assert run.returncode == 130


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_being_terminated_cleans_up(tmp_path, number):
    pids, junit = tmp_path / "pids", tmp_path / "out.xml"
    options = ["--junit", junit, "--", *PROGRAM, "hang", "child", pids]
    with subprocess.Popen([*ISOKAT, "crosscheck", "csidh-toy", *options]) as run:
        while run.poll() is None and not (pids.exists() and pids.read_text()):
            time.sleep(0.05)
        run.send_signal(number)
    assert run.returncode == 130
    assert_all_end(pids.read_text().split())
    assert list(tmp_path.iterdir()) == [pids]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--", "no-such-program"], "cannot run 'no-such-program'"),
        (["--key-space", "{", "--", *PROGRAM], "not valid JSON"),
        (["--junit", "/dev/null/x", "--", *PROGRAM], "cannot write"),
        ([], "COMMAND"),
    ],
)
def test_a_bad_call_exits_with_2(capsys, arguments, cause):
    result = run_main(capsys, "crosscheck", "csidh-toy", *arguments)
    assert result.status == 2
    assert cause in result.err


@pytest.mark.slow
def test_a_users_set_is_named_by_its_path(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(lookup("csidh-toy").to_toml().replace("csidh-toy", "mine"))
    report = crosscheck(path, [*ISOKAT, "serve"], ops=["field_add"])
    assert (report.passed, report.set) == (True, "mine")


def test_checking_and_diagnosing_need_no_sage():
    code = (
        "import sys; sys.modules['sage'] = None\n"
        "from isokat.kat.crosscheck import crosscheck\n"
        "from isokat.kat.identification import identify\n"
        f"print(crosscheck('csidh-toy', {[*PROGRAM, 'inverse']}, count=2).diagnoses)\n"
        "print(identify('csidh-toy', '010000', '9e00').encodings)"
    )
    assert run_python(code).out.split() == ["['inverse-action']", "['sibc']"]


def test_the_pytest_fixture(tmp_path):
    (tmp_path / "test_peer.py").write_text(
        "def test_sound(isokat_crosscheck):\n"
        f"    isokat_crosscheck('csidh-toy', {PROGRAM}, ops=['validate'])\n"
        "def test_faulty(isokat_crosscheck):\n"
        f"    isokat_crosscheck('csidh-toy', {[*PROGRAM, 'inverse']})\n"
    )
    command = [sys.executable, "-m", "pytest", "-q", "-p", "isokat"]
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert "1 failed, 1 passed" in result.stdout
    assert "inverse-action" in result.stdout


def test_the_plugin_imports_none_of_the_rest():
    code = "import sys, isokat.kat.crosscheck.pytest_plugin; print(*sys.modules)"
    assert len([name for name in run_python(code).out.split() if name.startswith("isokat")]) == 4


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_the_c_skeleton_passes(tmp_path):
    adapter = Path(tmp_path, "adapter")
    flags = ["-std=c99", "-O1", "-Wall", "-Wextra", "-Werror"]
    subprocess.run(["cc", *flags, "-o", adapter, ROOT / "adapters" / "c" / "adapter.c"], check=True)
    report = crosscheck("csidh-toy", adapter)
    assert report.passed
    assert report.operations["action"]["passed"] > 300
