import hashlib
import json
import pickle
from collections import Counter
from itertools import product
from math import prod

import pytest

from isokat import _sage
from isokat.base.errors import InputError, InvalidCurveError, InvalidKeyError, IsokatError
from isokat.base.integers import odd_primes
from isokat.base.randomness import Stream
from isokat.curves.dctidh import hardened_matryoshka, walk, walk_cost
from isokat.curves.dctidh_layout import ChainRun, Choice, IsogenyRun
from isokat.curves.dctidh_seeds import seed_points
from isokat.curves.matryoshka import LARGEST_VELU_LO, matryoshka_cost
from isokat.curves.xline import montgomery_curve, multiply, x_point
from isokat.families.csidh.oracle import textbook_action
from isokat.families.dctidh.checks import every_key
from isokat.fields import prime_field
from isokat.fields.counting import Tally
from isokat.parameters import csidh_parameters, from_definition, lookup
from isokat.protocols.csidh import CSIDH
from isokat.protocols.dctidh import DCTIDH
from isokat.protocols.dctidh.backend import seeded_action
from isokat.protocols.dctidh.backend_sieve import PairingSieve
from isokat.protocols.dctidh.keys import (
    decode_public,
    decode_secret,
    encode_curve,
    encode_public,
    encode_secret,
    random_key,
)
from support.paths import shared_data

TOYS = ["dctidh-toy", "hardened-toy"]
FULL = [
    *(f"dctidh-2048-{n}" for n in (226, 205, 194)),
    *(f"hardened-2048-{n}" for n in (205, 194)),
]
ONE_QUICK = [pytest.param(n, marks=[pytest.mark.slow] * (n != "dctidh-2048-205")) for n in FULL]


def recorded(kind, name):
    return json.loads(shared_data(f"group-actions/dctidh-{kind}.json").read_text())[name]


