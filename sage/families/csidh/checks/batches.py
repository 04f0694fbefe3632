"""CTIDH's batches: their keys, their chains and coin, and the algorithm on one key."""

from fractions import Fraction
from functools import partial
from math import comb, log2, prod

from isokat.base.standing import Standing
from isokat.checks.results import Check, proved
from isokat.checks.steps import CheckStep
from isokat.curves.addition_chains import AdditionChain, shortest_chain
from isokat.curves.ctidh import PrimeBatch, coin_chance
from isokat.parameters.key_spaces import CTIDH_BATCHES
from isokat.parameters.schedule import batch_schedule_for
from isokat.protocols.csidh import CSIDH


def batch_steps(plain: CSIDH) -> list[CheckStep]:
    """Return the checks of a set that has batches."""
    return [partial(_checks, plain)] if plain.parameters.name in CTIDH_BATCHES else []


def _checks(plain: CSIDH) -> list[Check]:
    schedule = batch_schedule_for(plain.parameters, "ctidh")
    batches = schedule.batches(plain.parameters.primes)
    return [_keys(batches, schedule.keys.size()), _chains(batches), _coin(batches), _action(plain)]


def _keys(batches: list[PrimeBatch], counted: int) -> Check:
    sizes = [(len(primes), bound) for primes, bound in batches]
    keys = prod(sum(comb(N, k) * comb(m, k) * 2**k for k in range(N + 1)) for N, m in sizes)
    isogenies = sum(m for _, m in sizes)
    evidence = f"{len(batches)} batches, {isogenies} isogenies, 2^{log2(keys):.2f} keys"
    method = "the sum of C(N, k) C(m, k) 2^k, against a count prime by prime"
    return proved("CTIDH's key space", keys == counted, method, evidence)


def _end(chain: AdditionChain) -> int:
    r, s, t = 1, 2, 3
    for i in range(chain.length):
        r, s, t = (r, t, r + t) if chain.bits >> i & 1 else (s, t, s + t)
    return t


def _chains(batches: list[PrimeBatch]) -> Check:
    wrong = [ell for primes, _ in batches for ell in primes if _end(shortest_chain(ell)) != ell]
    lengths = " ".join(str(batch.chain_length) for batch in batches)
    evidence = f"wrong for {wrong}" if wrong else f"padded lengths {lengths}"
    name, method = "each chain ends at its prime", "the chain on integers"
    return proved(name, not wrong, method, evidence)


def _coin(batches: list[PrimeBatch]) -> Check:
    chances = [(ell, b.primes[0], coin_chance(ell, b.primes[0])) for b in batches for ell in b[0]]
    wrong = [
        ell
        for ell, lo, chance in chances
        if chance > 1 or (1 - Fraction(1, ell)) * chance != 1 - Fraction(1, lo)
    ]
    evidence = f"wrong for {wrong}" if wrong else f"1 - 1/lo for all {len(chances)} primes"
    name = "a step succeeds equally often at each prime of a batch"
    condition = "uniform points"
    return Check(name, not wrong, Standing.CONDITIONAL, "exact fractions", evidence, condition)


def _action(plain: CSIDH) -> Check:
    ctidh = CSIDH(plain.parameters, backend=plain.backend, algorithm="ctidh")
    key = ctidh.random_secret(seed="check")
    agrees = ctidh.public_key(key) == plain.public_key(key)
    evidence = f"a sampled key gives {'the same' if agrees else 'another'} curve"
    return proved("CTIDH on one key", agrees, "the plain action", evidence)
