"""The action of O = <1, i, omega, i omega> on every point of y^2 = x^3 + x over F_p(i).

i acts as (x, y) -> (-x, i y) and j as Frobenius. So omega = (i + j) / 2 is i + j on a half of the
point, which lies over F_p^4.
"""

from collections.abc import Sequence
from itertools import count
from typing import Any

from isokat import _sage
from isokat.backends.groups import Groups, from_completed
from isokat.curves.weierstrass import WeierstrassCurve
from isokat.deuring.quaternions import Quaternion
from isokat.fields.ring import Element


class OrderAction:
    """Applies quaternions to Sage's points. F_p^4 is F_p(i)(t) with t^2 = delta, in PARI."""

    def __init__(self, E: Any, groups: Groups) -> None:
        F, pari = E.base_ring(), _sage.pari
        self._E, self._groups, self._p, self._i = E, groups, int(F.characteristic()), F.gen()
        self._delta = next(x for k in count() if not (x := self._i + k).is_square())
        self._t_to_the_p = self._delta ** (self._p // 2)  # over t
        self._modulus = pari.Pol([1, 0, -self._delta])

    def _conjugate(self, a: Element) -> Element:
        return 2 * a.parent()(a.polynomial()[0]) - a

    def _root(self, a: Element) -> tuple[Any, Any]:
        """Return a square root in F_p^4, and its image under Frobenius."""
        zero = 0 * a
        if a.is_square():
            r = self._groups.root(a)
            polynomials = [zero, r], [zero, self._conjugate(r)]
        else:
            r = self._groups.root(a / self._delta)
            polynomials = [r, zero], [self._conjugate(r) * self._t_to_the_p, zero]
        root, image = (_sage.pari.Pol(each).Mod(self._modulus) for each in polynomials)
        return root, image

    def i(self, R: Any) -> Any:
        """Return the image of a point under i."""
        return from_completed(self._E, -R[0], self._i * R[1]) if R else R

    def omega(self, R: Any) -> Any:
        """Return its image under (i + j) / 2."""
        if not R:
            return R
        (x, y), pari = R.xy(), _sage.pari
        roots, images = zip(*(self._root(x - e) for e in (0, self._i, -self._i)), strict=True)
        (x_H, y_H), by_j = _half(pari(x), roots), _half(pari(self._conjugate(x)), images)
        image = WeierstrassCurve(pari(0), pari(1), pari(0)).add((-x_H, pari(self._i) * y_H), by_j)
        if image is None:
            return self._E(0)
        F = self._E.base_ring()
        S = from_completed(self._E, *(F(c.lift().polcoef(0)) for c in image))
        return S if roots[0] * roots[1] * roots[2] == pari(y) else -S

    def images(self, gammas: Sequence[Quaternion], R: Any, scales: Sequence[int]) -> list[Any]:
        """Return [scale] gamma(R) for each gamma and scale."""
        omega_R = self.omega(R)
        points = R, self.i(R), omega_R, self.i(omega_R)
        items: list[tuple[int, Any]] = []
        for gamma, scale in zip(gammas, scales, strict=True):
            a, b, c, d = gamma.parts  # i omega is (k - 1) / 2
            multipliers = (scale * m % (self._p + 1) for m in ((a + d) // 2, (b - c) // 2, c, d))
            items += zip(multipliers, points, strict=True)
        terms = self._groups.multiples(items)
        return [sum(terms[k + 1 : k + 4], terms[k]) for k in range(0, len(terms), 4)]


def _half(x: Element, roots: Sequence[Element]) -> tuple[Element, Element]:
    """Halve the point (x, r1 r2 r3), where the r^2 are x minus each root of the cubic."""
    r1, r2, r3 = roots
    return x + r1 * r2 + r1 * r3 + r2 * r3, (r1 + r2) * (r1 + r3) * (r2 + r3)
