"""Each check of a CSIDH set passes on the real thing, and fails on a planted fault."""

import json
from dataclasses import replace

import pytest

from isokat import _sage
from isokat.__main__ import main
from isokat.base.errors import InputError
from isokat.base.standing import Standing
from isokat.checks import Check, CheckReport, ClassGroup, certificate, check, search
from isokat.checks.levels import Location
from isokat.class_groups import csi_fish, forms
from isokat.families.csidh import checks as family
from isokat.families.csidh.checks import action
from isokat.families.csidh.checks.group import published_checks, reduction_check
from isokat.fields import prime_field
from isokat.parameters import built_in_sets, lookup
from isokat.parameters.families.csidh import csidh_parameters
from isokat.protocols import CSIDH

TOY = lookup("csidh-toy")
QUICK = ("csidh-toy", "heo-toy", "csidh-512", "heo-511")


@pytest.fixture
def no_proofs(monkeypatch):
    """Save the second that the formula proofs take; they have their own tests."""
    monkeypatch.setattr(family, "formula_proofs", list)


def failures(checks):
    return [c.name for c in getattr(checks, "checks", checks) if not c]


def named(report, name):
    [found] = (c for c in report.checks if c.name == name)
    return found


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(s.name, marks=() if s.name in QUICK else pytest.mark.slow)
        for s in built_in_sets()
        if s.family == "csidh"
    ],
)
def test_every_set_passes(name, no_proofs):
    report = check(name)
    assert report.passed, report


@pytest.mark.parametrize("name", ["csidh-toy", "heo-toy"])
def test_the_reference_backend_passes(name, no_proofs):
    assert check(name, backend="reference").passed


