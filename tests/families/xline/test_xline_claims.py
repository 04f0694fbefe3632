"""`check` and `reproduce` pass on the slides' curve, and fail when something is planted."""

from dataclasses import replace

import pytest

from isokat.base.progress import silent
from isokat.base.standing import Standing
from isokat.checks import check
from isokat.curves import smith
from isokat.curves.xline import XPoint
from isokat.families.xline.checks import formulas, security, structure
from isokat.parameters import lookup
from isokat.reproduce import Verdict, reproduce
from isokat.reproduce.papers import chs

FULL = lookup("chs-127")


def failed(checks):
    return [c.name for c in checks if not c]


def test_the_slides_claims_hold():
    report = check(FULL)
    assert report.passed
    evidence = {c.name: c.evidence for c in report.checks}
    assert evidence["E has a large embedding degree"] == "it is (N - 1) / 50"
    assert evidence["E' has a large embedding degree"] == "it is (N' - 1) / 2"
    assert evidence["the CM discriminant has at least 100 bits"] == "130 bits"
    unproved = [(c.name, c.standing) for c in report.checks if c.standing != "proved"]
    assert unproved == [
        ("the native ladder and chains", "probable"),
        ("the class number is 10985984837557854848", "probable"),
    ]


@pytest.mark.slow
def test_the_class_number_is_recomputed():
    *_, recomputed = security.class_number(FULL, slow=True)
    assert recomputed and recomputed.standing is Standing.CONDITIONAL
    assert recomputed.evidence == "it gives 10985984837557854848"


def test_wrong_parameters_fail():
    assert failed(structure.orders_and_eigenvalues(replace(FULL, u=-FULL.u))) == [
        "psi has the eigenvalue lambda",
        "psi' has the eigenvalue lambda'",
    ]
    other = replace(FULL, u=1)
    assert failed(structure.primes(other))
    assert "#E = 4N" in failed(structure.orders_and_eigenvalues(other))
    assert failed(structure.construction(replace(FULL, s=FULL.s + 1)))
    assert failed(structure.orders_and_eigenvalues(replace(FULL, base=(0, 0))))


def test_a_small_curve_fails_the_claims_of_size():
    toy = lookup("chs-toy")
    assert check(toy).passed
    assert len(failed(security.generic_attacks(toy))) == 1
    assert len(failed(security.transfers(toy))) == 2
    assert failed(security.endomorphism_ring(toy)) == ["the CM discriminant has at least 100 bits"]
    assert failed(security.class_number(toy, slow=True))


@pytest.mark.parametrize(("change", "failures"), [({2: 8}, 2), ({3: 1}, 2), ({2: 6}, 1)])
def test_a_wrong_class_number_fails(monkeypatch, change, failures):
    [(D, factors)] = security._CLASS_NUMBERS.items()
    monkeypatch.setitem(security._CLASS_NUMBERS, D, factors | change)
    assert len(failed(security.class_number(FULL, slow=False))) == failures


@pytest.mark.parametrize(
    ("name", "plant", "failures"),
    [
        ("psi_x", lambda right: lambda *given: XPoint(*reversed(right(*given))), 3),
        ("psi_y", lambda right: lambda *given: 2 * right(*given), 2),
        ("cross_term", lambda right: lambda *given: -right(*given), 1),
        ("psi_neighbours", lambda right: lambda *given: right(*given)[::-1], 1),
    ],
)
def test_a_wrong_formula_is_not_proved(monkeypatch, name, plant, failures):
    monkeypatch.setattr(smith, name, plant(getattr(smith, name)))
    assert len(failed(formulas.proofs())) == failures


def test_the_counts_stand_beside_the_slides():
    report = reproduce("chs")
    assert report.passed
    differences = [f.quantity for f in report.figures if f.verdict is Verdict.KNOWN_DIFFERENCE]
    assert differences == ["PRAC steps"]
    assert chs.count_chain("djb", 2**127, 5) == {
        "steps": 128,
        "ADD": 256,
        "DBL": 128,
        "other ADD": 1,
    }


def test_a_slower_chain_differs(monkeypatch):
    monkeypatch.setattr(chs.chains, "prac_step", chs.chains.ak_step)
    assert not chs.reproduce(silent).passed
