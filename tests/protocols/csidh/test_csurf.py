"""CSURF against Sage's isogenies, the authors' runs, and itself."""

import json
import pickle
from functools import cache
from inspect import signature
from itertools import product

import pytest

from isokat import _sage
from isokat.base.errors import InputError, InvalidCurveError, InvalidKeyError, LimitError
from isokat.checks import check
from isokat.curves import minus_model, radical
from isokat.families.csurf.checks import formulas as proofs
from isokat.families.csurf.checks import textbook_step
from isokat.fields import count, prime_field, quadratic_field
from isokat.kat.answers import answer, trace_of
from isokat.kat.crosscheck import crosscheck
from isokat.kat.table import table_of
from isokat.parameters import from_definition, lookup
from isokat.protocols import CSIDH
from isokat.protocols.csidh.csurf import ALGORITHMS, CSURF
from support.costs import documented_cost
from support.faulty import csurf as faulty
from support.paths import ROOT, shared_data
from support.running import run_python

TOY = CSURF("csurf-toy")


def small(primes, cofactor):
    table = {"primes": primes, "cofactor": cofactor, "bounds": [2] * len(primes)}
    return from_definition({"family": "csurf", "name": "small"} | table)


# 839 and 503 are 7 mod 16, 479 and 3359 are 15 mod 16, and 9 divides 503 + 1.
SMALL = [lookup("csurf-toy"), small([2, 3, 5], 16), small([2, 3, 7], 12), small([2, 3, 5, 7], 16)]


def minus_curve(p, a):
    return _sage.EllipticCurve(prime_field(p), [0, a, 0, -1, 0])


@cache
def curves(parameters):
    return list(filter(CSURF(parameters).validate, range(parameters.p)))


