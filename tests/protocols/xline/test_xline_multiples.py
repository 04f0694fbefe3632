"""The ladder and the chains against recorded answers and against Sage's full points."""

import json
from functools import cache
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isokat.base.randomness import Stream
from isokat.curves.differential_chains import CHAINS
from isokat.families.xline.oracle import FullPoints
from isokat.parameters import from_definition, lookup
from isokat.protocols.xline import XLineDH
from support.paths import ROOT, shared_data

FULL, TOY = lookup("chs-127"), lookup("chs-toy")


def pair(value):
    return value and tuple(int(part, 0) for part in value)


@cache
def oracles(parameters):
    return FullPoints(parameters), FullPoints(parameters, twist=True)


def lifted(parameters, x):
    """Return the oracle of the curve that x lies on, a point above x, and its image under psi."""
    curve, twist = oracles(parameters)
    if x is None:
        return curve, curve.E(0), curve.E(0)
    points, P = (curve, P) if (P := curve.lift(x)) else (twist, twist.lift(x))
    return points, P, points.psi(P)


def require_recorded_cases(dh):
    cases = json.loads(shared_data("xline-cases.json").read_text())["cases"]
    assert len(cases) >= 24
    for case in cases:
        m, x = int(case["m"]), pair(case["x"])
        assert dh.decompose(m) == (int(case["a"]), int(case["b"]))
        assert dh.ladder(m, x) == pair(case["x_mP"])
        assert dh.on_twist(x) == (case["on"] == "twist")
        images = "x_psiP", "x_psiP_minus_P", "x_psiP_plus_P"
        assert dh.psi_x(x) == tuple(pair(case[key]) for key in images)
        for chain in CHAINS:
            assert dh.endo(m, x, algorithm=chain) == pair(case["x_aP_plus_bpsiP"]), case["note"]


def test_recorded_cases(backend):
    require_recorded_cases(XLineDH(FULL, backend=backend))


def test_recorded_cases_on_each_kernel(kernel):
    require_recorded_cases(XLineDH(FULL))


def require_full_points(schemes, m, x):
    points, P, Q = lifted(schemes[0].parameters, x)
    a, b = schemes[0].parameters.decomposition.decompose(m)
    images = tuple(map(points.x, (Q, Q - P, Q + P)))
    multiple, combination = points.x(m * P), points.x(a * P + b * Q)
    for dh in schemes:
        assert dh.ladder(m, x) == multiple
        assert dh.psi_x(x) == images
        assert [dh.endo(m, x, algorithm=chain) for chain in CHAINS] == [combination] * 3


def both_backends(parameters):
    return [XLineDH(parameters, backend=name) for name in ("native", "reference")]


def test_random_cases_on_curve_and_twist():
    schemes, stream = both_backends(FULL), Stream("full size")
    xs = [(stream.below(FULL.p), stream.below(FULL.p)) for _ in range(16)]
    assert set(map(schemes[0].on_twist, xs)) == {False, True}
    for x in [*xs, None, *schemes[0].low_order_xs]:
        require_full_points(schemes, stream.between(-(2**300), 2**300), x)


def test_small_curve_for_every_x():
    schemes, stream = both_backends(TOY), Stream("every x")
    for x in [None, *product(range(31), repeat=2)]:
        require_full_points(schemes, stream.between(-2000, 2000), x)


@pytest.mark.slow
def test_small_curve_for_every_x_and_scalar():
    """`endo` depends on m mod N alone, so this covers every m. The ladder is checked above."""
    dh = XLineDH(TOY)
    for x in product(range(31), repeat=2):
        for m in range(TOY.N):
            assert len({dh.endo(m, x, algorithm=chain) for chain in CHAINS}) == 1
        if dh.ladder(TOY.N, x) is None:
            assert all(dh.endo(m, x) == dh.ladder(m, x) for m in range(TOY.N))


def test_every_small_signed_pair(backend):
    dh = XLineDH(TOY, backend=backend)
    for x in [None, *dh.low_order_xs, (5, 0), (2, 0), (3, 1)]:
        points, P, Q = lifted(TOY, x)
        for a, b in product(range(-5, 7), repeat=2):
            expected = points.x(a * P + b * Q)
            assert [dh.chain(a, b, x, algorithm=chain) for chain in CHAINS] == [expected] * 3


subscalars = st.one_of(
    st.integers(-(2**128) + 1, 2**128 - 1), st.integers(2**128 - 9, 2**128 - 1), st.integers(-9, 9)
)


@given(subscalars, subscalars)
def test_native_chains_take_any_two_subscalars(a, b):
    dh = XLineDH(FULL)
    expected = dh.ladder(FULL.decomposition.recompose(a, b), FULL.base)
    assert [dh.chain(a, b, FULL.base, algorithm=chain) for chain in CHAINS] == [expected] * 3


def test_a_users_curve_of_two_words(kernel):
    parameters = from_definition(
        {"family": "xline", "name": "mine", "p": 2**64 + 807, "s": 1133, "u": -2391005519}
    )
    stream = Stream("a user's curve")
    for _ in range(4):
        x = stream.below(parameters.p), stream.below(parameters.p)
        require_full_points([XLineDH(parameters)], stream.below(2**200), x)


def test_stored_multiples_stand_on_full_points():
    stored = json.loads((ROOT / "vectors" / "chs-127.json").read_text())
    checked = 0
    for group in stored["testGroups"]:
        for test in group["tests"] if group["op"] in ("ladder", "endo", "chain") else ():
            given = test["input"]
            points, P, Q = lifted(FULL, pair(given["x"]))
            if group["op"] == "chain":
                a, b = int(given["a"], 0), int(given["b"], 0)
            else:
                m = int(given["m"], 0)
                a, b = (m, 0) if group["op"] == "ladder" else FULL.decomposition.decompose(m)
            assert pair(test["output"]["x"]) == points.x(a * P + b * Q), test["tcId"]
            checked += 1
    assert checked > 400
