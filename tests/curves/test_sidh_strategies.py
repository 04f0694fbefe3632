from functools import cache

import pytest

from isokat.backends.sidh import Combination, Isogenies, Walk, step_prices
from isokat.base.errors import InputError, LimitError
from isokat.curves.chains import chain
from isokat.curves.strategy import (
    Strategy,
    evaluation_strategy,
    multiplication_strategy,
    optimal_strategy,
)
from isokat.curves.xline import montgomery_curve, x_point
from isokat.fields import count, quadratic_field
from isokat.fields.finite import from_value
from isokat.native import core
from isokat.parameters import from_definition, lookup
from isokat.protocols.sidh.scheme import SIDH, STRATEGIES
from isokat.reproduce.papers.esidh.model import CycleModel, step_costs


@cache
def every_strategy(steps):
    if steps == 1:
        return [Strategy(())]
    return [
        Strategy((b, *first.splits, *last.splits))
        for b in range(1, steps)
        for first in every_strategy(steps - b)
        for last in every_strategy(b)
    ]


def test_the_strategies_are_counted_by_catalan_numbers():
    assert [len(set(every_strategy(n))) for n in range(1, 8)] == [1, 1, 2, 5, 14, 42, 132]


@pytest.mark.parametrize("cores", [1, 2, 3, 5, 20])
@pytest.mark.parametrize("pushed", [0, 3, 4])
@pytest.mark.parametrize("prices", [(1, 1), (31, 16), (2, 7), (10, 1), (0, 1)])
def test_the_optimiser_matches_brute_force(cores, pushed, prices):
    for steps in range(1, 9):
        least = min(strategy.cost(*prices, cores, pushed) for strategy in every_strategy(steps))
        found = optimal_strategy(steps, *prices, cores, pushed)
        assert (found.steps, found.cost(*prices, cores, pushed)) == (steps, least)


def test_the_naive_strategies():
    few, many = 9, 45
    by_multiplying, by_evaluating = multiplication_strategy(10), evaluation_strategy(10)
    assert (by_multiplying.multiplications, by_multiplying.evaluations) == (many, few)
    assert (by_evaluating.multiplications, by_evaluating.evaluations) == (few, many)
    assert optimal_strategy(10, 1, 1, cores=9).cost(1, 1, cores=9) == by_evaluating.cost(1, 1, 9)


def test_evaluations_that_fill_the_cores_take_no_extra_round():
    assert Strategy(()).cost(0, 1, cores=2, pushed=4) == 2


@pytest.mark.parametrize("splits", [(0,), (2,), (1, 2), (2, 2), (-1,)])
def test_both_backends_refuse_what_is_no_strategy(splits):
    with pytest.raises(InputError, match="not a strategy"):
        Strategy(splits)
    loops = core.SidhLoops(431)
    with pytest.raises((ValueError, OverflowError)):
        loops.chain(loops.curves([(6, 0)]), loops.points([(81, 0)]), 3, splits, [])


def test_limits():
    for arguments in (0, 1, 1), (10**9, 1, 1), (4096, 1, 1, 4096), (5, 1, 1, 0):
        with pytest.raises(LimitError):
            optimal_strategy(*arguments)
    with pytest.raises(InputError, match="finite"):
        optimal_strategy(5, float("nan"), 1)


@pytest.mark.parametrize("side", ["a", "b"])
def test_every_strategy_gives_the_same_curve_and_points(backend, side):
    small = from_definition({"family": "sidh", "name": "small", "e2": 12, "e3": 5})
    own, other = small.side(side), small.side("b" if side == "a" else "a")
    walk, [(ell, e)] = Walk((6, 0), Combination(own.basis, 77), other.basis), own.powers
    images = [
        Isogenies(small.p, backend, planner=lambda *_, s=strategy: s).walks([walk], ell, e)[0]
        for strategy in every_strategy(e // 2 if ell == 2 else e)
    ]
    assert images[0] is not None
    assert images == [Isogenies(small.p, "native").walks([walk], ell, e)[0]] * len(images)


@pytest.mark.parametrize("side", ["a", "b"])
def test_strategies_and_threads_change_no_key(side, kernel):
    usual = SIDH("esidh-p443")
    secrets = [usual.random_secret(side, seed) for seed in range(3)]
    other = usual.public_key(*(("b", (1, 2)) if side == "a" else ("a", 1)))
    expected = usual.public_keys(side, secrets), usual.shared_secret(side, secrets[0], other)
    for options in *({"strategy": name} for name in STRATEGIES), {"jobs": 2}, {"jobs": 5}:
        sidh = SIDH("esidh-p443", **options)
        assert sidh.public_key(side, secrets[0]) == expected[0][0]
        assert (
            sidh.public_keys(side, secrets),
            sidh.shared_secret(side, secrets[0], other),
        ) == expected


@pytest.mark.parametrize("degree", [2, 3, 4, 5, 7, 11])
def test_the_planners_prices_are_the_counted_ones(degree):
    multiply, _, evaluate = step_costs(degree)
    assert step_prices(degree) == tuple(3 * c.M + 2 * c.S for c in (multiply, evaluate))


def test_the_model_is_the_count_of_a_real_chain():
    parameters = lookup("sidh-p434")
    F = quadratic_field(parameters.p)
    K, *_ = (x_point(F, from_value(F, x)) for x in parameters.basis_b)
    points = [x_point(F, from_value(F, x)) for x in parameters.basis_a]
    model = CycleModel(M=3, S=2, I=0, cores=1)
    strategy = optimal_strategy(137, *step_prices(3))
    counted = count(chain, montgomery_curve(F, 6), K, 3, strategy, points)
    assert model.price(counted) == model.chain(3, 137, 3)
