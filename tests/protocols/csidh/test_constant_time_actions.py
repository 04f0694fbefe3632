import json
from collections import Counter
from dataclasses import replace
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isokat import _sage
from isokat.base.errors import InputError, InvalidCurveError, InvalidKeyError
from isokat.base.randomness import Stream
from isokat.families.csidh.oracle import textbook_action
from isokat.kat.serving import respond
from isokat.parameters import built_in_sets, lookup
from isokat.parameters.families.csidh import csidh_parameters
from isokat.protocols import CSIDH
from isokat.protocols.csidh.algorithms import ALGORITHMS
from isokat.protocols.csidh.backend_constant_time import constant_time_action_for
from support.paths import shared_data

both = pytest.mark.parametrize("algorithm", ["mcr", "onuki"])


def valid_curves(csidh):
    return list(filter(csidh.validate, range(csidh.parameters.p)))


@both
@pytest.mark.parametrize("name", ["csidh-toy", "heo-toy"])
def test_every_toy_key_agrees_with_the_plain_action(name, algorithm, backend):
    plain, csidh = CSIDH(name), CSIDH(name, algorithm=algorithm, backend=backend)
    keys, curves = list(product(*csidh.key_space)), valid_curves(plain)
    assert len(keys) == 125
    if backend == "reference":
        curves = [plain.parameters.start, curves[-1]]
    pairs = list(product(curves, keys))
    assert csidh.actions(pairs) == plain.actions(pairs)


def test_the_sign_convention_is_the_papers(backend):
    onuki, mcr = (CSIDH("csidh-toy", algorithm=a, backend=backend) for a in ("onuki", "mcr"))
    assert onuki.action(0, [1, 0, 0]) == mcr.action(0, [1, 0, 0]) == 158
    assert onuki.action(0, [-1, 0, 0]) == 261
    assert onuki.action(0, [2, -1, -2]) == textbook_action(onuki.parameters, 0, [2, -1, -2])


@both
@pytest.mark.parametrize(
    ("primes", "options"),
    [([3], {}), ([5], {}), ([3, 5], {}), ([3], {"cofactor": 8}), ([3, 5], {"powers": [2, 1]})],
)
def test_walks_end_on_the_smallest_fields(primes, options, algorithm, backend):
    parameters = csidh_parameters("tiny", primes, bounds=2, **options)
    plain, csidh = CSIDH(parameters), CSIDH(parameters, algorithm=algorithm, backend=backend)
    pairs = list(product(valid_curves(plain), product(*csidh.key_space)))
    assert csidh.actions(pairs) == plain.actions(pairs)


@both
def test_a_walk_around_the_whole_class_group_passes_zero(algorithm, backend):
    csidh = CSIDH("csidh-toy", algorithm=algorithm, backend=backend, bounds=[60, 0, 0])
    assert [csidh.action(0, [e, 0, 0]) for e in (27, 28, 55)] == [0, 158, 158]


@both
@given(data=st.data())
def test_any_bounds_and_batching_give_the_same_curve(algorithm, data):
    bounds = data.draw(st.lists(st.integers(0, 6), min_size=3, max_size=3))
    batching = data.draw(
        st.tuples(st.integers(1, 3), st.integers(0, 8), st.permutations([3, 5, 7]))
    )
    seed = data.draw(st.integers())
    for backend in "native", "reference":
        options = {"bounds": bounds, "batching": batching, "backend": backend}
        csidh = CSIDH("csidh-toy", algorithm=algorithm, **options)
        key = csidh.random_secret(seed)
        assert csidh.action(6, key, seed=seed) == CSIDH("csidh-toy").action(6, key)


@both
@pytest.mark.parametrize(
    "name",
    [
        "csidh-512",
        "heo-511",
        pytest.param("csidh-1024", marks=pytest.mark.slow),
        pytest.param("ctidh-2048", marks=pytest.mark.slow),
    ],
)
def test_full_size_agrees_with_the_plain_action(name, algorithm, backend):
    plain, csidh = CSIDH(name), CSIDH(name, algorithm=algorithm, backend=backend)
    peer, key = plain.public_key(plain.random_secret("peer")), csidh.random_secret("own")
    assert csidh.shared_secret(key, peer) == plain.shared_secret(key, peer)


def test_recorded_runs_of_other_programs():
    cases, sources = json.loads(shared_data("csidh-cases.json").read_text())["cases"], set()
    for case, algorithm in product(cases, ["mcr", "onuki"]):
        csidh, key = CSIDH(case["params"], algorithm=algorithm), case["primes_ascending_exponents"]
        if all(e in allowed for e, allowed in zip(key, csidh.key_space, strict=True)):
            assert csidh.action(int(case["A_in"]), key) == int(case["A_out"]), case["note"]
            sources.add(case["source"].split()[0])
    assert sources == {"CSIDH", "Onuki", "SageMath"}


class WatchedBatching:
    def __init__(self, batching):
        self.batching, self.seen = batching, []

    def rounds(self, left):
        for S in self.batching.rounds(left):
            self.seen.append(dict(left))
            yield S


