from itertools import product
from math import prod
from random import Random
from statistics import mean

import pytest

from isokat.base.errors import InputError, IsokatError
from isokat.parameters import lookup
from isokat.protocols import CSIDH
from isokat.protocols.csidh.cost_model import expected_cost, in_products
from isokat.protocols.csidh.counting import count_action
from isokat.protocols.csidh.search import search_schedule

both = pytest.mark.parametrize("algorithm", ["mcr", "onuki"])


def price(name, schedule):
    options = {"bounds": schedule.bounds, "batching": schedule.batching}
    return in_products(expected_cost(name, schedule.algorithm, **options).total)


def simulated_products(parameters, schedule, random):
    """The products of the outer and inner ladders, with exact bit lengths and random failures."""
    left, outer, inner = dict(zip(parameters.primes, schedule.bounds, strict=True)), [], []
    for S in schedule.batching.rounds(left):
        outer += [(parameters.p + 1) // prod(S)] * schedule.points
        for index, ell in enumerate(S):
            inner += [prod(S[index + 1 :]), ell][: schedule.points]
            left[ell] -= random.randrange(ell) > 0
    return [sum(8 * m.bit_length() - 4 for m in scalars) for scalars in (outer, inner)]


@both
@pytest.mark.parametrize("name", ["csidh-512", "heo-511"])
def test_the_expectation_agrees_with_a_simulation(name, algorithm):
    csidh, random = CSIDH(name, algorithm=algorithm), Random(1)
    runs = [simulated_products(csidh.parameters, csidh.schedule, random) for _ in range(300)]
    outer, inner = map(mean, zip(*runs, strict=True))
    model = expected_cost(name, algorithm)
    assert outer == pytest.approx(model.outer.M, rel=0.02)
    assert inner == pytest.approx(model.inner.M, rel=0.005)


def test_the_model_agrees_with_a_counted_action():
    csidh = CSIDH("csidh-512", algorithm="onuki")
    counted = count_action(csidh, csidh.random_secret(1)).cost
    model = expected_cost("csidh-512", "onuki")
    assert pytest.approx(model.inner.M, rel=0.01) == counted.inner.M
    assert pytest.approx(model.isogenies.M, rel=0.01) == counted.isogenies.M


def test_a_list_of_primes_stands_for_its_set():
    primes = lookup("csidh-1024").primes
    assert expected_cost(primes, "mcr", bounds=4) == expected_cost("csidh-1024", "mcr")
    assert in_products(expected_cost(primes, "mcr", bounds=0).total) == 0


@pytest.mark.slow
@pytest.mark.parametrize("algorithm", ["mcr", "onuki"])
def test_the_search_beats_the_authors_parameters(algorithm):
    found = search_schedule("csidh-512", algorithm)
    assert prod(map(len, found.key_space)) >= 2**256
    assert price("csidh-512", found) < price(
        "csidh-512", CSIDH("csidh-512", algorithm=algorithm).schedule
    )
    csidh = CSIDH("csidh-512", algorithm=algorithm, bounds=found.bounds, batching=found.batching)
    key = csidh.random_secret(1)
    assert csidh.public_key(key) == CSIDH("csidh-512").public_key(key)


@both
def test_the_search_is_near_the_optimum_of_a_toy_set(algorithm):
    schedules = (
        CSIDH("csidh-toy", algorithm=algorithm, bounds=bounds, batching=batching).schedule
        for bounds in product(range(6), repeat=3)
        for batching in [(1, 0), (2, 1), (2, 2), (2, 3)]
    )
    best = min(price("csidh-toy", s) for s in schedules if s.key_bits >= 6)
    found = search_schedule("csidh-toy", algorithm, key_bits=6)
    assert found.key_bits >= 6 and price("csidh-toy", found) <= 1.02 * best


@pytest.mark.parametrize(
    ("primes", "algorithm", "key_bits", "message"),
    [
        ("csidh-toy", "onuki", 256, "need bounds above"),
        ("csidh-toy", "onuki", float("inf"), "at most 500 primes and 1024"),
        ("csidh-toy", "onuki", float("nan"), "positive number"),
        ("csidh-toy", "onuki", None, "positive number"),
        ("csidh-toy", "castryck", 5, "unknown constant-time algorithm"),
        ([3, 9], "mcr", 5, "not an odd prime"),
        ([], "mcr", 5, "empty"),
    ],
)
def test_bad_searches_are_refused(primes, algorithm, key_bits, message):
    with pytest.raises(IsokatError, match=message):
        search_schedule(primes, algorithm, key_bits=key_bits)


def test_the_model_refuses_bad_bounds():
    with pytest.raises(InputError, match="2 entries for 3 primes"):
        expected_cost([3, 5, 7], "onuki", bounds=[1, 2])
