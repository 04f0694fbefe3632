"""Many inversions for the price of one: Gorrie (2017), the slides on "Inversion Batching".

An element of F_p(i) is given here as its two coordinates, so that costs are counted in F_p.
"""

from collections.abc import Sequence
from itertools import accumulate
from operator import mul
from typing import NamedTuple

from isokat.fields.ring import Element

__all__ = ["batch_inverse", "batch_partial_inverse", "invert_all", "partial_inverse"]

Parts = tuple[Element, Element]
"""(a0, a1) for a0 + a1 i."""


def batch_inverse(elements: Sequence[Element]) -> list[Element]:
    """Invert n >= 1 nonzero elements of any field by Montgomery's trick.

    Slide "Batching Inversions". Cost: (3n - 3)M + 1I.

    >>> from isokat.fields import prime_field
    >>> batch_inverse([prime_field(419)(a) for a in (2, 3, 4)])
    [210, 140, 105]
    """
    products = list(accumulate(elements, mul))
    inverse_of_product = products[-1] ** -1
    inverses = []
    for k in range(len(elements) - 1, 0, -1):
        inverses.append(inverse_of_product * products[k - 1])
        inverse_of_product = inverse_of_product * elements[k]
    return [inverse_of_product, *reversed(inverses)]


def _norm(a: Parts) -> Element:
    a0, a1 = a
    return a0**2 + a1**2


def _scaled_conjugate(a: Parts, den: Element) -> Parts:
    a0, a1 = a
    return a0 * den, -(a1 * den)


def partial_inverse(a: Parts) -> Parts:
    """Invert a nonzero element of F_p(i) with one inversion in F_p, of its norm.

    Slide "Partial Inversion Procedure", whose line 7 lacks the minus sign in our copy of the text.
    Cost: 2M + 2S + 2a + 1I.

    >>> from isokat.fields import prime_field
    >>> F = prime_field(419)
    >>> partial_inverse((F(0), F(1)))
    (0, 418)
    """
    return _scaled_conjugate(a, _norm(a) ** -1)


def batch_partial_inverse(elements: Sequence[Parts]) -> list[Parts]:
    """Invert n >= 1 nonzero elements of F_p(i): Montgomery's trick on their norms.

    Slide "Batched Inversion Procedure": 7n - 3 products. Cost: (5n - 3)M + (2n)S + (2n)a + 1I.
    """
    dens = batch_inverse([_norm(a) for a in elements])
    return [_scaled_conjugate(a, den) for a, den in zip(elements, dens, strict=True)]


class Inverses(NamedTuple):
    """The inverse of each element of a batch. A zero has None, and its position is in `zeros`."""

    values: list[Parts | None]
    zeros: list[int]


def invert_all(elements: Sequence[Parts]) -> Inverses:
    """Run `batch_partial_inverse` on any elements, leaving out the zeros, which would spoil all.

    >>> from isokat.fields import prime_field
    >>> F = prime_field(419)
    >>> invert_all([(F(2), F(0)), (F(0), F(0)), (F(0), F(1))])
    Inverses(values=[(210, 0), None, (0, 418)], zeros=[1])
    """
    nonzero = [a for a in elements if any(a)]
    inverses = iter(batch_partial_inverse(nonzero) if nonzero else ())
    return Inverses(
        [next(inverses) if any(a) else None for a in elements],
        [position for position, a in enumerate(elements) if not any(a)],
    )
