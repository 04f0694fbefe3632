"""What SQIsign draws, and in which order: the streams of a root, random ideals, and the response.

Every choice here decides bytes. The steps are numbered as in docs/sqisign-signing.md.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from hashlib import shake_256
from itertools import count
from math import gcd, isqrt, log2
from typing import NamedTuple

import gmpy2

from isokat.base.integers import is_probable_prime, next_prime
from isokat.base.notes import Note, unnoted
from isokat.deuring import lattices
from isokat.deuring.ideals import Ideal, connecting_basis
from isokat.deuring.lattices import IntegerRows
from isokat.deuring.norm_equations import NoSolutionError
from isokat.deuring.quaternions import Quaternion, combination, quaternion
from isokat.parameters.families.sqisign import SqisignParameters

ROOT_BYTES = 48
TAGS = ("key", "com", "res", "def")

# No ideal of an honest run needs more draws, but with a chance far below 2^-128.
_MAX_DRAWS = 2**17


class RootStream:
    """SHAKE256(root || tag), of which `position` bytes have been read."""

    def __init__(self, root: bytes, tag: str, position: int = 0) -> None:
        self._hash, self._data, self.position = shake_256(root + tag.encode()), b"", position

    def draw(self, lo: int, hi: int, width: int = 0) -> int:
        """Return lo plus the next `width` bits modulo hi - lo + 1. Nothing is rejected."""
        width = width or hi.bit_length() + 65
        start = self.position
        self.position = end = start + (width + 7) // 8
        if end > len(self._data):
            self._data = self._hash.digest(2 * end + 1024)
        t = int.from_bytes(self._data[start:end], "little")
        return lo + (t & (1 << width) - 1) % (hi - lo + 1)


class Box(NamedTuple):
    """A basis of the response's lattice, the Gram matrix of its dual, and the bounds X_r."""

    sigma: Sequence[Quaternion]
    dual_gram: IntegerRows
    X: Sequence[int]


def is_odd(n: int) -> bool:
    """The test of the commitment's ideal."""
    return n % 2 == 1


def is_odd_prime(n: int) -> bool:
    """The test of the other small ideals."""
    return n % 2 == 1 and is_probable_prime(n)


