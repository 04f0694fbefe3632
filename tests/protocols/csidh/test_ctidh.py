import json
import pickle
from collections import Counter
from itertools import product
from statistics import fmean, stdev

import pytest

from isokat.base.errors import InputError, InvalidKeyError
from isokat.base.randomness import Stream
from isokat.curves import ctidh as walk
from isokat.curves.addition_chains import multiply_by_chain
from isokat.curves.matryoshka import matryoshka_cost
from isokat.kat import encoding_for
from isokat.protocols import CSIDH, count_action
from isokat.protocols.ctidh_sampler import ShakeReader, sample_key
from isokat.reproduce import reproduce
from isokat.reproduce.papers.ctidh.costs import CostRule
from support.paths import shared_data

NAMES = ["ctidh-511", "ctidh-512", "ctidh-1024", "ctidh-2048"]
SIZES = [*NAMES[:2], *(pytest.param(name, marks=pytest.mark.slow) for name in NAMES[2:])]
TOY, PLAIN = CSIDH("ctidh-toy", algorithm="ctidh"), CSIDH("ctidh-toy")
KEYS = [
    e
    for e in product(range(-2, 3), range(-2, 3), *[range(-1, 2)] * 5)
    if abs(e[0]) + abs(e[1]) <= 2 and abs(e[2]) + abs(e[3]) <= 1 and abs(e[4]) + abs(e[5]) <= 1
]
PATTERNS = [(), ((0, 2), (0, 0), (0, 1), (0, 3), (1, 0), (1, 3), (2, 0))]


def recorded(kind, name):
    return json.loads(shared_data(f"group-actions/ctidh-{kind}.json").read_text())[name]


def test_every_toy_key(kernel):
    pairs = list(zip(PLAIN.public_keys(KEYS[::-1]), KEYS, strict=True))
    assert len(pairs) == 975
    assert TOY.actions(pairs) == PLAIN.actions(pairs)
    assert TOY.public_keys(KEYS) == PLAIN.public_keys(KEYS)


@pytest.mark.parametrize("stride", [13, pytest.param(1, marks=pytest.mark.slow)])
def test_the_failures_alone_fix_the_trace(stride):
    found = set()
    for failures, key in product(PATTERNS, KEYS[::stride]):
        run = count_action(TOY, key, failures=failures, seed=f"{key}")
        assert (run.A, run.failures) == (PLAIN.public_key(key), failures)
        found.add((run.trace, run.cost))
    assert len(found) == len(PATTERNS)


def test_the_same_test_fails_for_unpadded_chains(monkeypatch):
    monkeypatch.setattr(walk, "multiply_by_chain", lambda *given: multiply_by_chain(*given[:3]))
    assert len({count_action(TOY, key, failures=[]).cost for key in KEYS[::100]}) > 1


def test_the_reference_on_every_toy_key():
    reference = CSIDH("ctidh-toy", backend="reference", algorithm="ctidh")
    assert reference.public_keys(KEYS) == PLAIN.public_keys(KEYS)


def require_the_stated_schedule(name, run):
    rule = CostRule(name)
    steps = list(rule.steps(lambda *step: step in run.failures))
    chains = sum(step.size + 2 for step in run.trace if step.kind in ("outer", "inner"))
    assert chains == sum(step.chain_steps for step in steps)
    assert 4 * chains == (run.cost.outer + run.cost.inner).M
    assert sum(s.kind == "point" for s in run.trace) == sum(s.fresh_points for s in steps)
    largest = [batch.primes[-1] for batch in rule.batches]
    assert [(s.round, s.size, (s.cost.M, s.cost.S)) for s in run.trace if s.kind == "isogeny"] == [
        (s.round, largest[s.batch], matryoshka_cost(largest[s.batch], s.pushed))
        for s in steps
        if s.pushed is not None
    ]


def test_natural_runs_follow_the_stated_schedule():
    for key in KEYS[::25]:
        require_the_stated_schedule("ctidh-toy", count_action(TOY, key, seed=f"{key}"))


def test_a_step_fails_as_often_at_either_prime_of_a_batch():
    """Without the coin, 5 would fail once in five times, and 3 once in three."""
    csidh = CSIDH("csidh-toy", algorithm="ctidh", batching=[3], bounds=200)
    for key in [200, 0, 0], [0, 0, -200]:
        assert 70 < len(count_action(csidh, key).failures) < 135


@pytest.mark.parametrize("name", ["csidh-toy", "heo-toy", "heo-511"])
def test_a_users_batches(name, backend):
    n = len(CSIDH(name).key_space)
    csidh = CSIDH(name, backend=backend, algorithm="ctidh", batching=[1, n - 1], bounds=[1, 2])
    keys = [csidh.random_secret(seed) for seed in range(20 if n == 3 else 1)]
    assert csidh.public_keys(keys) == CSIDH(name).public_keys(keys)
    assert pickle.loads(pickle.dumps(csidh)).schedule == csidh.schedule


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("csidh-512", {}, "no batches"),
        ("ctidh-toy", {"batching": [3, 3]}, "add up to 7"),
        ("ctidh-toy", {"batching": [7, 0]}, "positive sizes"),
        ("ctidh-toy", {"batching": 7}, "positive sizes"),
        ("ctidh-toy", {"bounds": [1, 1]}, "2 entries for 4 batches"),
        ("ctidh-toy", {"bounds": -1}, "between 0 and"),
    ],
)
def test_bad_options_name_their_cause(name, options, message):
    with pytest.raises(InputError, match=message):
        CSIDH(name, algorithm="ctidh", **options)


