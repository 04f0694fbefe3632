"""Archives, objects, programs and build folders, which isokat links itself."""

import subprocess

import pytest

from isokat.base.errors import InputError
from isokat.kat import stored_vectors
from isokat.kat.crosscheck import Library, crosscheck
from isokat.protocols import CSIDH
from support.library import compile_to, details, needs_a_compiler, source
from support.running import run_main

pytestmark = needs_a_compiler
slow = pytest.mark.slow

SET = "csidh-toy"
CASE = next(
    test["tcId"]
    for group, test in stored_vectors(SET)
    if group["op"] == "action" and test["result"] == "valid" and not test["flags"]
)
# The action ends with a routine that another object supplies.
API = source("csidh.c", AFTER="int last(int); A = last(A)")
SOUND, WRONG = "int last(int A) { return A; }", "int last(int A) { return A + 1; }"
PROBED = CSIDH(SET).action(0, [0, 1, 0])


def archive(path, *texts, flags=(), how="rcs"):
    """Each member has the same name, as in an archive of several folders' objects."""
    folder = path.parent / f"{path.stem} objects"
    members = [compile_to(folder / str(k) / "x.o", text, *flags) for k, text in enumerate(texts)]
    subprocess.run(["ar", how.replace("r", "q"), path, *members], check=True)
    return path


def check(paths, **options):
    return crosscheck(SET, Library(paths, **options), cases=CASE)


@pytest.mark.parametrize(
    "flags",
    [
        ["-fPIC", "-fvisibility=hidden"],
        ["-fno-pic", "-fno-pie"],
        ["-fPIE"],
        pytest.param(["-O2", "-flto", "-fvisibility=hidden"], marks=slow),
    ],
)
def test_an_archive_is_linked_however_it_was_compiled(tmp_path, flags):
    last = """#include <stdio.h>
        int randombytes(void *, size_t), table[2];
        int main(void) { return 1; }
        int last(int A) { randombytes(table, 4);
            return fflush(stderr) + table[1 + A / 999] + A; }"""
    unused = "int missing(void); int unused(void) { return missing(); }"
    assert check(archive(tmp_path / "lib.a", API, last, unused, flags=flags)).passed


@slow
def test_objects_libraries_and_thin_archives_supply_each_other(tmp_path):
    api, last = compile_to(tmp_path / "api.o", API), compile_to(tmp_path / "last.o", SOUND)
    shared = compile_to(tmp_path / "api.so", API), compile_to(tmp_path / "last.so", SOUND)
    thin = archive(tmp_path / "thin.a", API, SOUND, how="rcsT")
    for paths in [last, api], [api, shared[1]], [shared[0], last], shared, thin:
        assert check(paths).passed


@slow
def test_a_named_object_with_only_a_constructor_is_linked(tmp_path):
    texts = API, "int ready; int last(int A) { return A + !ready; }"
    texts += ("extern int ready; __attribute__((constructor)) static void f(void) { ready = 1; }",)
    assert check([compile_to(tmp_path / f"{k}.o", text) for k, text in enumerate(texts)]).passed


@pytest.mark.parametrize("flags", [["-fPIE", "-pie"], ["-fno-pie", "-no-pie"]])
def test_a_programs_functions_are_called_without_its_main(tmp_path, flags):
    assert check(
        compile_to(tmp_path / "demo", f"{API} {SOUND} main() {{ abort(); }}", *flags)
    ).passed


def test_a_folder_stands_for_its_archives_or_else_its_objects(tmp_path):
    compile_to(tmp_path / "api.o", API), compile_to(tmp_path / "sub" / "last.o", WRONG)
    archive(tmp_path / "helpers.a", "int shape_validate(int kind) { return -1; }")
    assert check(tmp_path).result == "FAIL"
    (tmp_path / "helpers.a").unlink()
    archive(tmp_path / "lib" / "api.a", API), archive(tmp_path / "last.a", SOUND)
    compile_to(tmp_path / "old.o", source("csidh.c", NAME="old_##role"))
    assert (report := check(tmp_path)).passed and "loose in a folder: old_csidh" in str(report)


