import json
from dataclasses import replace

import pytest

from isokat.base.errors import IsokatError
from isokat.checks import check
from isokat.checks.searching import search
from isokat.families.esidh.search.balanced_primes import balanced_shapes
from isokat.kat import generate, verify
from isokat.parameters import from_definition, lookup
from isokat.parameters.families import esidh, sidh, sike
from isokat.protocols.sidh import SIDH
from isokat.reproduce import Verdict, reproduce
from isokat.reproduce.papers.esidh import printed
from support.running import run_main

QUICK = ("sidh-toy", "esidh-toy", "sike-p434")


@pytest.mark.parametrize(
    "name",
    [
        s.name if s.name in QUICK else pytest.param(s.name, marks=pytest.mark.slow)
        for s in (*sidh.SETS, *sike.SETS, *esidh.SETS)
    ],
)
def test_every_set_passes_its_checks(name):
    assert check(name).passed


def test_unsound_sets_fail_their_checks(monkeypatch):
    monkeypatch.setattr("isokat.families.sidh.checks.formula_proofs", list)
    toy = lookup("sidh-toy")
    P, Q, D = toy.basis_b
    loops = SIDH(toy).isogenies.single
    [[double]] = loops.affine([loops.multiply(loops.curves([(6, 0)]), loops.points([P]), 2)])
    for changes, failure in [
        ({"basis_b": (double, P, P)}, "less than"),
        ({"basis_b": toy.basis_a}, "does not kill"),
        ({"basis_b": (P, Q, P)}, "are not those"),
        ({"start": 5}, "dead end"),
    ]:
        report = check(replace(toy, **changes))
        assert any(failure in each.evidence for each in report.checks if not each), report


def test_one_curve():
    toy = SIDH("sidh-toy")
    assert check("sidh-toy", curve=toy.curve("b", toy.public_key("b", 7))).passed
    verdicts = [check("sidh-toy", curve=A).passed for A in ("6", "0x6, 0", "5,1", "2")]
    assert verdicts == [True, True, False, False]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"e3": 4}, "composite"),
        ({"e2": 1}, "e2 must lie"),
        ({"e2": 4000, "e3": 4000}, "limit"),
        ({"e5": 2}, "unknown key"),
        ({"p": 433}, "p is not"),
        ({"cofactor": 0}, "positive"),
        ({"start": 5}, "not supersingular"),
        ({"start": 431}, "not reduced"),
        ({"start": 0}, "give the bases"),
        ({"basis_a": [1, 2, 3]}, "real, imaginary"),
        ({"basis_b": [[81, 0], [286, 0], [152, 434]]}, "not reduced"),
        ({"basis_a": [[81, 0], [286, 0], [152, 3]]}, r"order 2\^4"),
        ({"basis_b": [[81, 0], [286, 0], [81, 0]]}, r"order 3\^3"),
        ({"family": "esidh"}, "'e5' is missing"),
        ({"family": "esidh", "e2": 512, "e3": 157, "e5": 108}, "composite"),
        ({"family": "sike", "message_bytes": 0}, "message_bytes"),
    ],
)
def test_bad_definitions(table, cause):
    with pytest.raises(IsokatError, match=cause):
        from_definition({"family": "sidh", "name": "mine", "e2": 4, "e3": 3} | table)


@pytest.mark.parametrize(
    "text",
    [
        'family = "sidh"\ne2 = 5\ne3 = 3',
        'family = "sidh"\ne2 = 2\ne3 = 3',
        'family = "sidh"\ne2 = 3\ne3 = 2\ncofactor = 7',
        'family = "sike"\ne2 = 13\ne3 = 7',
        'family = "sike"\ne2 = 4\ne3 = 3\nmessage_bytes = 1',
        'family = "esidh"\ne2 = 4\ne3 = 1\ne5 = 1',
    ],
)
def test_a_users_set_gets_vectors(tmp_path, text):
    toml = tmp_path / "mine.toml"
    toml.write_text(text)
    assert verify(generate(toml, tmp_path), backend="reference").passed


@pytest.mark.parametrize("bits", [8, 20, 64, 128])
def test_the_search_finds_a_sound_set(monkeypatch, bits):
    monkeypatch.setattr("isokat.families.sidh.checks.formula_proofs", list)
    found = search("esidh", bits)
    assert found.p.bit_length() == bits
    assert check(found).passed


def test_the_slides_primes_count_as_balanced():
    for shape in printed.PRIMES.values():
        assert shape in balanced_shapes(shape.p.bit_length(), extended=shape.e5 > 0)


def test_the_exchange_command(capsys):
    arguments = ["exchange", "esidh-toy", "--seed", "x", "--jobs", "2", "--json"]
    status, out, _ = run_main(capsys, *arguments)
    a, b = json.loads(out)["parties"]
    secret = [int(n, 16) for n in b["secret"]]
    assert status == 0
    assert (
        SIDH("esidh-toy").shared_secret("b", secret, bytes.fromhex(a["public"])).hex()
        == a["shared"]
    )


def test_reproduce(monkeypatch):
    monkeypatch.setattr("isokat.reproduce.papers.esidh.COUNTED_BITS", range(430, 450))
    monkeypatch.setattr("isokat.reproduce.papers.esidh._ROUNDS", 1)
    result = reproduce("esidh")
    known = [f.ours for f in result.figures if f.verdict is Verdict.KNOWN_DIFFERENCE]
    assert result.passed
    assert known == ["prime, 558 bits", "composite, 1012 bits", "4M + 0S", "1.25"]
    assert "950 of 10125" in [figure.ours for figure in result.figures]