def test_the_bound_is_on_the_sum(backend):
    with pytest.raises(InvalidKeyError, match="primes 7 to 11 is 2, and must be at most 1"):
        CSIDH("ctidh-toy", backend=backend, algorithm="ctidh").public_key([0, 0, 1, -1, 0, 0, 0])


def test_a_failure_that_cannot_happen_is_refused():
    with pytest.raises(InputError, match="round 1 does not try batch 3"):
        count_action(TOY, KEYS[0], failures=[(1, 3)])


@pytest.mark.parametrize(("batch", "keys"), [((2, 2), 13), ((3, 1), 7), ((1, 3), 7)])
def test_the_sampler_is_uniform(batch, keys):
    read = ShakeReader("uniform")
    drawn = Counter(sample_key([batch], read) for _ in range(400 * keys))
    assert len(drawn) == keys
    assert all(330 < times < 470 for times in drawn.values())


def test_pinned_runs():
    csidh = CSIDH("ctidh-512", algorithm="ctidh")
    key = csidh.random_secret(bytes.fromhex("460fcabf3d6a49189e2ae9c023d03b0c"))
    assert key[:12] == (2, 6, -4, 0, 10, -4, -1, 0, 6, 5, 8, 3)
    assert csidh.public_key(key) == CSIDH("csidh-512").public_key(key)
    assert CostRule("ctidh-512").cost([]) == (313377, 111834)
    assert round(CostRule("ctidh-512").mean()) == 437986


@pytest.mark.parametrize("name", SIZES)
def test_the_recorded_parameters_seeds_and_costs(name):
    rule, given = CostRule(name), recorded("parameters", name)
    sizes, bounds = rule.schedule.batching, rule.schedule.bounds
    assert [ell for batch in rule.batches for ell in batch.primes] == given["primes"]
    assert (list(sizes), list(bounds)) == (given["batch_sizes"], given["batch_bounds"])
    assert [batch.chain_length for batch in rule.batches] == given["batch_chain_lengths"]
    assert rule.schedule.keys.size() == int(given["key_space"])
    for key in recorded("runs", name)["keys"]:
        assert rule.cost(key["failures"]) == (key["M"], key["S"])
        if "seed" in key:
            read = ShakeReader(bytes.fromhex(key["seed"]))
            assert list(sample_key(zip(sizes, bounds, strict=True), read)) == key["exponents"]
            assert read.bytes_read == key["bytes_read"]


@pytest.mark.parametrize("name", SIZES)
def test_the_recorded_keys_and_exchanges(name):
    csidh, runs = CSIDH(name, algorithm="ctidh"), recorded("runs", name)
    encoding = encoding_for(name, "highctidh")
    keys = [encoding.secret.decode(bytes.fromhex(key["sk"])) for key in runs["keys"]]
    curves = csidh.public_keys(keys)
    assert [encoding.curve.encode(A).hex() for A in curves] == [key["pk"] for key in runs["keys"]]
    for exchange in runs["exchanges"]:
        shared = csidh.shared_secret(keys[exchange["secret"]], curves[exchange["public"]])
        assert encoding.curve.encode(shared).hex() == exchange["ss"]
    for key in runs["out_of_bounds"]:
        with pytest.raises(InvalidKeyError, match="out of bounds"):
            csidh.public_key(key["exponents"])


@pytest.mark.parametrize(
    "name", ["ctidh-511", *(pytest.param(n, marks=pytest.mark.slow) for n in NAMES[1:3])]
)
def test_a_recorded_run_replays_on_the_reference(name):
    key = recorded("runs", name)["keys"][0]
    run = count_action(CSIDH(name, algorithm="ctidh"), key["exponents"], failures=key["failures"])
    assert (run.A, run.trace[-1].round + 1) == (int(key["A"]), key["rounds"])
    assert list(map(list, run.failures)) == key["failures"]
    require_the_stated_schedule(name, run)


def test_the_expected_cost_is_the_mean_over_random_failures():
    rule, stream = CostRule("ctidh-511"), Stream("failures")
    firsts = [batch.primes[0] for batch in rule.batches]

    def failures():
        steps = rule.steps(lambda number, t: stream.below(firsts[t]) == 0)
        return [(step.round, step.batch) for step in steps if step.pushed is None]

    costs = [sum(rule.cost(failures())) for _ in range(400)]
    assert abs(fmean(costs) - rule.mean()) < 3 * stdev(costs) / 20


@pytest.mark.slow
def test_the_papers_figures():
    result = reproduce("ctidh")
    assert result.passed
    assert ("438006", "437986") in [(figure.paper, figure.ours) for figure in result.figures]
