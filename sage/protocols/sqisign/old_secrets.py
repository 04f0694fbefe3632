"""The secrets of isokat 0.1.0, which are seeds, and the keys that they stand for."""

from itertools import count
from math import isqrt

from isokat.base.integers import next_prime
from isokat.base.randomness import Stream
from isokat.deuring.gaussians import two_squares
from isokat.deuring.ideals import Ideal, generated
from isokat.deuring.quaternions import Quaternion, combination, quaternion
from isokat.protocols.sqisign.sampling import is_odd_prime

_HEADER = b"isokat\x01"
_SEED_BYTES = 32


def is_old(secret: bytes) -> bool:
    """Tell whether a secret has that format. No official one is so short."""
    return secret.startswith(_HEADER) and len(secret) == len(_HEADER) + _SEED_BYTES


def old_ideal(p: int, stream: Stream) -> Ideal:
    """Draw an ideal of large prime norm, and a small equivalent one, as that release did."""
    N, m, xy = next_prime(p), next_prime(p << 20), None
    bound = isqrt(N * m // (2 * p))
    while not xy:
        z, t = stream.below(bound), stream.below(bound)
        xy = two_squares(N * m - p * (z * z + t * t))
    x, y = xy if xy[0] % 2 else xy[::-1]
    large = generated(quaternion(p, x, y, z, t), N)
    signed = (Quaternion(p, min(v.parts, (-1 * v).parts)) for v in large.reduced_basis())
    basis = sorted(signed, key=lambda v: (v.norm(), v.parts))
    reaches = (isqrt(isqrt(attempt)) + 1 for attempt in count(1))
    elements = (combination([stream.between(-r, r) for _ in range(4)], basis) for r in reaches)
    return large.equivalent(next(g for g in elements if is_odd_prime(g.norm() // N))).inert
