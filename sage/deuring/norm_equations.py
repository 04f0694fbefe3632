"""Elements of a given norm, and two elements of an ideal whose norms add up to a power of 2.

The second is Qlapoty, which refines Borin et al., "Qlapoti: Simple and Efficient Translation of
Quaternion Ideals to Isogenies" (IACR ePrint 2025/1604). Its steps are numbered as in the manual.
"""

from collections.abc import Callable, Iterator
from math import gcd, isqrt
from typing import NamedTuple

import gmpy2

from isokat.base.errors import RefusedError
from isokat.base.notes import Note, unnoted
from isokat.deuring import gaussians
from isokat.deuring.gaussians import Gaussian, product, rounded, two_squares
from isokat.deuring.ideals import Ideal
from isokat.deuring.quaternions import Quaternion, quaternion

Draw = Callable[[int, int], int]
"""Returns a random integer between two bounds, which are included."""

_MAX_DRAWS = 10_000
_MAX_MU = 2**21


class NoSolutionError(RefusedError):
    """A search ended without an answer, which other draws or another ideal may give."""


class NormSolution(NamedTuple):
    """beta1 and beta2 in J = I conj(g) / N(I), with n(beta1) + n(beta2) = 2^l N(J)."""

    J: Ideal
    g: Quaternion
    beta1: Quaternion
    beta2: Quaternion


def represent(p: int, F: int, draw: Draw, *, note: Note = unnoted) -> Quaternion:
    """Return x + y i + z j + t k of norm F, where x^2 + y^2 is a prime and x < y."""
    ratio, rest = divmod(F, p)
    for draws in range(1, ratio + 1) if ratio > 1 else ():
        z = draw(1, isqrt(ratio - 1))
        t = draw(1, isqrt(ratio - z * z))
        if xy := two_squares(rest + p * (ratio - z * z - t * t)):
            note("gamma_draws", draws)
            return quaternion(p, *xy, z, t)
    raise NoSolutionError(f"no element of the wanted norm was found in {ratio} draws")


