"""One key or a batch on the lanes, where the CPU has them, and the paths of both backends."""

from itertools import product

import pytest

from isokat.base.randomness import Stream
from isokat.native import core
from isokat.protocols import CSIDH
from isokat.protocols.csidh.algorithms import ALGORITHMS
from isokat.protocols.csidh.backend_constant_time import constant_time_action_for

each = pytest.mark.parametrize("algorithm", ["mcr", "onuki", "dummy-free"])


@each
@pytest.mark.parametrize("name", ["csidh-toy", "heo-toy"])
def test_every_key_in_one_batch(name, algorithm, kernel):
    csidh, plain = CSIDH(name, algorithm=algorithm), CSIDH(name)
    keys = list(product(*csidh.key_space))
    pairs = list(zip(plain.public_keys(keys[::-1]), keys, strict=True))
    for size in 0, 1, 5, 6, 8, 9, len(pairs):
        assert csidh.actions(pairs[:size], seed=size) == plain.actions(pairs[:size])


@each
@pytest.mark.parametrize("name", ["csidh-toy", "heo-toy"])
def test_every_key_alone(name, algorithm, kernel):
    csidh, plain = CSIDH(name, algorithm=algorithm), CSIDH(name)
    keys = list(product(*csidh.key_space))
    pairs = list(zip(plain.public_keys(keys[::-1]), keys, strict=True))
    assert [csidh.action(A, key, seed=A) for A, key in pairs] == plain.actions(pairs)


@each
def test_a_batch_and_one_key_at_full_size(algorithm, kernel):
    csidh = CSIDH("csidh-512", algorithm=algorithm, bounds=1)
    keys = [csidh.random_secret(seed) for seed in range(9 if kernel == "ifma" else 2)]
    assert csidh.public_keys(keys) == CSIDH("csidh-512").public_keys(keys)


@each
def test_a_lane_takes_the_rounds_that_its_key_takes_alone(algorithm, kernel):
    """Each round draws one u for each lane that takes part. Here u depends on the round alone."""
    csidh = CSIDH("ctidh-toy", algorithm=algorithm, bounds=3, batching=(1, 0))
    p, primes = csidh.parameters.p, csidh.parameters.primes
    options = {"dummy_free": algorithm == "dummy-free"}
    loop = core.ConstantTimeAction(p, csidh.schedule.points, **options, batch=True)
    single = core.ConstantTimeAction(p, csidh.schedule.points, **options)
    keys = [dict(zip(primes, csidh.random_secret(seed), strict=True)) for seed in range(loop.lanes)]

    def draws(loop, keys):
        counts = []

        def rounds(left):
            for S in csidh.schedule.batching.rounds(left):
                counts.append(0)
                yield S

        def sample():
            counts[-1] += 1
            return Stream(len(counts)).between(2, p - 2)

        loop.act([0] * len(keys), keys, dict.fromkeys(primes, 3), rounds, sample)
        return counts

    alone = [len(draws(single, [key])) for key in keys]
    assert draws(loop, keys) == [sum(n > turn for n in alone) for turn in range(max(alone))]


@pytest.mark.parametrize("algorithm", ["mcr", "onuki", "dummy-free", "ctidh"])
def test_both_backends_draw_the_same_randomness(algorithm, kernel):
    options = {"bounds": 3} if algorithm in ("mcr", "onuki") else {}
    csidh = CSIDH("ctidh-toy", algorithm=algorithm, **options)
    after = {"native": [], "reference": []}
    for backend, seed in product(after, range(15)):
        walk, stream = ALGORITHMS[algorithm].walk, Stream(seed)
        act = constant_time_action_for(csidh.parameters, csidh.schedule, walk, backend)
        after[backend].append((act([0], [csidh.random_secret(seed)], stream), stream.take(8)))
    assert after["native"] == after["reference"]
