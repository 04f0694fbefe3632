"""The left ideals of O in a canonical form, and their reduced bases.

O is a module of rank 2 over Z[i], so Euclid's algorithm gives the form, and Lagrange's the basis.
"""

from collections.abc import Iterable
from typing import NamedTuple

from isokat.deuring import gaussians
from isokat.deuring.gaussians import Gaussian, orienting_unit, rounded
from isokat.deuring.quaternions import Quaternion, quaternion


class Ideal(NamedTuple):
    """[N, x, y] z. The inert ideal [N, x, y] is Z[i] N + Z[i] eta, and z has Re > 0 and Im >= 0.

    Here 0 <= x, y < N, and 4N divides 4x^2 + (2y + 1)^2 + p. O itself is [1, 0, 0].
    """

    p: int
    N: int
    x: int
    y: int
    z: Gaussian = (1, 0)

    @property
    def norm(self) -> int:
        return self.N * gaussians.norm(self.z)

    @property
    def eta(self) -> Quaternion:
        """(2x + (2y + 1) i + j) / 2."""
        return Quaternion(self.p, (2 * self.x, 2 * self.y + 1, 1, 0))

    @property
    def inert(self) -> "Ideal":
        """The equivalent ideal without the factor z."""
        return self._replace(z=(1, 0))

    @property
    def generators(self) -> tuple[Quaternion, Quaternion]:
        """A basis over Z[i]."""
        z = quaternion(self.p, *self.z)
        return self.N * z, self.eta * z

    def is_canonical(self) -> bool:
        """Tell whether N, x and y are those of an ideal, as all else here assumes."""
        return 0 <= self.x < self.N and 0 <= self.y < self.N and self.eta.norm() % self.N == 0

    def holds(self, beta: Quaternion) -> bool:
        """Tell whether an element, which may have any parts, lies in the ideal."""
        a, b, c, d = (2 * beta * quaternion(self.p, *self.z).conjugate()).parts
        n = 2 * gaussians.norm(self.z)  # those are n times the parts of beta / z
        s, t = gaussians.product((c, d), self.eta.X)
        return c % n == d % n == (a - s) % (2 * n * self.N) == (b - t) % (2 * n * self.N) == 0

    def times(self, beta: Quaternion, divisor: int = 1) -> "Ideal":
        """Return I beta / divisor, which must lie in O."""
        generators = [v * beta // divisor for v in self.generators]
        return spanned(generators, self.norm * beta.norm() // divisor**2)

    def equivalent(self, beta: Quaternion) -> "Ideal":
        """Return I conj(beta) / N(I), for beta in the ideal. Its norm is n(beta) / N(I)."""
        return self.times(beta.conjugate(), self.norm)

    def intersection(self, other: "Ideal") -> "Ideal":
        """Return N(J) I + N(I) J, for coprime norms."""
        first, second = (
            [J.norm * v for v in I.generators] for I, J in ((self, other), (other, self))
        )
        return spanned(first + second, self.norm * other.norm)

    def reduced_basis(self) -> list[Quaternion]:
        """Return (v, i v, w, i w), the successive minima, by Lagrange's reduction over Z[i].

        With <v, w> = conj(X_v) X_w + p conj(Y_v) Y_w, units make X_v and then <v, w> oriented.
        """
        p, (v0, v1, v2, v3), (w0, w1, w2, w3) = self.p, *(u.parts for u in self.generators)
        vv, ww = v0 * v0 + v1 * v1, w0 * w0 + w1 * w1 + p * (w2 * w2 + w3 * w3)
        re, im = v0 * w0 + v1 * w1, v0 * w1 - v1 * w0  # <v, w>
        while True:
            s, t = rounded(re, vv), rounded(im, vv)  # subtract (s + t i) v from w
            w0, w1 = w0 - s * v0 + t * v1, w1 - s * v1 - t * v0
            w2, w3 = w2 - s * v2 + t * v3, w3 - s * v3 - t * v2
            ww += (s * s + t * t) * vv - 2 * (s * re + t * im)
            re, im = re - s * vv, im - t * vv
            if ww >= vv:
                break
            v0, v1, v2, v3, w0, w1, w2, w3 = w0, w1, w2, w3, v0, v1, v2, v3
            vv, ww, im = ww, vv, -im
        i, v, w = (
            quaternion(p, 0, 1),
            Quaternion(p, (v0, v1, v2, v3)),
            Quaternion(p, (w0, w1, w2, w3)),
        )
        v = quaternion(p, *orienting_unit(v.X)) * v
        w = quaternion(p, *orienting_unit((v.pairing(w), (i * v).pairing(w)))) * w
        return [v, i * v, w, i * w]


def spanned(generators: Iterable[Quaternion], norm: int) -> Ideal:
    """Return the ideal of this norm that the elements span over Z[i], by Euclid on their Y."""
    a = b = c = d = 0
    for generator in generators:
        p, (e, f, g, h) = generator.p, generator.parts
        while n := g * g + h * h:
            s, t = (c * g + d * h + n // 2) // n, (d * g - c * h + n // 2) // n
            a, b, e, f = e, f, a - s * e + t * f, b - s * f - t * e
            c, d, g, h = g, h, c - s * g + t * h, d - s * h - t * g
    unit = gaussians.conjugate(orienting_unit((c, -d)))
    eta_z = quaternion(p, *unit) * Quaternion(p, (a, b, c, d))
    z = gaussians.conjugate(eta_z.Y)
    N, (real, imaginary) = norm // gaussians.norm(z), gaussians.quotient(eta_z.X, z)
    return Ideal(p, N, real // 2 % N, imaginary // 2 % N, z)


def generated(gamma: Quaternion, nu: int) -> Ideal:
    """Return O gamma + O nu, of norm nu: nu divides n(gamma), and no prime of it divides gamma."""
    p, tau = gamma.p, Quaternion(gamma.p, (0, 1, 1, 0))
    short = Quaternion(p, tuple(x % (2 * nu) for x in gamma.parts))
    return spanned([short, tau * short, nu * tau], nu)


def connecting_basis(I: Ideal, J: Ideal) -> list[Quaternion]:
    """Return a basis over Z of conj(I) J, for inert ideals of coprime norms, the first odd.

    That is the intersection of conj(I) and J, in which each Y fixes X modulo N(I) and 2 N(J).
    """
    p, modulus, inverse = I.p, 2 * J.N, pow(2 * J.N, -1, I.N)
    basis = [quaternion(p, I.N * J.N), quaternion(p, 0, I.N * J.N)]
    for Y in (1, 0), (0, 1):
        in_I = (quaternion(p, -Y[0], -Y[1]) * I.eta).conjugate().X
        in_J = (quaternion(p, *Y) * J.eta).X
        X = (b + (a - b) * inverse % I.N * modulus for a, b in zip(in_I, in_J, strict=True))
        basis.append(Quaternion(p, (*X, *Y)))
    return basis