@both
def test_both_backends_take_the_same_steps(algorithm):
    schedule = CSIDH("csidh-toy", algorithm=algorithm, bounds=5, batching=(2, 2)).schedule
    key = {3: 2, 5: 0, 7: 4 if algorithm == "mcr" else -4}

    def rounds(backend, seed):
        batching, stream = WatchedBatching(schedule.batching), Stream(seed)
        watched, walk = replace(schedule, batching=batching), ALGORITHMS[algorithm].walk
        act = constant_time_action_for(lookup("csidh-toy"), watched, walk, backend)
        act([0], [list(key.values())], stream)
        return batching.seen

    native = [rounds("native", seed) for seed in range(20)]
    assert native == [rounds("reference", seed) for seed in range(20)]
    assert len(set(map(len, native))) > 1


def test_the_authors_defaults():
    mcr, onuki = (CSIDH("csidh-512", algorithm=name).schedule for name in ("mcr", "onuki"))
    assert " ".join(map(str, onuki.bounds)) == (
        "5 6 7 7 7 7 7 8 8 8 9 10 10 10 10 9 9 9 8 7 7 7 7 7 7 7 7 7 7 7 7 6 6 6 6 6 5 5 5 5 5 5 5 "
        "4 4 4 4 4 4 4 4 4 4 4 4 4 4 4 3 3 3 3 3 3 3 3 3 3 2 2 2 2 2 1"
    )
    assert (sum(mcr.bounds), f"{mcr.key_bits:.2f}", mcr.batching[:2]) == (763, "255.91", (5, 11))
    assert (f"{onuki.key_bits:.2f}", onuki.batching[:2]) == ("256.02", (3, 8))
    assert (mcr.batching.order[0], mcr.batching.order[-6:]) == (349, (3, 587, 373, 367, 359, 353))
    assert (onuki.batching.order[0], onuki.batching.order[-4:]) == (359, (3, 587, 373, 367))


def test_other_sets_keep_their_key_space():
    for parameters in built_in_sets():
        if parameters.family == "csidh" and parameters.name != "csidh-512":
            box = tuple(range(-m, m + 1) for m in parameters.bounds)
            assert CSIDH(parameters, algorithm="onuki").key_space == box
            doubled = tuple(range(2 * m + 1) for m in parameters.bounds)
            assert CSIDH(parameters, algorithm="mcr").key_space == doubled


@both
def test_random_secrets_are_uniform_on_the_key_space(algorithm):
    csidh = CSIDH("csidh-toy", algorithm=algorithm, bounds=[1, 0, 2])
    keys = list(product(*csidh.key_space))
    drawn = Counter(csidh.random_secret(seed) for seed in range(200 * len(keys)))
    assert set(drawn) == set(keys)
    assert all(150 < times < 250 for times in drawn.values())


@pytest.mark.parametrize(
    ("algorithm", "index", "exponent", "prime"),
    [
        ("onuki", 73, 2, 587),
        ("onuki", 0, -6, 3),
        ("onuki", 1, 10**30, 5),
        ("mcr", 2, -1, 7),
        ("mcr", 28, 12, 113),
    ],
)
def test_a_key_out_of_bounds_is_refused_by_prime(algorithm, index, exponent, prime, backend):
    key = [0] * 74
    key[index] = exponent
    with pytest.raises(InvalidKeyError, match=f"at the prime {prime} "):
        CSIDH("csidh-512", algorithm=algorithm, backend=backend).public_key(key)
    inputs = {"A": 0, "exponents": key, "algorithm": algorithm}
    reply = respond({"set": "csidh-512", "op": "action", "input": inputs}, backend)
    assert f"at the prime {prime} " in reply["refused"]


@both
def test_invalid_curves_are_refused(algorithm):
    for A in 1, 2, 419:
        with pytest.raises(InvalidCurveError):
            CSIDH("csidh-toy", algorithm=algorithm).action(A, [1, 0, 0])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bounds": [1, 2]}, "2 entries for 3 primes"),
        ({"bounds": [1, -2, 1]}, "at the prime 5"),
        ({"bounds": 255}, "between 0 and 254"),
        ({"bounds": 1.5}, "must be an integer"),
        ({"bounds": "222"}, "must be an integer"),
        ({"batching": 3}, "batching is"),
        ({"batching": (0, 1)}, "batches must lie"),
        ({"batching": (4, 1)}, "batches must lie"),
        ({"batching": (1, -1)}, "must not be negative"),
        ({"batching": (1, 1, 7)}, "order is a list"),
        ({"batching": (1, 1, [3, 5, 5])}, "each of the set's primes once"),
        ({"algorithm": "castryck", "bounds": 2}, "belong to the algorithms"),
        ({"algorithm": "onuky"}, "did you mean onuki"),
    ],
)
def test_bad_options_name_their_cause(options, message):
    with pytest.raises(InputError, match=message):
        CSIDH("csidh-toy", **{"algorithm": "onuki"} | options)


def test_sage_values_are_accepted():
    ZZ, vector = _sage.ZZ, _sage.vector
    csidh = CSIDH("csidh-toy", algorithm="onuki", bounds=vector([3, 1, 1]), batching=(ZZ(2), ZZ(1)))
    assert csidh.action(csidh.curve(0), vector([2, 0, 0])) == 410