def as_csidh(parameters):
    primes = parameters.odd_primes
    return csidh_parameters("plain", primes, cofactor=(parameters.p + 1) // prod(primes))


def counted_walk(parameters, A, u, key):
    F, tally, log = prime_field(parameters.p), Tally(), []
    start = tally.wrap((montgomery_curve(F, A), seed_points(F(A), F(u))))
    *_, last = walk(parameters.layout, *start, key, note=lambda _, run: log.append(run))
    cost = tally.total
    return int(last.curve.affine()._value), log, (cost.M, cost.S)


@pytest.mark.parametrize("name", ONE_QUICK)
def test_the_sets_and_schedules_are_the_authors(name):
    given, parameters = recorded("parameters", name), lookup(name)
    layout, cost = parameters.layout, given["cost"]
    assert (parameters.p, layout.key_space()) == (int(given["p"]), int(given["key_space"]))
    for key in "primes", "odd_primes", "batch_sizes", "batch_slots", "strategy":
        assert list(getattr(parameters, key)) == given[key]
    assert list(parameters.chain_lengths) == given["batch_chain_lengths"]
    assert [layout.chains[ell].length for ell in parameters.primes] == given["chain_lengths"]
    assert parameters.base_seed == given["base_u"]
    schedule = list(layout.schedule())
    isogenies = [run for run in schedule if isinstance(run, IsogenyRun)]
    assert [list(run) for run in isogenies] == [entry[:3] for entry in cost["isogenies"]]
    steps = sum(run.length + 2 for run in schedule if isinstance(run, ChainRun))
    assert steps == cost["chain_steps"]
    for lo, hi, points, M, S in cost["isogenies"]:
        assert layout.hardened or lo > LARGEST_VELU_LO or matryoshka_cost(hi, points) == (M, S)
    authors = DCTIDH(name).costs().authors
    assert (cost["M"], cost["S"]) == (authors.M, authors.S)


@pytest.mark.parametrize("name", FULL)
def test_recorded_keys_have_both_readings(name):
    dctidh = DCTIDH(name)
    for run in recorded("runs", name)["keys"]:
        secret = bytes.fromhex(run["sk"])
        assert list(dctidh.exponents(secret, signs="authors")) == run["exponents"]
        assert list(dctidh.exponents(secret)) == run.get("nominal_exponents", run["exponents"])


@pytest.mark.parametrize("name", ONE_QUICK)
def test_a_recorded_exchange(name):
    runs, dctidh = recorded("runs", name), DCTIDH(name, signs="authors")
    run = runs["exchanges"][0]
    secret, peer = runs["keys"][run["secret"]], runs["keys"][run["public"]]
    public = dctidh.public_key(bytes.fromhex(peer["sk"]))
    assert public.hex() == peer["pk"]
    assert dctidh.shared_secret(bytes.fromhex(secret["sk"]), public).hex() == run["ss"]


@pytest.mark.slow
@pytest.mark.parametrize("name", FULL)
def test_every_recorded_run(name):
    runs, dctidh = recorded("runs", name), DCTIDH(name)
    secrets = [bytes.fromhex(run["sk"]) for run in runs["keys"]]
    for run, secret in zip(runs["keys"], secrets, strict=True):
        assert (
            dctidh.public_key(secret, signs="authors")
            .hex()
            .startswith(run.get("pk") or run["curve"])
        )
        if run.get("nominal_A", run["A"]) != run["A"]:
            A, _ = decode_public(dctidh.public_key(secret), dctidh.parameters)
            assert int(run["nominal_A"]) == A
    for run in runs["exchanges"]:
        public = bytes.fromhex(runs["keys"][run["public"]]["pk"])
        assert (
            dctidh.shared_secret(secrets[run["secret"]], public, signs="authors").hex() == run["ss"]
        )
    for run in runs["public_keys"]:
        assert dctidh.validate(bytes.fromhex(run["pk"])) == run["valid"], run["comment"]


@pytest.mark.slow
@pytest.mark.parametrize("name", FULL)
def test_the_reference_runs_a_recorded_exchange_on_the_constant_schedule(name):
    runs, parameters = recorded("runs", name), lookup(name)
    run = runs["exchanges"][0]
    key = decode_secret(bytes.fromhex(runs["keys"][run["secret"]]["sk"]), parameters)
    peer = decode_public(bytes.fromhex(runs["keys"][run["public"]]["pk"]), parameters)
    A, log, counts = counted_walk(parameters, *peer, parameters.layout.as_authors_apply(key))
    cost = walk_cost(parameters.layout)
    assert (A, log, counts) == (int(run["A"]), list(parameters.layout.schedule()), (cost.M, cost.S))


def test_a_pinned_key():
    """One - in the first slot, as the authors' program reads it."""
    dctidh = DCTIDH("dctidh-2048-205")
    secret = encode_secret(
        [Choice(slot.lo, 1 if i else -1) for i, slot in enumerate(dctidh.parameters.layout.slots)],
        dctidh.parameters,
    )
    start = encode_public(0, 15, dctidh.parameters)
    shared = dctidh.shared_secret(secret, start, signs="authors")
    assert hashlib.sha256(shared).hexdigest()[:16] == "bc24b69d9bfcd4a5"


@pytest.mark.parametrize(
    ("name", "keys", "encodings"), [("dctidh-toy", 627, 1458), ("hardened-toy", 96, 96)]
)
def test_every_toy_key_is_the_plain_action_at_one_cost(name, keys, encodings):
    dctidh = DCTIDH(name)
    parameters, layout = dctidh.parameters, dctidh.parameters.layout
    csidh, cost = CSIDH(as_csidh(parameters)), walk_cost(layout)
    public = dctidh.public_key(dctidh.random_secret(seed="peer"))
    A, u = dctidh.require_valid(public)
    vectors, schedule = Counter(), list(layout.schedule())
    for key in every_key(layout):
        secret = encode_secret(key, parameters)
        vectors[exponents := dctidh.exponents(secret)] += 1
        image, log, counts = counted_walk(parameters, A, u, key)
        assert (log, counts) == (schedule, (cost.M, cost.S))
        assert image == csidh.action(A, exponents)
        assert dctidh.shared_secret(secret, public) == encode_curve(image, parameters)
        assert layout.as_authors_apply(layout.for_authors_program(key)) == key
    assert (len(vectors), vectors.total(), layout.key_space()) == (keys, encodings, keys)


@pytest.mark.parametrize("name", TOYS)
def test_toy_keys_are_sages_on_both_backends(name, kernel):
    native, reference = DCTIDH(name), DCTIDH(name, backend="reference")
    for seed, signs in product(range(6), ("stated", "authors")):
        secret = native.random_secret(seed)
        public = native.public_key(secret, signs=signs)
        assert public == reference.public_key(secret, signs=signs)
        assert list(native.steps(secret, public)) == list(reference.steps(secret, public))
    due = textbook_action(as_csidh(native.parameters), 0, native.exponents(secret, signs=signs))
    assert native.require_valid(public)[0] == due


def test_the_authors_signs_are_what_their_swaps_do():
    """Model the points themselves: each entry is a pair of signs, and a swap exchanges them."""
    layout, changed = lookup("dctidh-2048-194").layout, 0
    for seed in range(20):
        key, stack, applied = random_key(layout, Stream(seed)), [(1, -1)], []
        for (ell, sign), pushed in zip(key, layout.pushes, strict=True):
            stack[-1] = stack[-1][:: sign or 1]
            stack += stack[-1:] * len(pushed)
            applied.append((ell, stack.pop()[0] * abs(sign)))
            stack[-1:] = [pair[:: sign or 1] for pair in stack[-1:]]
        assert layout.as_authors_apply(key) == applied
        changed += applied != key
    assert changed


def is_valid_by_sage(parameters, A, u):
    p, F = parameters.p, prime_field(parameters.p)
    if F(A * A - 4).is_square() or F(u) in (0, 1, -1):
        return False
    E = _sage.EllipticCurve(F, [0, A, 0, 1, 0])
    twist = _sage.EllipticCurve(F, [0, -A, 0, 1, 0])
    x = F(A) / (u * u - 1) if A else F(u)
    points = [E.lift_x(x) if E.is_x_coord(x) else twist.lift_x(-x) for x in (x, -x - A)]
    return E.order() == p + 1 and all(
        (p + 1) // ell * T != 0 for ell in parameters.primes for T in points
    )


def small_set():
    """Return a set with a surface and a square in p + 1, as at full size."""
    table = {"family": "dctidh", "name": "small", "primes": [3, 5, 7, 11], "cofactor": 120}
    table |= {"batch_sizes": [4], "batch_slots": [2], "chain_lengths": [3], "strategy": [1]}
    return from_definition(table | {"base_seed": 6})


def test_validation_is_sages_on_every_kind_of_curve(kernel):
    parameters, verdicts = small_set(), Counter()
    native, reference = DCTIDH(parameters), DCTIDH(parameters, backend="reference")
    loops, p = seeded_action(parameters, "native"), parameters.p
    curves = [A for A in range(3, 3000) if loops.is_supersingular(A)][:10]
    for A, u in product(
        [0, 1, 2, 3, 4, 5, p - 2, *curves], [*range(40), p - 1, p, p + 1, 2**64 - 1]
    ):
        public = encode_public(A, u, parameters)
        verdicts[valid := is_valid_by_sage(parameters, A, u)] += 1
        assert native.validate(public) == reference.validate(public) == valid, (A, u)
    assert min(verdicts.values()) > 10


@pytest.mark.parametrize("source", [*TOYS, "small"])
def test_the_sieve_is_exact_and_the_seed_is_the_least(source, kernel):
    parameters = small_set() if source == "small" else lookup(source)
    dctidh, loops = DCTIDH(parameters), seeded_action(parameters, "native")
    curves = {dctidh.require_valid(dctidh.public_key(dctidh.random_secret(k))) for k in range(40)}
    for A, least in curves:
        assert [loops.is_good(A, u) for u in range(least + 1)] == [False] * least + [True]
    for side in 0, 1:
        sieve = PairingSieve(parameters.p, A, 1 - 2 * side, parameters.primes[:3])
        xs = [loops.points(A, u)[side] for u in range(2, 200)]
        assert sieve.passes([0])[0] is False
        F = prime_field(parameters.p)
        curve, ms = montgomery_curve(F, A), [(parameters.p + 1) // q for q in parameters.primes[:3]]
        due = [all(multiply(m, x_point(F, x), curve).Z for m in ms) for x in xs]
        assert [sieve.passes([x])[0] for x in xs] == due and any(due) and not all(due)


@pytest.mark.parametrize("name", FULL)
def test_the_sampler_reaches_every_prime_with_both_signs(name):
    layout = lookup(name).layout
    seen = {choice for seed in range(250) for choice in random_key(layout, Stream(seed))}
    assert seen >= set(product(lookup(name).primes, (1, -1)))


def test_the_sampler_is_uniform():
    dctidh = DCTIDH("dctidh-toy")
    counts = Counter(dctidh.exponents(dctidh.random_secret(seed)) for seed in range(627 * 16))
    assert len(counts) == 627
    assert sum((n - 16) ** 2 / 16 for n in counts.values()) < 626 + 4 * 35  # four deviations


def test_bad_input_is_named():
    dctidh = DCTIDH("dctidh-toy")
    secret = dctidh.random_secret(0)
    for call, kind, cause in [
        (lambda: dctidh.public_key(secret.hex()), InputError, "must be bytes"),
        (lambda: dctidh.public_key(secret, signs="mine"), InputError, "signs"),
        (lambda: DCTIDH("dctidh-toy", signs=None), InputError, "signs"),
        (lambda: DCTIDH("dctidh-toy", signs=["authors"]), InputError, "signs"),
        (lambda: DCTIDH("csidh-toy"), InputError, "not dctidh"),
        (lambda: dctidh.validate(5), InputError, "must be bytes"),
        (lambda: dctidh.least_seed(3), InvalidCurveError, "ordinary"),
        (lambda: DCTIDH("dctidh-2048-205").least_seed(6), InvalidCurveError, "surface"),
        (lambda: dctidh.least_seed(dctidh.parameters.p), InvalidCurveError, "not reduced"),
        (lambda: dctidh.least_seed(-1), InvalidCurveError, "not reduced"),
        (lambda: dctidh.least_seed(prime_field(419)(0)), InputError, "another field"),
        (lambda: dctidh.steps(secret, bytes(16)), InvalidKeyError, "bad seed"),
    ]:
        with pytest.raises(kind, match=cause):
            call()
    F = prime_field(dctidh.parameters.p)
    assert dctidh.least_seed(F(0)) == 6
    with pytest.raises(InputError, match="below lo"):
        hardened_matryoshka(montgomery_curve(F, 0), x_point(F, 1), 3, [], lo=3, hi=7)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"strategy": [2, 1]}, "too short"),
        ({"strategy": [4, 1, 1]}, "does not fit"),
        ({"strategy": [2, 1, 1, 1]}, "too long"),
        ({"batch_sizes": [3, 3]}, "must sum"),
        ({"batch_slots": [4, 2]}, "no more slots"),
        ({"chain_lengths": [1, 4]}, "no chain for 7"),
        ({"chain_lengths": [2, 33]}, "limit of 32"),
        ({"hardened": True}, "no chain for 3|needs"),
        ({"hardened": True, "batch_slots": [1, 3]}, "hardened slot from 3 to 7"),
        ({"p": 419}, "p is not"),
        ({"primes": []}, "one or more"),
        ({"primes": [*odd_primes(1700)]}, "256 primes"),
        ({"primes": [3, 8209]}, "below 8192"),
        ({"primes": [2, 3]}, "2 in primes is not an odd prime"),
        ({"primes": [3, 9]}, "9 in primes is not an odd prime"),
        ({"cofactor": 0}, "multiple of 4"),
        ({"cofactor": 6}, "multiple of 4"),
        ({"primes": [3], "cofactor": 4 * 8219}, "cofactor has a prime factor"),
        ({"primes": [3], "cofactor": 4 * 2097169}, "cofactor has a prime factor"),
        ({"base_seed": 1}, "at least 2"),
        ({"base_seed": 2**64}, "fit 8 bytes"),
        ({"base_seed": 2}, "not good"),
        ({"hardened": 1}, "true or false"),
        ({"cofactor": 12}, "composite"),
        ({"primes": [3, 5, 7, 11, 13, 19, 17]}, "ascending"),
        ({"primes": [19], "cofactor": 4 * prod(odd_primes(17))}, "proves nothing"),
        ({"base_seed": 5}, "not good"),
    ],
)
def test_a_bad_set_is_refused(change, cause):
    table = lookup("dctidh-toy").definition() | {"name": "mine"}
    del table["p"]
    with pytest.raises(IsokatError, match=cause):
        DCTIDH(from_definition(table | change))


def test_the_walk_stops_at_a_point_that_lacks_its_prime():
    parameters = lookup("dctidh-toy")
    key = [Choice(ell, 1) for ell in (3, 5, 11, 13)]
    with pytest.raises(InvalidKeyError, match="lacks the prime"):
        seeded_action(parameters, "reference").act(0, 0, key)


def test_a_scheme_can_be_pickled():
    dctidh = DCTIDH("dctidh-toy", backend="reference", signs="authors")
    assert repr(pickle.loads(pickle.dumps(dctidh))) == repr(dctidh)
