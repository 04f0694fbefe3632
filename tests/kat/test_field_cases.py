"""The cases that catch lost carries: stored once for a field, and reached in every way."""

import bz2
import json
import shutil
import sys
from collections import Counter
from random import Random

import pytest

from isokat.base.errors import InputError
from isokat.kat import building, generate, stored_vectors, verify
from isokat.kat.crosscheck import crosscheck, grade, write_requests
from isokat.kat.field import selected
from isokat.kat.field.recipe import ARITY, SHARES, OperandRecipe, Storage
from isokat.kat.format import open_stored, stored_field_vectors
from isokat.kat.serving import respond
from isokat.parameters import built_in_sets, lookup
from support.faulty import program
from support.paths import ROOT
from support.running import run_main

HOMES = sorted({home.name for s in built_in_sets() if (home := selected.home_of(s))})
W = 2**64


def stored_path(name):
    return ROOT / "vectors" / selected.file_name(lookup(name))


def pair(value):
    return tuple(int(x, 16) for x in ([value, "0"] if isinstance(value, str) else value))


def times(a, b):
    return a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]


@pytest.mark.parametrize("name", HOMES)
def test_plain_integers_confirm_every_case(name):
    p, vectors = lookup(name).p, stored_field_vectors(lookup(name))
    for group, test in vectors:
        a, b = pair(test["input"]["a"]), pair([*test["input"].values()][-1])
        c, op = pair(test["output"]["c"]), group["op"].partition("_")[2]
        if op in ("add", "sub"):
            sides = c, [x + y if op == "add" else x - y for x, y in zip(a, b, strict=True)]
        elif op == "invert":
            sides = times(a, c), (1, 0)
        else:
            sides = (times(c, c), a) if op == "sqrt" else (c, times(a, b))
        assert max(c) < p and all((x - y) % p == 0 for x, y in zip(*sides, strict=True))
    first, counts = selected.FIRST_NUMBER, Counter(group["op"] for group, _ in vectors)
    assert [test["tcId"] for _, test in vectors] == [*range(first, first + len(vectors))]
    quotas = selected.quotas(p, selected.degree_of(lookup(name)))
    assert all(counts[op] >= count for op, count in quotas.items())


def test_each_full_size_field_has_a_file_and_the_folder_stays_small():
    for s in built_in_sets():
        if selected.degree_of(s) and not s.name.endswith("toy"):
            assert selected.home_of(s).p == s.p
    files = [path for path in (ROOT / "vectors").iterdir() if path.is_file()]
    assert {path for path in files if path.suffix == ".bz2"} == set(map(stored_path, HOMES))
    assert sum(path.stat().st_size for path in files) < 50 * 10**6


def slow_but(*quick):
    return [pytest.param(name, marks=[pytest.mark.slow] * (name not in quick)) for name in HOMES]


@pytest.mark.parametrize("name", slow_but("sidh-p434", "chs-toy"))
def test_a_fields_file_verifies_with_no_note(name):
    result = verify(stored_path(name), selected.sharers(lookup(name))[-1])
    assert result.passed and not result.notes


def test_generate_writes_the_fields_file_beside_the_sets_and_keeps_other_content(tmp_path, capsys):
    beside = tmp_path / stored_path("chs-toy").name
    beside.write_bytes(bz2.compress(b"mine"))
    with pytest.raises(InputError, match="other content"):
        generate("chs-toy", tmp_path)
    assert [*tmp_path.iterdir()] == [beside]
    outcome = run_main(capsys, "generate", "chs-toy", "--out", tmp_path, "--force", "--jobs=1")
    assert outcome.out.split() == [str(tmp_path / "chs-toy.json")] and beside.name in outcome.err
    assert beside.read_bytes() == stored_path("chs-toy").read_bytes()
    assert json.loads(generate("chs-toy", tmp_path).read_text())["fieldFile"] == beside.name


def test_a_narrowed_file_holds_the_fields_cases_and_a_smoke_test_few(tmp_path):
    path = generate("chs-127", tmp_path, ops=["base_mul", "field_add"])
    tests = [x for group in json.loads(path.read_text())["testGroups"] for x in group["tests"]]
    assert tests == [
        x for g, x in stored_vectors("chs-127") if g["op"] in ("base_mul", "field_add")
    ]
    assert len(tests) > 400 and [*tmp_path.iterdir()] == [path]
    header = generate("chs-127", tmp_path, format="c", smoke=True, ops="field_mul").read_text()
    assert 2 <= header.count('"Carry"') <= 4


@pytest.mark.parametrize("p", [7, 419, 2**127 - 1, lookup("sidh-p434").p, lookup("csidh-512").p])
def test_the_recipe_stays_below_p_in_any_form(p):
    for width in 64, 29:
        recipe = OperandRecipe(p, Storage.usual(p, width), Random(1))
        for op, degree in ((op, degree) for op in ARITY for degree in (1, 2)):
            draws = [recipe.draw(op, degree) for _ in range(200 if (op, degree) in SHARES else 5)]
            assert {family for family, _ in draws} >= set(SHARES.get((op, degree), ()))
            for _, operands in draws:
                assert [len(parts) for parts in operands] == [degree] * ARITY[op]
                assert all(type(x) is int and 0 <= x < p for parts in operands for x in parts)


