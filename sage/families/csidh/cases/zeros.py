"""CSIDH's curves with a zero byte at either end, in every encoding."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from isokat.base.randomness import Stream
from isokat.families.csidh.cases.samples import single
from isokat.families.csidh.encodings import encodings
from isokat.fields.encoding import byte_length, encode
from isokat.kat.table import Case, Group
from isokat.kat.zero_bytes import FLAG, has_zero_byte_cases, with_zero_bytes, zero_byte_groups
from isokat.protocols.csidh import CSIDH


def groups(csidh: CSIDH) -> list[Group]:
    """Return the groups."""
    return zero_byte_groups(csidh, "validate action", "curves with zero bytes", _cases)


@lru_cache(maxsize=4)
def _public_keys(csidh: CSIDH) -> list[tuple[str, tuple[list[int], int]]]:
    """Return a comment, a secret and its curve. Few steps, far apart, suit most key spaces."""
    parameters = csidh.parameters
    hashing = next(e for e in encodings(parameters) if e.name == "highctidh")
    stride = max(1, len(parameters.primes) // 6)

    def candidate(stream: Stream) -> tuple[dict[str, bytes], tuple[list[int], int]]:
        key = single(csidh, 0, 0)
        for first in range(0, len(key), stride)[:4]:
            key[first + stream.below(stride)] = 1 if stride > 4 else stream.between(-20, 20)
        A = csidh.action(parameters.start, key)
        forms = {
            "A": encode(A, byte_length(parameters.p)),
            "its Montgomery form": hashing.curve.encode(A),
            "its hash": hashing.shared_secret(A),
        }
        return forms, (key, A)

    return with_zero_bytes(parameters, "curves", candidate)


def walks(csidh: CSIDH, key: Sequence[int]) -> Iterator[Case]:
    """Yield the cases in which one key leads from, and to, each of the curves."""
    for comment, (_, A) in _public_keys(csidh) if has_zero_byte_cases(csidh.parameters) else ():
        yield Case(f"a peer's key: {comment}", {"A": A, "exponents": list(key)}, [FLAG])
        given = {"A": csidh.action(A, [-e for e in key]), "exponents": list(key)}
        yield Case(f"a shared secret: {comment}", given, [FLAG], pinned={"A": A})


def _cases(csidh: CSIDH, op: str, stream: Stream) -> Iterator[Case]:
    if op == "validate":
        yield from (Case(comment, {"A": A}, [FLAG]) for comment, (_, A) in _public_keys(csidh))
        return
    for comment, (key, _) in _public_keys(csidh):
        given = {"A": csidh.parameters.start, "exponents": key}
        yield Case(f"a public key: {comment}", given, [FLAG])
    yield from walks(csidh, single(csidh, 0, 1))
