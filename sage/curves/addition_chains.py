"""Differential addition chains for small primes, and multiplication along one, with padding.

A chain starts from (r, s, t) = (1, 2, 3) and reads its bits, lowest first. Bit 1 gives
(r, t, r + t), with difference s. Bit 0 gives (s, t, s + t), with difference r. The last t is l.

See Banegas et al., "CTIDH: faster constant-time CSIDH" (IACR ePrint 2021/633).
"""

from collections.abc import Iterator
from typing import NamedTuple

from isokat.base.errors import InputError
from isokat.curves.xline import DoublingConstants, XPoint, x_add, x_double
from isokat.fields.ring import R

__all__ = ["multiply_by_chain", "shortest_chain"]


class AdditionChain(NamedTuple):
    """The lowest `length` bits of `bits`."""

    bits: int
    length: int


def all_chains(ell: int) -> Iterator[AdditionChain]:
    """Yield every chain for an odd l >= 3: Euclid's algorithm, from each last pair (l - s, s).

    >>> sorted({chain.length for chain in all_chains(11)})
    [3, 4, 8]
    """
    if ell < 3 or ell % 2 == 0:
        raise InputError(f"a chain needs an odd number of at least 3, not {ell}")
    for last in range(ell // 2 + 1, ell):
        r, s, bits, length = ell - last, last, 0, 0
        while 0 < r < s and s > 2:
            r, s, bits = (r, s - r, 2 * bits + 1) if 2 * r < s else (s - r, r, 2 * bits)
            length += 1
        if (r, s) == (1, 2):
            yield AdditionChain(bits, length)


def shortest_chain(ell: int) -> AdditionChain:
    """Return a shortest chain for l. The search takes about l log l steps, so keep the result.

    >>> shortest_chain(7)
    AdditionChain(bits=1, length=2)
    """
    return min(all_chains(ell), key=lambda chain: (chain.length, chain.bits))


def chain_of_length(ell: int, length: int) -> AdditionChain:
    """Return a chain for l of exactly this length, which then needs no padding."""
    chain = min((chain for chain in all_chains(ell) if chain.length == length), default=None)
    if chain is None:
        raise InputError(f"no chain for {ell} has length {length}")
    return chain


def multiply_by_chain(
    P: XPoint[R], chain: AdditionChain, curve: DoublingConstants[R], length: int | None = None
) -> XPoint[R]:
    """Return x([l]P) for P of odd order and a prime l, with the chain padded to `length`.

    If P or a difference is infinity, P itself is returned. Its order is then prime to l, so it
    generates the same group as [l]P. Every P takes a doubling and length + 1 additions, which is
    (length + 2)(4M + 2S).

    >>> from isokat.curves.xline import montgomery_curve, multiply, x_point
    >>> from isokat.fields import prime_field
    >>> F = prime_field(419)
    >>> curve = montgomery_curve(F, 0)
    >>> P = multiply(4, x_point(F, 2), curve)
    >>> multiply_by_chain(P, shortest_chain(7), curve, 3).affine() == multiply(7, P, curve).affine()
    True
    """
    padding = 0 if length is None else length - chain.length
    if padding < 0:
        raise InputError(f"a chain of length {chain.length} cannot be padded to {length}")
    r, s = P, x_double(P, curve)
    t = x_add(s, r, r)
    collided = P.is_infinity()
    for i in range(chain.length):
        kept, difference = (r, s) if chain.bits >> i & 1 else (s, r)
        collided |= difference.is_infinity()
        r, s, t = kept, t, x_add(t, kept, difference)
    for _ in range(padding):
        x_add(t, s, r)  # discarded
    return P if collided else t
