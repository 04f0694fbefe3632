"""A user's F_p^2, with any modulus, as F_p(i). This needs p = 3 mod 4."""

from typing import Any

import gmpy2

from isokat.base.errors import InputError
from isokat.fields.encoding import Pair
from isokat.fields.plain import PlainField
from isokat.fields.ring import Element


class GaussianCoordinates:
    """Converts between the elements of F and pairs (real, imaginary).

    i is the root of -1 whose coefficient of F's generator is the smaller residue. So it is the
    generator itself if that squares to -1.
    """

    def __init__(self, F: Any) -> None:
        p = int(F.characteristic())
        if F.degree() != 2 or p % 4 != 3:
            raise InputError("the field is not F_p(i): that needs p^2 elements and p = 3 mod 4")
        c, b, _ = map(int, F.modulus().monic().list())
        # The generator is g = -b / 2 + v i, where v^2 = c - b^2 / 4.
        u = -b * pow(2, -1, p) % p
        norm = (c - u * u) % p
        w = 1 if norm == 1 else int(gmpy2.powmod(norm, (3 * p - 5) // 4, p))  # +-1 / v
        w = min(w, p - w)
        self._F, self._p, self._u, self._v = F, p, u, pow(w, -1, p)
        self.i = (F.gen() - F(u)) * F(w)

    def pair(self, a: Element) -> Pair:
        """Return the coordinates of an element."""
        low, high, *_ = *map(int, a.polynomial().list()), 0, 0
        return (low + high * self._u) % self._p, high * self._v % self._p

    def element(self, pair: Pair) -> Element:
        """Return the element with these coordinates."""
        return self._F(pair[0]) + self._F(pair[1]) * self.i

    def sqrt(self, a: Element) -> Element:
        """Return either root of a square. Sage's general method slows with the 2s in p + 1."""
        root = PlainField(self._p, 2)(self.pair(a)).sqrt()
        return self.element((int(root.real), int(root.imaginary)))


def imaginary_unit(F: Any) -> Element:
    """Return a root of -1 in a field of p^2 elements, p = 3 mod 4: its generator, if that is one.

    It is the same on every run, and can be given to a scheme as `i`.

    >>> from isokat import _sage
    >>> imaginary_unit(_sage.GF(431**2, "z", modulus=[7, 430, 1])) ** 2
    430
    """
    return GaussianCoordinates(F).i
