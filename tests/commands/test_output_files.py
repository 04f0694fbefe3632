"""No command loses a file."""

import json
import os
import subprocess
import sys
import tomllib

import pytest

from isokat.base.errors import InputError
from isokat.base.files import write_atomically
from isokat.kat import generate
from support.running import ISOKAT, run_main

SEARCH = ["search", "csidh", "--bits", "20", "--out"]


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("csidh-toy", {"count": 0, "ops": "ladder"}),
        ("csidh-toy", {"format": "c", "ops": "ladder"}),
        ("sike-p434", {"format": "rsp", "count": 1}),
    ],
)
def test_generate_replaces_other_content_only_by_force(name, options, tmp_path):
    path = generate(name, tmp_path, **options)
    right, inode = path.read_bytes(), path.stat().st_ino
    assert generate(name, tmp_path, **options).stat().st_ino == inode
    for other in b"mine", b"", right[:-1], right + b"\n", right[:-1] + b"?":
        path.write_bytes(other)
        with pytest.raises(InputError, match="other content.*--force"):
            generate(name, tmp_path, **options)
        assert contents(tmp_path) == {path.name: other}
    assert generate(name, tmp_path, force=True, **options).read_bytes() == right


@pytest.mark.parametrize(
    ("obstacle", "options"),
    [
        (lambda path: path.write_text("mine"), []),
        (lambda path: path.mkdir(), ["--force"]),
        (lambda path: path.symlink_to(path.name), ["--force"]),
        (lambda path: None, ["--op", "action"]),
    ],
)
def test_nothing_is_written_if_a_later_set_is_refused(obstacle, options, tmp_path, capsys):
    obstacle(tmp_path / "sidh-toy.json")
    before = contents(tmp_path)
    arguments = "generate", "csidh-toy", "sidh-toy", "--out", tmp_path, "--jobs=1", *options
    assert run_main(capsys, *arguments)[:2] == (2, "")
    assert contents(tmp_path) == before


def test_the_command_replaces_by_force(tmp_path, capsys):
    (tmp_path / "csidh-toy.json").write_text("mine")
    assert not run_main(
        capsys, "generate", "csidh-toy", "--out", tmp_path, "--force", "--op=ladder", "--jobs=1"
    ).status
    assert json.loads((tmp_path / "csidh-toy.json").read_text())["set"] == "csidh-toy"


def test_a_file_that_appears_during_the_run_stays(tmp_path):
    with pytest.raises(InputError), write_atomically(tmp_path / "file", replace=False) as file:
        file.write("ours")
        (tmp_path / "file").write_text("mine")
    assert contents(tmp_path) == {"file": b"mine"}


@pytest.mark.parametrize("mode", ["a", "w"])
@pytest.mark.parametrize("name", ["/dev/fd/{}", "/proc/self/fd/{}", "/proc/thread-self/fd/{}"])
def test_an_open_file_is_added_to(name, mode, tmp_path):
    with (tmp_path / "log").open(mode, buffering=1) as log:
        log.write("before\n")
        (tmp_path / "near").symlink_to(name.format(log.fileno()))
        (tmp_path / "far").symlink_to("near")
        for path in name.format(log.fileno()), tmp_path / "far":
            with write_atomically(path) as file:
                file.write("ours\n")
            with pytest.raises(KeyError), write_atomically(path) as file:
                file.write("cut short")
                raise KeyError
        log.write("after\n")
    assert (tmp_path / "log").read_text() == "before\nours\nours\nafter\n"
    with (tmp_path / "log").open() as log, pytest.raises(InputError, match="reading only"):
        write_atomically(name.format(log.fileno())).__enter__()


def test_a_named_pipe_stays_one(tmp_path, capsys):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        assert not run_main(capsys, *SEARCH, pipe).status
        assert tomllib.load(reader)["family"] == "csidh" and pipe.is_fifo()


@pytest.mark.parametrize(
    ("arguments", "stream", "start"),
    [
        ([*SEARCH, "/dev/stderr"], "stderr", "version = 1"),
        ([*SEARCH, "log"], "stdout", "version = 1"),
        (["requests", "csidh-toy", "--case=1", "--jobs=1", "--out", "/dev/stdout"], "stdout", "{"),
        (
            [
                "crosscheck",
                "csidh-toy",
                "--case=1",
                "--junit",
                "/dev/stdout",
                "--",
                *ISOKAT,
                "serve",
            ],
            "stdout",
            "<",
        ),
    ],
)
def test_a_log_keeps_its_lines_and_gains_the_file_alone(arguments, stream, start, tmp_path):
    (tmp_path / "log").write_text("earlier\n")
    with (tmp_path / "log").open("a") as log:
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, stream: log}
        result = subprocess.run([*ISOKAT, *arguments], cwd=tmp_path, **streams)
    printed, text = result.stdout or result.stderr, (tmp_path / "log").read_text()
    assert text.startswith(f"earlier\n{start}")
    assert printed and not text.endswith(printed.decode())


@pytest.mark.parametrize("loop", ["loop", "loop/file"])
@pytest.mark.parametrize(
    "line",
    [
        "generate {}",
        "generate csidh-toy --out {}",
        "verify {}",
        "verify text --set {}",
        "requests csidh-toy --out {}",
        "grade {} text",
        "crosscheck csidh-toy --junit {} -- " + sys.executable,
        "crosscheck csidh-toy --library {}",
        "identify csidh-toy --secret {} --public 00",
        "check csidh-toy --certificate {}",
        "search csidh --bits 20 --out {}",
        "exchange {}",
        "signature sign yoo-toy --secret 01 --message text --out {}",
        "signature sign yoo-toy --secret 01 --message {} --out new",
        "signature verify yoo-toy --public {} --message text --signature 00",
    ],
)
def test_a_loop_of_links_is_an_error_that_names_it(line, loop, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "loop").symlink_to("loop")
    (tmp_path / "text").write_text("text")
    outcome = run_main(capsys, *line.format(loop).split())
    assert outcome.status == 2 and loop in outcome.err
    assert contents(tmp_path) == {"loop": False, "text": b"text"}
