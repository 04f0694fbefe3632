"""CTIDH: a class-group action whose bounds, and whose schedule, belong to batches of primes.

A step takes one prime of a batch and hides which: chains are padded to the batch's longest, the
isogeny is a Matryoshka, and a coin makes every prime fail as often as the smallest. The algorithm
is the one that the authors' program runs, high-ctidh 20210523.

The order and size of the steps depend only on which steps fail. Their time in Python may depend on
the key.

See Banegas et al., "CTIDH: faster constant-time CSIDH" (IACR ePrint 2021/633).
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from math import prod
from typing import NamedTuple

from isokat.base.errors import InputError
from isokat.base.integers import as_scalar
from isokat.base.notes import Note, unnoted
from isokat.curves.action_inputs import require_action, require_batch_bound
from isokat.curves.addition_chains import multiply_by_chain, shortest_chain
from isokat.curves.formula import BUILT_IN, Formula
from isokat.curves.matryoshka import matryoshka
from isokat.curves.xline import Curve, XPoint, ladder, x_double
from isokat.fields.ring import Element

__all__ = ["PrimeBatch", "coin_chance", "ctidh"]

PointOfSign = Callable[[Curve, int], XPoint[Element]]
"""Returns a random point of the curve for the sign 1, or of its twist for -1."""

Coin = Callable[[int, int], bool]
"""Takes l and lo, and is true with probability `coin_chance(l, lo)`."""

_chain = cache(shortest_chain)


class PrimeBatch(NamedTuple):
    """Ascending primes, and the bound on the sum of their `|e|`."""

    primes: tuple[int, ...]
    bound: int

    @property
    def chain_length(self) -> int:
        """The length to which the chain of each prime is padded."""
        return max(_chain(ell).length for ell in self.primes)


def coin_chance(ell: int, lo: int) -> Fraction:
    """Return the chance that makes a step at l succeed as often as one at lo <= l.

    >>> print(coin_chance(11, 7))  # and 10/11 of that is 6/7
    33/35
    """
    return Fraction(int(ell * (lo - 1)), int(lo * (ell - 1)))


def round_order(unfinished: Sequence[int]) -> list[int]:
    """Return the order in which a round takes its batches.

    >>> round_order(range(3)), round_order(range(6))
    ([0, 1, 2], [4, 2, 1, 0, 3, 5])
    """
    t = list(unfinished)
    return t if len(t) < 4 else [t[-2], *reversed(t[:-3]), t[-3], t[-1]]


def ctidh(
    curve: Curve,
    exponents: Mapping[int, int],
    *,
    p: int,
    batches: Sequence[PrimeBatch],
    sample: PointOfSign,
    coin: Coin,
    note: Note = unnoted,
    formula: Formula = BUILT_IN,
) -> Curve:
    """Apply exponents, each given by its prime, with `sum |e| <= bound` in each batch.

    `note` is told of a failure by the batch's number, of a chain by its padded length, and of
    an isogeny by the batch's largest prime.
    """
    e = _read_key(exponents, batches)
    require_action(curve, p, [ell for batch in batches for ell in batch.primes])
    left = [batch.bound for batch in batches]

    def times_selected(P: XPoint[Element], numbers: Sequence[int]) -> XPoint[Element]:
        for t in numbers:
            P = multiply_by_chain(P, _chain(selected[t]), curve, batches[t].chain_length)
            note("inner", batches[t].chain_length)
        return P

    def fresh_point(sign: int) -> XPoint[Element]:
        P = _clear_cofactor(sample(curve, sign), (p + 1) // prod(e), curve)
        note("point", (p + 1) // prod(e))
        return _keep_selected(P, batches, selected, curve, note)

    while order := round_order([t for t, steps in enumerate(left) if steps]):
        note("round", order)
        selected = {t: _select(batches[t], e) for t in order}
        signs, n = [-1 if e[selected[t]] < 0 else 1 for t in order], len(order)
        P = {signs[0]: fresh_point(signs[0])}
        for i, (t, s) in enumerate(zip(order, signs, strict=True)):
            ell, lo, hi = selected[t], batches[t].primes[0], batches[t].primes[-1]
            K = times_selected(P[s], order[i + 1 :])
            if i == n - 1:
                P = {}
            elif i == n - 2 and n > 2:
                P = {signs[-1]: P[signs[-1]]}
            if coin(ell, lo) and not K.is_infinity():
                image, images = matryoshka(
                    curve, K, ell, list(P.values()), lo=lo, hi=hi, formula=formula
                )
                note("isogeny", hi)
                left[t] -= 1
                if e[ell]:  # or else the step was a dummy
                    curve, P = image, dict(zip(P, images, strict=True))
                    e[ell] -= s
            else:
                note("failed", t)
            if i == 0:
                P[-s] = fresh_point(-s)
            if i < n - 1:
                P = {sign: times_selected(point, [t]) for sign, point in P.items()}
    return curve


def _read_key(exponents: Mapping[int, int], batches: Sequence[PrimeBatch]) -> dict[int, int]:
    """Return the exponent of each batched prime. A missing one is 0."""
    e = {
        int(ell): as_scalar(exponents.get(ell, 0), "each exponent") for b in batches for ell in b[0]
    }
    if strays := [ell for ell in exponents if exponents[ell] and ell not in e]:
        raise InputError(f"the prime {strays[0]} has an exponent, and is in no batch")
    for primes, bound in batches:
        if not primes or list(primes) != sorted(primes) or as_scalar(bound, "each bound") < 0:
            raise InputError("a batch has primes in ascending order, and a bound of 0 or more")
        require_batch_bound(primes, [e[ell] for ell in primes], bound)
    return e


def _select(batch: PrimeBatch, e: Mapping[int, int]) -> int:
    """Return the smallest prime with steps to take, or for a dummy the batch's first."""
    return next((ell for ell in batch.primes if e[ell]), batch.primes[0])


def _clear_cofactor(P: XPoint[Element], cofactor: int, curve: Curve) -> XPoint[Element]:
    """The authors' primes have the cofactor 4, which takes two doublings."""
    while cofactor % 2 == 0:
        P, cofactor = x_double(P, curve), cofactor // 2
    return P if cofactor == 1 else ladder(cofactor, P, curve)


def _keep_selected(
    P: XPoint[Element],
    batches: Sequence[PrimeBatch],
    selected: Mapping[int, int],
    curve: Curve,
    note: Note,
) -> XPoint[Element]:
    """Multiply by the primes of the finished batches, and by the others' unselected ones."""
    finished = [batch for t, batch in enumerate(batches) if t not in selected]
    steps = [(ell, _chain(ell).length) for batch in finished for ell in batch.primes]
    for t, kept in selected.items():
        steps += [(ell, batches[t].chain_length) for ell in batches[t].primes if ell != kept]
    for ell, length in steps:
        P = multiply_by_chain(P, _chain(ell), curve, length)
        note("outer", length)
    return P