def dual_form(basis: Sequence[Quaternion], norm: int) -> IntegerRows:
    """Return G* = (p / 2) / G, for the Gram matrix G of n(alpha) / norm. 2G has determinant p^2."""
    twice_G = [[u.pairing(v) // norm for v in basis] for u in basis]
    return [[x // basis[0].p for x in row] for row in lattices.cofactors(twice_G)]


class Sampler:
    """The constants of a set, and the draws that use them."""

    def __init__(self, parameters: SqisignParameters) -> None:
        self.p, self.lam, self.e = parameters.p, parameters.challenge_bits, parameters.response_bits
        self.R = 2 ** (self.e - 1) - 1

    @cached_property
    def D(self) -> int:
        """The norm of a large ideal."""
        return next_prime(self.p << 2 * self.lam)

    @cached_property
    def b(self) -> int:
        """The bound of the coefficients among which one gives a prime, but for 2^-lambda."""
        miss = log2(1 - 1 / (2 * self.p.bit_length()))
        return next(b for b in count() if (b + 1) ** 4 * miss < -self.lam)

    @cached_property
    def m(self) -> int:
        """The prime that makes the auxiliary norm large enough to be represented."""
        misses = ((t, (1 << self.e + t) // self.p * log2(1 - 0.5 / (self.e + t))) for t in count())
        return next_prime(2 ** next(t for t, miss in misses if round(miss) <= -self.lam))

    def large(self, stream: RootStream, default: RootStream, *, note: Note = unnoted) -> Ideal:
        """Return a random inert ideal of norm D."""
        p, D = self.p, self.D
        for draws in count(1):  # noqa: B007
            x = stream.draw(0, D - 1, D.bit_length() + 66)
            a = (-4 * x * x - p) % D
            if gmpy2.jacobi(a, D) == 1:
                break
        note("x_draws", draws)
        r = self._root(a, default, note)
        note("root", r)
        bit = stream.draw(0, 1)
        note("bit", bit)
        r = D - r if bit else r
        large = Ideal(p, D, x, (r if r % 2 else r + D) // 2)
        note("large", large)
        note("bytes_large", [stream.position, default.position])
        return large

    def _root(self, a: int, default: RootStream, note: Note) -> int:
        """Return Tonelli and Shanks's root modulo D, for a non-square z that is drawn."""
        D = self.D
        if D % 4 == 3:
            return int(gmpy2.powmod(a, (D + 1) // 4, D))
        z = 1
        while gmpy2.jacobi(z, D) != -1:
            z = default.draw(1, D - 1, D.bit_length() + 66)
        note("nonresidue", z)
        o = (D - 1) >> gmpy2.bit_scan1(D - 1)
        r, z_o = gmpy2.powmod(a, (o + 1) // 2, D), gmpy2.powmod(z, o, D)
        while r * r % D != a:  # r is a^((o + 1) / 2) z^(h o), for h = 0, 1, ...
            r = r * z_o % D
        return int(r)

    def small(
        self, I: Ideal, stream: RootStream, test: Callable[[int], bool], *, note: Note = unnoted
    ) -> tuple[Quaternion, Ideal]:
        """Return a beta in I for which n(beta) / N(I) passes, and the inert part of its ideal."""
        v, _, w, i_w = basis = I.reduced_basis()
        note("v", v)
        note("w", w)
        vv, ww, vw, viw = (n // I.norm for n in (v.norm(), w.norm(), v.pairing(w), v.pairing(i_w)))
        b, draw = self.b, stream.draw
        for draws in range(1, _MAX_DRAWS):
            c0, c1, c2, c3 = coefficients = [draw(0, 2 * b, 97) - b for _ in range(4)]
            common = gcd(c0, c1, c2, c3)
            norm = vv * (c0 * c0 + c1 * c1) + ww * (c2 * c2 + c3 * c3)
            norm += vw * (c0 * c2 + c1 * c3) + viw * (c0 * c3 - c1 * c2)
            if common and test(norm // common**2):
                note("draws", draws)
                note("coefficients", coefficients)
                beta = combination(coefficients, basis) // common
                note("element", beta)
                small = I.equivalent(beta).inert
                note("ideal", small)
                note("bytes", stream.position)
                return beta, small
        raise NoSolutionError("no small equivalent ideal was found")

    def box(self, I: Ideal, I_com: Ideal) -> Box:
        """Return the basis of conj(I) I_com that is dual to the successive minima of its dual."""
        p, a = self.p, connecting_basis(I, I_com)
        G_dual = dual_form(a, I.N * I_com.N)
        u = lattices.successive_minima(G_dual)
        with_u0 = lattices.restricted(G_dual, u)[0]
        u = [[-x for x in u_r] if n < 0 else u_r for u_r, n in zip(u, with_u0, strict=True)]
        sigma = [combination(row, a) for row in lattices.cofactors(u)]  # up to one sign
        sign = 1 if sigma[0].parts > (0, 0, 0, 0) else -1
        gram = lattices.restricted(G_dual, u)
        X = [isqrt(2 * self.R * gram[r][r] // p) for r in range(4)]
        return Box([sign * each for each in sigma], gram, X)

    def response(
        self, box: Box, norm: int, stream: RootStream, *, note: Note = unnoted
    ) -> tuple[list[int], Quaternion, int]:
        """Return the x_r, alpha and q = n(alpha) / norm of a uniform alpha with an odd q <= R."""
        for draws in range(1, _MAX_DRAWS) if any(box.X) else ():
            x = [X and stream.draw(0, 2 * X) - X for X in box.X[::-1]][::-1]
            alpha = combination(x, box.sigma)
            q = alpha.norm() // norm
            if q % 2 and q <= self.R:
                note("ball_draws", draws)
                return x, alpha, q
        raise NoSolutionError("the lattice has no response of an odd degree that is small enough")

    def unit(self, nu: int, stream: RootStream, *, note: Note = unnoted) -> Quaternion:
        """Return a random rho whose norm is prime to nu."""
        for draws in count(1):  # noqa: B007
            rho = quaternion(self.p, *(stream.draw(1, nu) for _ in range(4)))
            if gcd(rho.norm(), nu) == 1:
                break
        note("rho_draws", draws)
        return rho
