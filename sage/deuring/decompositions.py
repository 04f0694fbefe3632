"""For any left ideal of O, the elements or ideals from which chains of f steps give its isogeny.

Here p = c 2^f - 1 with c odd. `norm_equation` serves nearly every ideal of a cryptographic prime.
The other searches are for small primes, large c, and the ideals near O.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count, product
from math import gcd, isqrt, prod
from random import Random
from typing import NamedTuple

from isokat.base.errors import LimitError, brief
from isokat.base.integers import next_prime
from isokat.base.randomness import Stream
from isokat.deuring.ideals import Ideal, generated
from isokat.deuring.matrices import two_power
from isokat.deuring.norm_equations import (
    NormSolution,
    NoSolutionError,
    elements_from,
    norm_equation,
    represent,
    shortest_vector,
)
from isokat.deuring.quaternions import Quaternion, combination, quaternion

MAX_COFACTOR = 2**20
MAX_PRIME_BITS = 4096
_MAX_COLLIDING = 32  # the largest f at which collisions are sought
_DETOURS, _EXTENSIONS, _DRAWS = 32, 8, 10_000


class Detour(NamedTuple):
    """Two ideals of norms m1 N and (2^f - m1) N within J = I conj(g) / N(I), whose norm is N."""

    g: Quaternion
    N: int
    m1: int
    first: "Quaternion | NormSolution"
    second: "Quaternion | NormSolution"


def require_in_range(p: int) -> None:
    """Refuse a prime at which 2^f is too small a part of p + 1 for the searches to end."""
    if p.bit_length() > MAX_PRIME_BITS:
        raise LimitError(f"p has more than {MAX_PRIME_BITS} bits")
    f = two_power(p)
    c = (p + 1) >> f
    is_enough = 2**f >= max(8, c**2 // 4) if f <= _MAX_COLLIDING else 2**f >= 2**12 * c**3
    if c > MAX_COFACTOR or not is_enough:
        raise LimitError(
            f"p = {brief(p)} is outside the method's range: p + 1 = c 2^f with f = {f} and "
            f"c = {brief(c)}, but it needs f >= 3 and c^2 <= 2^(f + 2), or for f > "
            f"{_MAX_COLLIDING} both c^3 <= 2^(f - 12) and c <= 2^20"
        )


def decomposition(I: Ideal, stream: Stream) -> Quaternion | NormSolution | Detour:
    """Return a generator if there is one, else two elements, or else two other ideals."""
    return _direct(I, stream) or _detour(I, stream)


def _direct(I: Ideal, stream: Stream) -> Quaternion | NormSolution | None:
    f, g = two_power(I.p), I.reduced_basis()[0]
    if g.norm() == I.norm:
        return g
    if f > 24:
        with suppress(NoSolutionError):
            return norm_equation(I, f, stream.between)
    J = I.equivalent(g)
    betas = _by_multipliers(J, f) if f > 24 else None
    if betas is None and f <= _MAX_COLLIDING:
        betas = _by_collisions(J, f, stream)
    return betas and NormSolution(J, g, *betas)


def _by_multipliers(J: Ideal, f: int) -> tuple[Quaternion, Quaternion] | None:
    """Run the last steps of `norm_equation` on one multiple kappa eta after another."""
    p, N, c = J.p, J.N, (J.p + 1) >> f
    work = min(64 * N, 256 * f * c) if 16 * c <= N else 0
    for size in count(1, 2):
        if work <= 0 or size**2 * J.eta.norm() > 2**f * N:
            break
        for real in range(1 - size, size, 2):
            xi = quaternion(p, real, size - abs(real)) * J.eta
            work -= 1
            if gcd(real, size) == gcd(*xi.X, N) == 1:
                work -= isqrt(2**f * N // xi.norm()) // 2
                with suppress(NoSolutionError):
                    beta1, beta2 = elements_from(xi, shortest_vector(xi, N), N, f)
                    if beta1.norm() // N % 2:
                        return beta1, beta2
    return None


def _by_collisions(J: Ideal, f: int, stream: Stream) -> tuple[Quaternion, Quaternion] | None:
    """Store elements under their odd d = n(beta) / N, until 2^f - d is among them."""
    v, i_v, w, _ = basis = J.reduced_basis()
    vv, ww, re, im = (n // J.N for n in (v.norm(), w.norm(), v.pairing(w), i_v.pairing(w)))
    seen: dict[int, tuple[int, ...]] = {}
    bounds = [isqrt(2**f * 3 // (2 * norm)) for norm in (vv, vv, ww, ww)]
    for a, b, s, t in _box(bounds, 64 << f // 2, stream) if bounds[2] else ():
        d = vv * (a * a + b * b) + ww * (s * s + t * t) + re * (a * s + b * t)
        d += im * (b * s - a * t)
        if d % 2 and d < 2**f:
            if other := seen.get(2**f - d):
                return combination((a, b, s, t), basis), combination(other, basis)
            seen[d] = a, b, s, t
    return None


def _box(bounds: list[int], size: int, stream: Stream) -> Iterator[tuple[int, ...]]:
    """Yield all vectors within the bounds, up to units, or else so many random ones."""
    ranges = [range(-n if k < 2 else 0, n + 1) for k, n in enumerate(bounds)]
    if prod(map(len, ranges)) <= size:
        return product(*ranges)
    uniform = Random(stream.take(16)).random
    return (tuple(int(uniform() * (2 * n + 1)) - n for n in bounds) for _ in range(size))


def _detour(I: Ideal, stream: Stream) -> Detour:
    """Extend an equivalent ideal at random in two ways, by degrees that add up to 2^f."""
    p, f, basis = I.p, two_power(I.p), I.reduced_basis()
    M, attempts = next_prime(2**20 * p), _DETOURS
    for _ in range(_DRAWS):
        g = combination((stream.between(-20, 20) for _ in basis), basis)
        m1 = stream.between(2 ** (f - 2), 2 ** (f - 1) - 1) | 1
        N, m2 = g.norm() // I.norm, 2**f - m1
        if gcd(N, (p + 1) * m1 * m2) != 1:
            continue
        J, halves = I.equivalent(g), []
        for m in m1, m2:
            gammas = (represent(p, m * M, stream.between) for _ in range(_EXTENSIONS))
            found = (_direct(J.intersection(generated(gamma, m)), stream) for gamma in gammas)
            if (half := next(filter(None, found), None)) is None:
                break
            halves.append(half)
        else:
            return Detour(g, N, m1, *halves)
        if not (attempts := attempts - 1):
            break
    raise LimitError(f"no chain was found for this ideal: p = {brief(p)} is at the method's edge")
