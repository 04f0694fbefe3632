"""CSI-FiSh's hashes, bytes and Merkle tree, as in KULeuven-COSIC/CSI-FiSh, commit a7ccb87."""

from collections.abc import Iterable, Mapping, Sequence
from hashlib import shake_128
from typing import NamedTuple

from isokat.base.byte_strings import cut, integers
from isokat.base.errors import RefusedError
from isokat.fields.encoding import byte_length
from isokat.parameters.families.csi_fish import CsiFishParameters
from isokat.protocols.signatures import InvalidSignatureError

SEED_BYTES = 16
NODE_BYTES = 16
DIGEST_BYTES = 32


class Challenge(NamedTuple):
    """Which curve of the key a round must reach: with sign -1, its twist."""

    curve: int
    sign: int


def expand(data: bytes, length: int) -> bytes:
    """Return that many bytes of SHAKE128."""
    return shake_128(data).digest(length)


class CsiFishFormat:
    """The encodings of a set whose class number is h."""

    def __init__(self, parameters: CsiFishParameters, h: int) -> None:
        self.parameters, self.h = parameters, h
        self.curve_bytes, self.response_bytes = byte_length(parameters.p), byte_length(2 * h)

    def draw(self, seed: bytes) -> int:
        """Return the integer below h that a seed stands for, by rejection."""
        for counter in range(256):
            data = expand(seed + bytes([counter]), self.response_bytes)
            if (n := int.from_bytes(data, "big") % (1 << self.h.bit_length())) < self.h:
                return n
        raise RefusedError("the seed gives no integer below h in 256 tries")

    def write_curves(self, curves: Iterable[int]) -> bytes:
        """Write each plain A, little-endian."""
        return b"".join(A.to_bytes(self.curve_bytes, "little") for A in curves)

    def read_curves(self, data: bytes) -> list[int]:
        """Invert `write_curves`. The curves are not yet validated."""
        return integers(data, self.curve_bytes)

    def write_responses(self, responses: Iterable[int]) -> bytes:
        """Write each r + h, big-endian."""
        return b"".join((r + self.h).to_bytes(self.response_bytes, "big") for r in responses)

    def read_responses(self, data: bytes) -> list[int]:
        """Invert `write_responses`, refusing the other integers of a response's class."""
        values = [int.from_bytes(piece, "big") for piece in cut(data, self.response_bytes)]
        for number, value in enumerate(values):
            if not self.h <= value < 2 * self.h:
                raise InvalidSignatureError("the response is out of the range [h, 2h)", number)
        return [value - self.h for value in values]

    def digest(self, message: bytes, commitments: Iterable[int]) -> bytes:
        """Return D, the hash of the hashes of the message and of the commitments."""
        parts = message, self.write_curves(commitments)
        return expand(b"".join(expand(part, DIGEST_BYTES) for part in parts), DIGEST_BYTES)

    def challenges(self, digest: bytes) -> list[Challenge]:
        """Hash D 2^k times more, and read a 32-bit word for each round."""
        d, t = self.parameters.d, self.parameters.t
        for _ in range(1 << self.parameters.k):
            digest = shake_128(digest).digest(DIGEST_BYTES)
        words = integers(expand(digest, 4 * t), 4)
        return [Challenge(word % (1 << d), -1 if word >> d & 1 else 1) for word in words]


class Tree(NamedTuple):
    """A Merkle tree, whose hashes take a key. Node n has the children 2n + 1 and 2n + 2."""

    depth: int
    key: bytes

    @property
    def first_leaf(self) -> int:
        """The node of curve 0."""
        return (1 << self.depth) - 1

    def node(self, n: int, content: bytes) -> bytes:
        """Return the value of node n, from its curve or its children's values."""
        return expand((n % 2**16).to_bytes(2, "little") + self.key + content, NODE_BYTES)

    def leaf(self, index: int, curve: bytes) -> bytes:
        """Return the value of a curve's node."""
        return self.node(self.first_leaf + index, curve)

    def nodes(self, leaves: Sequence[bytes]) -> list[bytes]:
        """Return the value of every node, the root first, from those of the leaves."""
        values = [b""] * self.first_leaf + list(leaves)
        for n in reversed(range(self.first_leaf)):
            values[n] = self.node(n, values[2 * n + 1] + values[2 * n + 2])
        return values

    def opening(self, indices: Iterable[int]) -> list[int]:
        """Return the nodes that are off the paths to these curves, with a parent on one.

        >>> Tree(2, b"").opening([0]), Tree(2, b"").opening([1, 2])
        ([2, 4], [3, 6])
        """
        paths = self._paths(indices)
        children = {2 * n + side for n in paths if n < self.first_leaf for side in (1, 2)}
        return sorted(children - paths)

    def root(self, leaves: Mapping[int, bytes], opened: Sequence[bytes]) -> bytes:
        """Rebuild the root from some curves' leaves and the values of their `opening`."""
        values = dict(zip(self.opening(leaves), opened, strict=True))
        values |= {self.first_leaf + index: value for index, value in leaves.items()}
        for n in sorted(self._paths(leaves) - values.keys(), reverse=True):
            values[n] = self.node(n, values[2 * n + 1] + values[2 * n + 2])
        return values[0]

    def _paths(self, indices: Iterable[int]) -> set[int]:
        levels = range(self.depth + 1)
        return {((self.first_leaf + 1 + i) >> up) - 1 for i in indices for up in levels}