def test_the_command_prints_every_standing_as_json(capsys):
    assert main(["check", "csidh-toy", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["version"], report["passed"], len(report["checks"])) == (1, True, 46)
    assert {c["standing"] for c in report["checks"]} == {"proved", "probable"}
    assert report["notes"] == [
        "Key space: 125 keys reach 27 of the 27 classes, with 4 to 5 in each."
    ]


@pytest.mark.parametrize(
    ("changes", "failure"),
    [
        ({"cofactor": 12 * 5}, None),
        ({"cofactor": 16}, "p is prime"),
        ({"primes": (3, 35), "powers": (1, 1), "bounds": (1, 1)}, "shape of p"),
        ({"primes": (5, 3, 7)}, "shape of p"),
        ({"cofactor": 6, "primes": (3,), "powers": (1,), "bounds": (1,)}, "shape of p"),
        ({"start": 2}, "the start curve is reduced and not singular"),
        ({"start": 407}, "the start curve is supersingular (point order)"),
        ({"cofactor": 8, "start": 839 - 463}, "the start curve lies on the surface, in orbit 1"),
    ],
)
def test_a_set_that_bypassed_validation_fails_without_hanging(changes, failure, no_proofs):
    assert failures(check(replace(TOY, **changes)))[:1] == ([failure] if failure else [])


@pytest.mark.parametrize(
    ("name", "A", "reason"),
    [
        ("csidh-toy", 419, "unreduced"),
        ("csidh-toy", -261, "unreduced"),
        ("csidh-toy", 2, "singular, as the witness x = -1"),
        ("csidh-toy", 417, "singular, as the witness x = 1"),
        ("csidh-512", 3, "ordinary, as p + 1 does not kill the witness x = 2"),
        ("heo-toy", 0, "wrong level"),
        ("heo-toy", 839 - 463, "in orbit 1 the same curve has A = 463"),
        (csidh_parameters("floor", [3, 5, 7], cofactor=8), 463, "has order 2"),
    ],
)
def test_an_invalid_curve_fails_with_the_reason(name, A, reason):
    report = check(name, curve=A)
    assert reason in next(c for c in report.checks if not c).evidence
    assert named(report, "key validation agrees")


def test_an_ordinary_curve_fails_all_five_tests():
    assert len(failures(check(TOY, curve=407))) == 5


def test_a_curve_may_be_given_in_any_form():
    forms_of_158 = 158, "158", "0x9E", _sage.ZZ(158), prime_field(419)(158), CSIDH(TOY).curve(158)
    assert all(check(TOY, curve=curve) for curve in forms_of_158)


@pytest.mark.parametrize("curve", ["", "9e", "1.5", "0; quit(0)"])
def test_an_unreadable_curve_exits_2(curve, capsys):
    assert main(["check", "csidh-toy", "--curve", curve]) == 2
    assert "decimal or 0x" in capsys.readouterr().err


def test_a_family_without_a_hook_says_so():
    with pytest.raises(InputError, match="no check of one curve"):
        check("sqisign-toy", curve=0)
    with pytest.raises(InputError, match="no certificate"):
        certificate("sqisign-toy")


def test_lenient_validation_fails(monkeypatch, no_proofs):
    validate = CSIDH.validate
    monkeypatch.setattr(CSIDH, "validate", lambda self, A: A == 407 or validate(self, A))
    assert failures(check(TOY)) == ["key validation"]
    assert "key validation agrees" in failures(check(TOY, curve=407))


def rewire(monkeypatch, change):
    actions = CSIDH.actions

    def faulty(self, pairs, **options):
        return actions(self, [(A, change(key)) for A, key in pairs], **options)

    monkeypatch.setattr(CSIDH, "actions", faulty)


def test_only_sage_sees_the_inverse_action(monkeypatch, no_proofs):
    rewire(monkeypatch, lambda key: [-e for e in key])
    assert failures(check(TOY)) == ["the action of one key"]


def test_one_inverted_ideal_breaks_composition_and_relations(monkeypatch, no_proofs):
    rewire(monkeypatch, lambda key: [key[0], -key[1], key[2]])
    assert set(failures(check(TOY))) >= {
        "composing forms matches composing isogenies",
        "the cube of the product of the ideals acts trivially",
        "the shortest basis relation acts trivially",
    }


def test_an_action_that_never_moves_satisfies_no_relation_check(monkeypatch, no_proofs):
    rewire(monkeypatch, lambda key: [0, 0, 0])
    assert set(failures(check(TOY))) >= {
        "the action is free and transitive",
        "the shortest basis relation acts trivially",
    }


def test_curves_on_the_wrong_level_miss_the_class_number(monkeypatch, no_proofs):
    monkeypatch.setattr(action, "locate", lambda A: Location("surface", 1))
    assert "the number of curves is the class number" in failures(check("heo-toy"))


def test_a_wrong_form_fails(monkeypatch, no_proofs):
    assert ClassGroup(TOY).relations
    right = forms.ideal_form
    monkeypatch.setattr(forms, "ideal_form", lambda D, n: right(D, n) ** (-1 if n == 5 else 1))
    assert {"the ideals are forms of discriminant -4p", "relations"} <= set(failures(check(TOY)))


def test_a_wrong_structure_fails(monkeypatch, no_proofs):
    monkeypatch.setattr(ClassGroup, "invariants", (9, 3))
    assert failures(check(TOY)) == ["class group structure"]


@pytest.mark.parametrize(
    ("bits", "surface"),
    [(40, False), (64, True), (80, False), pytest.param(128, False, marks=pytest.mark.slow)],
)
def test_pari_is_conditional_and_its_relations_are_proved(bits, surface, no_proofs):
    report = check(search("csidh", bits, surface=surface))
    assert report.passed
    assert named(report, "class group structure").condition == "GRH"
    assert named(report, "the shortest basis relation acts trivially").standing is Standing.PROVED


def test_ideals_that_generate_a_subgroup_are_not_called_transitive(no_proofs):
    report = check(csidh_parameters("part", [5], cofactor=84))
    assert named(report, "the action is free, and these ideals leave 3 orbits")


def test_each_falsified_figure_fails_its_check():
    real = csi_fish.figures()
    h, rows = real.class_number, real.basis

    def failing(**changes):
        return [
            n.removeprefix("CSI-FiSh: ")
            for n in failures(published_checks(real._replace(**changes)))
        ]

    assert "the factors of h" in failing(factors=(3 * 37, *real.factors[2:]))
    assert failing(class_number=5 * h, factors=(5, *real.factors)) == [
        "the ideal above 3 has order h",
        "our basis spans all relations",
        "h is the whole class number",
    ]
    assert "the logarithms" in failing(logarithms=real.logarithms | {587: 1})
    doubled = (tuple(2 * e for e in rows[0]), *rows[1:])
    assert failing(basis=doubled) == ["our basis spans all relations"]


@pytest.mark.slow
def test_the_stored_basis_is_reduced_again():
    assert named(check("csidh-512", slow=True), "CSI-FiSh: a fresh reduction")
    real = csi_fish.figures()
    assert not any(reduction_check(real._replace(logarithms=real.logarithms | {587: 1})))


def test_an_empty_report_does_not_pass_and_a_condition_must_be_named():
    assert not CheckReport("nothing", [])
    with pytest.raises(ValueError, match="condition"):
        Check("x", True, Standing.CONDITIONAL, "method", "evidence")


def test_a_lone_check_shows_its_verdict_and_standing():
    shown = repr(Check("h", False, Standing.CONDITIONAL, "PARI", "it is 27", "GRH"))
    assert shown == "FAIL: h (conditional on GRH). PARI: it is 27"
