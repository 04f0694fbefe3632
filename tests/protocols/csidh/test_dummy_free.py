import json
from itertools import product

import pytest

from isokat.base.errors import InputError, InvalidKeyError
from isokat.kat import encoding_for, identify
from isokat.protocols import CSIDH, count_action, expected_cost
from support.paths import shared_data
from support.toy_csidh import ToyCsidh

BOUNDS = [3, 2, 1]
PATTERNS = [(), ((0, 5),), ((0, 5), (1, 7), (1, 3), (2, 7))]


def toy(backend="native"):
    return CSIDH(
        "csidh-toy", backend=backend, algorithm="dummy-free", bounds=BOUNDS, batching=(2, 1)
    )


@pytest.fixture(scope="module")
def runs():
    text = shared_data("group-actions/dummy-free-runs.json").read_text()
    return json.loads(text)["dummy-free-512"]


def test_every_key_of_the_right_parity_acts_and_no_other(backend):
    csidh, oracle, taken = toy(backend), ToyCsidh(), 0
    for key in product(range(-5, 6), range(-4, 5), range(-3, 4)):
        if all(abs(e) <= m and (e - m) % 2 == 0 for e, m in zip(key, BOUNDS, strict=True)):
            taken += 1
            for A in 0, 6, 158:
                assert csidh.action(A, key, seed=f"{key}") == oracle.action(A, key)
        else:
            with pytest.raises(InvalidKeyError, match=r"out of bounds|wrong parity"):
                csidh.action(0, key)
    assert taken == 4 * 3 * 2


def test_a_refusal_names_the_prime_and_the_parity():
    with pytest.raises(InvalidKeyError, match="at the prime 3 is 0, and must be odd"):
        CSIDH("csidh-512", algorithm="dummy-free").public_key([0] * 74)


def test_the_failures_alone_fix_the_trace_for_every_key():
    csidh, found = toy(), set()
    for failures, key in product(PATTERNS, product(*csidh.key_space)):
        run = count_action(csidh, key, failures=failures, seed=f"{key}")
        assert (run.A, run.failures) == (ToyCsidh().action(0, key), failures)
        degrees = sorted(step.size for step in run.trace if step.kind == "isogeny")
        assert degrees == [3, 3, 3, 5, 5, 7]
        found.add((run.trace, run.cost))
    assert len(found) == len(PATTERNS)


def test_natural_failures_replay_on_another_key():
    for seed in range(30):
        first = count_action(toy(), [3, 0, -1], seed=seed)
        assert count_action(toy(), [-1, 2, 1], failures=first.failures).trace == first.trace


def test_the_second_batch_has_the_first_turn():
    trace = count_action(toy(), [1, 0, 1], failures=[]).trace
    isogenies = [(step.round, step.size) for step in trace if step.kind == "isogeny"]
    assert isogenies == [(0, 5), (1, 7), (1, 3), (2, 5), (2, 3), (3, 3)]


def test_random_secrets_cover_the_key_space():
    assert {toy().random_secret(seed) for seed in range(300)} == set(product(*toy().key_space))


def test_the_cost_model_does_not_pretend_to_price_it():
    with pytest.raises(InputError, match="cost model"):
        expected_cost("csidh-512", "dummy-free")


def test_a_pinned_key():
    csidh, encoding = (
        CSIDH("csidh-512", algorithm="dummy-free"),
        encoding_for("csidh-512", "dummy-free"),
    )
    least = [m % 2 for m in csidh.schedule.bounds]
    assert (sum(csidh.schedule.bounds), f"{csidh.schedule.key_bits:.2f}") == (763, "255.91")
    assert encoding.secret.encode(least).hex().startswith("03" * 16 + "01" * 7 + "03")
    assert encoding.curve.encode(csidh.public_key(least)).hex().startswith("7ad7734e2ca93783c2a4")


def test_the_recorded_runs(runs):
    csidh, encoding = (
        CSIDH("csidh-512", algorithm="dummy-free"),
        encoding_for("csidh-512", "dummy-free"),
    )
    assert list(csidh.schedule.bounds) == runs["bounds"]
    assert list(csidh.schedule.batching.order) == runs["stored_order"]
    keys = [encoding.secret.decode(bytes.fromhex(key["sk"])) for key in runs["keys"]]
    assert keys == [key["exponents"] for key in runs["keys"]]
    curves = csidh.public_keys(keys)
    assert [encoding.curve.encode(A).hex() for A in curves] == [key["pk"] for key in runs["keys"]]
    shared = csidh.shared_secrets(
        (keys[e["secret"]], curves[e["public"]]) for e in runs["exchanges"]
    )
    assert list(map(encoding.shared_secret, shared)) == [
        bytes.fromhex(e["ss"]) for e in runs["exchanges"]
    ]
    for key in runs["out_of_bounds"]:
        with pytest.raises(InvalidKeyError):
            csidh.public_key(encoding.secret.decode(bytes.fromhex(key["sk"])))


@pytest.mark.slow
def test_its_keys_are_identified(runs):
    first = runs["keys"][0]
    assert identify("csidh-512", first["sk"], first["pk"]).encodings == ["dummy-free"]


@pytest.mark.slow
def test_the_trace_at_full_size():
    csidh = CSIDH("csidh-512", algorithm="dummy-free")
    keys = [csidh.random_secret(seed) for seed in (1, 2)]
    first = count_action(csidh, keys[0])
    second = count_action(csidh, keys[1], failures=first.failures)
    assert (first.trace, first.cost) == (second.trace, second.cost)
    assert CSIDH("csidh-512").public_keys(keys) == [first.A, second.A]
