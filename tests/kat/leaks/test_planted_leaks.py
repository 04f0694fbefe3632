"""Whole runs on the toy CTIDH."""

import json
import shlex
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from isokat import pictures
from isokat.__main__ import main
from isokat.base.errors import InputError
from isokat.kat.leaks import find_leaks
from support.leaky import TOY, line_of, needs_counting, toy, wrapped
from support.library import compile_to

pytestmark = needs_counting
slow = pytest.mark.slow


def run(library, calls=16, **options):
    return find_leaks("ctidh-toy", library, calls=calls, seed="test", **options)


def behind(folder, body, before="", flags="-O1 -g"):
    return compile_to(folder / "wrapped.so", wrapped(body, before), *flags.split())


@pytest.mark.parametrize(
    "leak, function",
    [
        ("SIGN_BRANCH", "action"),
        ("UNPADDED_LADDER", "multiple"),
        ("ZERO_CURVE", "action"),
        ("MEMCMP", "memcmp"),
    ],
)
def test_a_leak_is_placed_at_its_line(leak, function, tmp_path):
    report = run(toy(tmp_path / "toy.so", leak), calls=64 if "LADDER" in leak else 8)
    first = report.leaks[0]
    assert (report.status, first.function, first.file) == (1, function, str(TOY))
    assert first.line == line_of(TOY.read_text(), f"{leak} shows here")
    assert first.degenerate == (leak == "ZERO_CURVE") == ("only at a degenerate" in str(report))
    assert bool(first.shares) == (leak == "UNPADDED_LADDER") == ("% of its" in str(report))


def test_points_that_follow_from_the_curve_leak_on_one_curve(tmp_path):
    report = run(toy(tmp_path / "toy.so", "FIXED_POINTS"))
    assert "one random curve" in {leak.public for leak in report.leaks if not leak.degenerate}


@slow
def test_shares_are_drawn(tmp_path):
    pytest.importorskip("matplotlib")
    first = run(toy(tmp_path / "toy.so", "UNPADDED_LADDER"), calls=64).leaks[0]
    [axes] = pictures.branch_counts(first).figure.axes
    assert "percentage" in axes.get_xlabel() and all(0 < x.get_x() < 100 for x in axes.patches)


@slow
def test_a_missing_coin_is_found_with_enough_calls(tmp_path):
    assert run(toy(tmp_path / "toy.so", "NO_COIN"), calls=2048).result == "LEAK"


def test_a_secret_index_is_not_found_and_the_last_line_says_so(tmp_path):
    report = run(toy(tmp_path / "toy.so", "TABLE_INDEX", "-O0"))
    assert report and report.result == "NONE FOUND" and report.examined[0].branches > 10
    assert "table look-up" in str(report).splitlines()[-1]


@slow
@pytest.mark.parametrize(
    "name, flags",
    [
        ("toy.so", "-O0 -g"),
        ("toy.so", "-O3 -march=native -flto -g"),
        ("toy.so", "-Os -s -fcf-protection -fno-plt -fstack-protector-all"),
        ("toy.so", "-O2 -g -mindirect-branch=thunk -fcf-protection=none -Wl,-z,noseparate-code"),
        ("toy.o", "-O2 -g -flto"),
        ("toy.o", "-O2 -g -fno-pic"),
    ],
)
def test_other_builds(name, flags, tmp_path):
    assert run(toy(tmp_path / "clean" / name, "NONE", flags), calls=64)
    first = run(toy(tmp_path / "leaky" / name, "SKIPPED_DUMMY", flags)).leaks[0]
    due = line_of(TOY.read_text(), "SKIPPED_DUMMY shows") if "-g" in flags.split() else None
    assert first.line == due


@slow
@pytest.mark.skipif(not shutil.which("clang"), reason="needs Clang")
@pytest.mark.parametrize("flags", ["-O0 -gdwarf-4", "-O2 -gdwarf-5 -ffunction-sections"])
def test_builds_by_clang(flags, tmp_path):
    library = tmp_path / "toy.so"
    command = ["clang", "-shared", "-fPIC", *flags.split(), "-DLEAK=SKIPPED_DUMMY", "-o", library]
    subprocess.run([*command, TOY], check=True)
    first = run(library).leaks[0]
    due = line_of(TOY.read_text(), "SKIPPED_DUMMY shows")
    assert (first.function, first.file, first.line) == ("action", str(TOY), due)


def test_the_command_its_files_and_its_rerun(tmp_path, capsys):
    archive, junit = tmp_path / "my lib.a", tmp_path / "report.xml"
    subprocess.run(["ar", "rc", archive, toy(tmp_path / "toy.o", "SKIPPED_DUMMY")], check=True)
    words = ["leaks", "ctidh-toy", "--library", str(archive), "--calls=8", "--seed=test", "--json"]
    assert main([*words, "--junit", str(junit)]) == 1
    first = json.loads(capsys.readouterr().out)["leaks"][0]
    line = line_of(TOY.read_text(), "SKIPPED_DUMMY shows")
    assert (first["op"], first["line"], first["library"]) == ("action", line, "my lib.a")
    assert first["inlined_at"] == [f"{TOY}:{line_of(TOY.read_text(), 'mul(action(')}"]
    assert sorted(map(set, first["counts"]), key=min) == [{0}, {4}]
    assert [x["priv"] for x in first["inputs"]] == ["01000000000000", "00fe00ff00ffff"]
    suite = ElementTree.parse(junit).find("testsuite")
    assert (suite.get("tests"), suite.get("failures"), suite.get("errors")) == ("2", "1", "0")
    assert f":{line}" in suite.find("testcase/failure").get("message")
    assert main(shlex.split(first["rerun"])[1:]) == 1
    assert f"toy_ctidh.c:{line}" in capsys.readouterr().out