@pytest.mark.parametrize(
    ("second", "where", "result"),
    [
        ((API, WRONG), "avx2", "FAIL"),
        pytest.param(
            (API.replace("\n", "\n#define NAME(f) avx2_##f\n", 1), WRONG),
            "avx2",
            "FAIL",
            marks=slow,
        ),
        pytest.param((API, SOUND + "int other;"), "avx2", "PASS", marks=slow),
        ((API, WRONG), "p512", "PASS"),
    ],
)
def test_each_variant_in_a_folder_is_linked_with_its_own_routines(tmp_path, second, where, result):
    archive(tmp_path / "ref" / "lib.a", API.replace("\n", "\n#define NAME(f) f\n", 1), SOUND)
    archive(tmp_path / where / "lib.a", *second)
    if where == "p512":
        (tmp_path / "ref").rename(tmp_path / "toy")
    report = check(tmp_path)
    assert report.result == result and (result == "PASS" or "avx2" in details(report))


@pytest.mark.parametrize(
    ("wrong", "result"), [("A + 1", "INCOMPLETE"), (f"A + (A != {PROBED})", "FAIL")]
)
@slow
@pytest.mark.parametrize("place", ["a.a", "z/z.a"])
def test_a_rival_routine_is_not_passed_over(tmp_path, place, wrong, result):
    archive(tmp_path / "api.a", API), archive(tmp_path / "last.a", SOUND)
    archive(tmp_path / place, f"int last(int A) {{ return {wrong}; }}")
    assert check(tmp_path).result == result


@slow
def test_a_function_named_for_another_set_keeps_its_own_routines(tmp_path):
    archive(
        tmp_path / "p512" / "api.a", API.replace("#include", "#define NAME(f) f##_512\n#include")
    )
    archive(tmp_path / "p512" / "last.a", SOUND), archive(tmp_path / "toy" / "last.a", WRONG)
    assert (report := check(tmp_path)).passed and "for another set" in str(report)


def test_a_missing_symbol_is_named_with_its_flag(tmp_path, capsys):
    path = archive(tmp_path / "lib.a", API, "int last(int A) { return __gmpz_toy(A); }")
    command = "crosscheck", SET, f"--case={CASE}", "--library", path
    outcome = run_main(capsys, *command)
    assert outcome.status == 2 and "undefined symbol: __gmpz_toy; try --link -lgmp" in outcome.err
    assert "cannot find -labsent" in run_main(capsys, *command, "--link", "-labsent").err
    compile_to(tmp_path / "a b" / "libtoy.so", "int __gmpz_toy(int A) { return A + 1; }")
    outcome = run_main(capsys, *command, "--link", f"-L{tmp_path}/a b", "--link", "-ltoy")
    assert outcome.status == 1 and "--link=-ltoy" in outcome.out


def test_a_build_that_cannot_be_loaded_leaves_the_run_incomplete(tmp_path):
    paths = (
        archive(tmp_path / "one.a", API, SOUND),
        compile_to(tmp_path / "two.so", API + "x() { y(); }"),
    )
    report = check(paths)
    assert report.result == "INCOMPLETE" and "undefined symbol: y" in report.unshown[0]


@slow
def test_thread_local_variables_need_position_independent_code(tmp_path):
    last = "__thread int kept; int last(int A) { return kept = A; }"
    assert check(archive(tmp_path / "pic.a", API, last, flags=["-fPIC"])).passed
    with pytest.raises(InputError, match="compile it with -fPIC"):
        check(archive(tmp_path / "pie.a", API, last, flags=["-fno-pic"]))


def test_the_fixture_takes_several_libraries_and_flags(tmp_path, isokat_crosscheck):
    paths = compile_to(tmp_path / "api.o", API), archive(tmp_path / "last.a", SOUND)
    assert isokat_crosscheck(SET, library=paths, link="-lm", case=CASE)


def test_a_file_that_is_no_library_is_refused(tmp_path, capsys):
    shared = compile_to(tmp_path / "whole.so", API).read_bytes()
    static, path = archive(tmp_path / "whole.a", API).read_bytes(), tmp_path / "empty" / "broken"
    path.parent.mkdir()
    for whole in shared, static:
        for content in b"", whole[:40], whole[:600], whole[: len(whole) // 2]:
            path.write_bytes(content)
            outcome = run_main(capsys, "crosscheck", SET, "--library", path)
            assert outcome.status == 2 and "broken is not a" in outcome.err
    for options, words in (
        (["--library", path.parent], "holds no archive"),
        (["--library", tmp_path / "absent"], "neither a file nor a folder"),
        ([], "and not both"),
        (["--library", path, "--", "true"], "and not both"),
        (["--link=-lm", "--", "true"], "--link needs --library"),
    ):
        assert words in run_main(capsys, "crosscheck", SET, *options).err