def test_a_squaring_by_columns_that_loses_a_carry_fails():
    p = lookup("csidh-512").p
    R, back = W**8, pow(W, -8, p)

    def field_square(a):
        stored = a * R % p
        low, cross = stored % W, 2 * (stored % W) * (stored // W % W)
        is_lost = cross // W % W == W - 1 and low * low // W + cross % W >= W
        return (stored * stored - is_lost * W**3) * back * back % p

    assert crosscheck("ctidh-512", program(field_square=field_square)).result == "FAIL"


def test_a_squaring_that_loses_a_borrow_fails():
    p = 2**127 - 1

    def field_square(a):
        high, low = divmod(a[0] - a[1] + 2**127, W)
        difference = high * W + (low - 1) % W if a[0] < a[1] else a[0] - a[1]
        return {"c": [sum(a) * difference % p, 2 * a[0] * a[1] % p]}

    assert crosscheck("chs-127", program(field_square=field_square)).result == "FAIL"


@pytest.mark.parametrize("name", ["sike-p434", "chs-127", "esidh-toy"])
def test_the_root_of_minus_4_is_2i(name):
    roots = [x for group, x in stored_vectors(name) if group["op"] == "field_sqrt"]
    [test] = (x for x in roots if x["input"]["a"] == [hex(lookup(name).p - 4), "0x0"])
    assert pair(test["output"]["c"]) == (0, 2)


def test_a_count_draws_field_cases_that_their_names_repeat():
    p, seen = lookup("csidh-512").p, []

    def field_mul(a, b):
        seen.append((a, b))
        return a * b % p

    def run(**options):
        seen.clear()
        assert crosscheck("csidh-512", program(field_mul=field_mul), ops="field_mul", **options)
        return [*seen]

    stored, fresh = run(), run(count=5, seed="one")
    assert len(stored) > 600 and fresh[:-5] == stored and len({*fresh[-5:]} - {*stored}) == 5
    assert run(count=5, seed="one", cases="fresh-field_mul-2") == [fresh[-4]]
    assert run(count=5, seed="two", cases="fresh-field_mul-2") != [fresh[-4]]


@pytest.mark.parametrize(("name", "op"), [("csidh-toy", "action"), ("sidh-toy", "shared_secret")])
def test_a_narrowed_count_computes_no_other_operation(name, op, tmp_path, monkeypatch):
    def fresh(**options):
        write_requests(name, tmp_path / "requests", count=2, seed="x", **options)
        lines = map(json.loads, (tmp_path / "requests").read_text().splitlines()[::-1])
        return {x["case"]: x["input"] for x in lines if x["op"] == op and "fresh" in x["case"]}

    def counted(*arguments, **options):
        for vector in building.build_vectors(*arguments, **options):
            computed.add(vector.group["op"])
            yield vector

    whole = building.build_vectors(lookup(name), seed="x", count=2, random_only=True)
    due = {f"fresh-{x['tcId']}": x["input"] for group, x in whole if group["op"] == op}
    computed, last = set(), [*due][-1]
    monkeypatch.setattr("isokat.kat.crosscheck.plan.build_vectors", counted)
    assert fresh(ops=[op]) == due and fresh(cases=[last]) == {last: due[last]}
    assert computed == {op}


def test_a_program_with_no_field_gets_none_of_them():
    with open_stored("csidh-512") as file:
        own = Counter(group["op"] for group, _ in file)
    for hello in {}, {"ops": ["ladder"]}:
        report = crosscheck("csidh-512", program(hello=hello.copy), count=1, seed="x")
        assert report.operations["field_mul"].total() == own["field_mul"]


def test_a_scaled_base_field_is_diagnosed():
    p = lookup("sidh-p434").p
    scaled = program(base_mul=lambda a, b: a * b * pow(2, -448, p) % p)
    assert crosscheck("sidh-p434", scaled, ops="base_mul").diagnoses == ["montgomery-scaled"]


def test_requests_hold_them_and_grade_finds_a_wrong_one(tmp_path):
    asked, answered = tmp_path / "requests", tmp_path / "replies"
    assert write_requests("sidh-p434", asked, ops="base_add", count=2, seed="x") > 60
    requests = [json.loads(line) for line in asked.read_text().splitlines()]
    replies = [respond({key: x[key] for key in ("id", "set", "op", "input")}) for x in requests]
    replies[-3]["output"]["c"] = "0x7"
    answered.write_text("\n".join(map(json.dumps, replies)))
    [failure] = grade(asked, answered).failures
    assert (failure.trial.name, failure.trial.flags) == (requests[-3]["case"], ["Carry"])


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
@pytest.mark.parametrize(
    ("name", "op"), [("csidh-512", "field_mul"), ("sqisign-1", "field_square")]
)
def test_the_selection_gives_the_recorded_cases(name, op, tmp_path, monkeypatch):
    pytest.importorskip("numpy")
    monkeypatch.setattr(sys, "path", [str(ROOT / "scripts" / "field_selection"), *sys.path])
    from choose import choose, compiled_models

    p, degree = lookup(name).p, selected.degree_of(lookup(name))
    recorded = selected.indices(p, degree)[op]
    assert choose(compiled_models(tmp_path), p, op[6:], degree, len(recorded)) == recorded
