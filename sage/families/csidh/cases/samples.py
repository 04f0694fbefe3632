"""Keys and curves that CSIDH's case builders share."""

from collections.abc import Iterator, Sequence

from isokat.base.randomness import Stream
from isokat.kat.table import Case
from isokat.parameters.key_spaces import KeySet, read_key_space
from isokat.protocols.csidh.scheme import CSIDH, secret_stream

# Sets with a smaller p are covered exhaustively.
TOY_LIMIT = 1000


def is_toy(csidh: CSIDH) -> bool:
    """Tell whether the set is small enough to list every curve."""
    return csidh.parameters.p < TOY_LIMIT


def single(csidh: CSIDH, index: int, exponent: int) -> list[int]:
    """Return the key with one nonzero exponent."""
    key = [0] * len(csidh.parameters.primes)
    key[index] = exponent
    return key


def sparse_key(csidh: CSIDH, stream: Stream) -> list[int]:
    """Return a cheap key, with up to four exponents of 1 or -1."""
    key = single(csidh, 0, 0)
    for _ in range(4):
        key[stream.below(len(key))] = 2 * stream.below(2) - 1
    return key


def bounded_keys(csidh: CSIDH) -> KeySet:
    """Return the keys of the algorithm, or else those within the bounds, also on a ctidh set."""
    if csidh.schedule is not None:
        return csidh.schedule.keys
    return read_key_space(csidh.parameters.bounds, len(csidh.parameters.primes))


def random_key(csidh: CSIDH, stream: Stream) -> list[int]:
    """Return a uniform one of `bounded_keys`."""
    return bounded_keys(csidh).uniform(secret_stream(stream.take(32)))


def some_curve(csidh: CSIDH, stream: Stream) -> int:
    """Return a valid curve a few steps from the start."""
    return csidh.action(csidh.parameters.start, sparse_key(csidh, stream))


def valid_curves(csidh: CSIDH) -> list[int]:
    """Return every valid curve of a toy set."""
    return [A for A in range(csidh.parameters.p) if csidh.validate(A)]


def neighbour(csidh: CSIDH) -> int:
    """Return the curve one step from the start, at the smallest prime."""
    return int(csidh.action(csidh.parameters.start, single(csidh, 0, 1)))


def spoilt_curves(csidh: CSIDH, A: int) -> Iterator[tuple[str, int, list[str]]]:
    """Yield a comment, a coefficient and its flags. It has none if it happens to be valid."""
    p = csidh.parameters.p
    for comment, curve, flag in (
        ("A = 1", 1, "Ordinary"),
        ("A = 2", 2, "Singular"),
        ("A = p - 2", p - 2, "Singular"),
        ("p + a valid key", p + A, "Unreduced"),
    ):
        yield comment, curve, [] if csidh.validate(curve) else [flag]


def by_algorithm(
    plain: CSIDH, algorithm: str, comment: str, A: int, key: Sequence[int], *flags: str
) -> Case:
    """Return a valid case that names an algorithm, pinned to the plain action."""
    inputs = {"A": A, "exponents": list(key), "algorithm": algorithm}
    return Case(comment, inputs, ["Algorithm", *flags], pinned={"A": plain.action(A, key)})
