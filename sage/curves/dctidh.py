"""The class-group action of dCTIDH and of hardened CTIDH: one pass, with no randomness.

It follows the authors' programs, with the signs that the key states. The order and size of the
steps are `Layout.schedule`, whatever the key. Their time in Python may depend on it.

See Campos et al., "dCTIDH: Fast & Deterministic CTIDH" (IACR ePrint 2025/107). Banegas,
Hellenbrand and Saldanha, "Hardened CTIDH: Dummy-Free and Deterministic CTIDH" (IACR ePrint
2025/1645).
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from isokat.base.errors import InputError, InvalidKeyError
from isokat.base.notes import Note, unnoted
from isokat.curves.addition_chains import multiply_by_chain, shortest_chain
from isokat.curves.costello_hisil import half_degree, kernel_points
from isokat.curves.dctidh_layout import ChainRun, Choice, IsogenyRun, Layout
from isokat.curves.matryoshka import image_curve, matryoshka, matryoshka_cost, require_between
from isokat.curves.xline import Curve, Points, XPoint, x_double
from isokat.fields.counting import Cost
from isokat.fields.ring import Element, product


class SlotResult(NamedTuple):
    """One slot done: its prime and sign, its kernel point, and the curve after it."""

    choice: Choice
    kernel: XPoint[Element]
    curve: Curve


def walk(
    layout: Layout,
    curve: Curve,
    seed_points: Points,
    key: Sequence[Choice],
    *,
    note: Note = unnoted,
) -> Iterator[SlotResult]:
    """Apply a key, slot by slot, given the points (T_+, T_-) of a good seed.

    The last curve is the result. `note` is told of each chain and isogeny that runs.
    """
    isogeny = hardened_matryoshka if layout.hardened else matryoshka

    def times(pair: list[XPoint[Element]], sides: Sequence[int], ell: int, length: int) -> None:
        """Multiply by l, on the current curve, the points of a pair: 0 is T_+ and 1 is T_-."""
        chain = layout.chains.get(ell) or shortest_chain(ell)
        for side in sides:
            pair[side] = multiply_by_chain(pair[side], chain, curve, length)
            note("chain", ChainRun(length))

    # 1. Clear every factor of p + 1 that is in no slot.
    pair, both = list(seed_points), (0, 1)
    (_, doublings), *extra_factors = layout.cofactor
    for _ in range(doublings):
        pair = [x_double(T, curve) for T in pair]
    for q in (q for q, e in extra_factors for _ in range(e)):
        for side in both:
            pair[side] = multiply_by_chain(pair[side], shortest_chain(q), curve)
            note("chain", ChainRun(shortest_chain(q).length))
    for batch in layout.batches:
        for ell in sorted(set(batch.primes) - {choice.ell for choice in key}):
            times(pair, both, ell, batch.chain_length)

    # 2. Keep a stack of pairs, of ever smaller orders.
    stack = [pair]
    for i, (slot, (ell, sign)) in enumerate(zip(layout.slots, key, strict=True)):
        own = int(sign < 0)

        # 3. Push multiples, until the top has the order l alone.
        for parent_end, end in layout.pushes[i]:
            stack.append(list(stack[-1]))
            sides = (own,) if end == i + 1 else both
            for j in reversed(range(end, parent_end)):
                times(stack[-1], sides, key[j].ell, layout.slots[j].batch.chain_length)

        # 4. Take the isogeny, and remove l from the orders of the points that remain.
        K, points = stack.pop()[own], [T for pair in stack for T in pair]
        if K.is_infinity():
            raise InvalidKeyError(f"bad seed: the order of one of its points lacks the prime {ell}")
        image, images = isogeny(curve, K, ell, points, lo=slot.lo, hi=slot.hi)
        note("isogeny", IsogenyRun(slot.lo, slot.hi, len(points)))
        if sign:
            curve, stack = image, [images[k : k + 2] for k in range(0, len(images), 2)]
        for pair in stack:
            times(pair, (1 - own,) if layout.hardened else both, ell, slot.batch.chain_length)
        yield SlotResult(key[i], K, curve)


def hardened_matryoshka(
    curve: Curve, K: XPoint[Element], ell: int, points: Points, *, lo: int, hi: int
) -> tuple[Curve, list[XPoint[Element]]]:
    """Return what `matryoshka` does, and discard nothing: every multiple enters every product.

    Beyond (l - 1) / 2 the multiples repeat an earlier x, and their factors take c = 0 for c = 2.
    Those cancel up to a sign, which the even powers remove. Finding the first repeat costs 2M for
    each multiple beyond (lo - 1) / 2, over `matryoshka_cost`.
    """
    require_between(ell, lo, hi)
    if half_degree(hi) >= lo:
        raise InputError(f"(hi - 1) / 2 must be below lo, lest a multiple be infinity: {lo}, {hi}")
    multiples = kernel_points(K, max(hi, 5), curve)[: half_degree(hi)]
    cs = [2] * half_degree(lo)
    for i in range(len(cs), len(multiples)):
        (X, Z), (X_before, Z_before) = multiples[i], multiples[i - 1]
        cs.append(0 if X * Z_before == X_before * Z else cs[-1])
    sums = [(X + Z, X - Z) for X, Z in multiples]
    images = []
    for X, Z in points:
        plus, minus = X + Z, X - Z
        terms = [
            (c * (plus_i * minus), 2 * (minus_i * plus))
            for c, (plus_i, minus_i) in zip(cs, sums, strict=True)
        ]
        above, below = product(v + w for v, w in terms), product(v - w for v, w in terms)
        images.append(XPoint(X * above**2, Z * below**2))
    scaled = [(c * X, 2 * Z) for c, (X, Z) in zip(cs, multiples, strict=True)]
    products = product(X + Z for X, Z in scaled), product(X - Z for X, Z in scaled)
    return image_curve(curve, products, ell, hi), images


def walk_cost(layout: Layout) -> Cost:
    """Return the products and squarings of `walk`, which are the same for every key."""
    step = Cost(M=4, S=2)
    cost = 2 * layout.cofactor[0][1] * step
    for run in layout.schedule():
        if isinstance(run, ChainRun):
            cost += (run.length + 2) * step
        else:
            cost += Cost(*matryoshka_cost(run.hi, run.points))
            cost += Cost(M=run.hi - run.lo if layout.hardened else 0)
    return cost