@slow
def test_a_stripped_library_behind_another_is_followed(tmp_path):
    inner = toy(tmp_path / "libinner.so", "SIGN_BRANCH", "-O0 -s -Dcsidh=work")
    text = "_Bool work(); _Bool csidh(void *a, void *b, void *c) { return work(a, b, c); }"
    first = run(compile_to(tmp_path / "outer.so", text, "-xnone", inner), calls=4).leaks[0]
    assert (first.library, first.file, first.line) == ("libinner.so", None, None)
    assert first.function == "an unnamed function" and first.address in first.place
    command = ["objdump", "-d", f"--start-address={first.address}", inner]
    listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "\tjns" in listing.partition(f" {first.address[2:]}:")[2].splitlines()[0]
    pytest.importorskip("matplotlib")
    [axes] = pictures.branch_counts(first).figure.axes
    assert sum(bar.get_height() for bar in axes.patches) == sum(map(len, first.counts))


def test_a_leak_at_one_value_of_one_exponent_is_found(tmp_path):
    report = run(behind(tmp_path, "if (key[0] == -1 && key[1] == 0) sink = 1;"), calls=64)
    assert report.leaks and not report.leaks[0].degenerate


@pytest.mark.parametrize(
    "body, why",
    [
        ("if (!inner()) return 0; *out ^= key[1] >> 7 & 1; return 1;", "gave a wrong answer"),
        (
            "inner(); *out += (key[1] >> 7 & 1) * (P + draw(1 << 30)); return 1;",
            "gave a wrong answer",
        ),
        ("if (key[1] < 0) return 0;", "refused the most negative key"),
        ("if (key[1] < 0) __builtin_trap();", "it was killed by signal"),
        ("if (key[1] < 0) *(volatile int *)8 = 0;", "it was killed by signal 11"),
        (
            'u64 a, b; asm("sub $128, %%rsp; call 1f; 1: pop %0; add $128, %%rsp;'
            'lea 1b(%%rip), %1" : "=r"(a), "=r"(b)); inner(); *out += a - b; return 1;',
            "its counted copy and the original disagree",
        ),
        (r'static const char *volatile go = "\xff Go buildinf:"; sink = *go;', "Go's runtime"),
    ],
    ids=["wrong", "random", "refuses", "traps", "crashes", "copy differs", "go"],
)
def test_what_cannot_be_shown_is_incomplete(body, why, tmp_path):
    report = run(behind(tmp_path, body), calls=4)
    assert (report.result, report.status, bool(report)) == ("INCOMPLETE", 2, False)
    assert why in report.unshown[0] and 'errors="1"' in report.to_junit()


def test_a_smaller_key_space_and_the_fixture(tmp_path, isokat_leaks):
    library = behind(tmp_path, "if (key[1] < 0) return 0;")
    space = {"min": 0, "batches": [[2, 2], [2, 1], [2, 1], [1, 1]]}
    assert isokat_leaks("ctidh-toy", library, op="action", key_space=space, calls=4).status == 0
    with pytest.raises(pytest.fail.Exception, match="INCOMPLETE"):
        isokat_leaks("ctidh-toy", library, calls=4)
    with pytest.raises(InputError, match="only one key"):
        run(library, key_space={"max": 0})


def test_a_library_for_another_processor_is_incomplete(tmp_path):
    data = bytearray((library := toy(tmp_path / "arm.so", flags="-O0")).read_bytes())
    data[18] = 183
    library.write_bytes(data)
    assert run(library).unshown == ["arm.so is for another processor than x86-64"]


def test_another_machine_is_incomplete(monkeypatch):
    monkeypatch.setattr("platform.machine", lambda: "aarch64")
    assert "needs x86-64 Linux" in run("any.so").unshown[0]


@pytest.mark.parametrize(
    "name, options, message",
    [
        ("sqisign-1", {}, "no classes of secrets"),
        ("ctidh-toy", {"ops": "validate"}, "op with a secret"),
        ("ctidh-toy", {"calls": 1}, "calls must lie"),
        ("ctidh-toy", {"timeout": 0}, "time-out"),
        ("ctidh-toy", {"key_space": "mcr"}, "74 primes"),
        ("sike-p434", {"key_space": "mcr"}, "no key spaces"),
        ("ctidh-toy", {}, "cannot read"),
    ],
)
def test_bad_options(name, options, message):
    with pytest.raises(InputError, match=message):
        find_leaks(name, "missing.so", **options)


def test_a_missing_extra_is_named():
    code = "import sys; sys.modules['numpy'] = None; from isokat.__main__ import main; exit(main())"
    command = [sys.executable, "-c", code, "leaks", "ctidh-toy", "--library", "any.so"]
    ended = subprocess.run(command, capture_output=True, text=True)
    assert ended.returncode == 2
    assert ended.stderr == "isokat: leaks needs numpy: install the extra isokat[leaks]\n"