def norm_equation(I: Ideal, ell: int, draw: Draw, *, note: Note = unnoted) -> NormSolution:
    """Solve the equation in the smallest equivalent ideal, so that n(beta1) / N(J) is odd.

    It almost never draws. It fails for an ideal that is too near to O, or if 2^l is far below p.
    """
    # 1. The smallest equivalent ideal.
    p, (g, i_g, _, _) = I.p, I.reduced_basis()
    J = I.equivalent(g)
    N = J.N
    if 2 * J.x > N:
        J, g = Ideal(p, N, N - J.x, N - 1 - J.y), i_g
    note("J", J)
    note("g", g)
    # 2. The shortest vector of the lattice of eta.
    eta = J.eta
    omega = shortest_vector(eta, N)
    note("omega", omega)
    # 3. The range of |kappa|^2 that brings |kappa omega|^2 near N.
    C, length = N * (2 ** (ell + 3) - 16 * N) // p, gaussians.norm(omega)
    if length * C <= 2 * (N // 2):
        raise NoSolutionError("the ideal is too near to O for the norm equation")
    lo, hi, L = -(N // 2 // -length), min(5 * N // (2 * length), C // 2), N.bit_length() ** 2
    # 4. A narrow range is widened by the factors 5 of omega.
    h = 0
    while hi - lo <= L and gcd(*omega) % 5 == 0 and 5**h < L * L:
        omega, h = (omega[0] // 5, omega[1] // 5), h + 1
    pi = (2, -1) if (2 * omega[0] - omega[1]) % 5 == 0 else (2, 1)
    for _ in range(h):
        omega, eta, lo, hi = product(pi, omega), quaternion(p, *pi) * eta, 5 * lo, 5 * hi
    # 5. The multiplier kappa.
    for kappa in _multipliers(lo, hi, draw):
        avoided = N if hi - lo > L else gcd(*omega)
        if gcd(*kappa) == gcd(gaussians.norm(kappa), 2 * avoided) == 1:
            kappa = _adjusted(kappa, omega, h)
            xi = quaternion(p, *kappa) * eta
            if gcd(*xi.X, N) == 1:
                break
    else:
        raise NoSolutionError("the norm equation has no fit multiplier")
    note("k", kappa)
    return NormSolution(J, g, *elements_from(xi, product(kappa, omega), N, ell, note=note))


def shortest_vector(xi: Quaternion, N: int) -> Gaussian:
    """Return a shortest (s, t) with a s + b t = 0 modulo 4N, where xi has X = (a, b)."""
    return _shortest(*_congruence_lattice(xi.X, 4 * N))


def elements_from(
    xi: Quaternion, w: Gaussian, N: int, ell: int, *, note: Note = unnoted
) -> tuple[Quaternion, Quaternion]:
    """End `norm_equation` from xi in an ideal of norm N, and a short vector w of its lattice."""
    # 6. The multiple mu xi that leaves a prime x^2 + y^2.
    mu, (s, t), (x, y) = _prime_remainder(xi, w, N, ell)
    note("mu", mu)
    # 7. The two elements.
    x, y = (y, x) if (x - s) % 2 else (x, y)
    beta1 = mu * xi + N * Quaternion(xi.p, (s + x, t + y, 0, 0))
    note("beta1", beta1)
    beta2 = mu * xi + N * Quaternion(xi.p, (s - x, t - y, 0, 0))
    note("beta2", beta2)
    return beta1, beta2


def _congruence_lattice(X: Gaussian, modulus: int) -> tuple[Gaussian, Gaussian]:
    """Return a basis of the (s, t) with a s + b t = 0, for X = (a, b) prime to the modulus."""
    (a, b), d = X, gcd(X[0], modulus)
    return (modulus // d, 0), (-b * pow(a // d, -1, modulus // d) % (modulus // d), d)


def _shortest(u: Gaussian, v: Gaussian) -> Gaussian:
    """Return a shortest vector of a plane lattice, with Re >= 0, by Lagrange's reduction."""
    (a, b), (c, d) = u, v
    while True:
        q = rounded(a * c + b * d, length := a * a + b * b)
        c, d = c - q * a, d - q * b
        if c * c + d * d >= length:
            return (a, b) if a >= 0 else (-a, -b)
        a, b, c, d = c, d, a, b


def _multipliers(lo: int, hi: int, draw: Draw) -> Iterator[Gaussian]:
    """Yield the one kappa of a small range, or else random ones with lo <= |kappa|^2 <= hi."""
    if hi < 144:
        yield (1, 0) if hi < 9 else (2, 1) if hi < 25 else (4, 3)
        return
    least = isqrt(lo // 2) + (lo % 2 == 0 and not gmpy2.is_square(lo // 2))
    for _ in range(_MAX_DRAWS) if least <= isqrt(hi) else ():
        real = draw(least, isqrt(hi))
        low = isqrt(lo - real * real - 1) + 1 if lo > real * real else 0
        if low <= (high := isqrt(hi - real * real)):
            yield real, draw(low, high)


def _adjusted(kappa: Gaussian, omega: Gaussian, h: int) -> Gaussian:
    """Fix the parity of kappa, and conjugate its factors until no integer divides kappa omega."""
    kappa = (kappa[1], kappa[0]) if kappa[0] % 2 else kappa
    kappa = product((0, 1), kappa) if h % 2 else kappa
    while True:
        u = gaussians.gcd(gaussians.conjugate(kappa), omega)
        kappa = gaussians.quotient(product(kappa, u), gaussians.conjugate(u))
        if gaussians.norm(u) == 1:
            return kappa


def _prime_remainder(
    xi: Quaternion, w: Gaussian, N: int, ell: int
) -> tuple[int, Gaussian, Gaussian]:
    """Return the first mu whose short (s, t) makes z a prime, with the two squares of z."""
    (a, b), r, modulus = map(gmpy2.mpz, xi.X), gmpy2.mpz(xi.norm() // N), gmpy2.mpz(4 * N)
    # A basis (w, w') of the lattice of xi. Its area is 4N.
    (m, _), (n, d) = _congruence_lattice(xi.X, 4 * N)
    common, e, f = gmpy2.gcdext((w[0] - w[1] // d * n) // m, w[1] // d)
    w0, w1, v0, v1 = w[0] // common, w[1] // common, e * n - f * m, e * d
    q = rounded(w0 * v0 + w1 * v1, w0 * w0 + w1 * w1)
    v0, v1 = v0 - q * w0, v1 - q * w1
    # 4N times the coordinates, on that basis, of one (s, t) with a s + b t = 1.
    common, s, t = gmpy2.gcdext(a, b)
    unit = gmpy2.invert(common, modulus)
    on_w, on_v = (s * v1 - t * v0) * unit % modulus, (t * w0 - s * w1) * unit % modulus
    power, shift, half = gmpy2.mpz(2) ** ell, N if r % 2 else 3 * N, modulus // 2
    for mu in range(1, min(isqrt(power // r) + 3, _MAX_MU), 2):
        if gmpy2.gcd(mu, modulus) != 1:
            continue
        T = power - 2 * mu * mu * r
        target = (T - shift) * gmpy2.invert(mu, modulus) % modulus
        e, f = (target * on_w + half) % modulus - half, (target * on_v + half) % modulus - half
        s, t = (e * w0 + f * v0) // modulus, (e * w1 + f * v1) // modulus
        if (s + t) % 2 and (xy := two_squares(2 * (T - mu * (a * s + b * t)) // N - s * s - t * t)):
            return mu, (int(s), int(t)), xy
    raise NoSolutionError("the norm equation found no prime")
