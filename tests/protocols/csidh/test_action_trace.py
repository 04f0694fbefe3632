from collections import Counter, defaultdict
from itertools import product

import pytest

from isokat.base.errors import InputError, InvalidKeyError
from isokat.curves import constant_time
from isokat.curves.dummy_isogeny import isogeny_or_dummy
from isokat.curves.xline import ladder
from isokat.fields import Cost
from isokat.protocols import CSIDH
from isokat.protocols.csidh.counting import count_action
from support.costs import documented_cost

both = pytest.mark.parametrize("algorithm", ["mcr", "onuki"])

PATTERNS = [(), ((0, 3),), ((0, 7), (0, 5), (0, 3), (1, 3), (3, 3))]


def schedules(csidh, failures):
    """Return the different (trace, cost) of all keys, under one pattern of failures."""
    plain, found = CSIDH(csidh.parameters), set()
    for key in product(*csidh.key_space):
        run = count_action(csidh, key, failures=failures, seed=str(key))
        assert (run.A, run.failures) == (plain.public_key(key), failures)
        found.add((run.trace, run.cost))
    return found


@both
@pytest.mark.parametrize("name", ["csidh-toy", "heo-toy"])
def test_the_failures_alone_fix_the_trace_for_every_key(name, algorithm):
    found = [schedules(CSIDH(name, algorithm=algorithm), failures) for failures in PATTERNS]
    assert list(map(len, found)) == [1, 1, 1]
    assert len(set().union(*found)) == 3


@pytest.mark.parametrize("algorithm", [None, "castryck"])
def test_the_same_test_fails_for_the_variable_time_action(algorithm):
    assert len(schedules(CSIDH("csidh-toy", algorithm=algorithm), ())) > 100


@both
def test_the_same_test_fails_for_a_cheaper_dummy(algorithm, monkeypatch):
    def cheaper(curve, Q, ell, points, *, real, formula):
        if real:
            return isogeny_or_dummy(curve, Q, ell, points, real=True)
        return curve, [ladder(ell, points[0], curve), *points[1:]]

    monkeypatch.setattr(constant_time, "isogeny_or_dummy", cheaper)
    assert len(schedules(CSIDH("csidh-toy", algorithm=algorithm), ())) > 1


@both
def test_runs_on_elligators_own_points_differ_by_their_failures_alone(algorithm):
    csidh = CSIDH("csidh-toy", algorithm=algorithm, bounds=[2, 1, 1], batching=(2, 1))
    found, runs = defaultdict(set), Counter()
    for key, A, seed in product(product(*csidh.key_space), (0, 6, 261), range(3)):
        run = count_action(csidh, key, curve=A, seed=f"{key}{A}{seed}")
        found[run.failures].add((run.trace, run.cost))
        runs[run.failures] += 1
    assert {len(traces) for traces in found.values()} == {1}
    assert sum(times > 5 for times in runs.values()) > 3


@pytest.mark.parametrize("algorithm", [pytest.param("mcr", marks=pytest.mark.slow), "onuki"])
def test_full_size_traces_agree(algorithm):
    csidh = CSIDH("csidh-512", algorithm=algorithm)
    key = csidh.random_secret("trace")
    run = count_action(csidh, key)
    zero = count_action(csidh, [0] * 74, failures=run.failures)
    assert (CSIDH("csidh-512").public_key(key), 0) == (run.A, zero.A)
    assert run.failures and (run.trace, run.cost) == (zero.trace, zero.cost)
    degrees = Counter(step.size for step in run.trace if step.kind == "isogeny")
    assert tuple(degrees[ell] for ell in csidh.parameters.primes) == csidh.schedule.bounds


def test_a_trace_follows_algorithm_3():
    csidh = CSIDH("csidh-toy", algorithm="onuki", bounds=[1, 0, 1])
    run = count_action(csidh, [-1, 0, 0], failures=[(0, 7)])
    assert [step[:3] for step in run.trace] == [
        *[(0, "outer", 20)] * 2,
        *[(0, "inner", 3), (0, "inner", 7)],
        *[(0, "inner", 1), (0, "inner", 3), (0, "isogeny", 3)],
        *[(1, "outer", 60)] * 2,
        *[(1, "inner", 1), (1, "inner", 7), (1, "isogeny", 7)],
    ]
    for kind, part in ("outer", run.cost.outer), ("inner", run.cost.inner):
        sizes = [step.size.bit_length() for step in run.trace if step.kind == kind]
        assert part == sum((documented_cost(ladder, t=t) for t in sizes), Cost())
    assert run.cost.total == sum((step.cost for step in run.trace), run.cost.rest)


@pytest.mark.parametrize("algorithm", ["castryck", "meyer-reith", "heo-exchange", "heo-compute"])
def test_variable_time_actions_are_counted(algorithm):
    csidh = CSIDH("heo-toy", algorithm=algorithm)
    run = count_action(csidh, [2, -1, 0])
    assert csidh.action(463, [2, -1, 0]) == run.A
    assert sorted(step.size for step in run.trace if step.kind == "isogeny") == [3, 3, 5]
    assert all(cost.M for cost in vars(run.cost).values())


def test_bad_arguments_are_refused():
    csidh = CSIDH("csidh-toy", algorithm="onuki")
    with pytest.raises(InvalidKeyError, match="prime 7"):
        count_action(csidh, [0, 0, 3])
    with pytest.raises(InputError, match="round 9 does not try the prime 3"):
        count_action(csidh, [0, 0, 0], failures=[(9, 3)])
    with pytest.raises(InputError, match="lists pairs"):
        count_action(csidh, [0, 0, 0], failures=[3])
    with pytest.raises(InputError, match="CSIDH object"):
        count_action("csidh-toy", [0, 0, 0])
