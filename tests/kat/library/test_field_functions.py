"""`--library` finds a library's own field functions, and calls them on the words that it stores."""

import json
import re
import shlex
import subprocess

import pytest

from isokat.base.errors import InputError
from isokat.kat.crosscheck import Library, crosscheck
from isokat.kat.library.field.names import read_name, shortlist
from isokat.parameters import lookup
from support.library import compile_to, needs_a_compiler, source
from support.running import run_main

pytestmark = needs_a_compiler

SET = "sqisign-1"
P = lookup(SET).p
MUL = "void fp_mul(word *c, word *a, word *b) { product(c, a, b); }"


def words(x, width, count):
    return ", ".join(hex(x >> width * k & 2**width - 1) for k in range(count))


def field(text, p=P, width=64, count=None, faulty=False, **more):
    count = count or -(-p.bit_length() // width)
    constants = {"P": words(p, width, count), "MINUS_INVERSE": hex(pow(-p, -1, 2**width))}
    shape = {"N": count, "WIDTH": width, "LOSES_A_CARRY": int(faulty)}
    return source("field.c", text, **constants, **shape, **more)


def checked(folder, text, name=SET, cases=400, **options):
    library = Library(compile_to(folder / "field.so", text, "-O1"))
    return crosscheck(name, library, field_cases=cases, **options)


def found(report, *keys):
    return {x["function"]: tuple(x[key] for key in keys) for x in report.field_functions}


@pytest.mark.parametrize(
    ("word", "width", "count"), [("uint64_t", 64, 6), ("uint64_t", 55, 6), ("uint32_t", 29, 13)]
)
def test_the_order_the_radix_and_the_form_are_inferred(tmp_path, word, width, count):
    text = f"""
    void fpmul326_mont(word *a, word *b, word *c) {{ product(c, a, b); }}
    void fp_sub2(word *a, word *b) {{ difference(a, a, b); }}
    void my_fp_sq1(word *a) {{ product(a, a, a); }}
    void fp2_mul(word *c, word *a, word *b) {{ pair_product(c, a, b, 16); }}
    void gf_add(word *c, word *a, word *b) {{ sum(c, a, b), sum(c + 16, a + 16, b + 16); }}
    void fp_inv(word *a) {{ power(a, (word[]){{{words(P - 2, width, count)}}}); }}
    void fp_sqrt(word *a) {{ power(a, (word[]){{{words((P + 1) // 4, width, count)}}}); }}"""
    if word == "uint64_t":
        text = text.replace("16", "8")
    report = checked(tmp_path, field(text, width=width, count=count, WORD=word))
    assert report.passed and "Only its field arithmetic was checked" in str(report)
    assert found(report, "op", "arguments") == {
        "fpmul326_mont": ("base_mul", ["a", "b", "c"]),
        "fp_sub2": ("base_sub", ["c=a", "b"]),
        "my_fp_sq1": ("base_square", ["c=a"]),
        "fp2_mul": ("field_mul", ["c", "a", "b"]),
        "gf_add": ("field_add", ["c", "a", "b"]),
        "fp_inv": ("base_invert", ["c=a"]),
        "fp_sqrt": ("base_sqrt", ["c=a"]),
    }
    forms = found(report, "radix_bits", "words", "montgomery_bits").values()
    assert set(forms) == {(width, count, width * count)}
    assert 400 <= report.counts["passed"] <= 402


def test_a_lost_carry_fails_with_its_words_and_replays(tmp_path, capsys):
    p, R = lookup("csidh-512").p, 2**512
    compile_to(tmp_path / "fp.o", field(MUL, p, faulty=True), "-O1")
    subprocess.run(["ar", "rc", "libfp.a", "fp.o"], cwd=tmp_path, check=True)
    report = crosscheck("csidh-512", Library(tmp_path / "libfp.a"), field_cases=3000)
    assert (report.result, report.lowest_failing_layer) == ("FAIL", "field_mul")
    assert "<failure" in report.to_junit()
    smallest = report.to_json()["smallest"]
    stored = {
        name: sum(int(word, 16) << 64 * k for k, word in enumerate(text.split()))
        for name, text in re.findall(r"stored (\w), from word 0 up: ([^;]+)", smallest["detail"])
    }
    assert stored["a"] == int(smallest["request"]["input"]["a"], 16) * R % p
    right = stored["a"] * stored["b"] * pow(R, -1, p) % p
    wrong = next(k for k in range(8) if (right ^ stored["c"]) >> 64 * k & 2**64 - 1)
    assert smallest["detail"].startswith(f"in fp_mul: word {wrong} of c is") and wrong == 2
    again = run_main(capsys, *shlex.split(smallest["replay"])[1:], "--json")
    assert json.loads(again.out)["smallest"]["detail"] == smallest["detail"]


def test_lookalikes_never_fail(tmp_path):
    other = words(P * 19 // 10 | 1, 64, 6)
    text = f"""{MUL}
    void fp_sub_raw(word *c, word *a, word *b) {{ minus(c, a, b); }}
    void fq_add(word *c, word *a, word *b) {{
        word q[] = {{{other}}};
        plus(c, a, b);
        if (minus(c, c, q)) plus(c, c, q);
    }}
    void fp_mul_wide(word *c, word *a, word *b, word *length) {{ c[*length] = 0; }}
    void fp_mul3(word *c, word *a) {{ sum(c, a, a), sum(c, c, a); }}
    void fp_add_lazy(word *c, word *a, word *b) {{ plus(c, a, b), plus(c, c, p); }}"""
    report = checked(tmp_path, field(text))
    assert report.passed and found(report).keys() == {"fp_mul", "fp_add_lazy"}
    assert "not checked: fp_mul3, fp_mul_wide, fp_sub_raw, fq_add." in str(report)
    assert "results below 3p" in str(report)


@pytest.mark.parametrize(
    ("symbol", "body"),
    [("fp_sub", "minus(c, a, b)"), ("fp2_mul", "pair_product(c, a, b, N), c[1] ^= a[0] & 1")],
)
def test_a_field_alone_does_not_pass_with_a_plainly_wrong_function(tmp_path, symbol, body):
    text = f"{MUL} void {symbol}(word *c, word *a, word *b) {{ {body}; }}"
    report = checked(tmp_path, field(text), cases=20)
    assert report.result == "INCOMPLETE" and f"by name, {symbol} should" in str(report)
    narrowed = crosscheck(
        SET, Library(tmp_path / "field.so"), ops=["base_mul", "base_sub"], field_cases=20
    )
    assert narrowed.unshown == ["base_sub was not sent, since no function was recognised for it"]


def test_a_crash_on_a_rare_operand_is_a_failure(tmp_path):
    text = MUL.replace("{", "{ if (a[1] == 2 && a[2] == 1) __builtin_trap();")
    report = checked(tmp_path, field(text), cases=4000)
    assert (report.result, report.counts["crashed"], report.counts["failed"]) == ("FAIL", 1, 0)
    assert re.search(r"stored a, from word 0 up: \w+ 0+2 0+1 ", str(report))


def test_another_primes_field_shows_nothing(tmp_path):
    text = MUL + "void fp_add(word *c, word *a, word *b) { sum(c, a, b); }"
    report = checked(tmp_path, field(text, lookup("csidh-512").p), "heo-511")
    assert report.result == "INCOMPLETE" and "field arithmetic was not checked" in str(report)


def test_a_set_with_no_c_interface_takes_plain_words(tmp_path):
    text = """typedef unsigned __int128 u;
    static const u p = ((u)1 << 127) - 1;
    void mul(u *c, u *a, u *b) {
        u x = 0;
        for (int k = 126; k >= 0; k--) x = (2 * x % p + (*b >> k & 1) * *a) % p;
        *c = x;
    }
    void add(u *c, u *a, u *b) { *c = *a + *b == p ? 1 : (*a + *b) % p; }"""
    report = checked(tmp_path, text, "chs-127", cases=2000)
    assert found(report, "montgomery_bits") == {"mul": (0,), "add": (0,)}
    assert (report.result, report.lowest_failing_layer) == ("FAIL", "base_add")
    library = Library(tmp_path / "field.so")
    assert crosscheck("chs-127", library, field_cases=50, ops="base_mul", require="base_mul")
    with pytest.raises(InputError, match="no C interface"):
        crosscheck("chs-127", library, field_cases=0)


def test_words_of_unequal_worth_and_unreduced_results_pass(tmp_path):
    text = """typedef unsigned __int128 u;
    typedef unsigned long word;
    void fiat_carry_mul(word *c, word *a, word *b) {
        u x = (u)a[0] * b[0] + 2 * ((u)a[1] * b[2] + (u)a[2] * b[1]);
        u y = (u)a[0] * b[1] + (u)a[1] * b[0] + (u)a[2] * b[2] + (x >> 43);
        u z = (u)a[0] * b[2] + (u)a[2] * b[0] + 2 * (u)a[1] * b[1] + (y >> 42);
        c[0] = x % (1ul << 43) + (z >> 42), c[1] = y % (1ul << 42), c[2] = z % (1ul << 42);
    }
    void fiat_sub(word *c, word *a, word *b) { for (int j = 0; j < 3; j++) c[j] = a[j] - b[j]; }"""
    report = checked(tmp_path, text, "chs-127")
    forms = found(report, "words", "radix_bits")
    assert report.passed and forms == {"fiat_carry_mul": (3, 42.33), "fiat_sub": (3, 42.33)}


@pytest.mark.parametrize(("cases", "implementation"), [(-1, Library("x")), (5, object())])
def test_a_bad_number_of_cases_is_refused(cases, implementation):
    with pytest.raises(InputError, match="field.cases"):
        crosscheck(SET, implementation, field_cases=cases)


def test_names_are_read_by_whole_words():
    for symbol, op in {
        "highctidh_512_fp_sq1": "square",
        "fiat_p512_sub": "sub",
        "mp_sub434_p2": "sub",
        "sqrt_Fp2": "sqrt",
        "_ZN2Fp3mulERKS_": "mul",
        "test_lib_fpMul": "mul",
        "gfpmul": "mul",
        "ff_times": "mul",
    }.items():
        assert read_name(symbol).op == op and read_name(symbol).names_a_field
    others = "sqisign_verify fp_is_square is_sqr_fp2 fp_mul.isra.0 ec_mul submit fp_sqr_n xMUL"
    assert not any(map(read_name, others.split()))
    assert not shortlist(["list_add"], ["mul"], None)