@pytest.mark.parametrize("parameters", SMALL[:3], ids=lambda s: str(s.p))
def test_the_valid_curves_are_those_with_p_plus_one_points(parameters):
    p = parameters.p
    symbol = [0, *(1 if pow(x, p // 2, p) == 1 else -1 for x in range(1, p))]
    counted = [
        a for a in range(p) if not sum(symbol[x * (x * x + a * x - 1) % p] for x in range(p))
    ]
    assert curves(parameters) == counted
    assert len(counted) == _sage.pari(-p).qfbclassno()


@pytest.mark.parametrize("parameters", SMALL, ids=lambda s: str(s.p))
def test_every_walk_by_one_prime_is_sages(parameters):
    p, primes = parameters.p, parameters.primes
    schemes = [CSURF(parameters, algorithm=name) for name in ALGORITHMS]
    for ell in primes:
        unit = [int(other == ell) for other in primes]
        following = {a: schemes[1].action(a, unit) for a in curves(parameters)}
        for a, image in following.items():
            assert textbook_step(p, a, ell).is_isomorphic(minus_curve(p, image))
        for start, scheme in product(following, schemes):
            a = start
            for n in range(1, 4):
                a = following[a]
                assert scheme.action(start, [n * e for e in unit]) == a
                assert scheme.action(a, [-n * e for e in unit]) == start


def test_every_toy_key_is_a_power_of_the_ideal_above_two():
    cycle = [TOY.public_key([n, 0, 0, 0]) for n in range(33)]
    assert cycle[:5] == [0, 221, 137, 209, 207] and sorted(cycle) == curves(TOY.parameters)
    logs = [cycle.index(TOY.public_key([int(i == k) for i in range(4)])) for k in range(4)]
    for key in product(*(range(-m, m + 1) for m in TOY.parameters.bounds)):
        assert TOY.public_key(key) == cycle[sum(map(int.__mul__, key, logs)) % 33]


def test_the_minus_model_is_heos_surface():
    heo, F = CSIDH("heo-toy"), prime_field(839)
    coefficients = {a: TOY.surface_coefficient(a) for a in curves(TOY.parameters)}
    assert sorted(coefficients.values()) == list(filter(heo.validate, range(839)))
    for a, B in coefficients.items():
        assert heo.curve(B).is_isomorphic(minus_curve(839, a))
        assert minus_model.from_orbit_one(F(B)) == a
        assert heo.action(B, [1, -2, 1]) == coefficients[TOY.action(a, [0, 1, -2, 1])]


def test_both_forms_of_degree_three_agree():
    F = prime_field(839)
    for a in curves(TOY.parameters):
        A, x = F(TOY.floor_coefficient(a)), F(next(TOY.steps(a, [0, 1, 0, 0])).kernel)
        y = minus_model.square_root(x**3 + A * x**2 + x)
        a1, a3 = (3 * x**2 + 2 * A * x + 1) / y, 2 * y
        for n in 1, 2, 3:
            a1, a3 = radical.degree_three_weierstrass(a1, a3, radical.root(-a3, 3))
            found = radical.floor_coefficient(radical.completed_square(a1, 0, a3))
            assert found == radical.walk_odd(3, A, x, n)


@pytest.mark.parametrize("name", ["csurf-512", "crad-512"])
def test_the_authors_runs(name):
    parameters = json.loads(shared_data("group-actions/csurf-parameters.json").read_text())
    ours = lookup(name)
    assert (ours.p, list(ours.primes)) == (int(parameters["p"]), parameters["primes"])
    assert list(ours.bounds) == parameters["bounds"][name]
    runs = json.loads(shared_data("group-actions/csurf-runs.json").read_text())[name]
    for algorithm in ALGORITHMS:
        csurf = CSURF(name, algorithm=algorithm)
        for key in runs["keys"]:
            assert csurf.public_key(key["exponents"]) == int(key["a"])
            assert csurf.floor_coefficient(int(key["a"])) == int(key["floor_A"])
        for run in runs["exchanges"]:
            secret, public = runs["keys"][run["secret"]], runs["keys"][run["public"]]
            assert csurf.shared_secret(secret["exponents"], int(public["a"])) == int(run["a"])


@pytest.mark.parametrize("backend", ["native", "reference"])
def test_a_pinned_key(backend):
    key = [-7, 5, -4, 3, -2, 1, *[0] * 68, -1]
    assert hex(CSURF("csurf-512", backend=backend).public_key(key)).startswith(
        "0x190872768e03f8ef8557b5a848a52617"
    )


FORMULAS = [name for name in vars(radical) if name.startswith("degree_")]


@pytest.mark.parametrize("name", FORMULAS)
def test_the_documented_cost_is_the_counted_one(name):
    formula = getattr(radical, name)
    arguments = [prime_field(839)(5)] * len(signature(formula).parameters)
    assert count(formula, *arguments) == documented_cost(formula)


@pytest.mark.parametrize(
    ("module", "name"),
    [
        *((radical, name) for name in (*FORMULAS, "to_tate")),
        *((minus_model, n) for n in vars(minus_model) if n.startswith(("to_", "from_", "first_"))),
        (minus_model, "next_two_isogeny"),
    ],
)
@pytest.mark.slow
def test_a_formula_with_the_wrong_sign_is_not_proved(module, name, monkeypatch):
    right = getattr(module, name)

    def wrong(*arguments):
        found = right(*arguments)
        return (-found[0], found[1]) if isinstance(found, tuple) else -found

    monkeypatch.setattr(module, name, wrong)
    assert not all(proofs.formula_proofs())


def test_every_formula_is_proved():
    found = proofs.formula_proofs()
    assert len(found) == 13 and all(found)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["csurf-toy", "crad-512"])
def test_check(name):
    report = check(name)
    assert report, report
    assert sum("radical isogeny" in found.name for found in report.checks) == 6


def test_check_of_a_curve():
    assert [check("csurf-toy", curve=a).passed for a in ("221", 1, 839 + 221)] == [1, 0, 0]


def test_the_trace_has_each_steps_kernel():
    given = {"A": "0xdd", "exponents": [-2, 2, -1, 1]}
    operation, a = table_of(TOY.parameters).operation("action"), 221
    steps = list(trace_of(TOY, operation, given).values())
    assert [step["degree"] for step in steps] == [2, 2, 3, 3, 5, 7]
    assert steps[-1]["A"] == answer(TOY, operation, given)["output"]["A"]
    F = _sage.GF((839, 2), "i", modulus=[1, 0, 1])
    for step in steps:
        image = int(step["A"], 16)
        before, after = (
            _sage.EllipticCurve(
                F,
                [0, x, 0, -1, 0] if step["degree"] == 2 else [0, TOY.floor_coefficient(x), 0, 1, 0],
            )
            for x in (a, image)
        )
        isogeny = before.isogeny(before.lift_x(F(int(step["kernel"], 16))))
        assert isogeny.degree() == step["degree"]
        assert isogeny.codomain().j_invariant() == after.j_invariant()
        a = image


def test_every_radical_state_is_answered_or_refused():
    operation = table_of(TOY.parameters).operation("radical_step")
    for degree, state in product(radical.DEGREES, range(839)):
        reply = answer(TOY, operation, {"degree": degree, "state": state})
        assert "output" in reply or reply["refused"].startswith(("singular", "the element is not"))


@pytest.mark.parametrize(
    ("curve", "key", "error", "words"),
    [
        (839, [0] * 4, InvalidCurveError, "unreduced"),
        (-221, [0] * 4, InvalidCurveError, "unreduced"),
        (3, [0] * 4, InvalidCurveError, "not on the surface"),
        (1, [0] * 4, InvalidCurveError, "ordinary"),
        (0, [0] * 3, InvalidKeyError, "counting 2"),
        (0, [2**17, 0, 0, 0], LimitError, "too long"),
        (0, "1234", InputError, "list of exponents"),
        (0.5, [0] * 4, InputError, "integer"),
    ],
)
def test_bad_input_is_named(curve, key, error, words):
    with pytest.raises(error, match=words):
        TOY.action(curve, key)


def test_bad_sets_and_algorithms_are_named():
    for primes, cofactor, words in (
        ([3, 5], 8, "2 and 3"),
        ([2, 3], 6, "of 4"),
        ([2, 3], 0, "of 4"),
        ([2, 3], 16, "prime"),
    ):
        with pytest.raises(InputError, match=words):
            small(primes, cofactor)
    for change, words in (
        ({"bounds": [1]}, "1 entries for 4"),
        ({"bounds": [1, 1, 1, -1]}, "between 0 and"),
        ({"bounds": [1, 1, 1, 1025]}, "between 0 and"),
        ({"p": 419}, "p is not"),
    ):
        with pytest.raises(InputError, match=words):
            from_definition(TOY.parameters.definition() | {"name": "mine"} | change)
    with pytest.raises(InputError, match="did you mean velu"):
        CSURF("csurf-toy", algorithm="vel")


def test_objects_over_another_field_are_refused():
    K = quadratic_field(839)
    for curve, error, words in (
        (prime_field(419)(0), InvalidCurveError, "another field"),
        (K.gen(), InvalidCurveError, "another field"),
        (_sage.EllipticCurve(prime_field(419), [1, 1]), InvalidCurveError, "another field"),
        (_sage.EllipticCurve(K, [-4, 0]), InputError, "its twist is lost"),
    ):
        with pytest.raises(error, match=words):
            TOY.require_valid(curve)


def test_sages_objects_and_pickling():
    copy = pickle.loads(pickle.dumps(CSURF("csurf-toy", backend="reference", algorithm="velu")))
    assert (copy.backend, copy.algorithm) == ("reference", "velu")
    for curve in minus_curve(839, 221), prime_field(839)(221), _sage.ZZ(221):
        assert copy.action(curve, _sage.vector([1, 0, 0, 0])) == 137
    assert TOY.surface_coefficient(TOY.require_valid(CSIDH("heo-toy").curve(463))) == 463


def test_verifying_needs_no_sage():
    code = "import sys; sys.modules['sage'] = None; from isokat.kat import verify; "
    outcome = run_python(code + f"sys.exit(not verify({str(ROOT / 'vectors/csurf-toy.json')!r}))")
    assert outcome.status == 0, outcome.err


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["R1", "R2a", "R2b", "R3", "R4", "R5"])
def test_the_full_size_vectors_catch_each_fault_too(fault):
    report = crosscheck("csurf-512", getattr(faulty, fault)("csurf-512"), repeats=1)
    assert report.status == 1 and report.counts["crashed"] == 0
