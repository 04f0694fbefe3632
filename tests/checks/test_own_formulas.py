"""A user's formula in every CSIDH algorithm."""

from math import prod

import pytest

from isokat.base.errors import InputError, LimitError, RefusedError
from isokat.checks import Formula, prove_formula, try_formula
from isokat.checks.identities import isogeny_proofs
from isokat.curves.costello_hisil import evaluate
from isokat.curves.image_curve import by_castryck, by_meyer_reith
from isokat.fields import Cost
from isokat.protocols import CSIDH, count_action
from isokat.protocols.csidh.algorithms import ALGORITHMS


def scheme(algorithm):
    name = "heo-toy" if "heo" in algorithm else "ctidh-toy" if algorithm == "ctidh" else "csidh-toy"
    return CSIDH(name, algorithm=algorithm)


def plain_evaluation(P, kernel):
    X, Z = P
    return (
        X * prod(X * X_i - Z * Z_i for X_i, Z_i in kernel) ** 2,
        Z * prod(X * Z_i - Z * X_i for X_i, Z_i in kernel) ** 2,
    )


def wrong_from_five(curve, kernel):
    return by_castryck(curve, kernel[:1])


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_algorithm_takes_each_part_on_the_same_points(algorithm):
    csidh = scheme(algorithm)
    for parts in (by_castryck, None), (None, plain_evaluation), (by_castryck, plain_evaluation):
        for seed in range(3):
            trial = try_formula(Formula(*parts), csidh, degrees=[3], seed=seed)
            own, built_in = trial.own, trial.built_in
            assert trial.passed
            assert csidh.action(csidh.parameters.start, csidh.random_secret(seed)) == own.A
            assert [step[:3] for step in own.trace] == [step[:3] for step in built_in.trace]
            assert (own.cost.outer, own.cost.inner) == (built_in.cost.outer, built_in.cost.inner)
            is_the_same = algorithm == "castryck" and not parts[1]
            assert (own.cost.isogenies == built_in.cost.isogenies) == is_the_same


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_wrong_formula_fails_and_does_not_hang(algorithm):
    for formula in Formula(lambda curve, _: curve), Formula(evaluate=lambda P, _: (0 * P.X, P.Z)):
        trial = try_formula(formula, scheme(algorithm), degrees=[3], seed=1)
        assert not any(trial.checks) and trial.own is None and "wrong image" in repr(trial)


def test_the_built_in_formulas_cost_the_same_when_they_are_plugged_in():
    csidh, formula = scheme("meyer-reith"), Formula(by_meyer_reith, evaluate, True)
    assert count_action(csidh, [2, -1, 1], formula=formula) == count_action(csidh, [2, -1, 1])


def test_ctidh_hides_the_degree_from_a_users_formula_too():
    csidh, formula = scheme("ctidh"), Formula(by_castryck, plain_evaluation)
    runs = [
        count_action(csidh, csidh.random_secret(seed), failures=[], formula=formula)
        for seed in range(4)
    ]
    assert len({run.cost.total for run in runs} - {Cost()}) == 1 < len({run.A for run in runs})


def test_proofs_are_by_degree_and_refuse_a_composite_one():
    assert [c.passed for c in prove_formula(Formula(wrong_from_five))] == [True, False, False]
    with pytest.raises(RefusedError, match="wrong image curve at degree 5"):
        count_action(scheme("castryck"), [1, 1, 0], formula=Formula(wrong_from_five))
    for ell in 1, 2, 4, 9, 15:
        with pytest.raises(InputError, match="odd prime"):
            prove_formula(Formula(by_castryck), [ell])
    with pytest.raises(InputError, match="odd prime"):
        isogeny_proofs(9)
    with pytest.raises(LimitError):
        prove_formula(Formula(by_castryck), [17])
    with pytest.raises(InputError, match="projective pair"):
        prove_formula(Formula(lambda curve, _: curve.A))
