"""Ruling out most seeds for less than a ladder costs, by Tate's pairing.

On a supersingular curve, let Q have order N and lie on the other side from T: one is on the twist.
The reduced Tate pairing of Q and T is the Weil pairing of Q and [(p + 1) / N]T, up to sign. So its
order has a prime l of N exactly if the order of T has the whole power of l in p + 1.

N holds the smallest primes, at which nearly all seeds fail. Then Miller's loop is short, and its
lines serve every T. Only the pairing's trace is kept, which takes two products a bit to raise to
the power (p + 1) / N. A seed that passes still has to be tested in full.
"""

from collections.abc import Sequence
from math import prod
from typing import Any, NamedTuple

import gmpy2

from isokat.native import core

SIEVED_PRIMES = 16
_WANTED_PRIMES = 3  # Q's order must have these; a later prime that it lacks is just not sieved

_Residue = Any


class _MillerLine(NamedTuple):
    """The line y = slope * x + offset. Before a tangent, Miller's value is squared."""

    is_tangent: bool
    slope: _Residue
    offset: _Residue


class PairingSieve:
    """Tests points of one side of a supersingular curve: 1 for the curve, -1 for its twist."""

    def __init__(self, p: int, A: int, side: int, primes: Sequence[int]) -> None:
        self._p, self._A = gmpy2.mpz(p), gmpy2.mpz(A)
        self._line, self._lanes = core.Line(p), core.Field(p, batch=True)
        x_Q, self._primes = self._torsion_point(-side, primes[:SIEVED_PRIMES])
        B = self._cubic(x_Q)  # Q = (x_Q, 1) lies on B y^2 = x^3 + A x^2 + x
        self._B_inverse = gmpy2.invert(B, p)
        self._lines = self._miller_lines(x_Q, B, prod(self._primes))

    @property
    def lanes(self) -> int:
        """How many points `passes` takes at once."""
        return self._lanes.lanes

    def passes(self, xs: Sequence[int]) -> list[bool]:
        """Tell for each point of this side whether its order is full at the sieved primes."""
        exponent = (int(self._p) + 1) // prod(self._primes)
        traces = core.trace_powers(self._lanes, [self._trace(x) for x in xs], exponent)
        return self._have_order(traces, self._primes)

    def _cubic(self, x: int) -> _Residue:
        return ((x + self._A) * x + 1) * x % self._p

    def _torsion_point(self, side: int, primes: Sequence[int]) -> tuple[int, list[int]]:
        """Return x(Q) on a side, and the primes of Q's order. The odd part of a side is cyclic."""
        p, A, N = int(self._p), int(self._A), prod(primes)
        for x in range(2, p):
            if gmpy2.jacobi(self._cubic(x), p) != side:
                continue
            x_Q = self._line.ladder(A, (p + 1) // N, x)
            if x_Q and self._has_order(x_Q, primes[:_WANTED_PRIMES], primes):
                return x_Q, [ell for ell in primes if self._has_order(x_Q, [ell], primes)]
        raise ValueError("the sieve needs a supersingular curve")

    def _has_order(self, x: int, wanted: Sequence[int], primes: Sequence[int]) -> bool:
        """Tell whether a point that the primes' product kills has the wanted ones in its order."""
        others = [(ell, 1) for ell in primes if ell not in wanted]
        return core.SeedTest(int(self._p), wanted, others).have_full_order(int(self._A), x, x)

    def _miller_lines(self, x_Q: int, B: _Residue, N: int) -> list[_MillerLine]:
        """Return the lines on the way to [N - 1]Q. Vertical ones lie in F_p, and do not count."""
        p, A, lines = self._p, self._A, []
        x, y = gmpy2.mpz(x_Q), gmpy2.mpz(1)
        for bit in bin(N - 1)[3:]:
            for is_tangent in (True, False) if bit == "1" else (True,):
                if is_tangent:
                    slope, other = ((3 * x + 2 * A) * x + 1) * gmpy2.invert(2 * B * y, p) % p, x
                else:
                    slope, other = (y - 1) * gmpy2.invert(x - x_Q, p) % p, gmpy2.mpz(x_Q)
                offset = (y - slope * x) % p
                lines.append(_MillerLine(is_tangent, slope, offset))
                x = (B * slope * slope - A - x - other) % p
                y = -(slope * x + offset) % p
        return lines

    def _trace(self, x: int) -> int:
        """Return the trace of f^(p - 1), for Miller's value f = a + b y at T = (x, y).

        y^2 is a non-square, so no line vanishes. It is 0 for T of order 2, whose pairing is 1.
        """
        p, y_squared = self._p, self._cubic(x) * self._B_inverse % self._p
        if not y_squared:
            return 2
        a, b = gmpy2.mpz(1), gmpy2.mpz(0)
        for is_tangent, slope, offset in self._lines:
            if is_tangent:
                a, b = (a * a + b * b % p * y_squared) % p, 2 * a * b % p
            height = (slope * x + offset) % p
            a, b = (b * y_squared - a * height) % p, (a - b * height) % p
        even, odd = a * a, b * b * y_squared
        return int(2 * (even + odd) * gmpy2.invert(even - odd, p) % p)

    def _have_order(self, traces: list[int], primes: Sequence[int]) -> list[bool]:
        """Tell whether roots of unity have the primes' product as their order. 1 has trace 2."""
        verdicts = [trace != 2 for trace in traces]
        low, high = primes[: len(primes) // 2], primes[len(primes) // 2 :]
        for kept, cleared in ((low, high), (high, low)) if low else ():
            if any(verdicts):
                powers = core.trace_powers(self._lanes, traces, prod(cleared))
                verdicts = list(map(min, verdicts, self._have_order(powers, kept)))
        return verdicts
