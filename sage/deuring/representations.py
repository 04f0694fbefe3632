"""An element of O with any given norm, for any p = 3 mod 4."""

from collections.abc import Iterator
from math import gcd, isqrt, prod

from isokat import _sage
from isokat.base.errors import LimitError, brief
from isokat.base.integers import is_probable_prime, odd_primes
from isokat.base.randomness import Stream
from isokat.deuring import gaussians
from isokat.deuring.gaussians import Gaussian
from isokat.deuring.quaternions import Quaternion, quaternion

MAX_NORM_BITS = 8192
_SMALL_PRIMES = 2 * prod(odd_primes(1000))
_FACTORED_BELOW, _ALL_PAIRS_BELOW = 2**64, 300


def element_of_norm(p: int, n: int, stream: Stream) -> Quaternion:
    """Return (x + y i + z j + w k) / 2 of norm n > 0, times a j for each factor p of n.

    It is primitive, unless the search meets only others.
    """
    if n.bit_length() > MAX_NORM_BITS:
        raise LimitError(f"n has more than {MAX_NORM_BITS} bits")
    rest, power_of_j, imprimitive = n, quaternion(p, 1), None
    while rest % p == 0:
        rest, power_of_j = rest // p, power_of_j * quaternion(p, 0, 0, 1)
    for z, w in _pairs(4 * rest // p, n.bit_length(), stream):
        if (xy := _as_two_squares(4 * rest - p * (z * z + w * w))) is not None:
            x, y = xy if (xy[0] - w) % 2 == 0 else xy[::-1]
            gamma = Quaternion(p, (x, y, z, w))
            if gamma.content() == 1:
                return gamma * power_of_j
            imprimitive = gamma
    if imprimitive:
        return imprimitive * power_of_j
    raise LimitError(
        f"no element of norm {brief(n)} was found; there may be none unless n is well above p"
        + (" without its factors p" if rest != n else "")
    )


def _pairs(size: int, bits: int, stream: Stream) -> Iterator[tuple[int, int]]:
    """Yield random (z, w) with z^2 + w^2 <= size, and then all of them if they are few."""
    bound = isqrt(size)
    for _ in range(min(size, 1000 + 100 * bits)):
        z, w = stream.between(0, bound), stream.between(0, bound)
        if z * z + w * w <= size:
            yield z, w
    if bound < _ALL_PAIRS_BELOW:
        yield from ((z, w) for z in range(bound + 1) for w in range(isqrt(size - z * z) + 1))


def _as_two_squares(M: int) -> Gaussian | None:
    """Write M as x^2 + y^2, if it is easy to factor: a prime or small, but for small primes."""
    if M == 0:
        return 0, 0
    large = M
    while (common := gcd(large, _SMALL_PRIMES)) > 1:
        large //= common
    if large % 4 == 3:
        return None
    is_small = large < _FACTORED_BELOW
    primes, powers = _sage.pari(M if is_small else M // large).factor()
    factors = [(int(q), int(e)) for q, e in zip(primes, powers, strict=True)]
    if any(q % 4 == 3 and e % 2 for q, e in factors) or not (is_small or is_probable_prime(large)):
        return None
    root = 1, 0
    for q, e in factors if is_small else [*factors, (large, 1)]:
        pi = (1, 1) if q == 2 else gaussians.two_squares(q)
        for _ in range(e if pi else e // 2):
            root = gaussians.product(root, pi or (q, 0))
    return root
