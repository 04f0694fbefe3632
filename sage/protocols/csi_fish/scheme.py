"""The signature CSI-FiSh, with the bytes of its authors' program and a strict verifier.

[n]A is the action of the n-th power of the ideal above 3, and -A is the twist of A.

See Beullens, Kleinjung and Vercauteren, "CSI-FiSh: Efficient Isogeny based Signatures through Class
Group Computations" (IACR ePrint 2019/498).
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from typing import Any

from isokat.base.byte_strings import cut
from isokat.base.errors import InvalidCurveError, InvalidKeyError, accepts
from isokat.base.integers import as_scalar
from isokat.base.notes import Note, unnoted
from isokat.base.randomness import Seed, Stream
from isokat.class_groups.short_vectors import short_vectors
from isokat.parameters.families.csi_fish import GROUPS, CsiFishParameters
from isokat.parameters.registry import SetLike, lookup
from isokat.protocols.csi_fish.format import (
    DIGEST_BYTES,
    NODE_BYTES,
    SEED_BYTES,
    CsiFishFormat,
    Tree,
    expand,
)
from isokat.protocols.csidh import CSIDH
from isokat.protocols.inputs import read_bytes, read_pairs, read_triples
from isokat.protocols.scheme_base import SchemeBase
from isokat.protocols.signatures import InvalidSignatureError, read_message


class CSIFiSh(SchemeBase):
    """CSI-FiSh on one parameter set. Not constant time, and not for real secrets.

    A seed of bytes stands for the random bytes that the authors' program draws, and must have
    their length. Text or an integer is expanded to such bytes.

    >>> fish = CSIFiSh("csi-fish-toy")
    >>> secret, public = fish.keygen(seed="alice")
    >>> signature = fish.sign(secret, b"hello", seed="once")
    >>> fish.verify_many([(public, b"hello", signature), (public, b"bye", signature)])
    [True, False]
    """

    def __init__(self, parameters: SetLike, *, backend: str = "native") -> None:
        self.parameters = lookup(parameters, CsiFishParameters)
        self.backend = backend
        self._csidh = CSIDH(GROUPS[self.parameters.group], backend=backend)
        self._short = short_vectors(self.parameters.group)
        self.class_number = self._short.order
        self._format = CsiFishFormat(self.parameters, self.class_number)

    def actions(self, pairs: Iterable[tuple[Any, Any]]) -> list[int]:
        """Return [n]A for each pair (A, n) of a valid curve and any integer."""
        short, h = self._short.of_power, self.class_number
        return self._csidh.actions((A, short(as_scalar(n, "n", h))) for A, n in read_pairs(pairs))

    def keygen(self, seed: Seed | None = None, *, note: Note = unnoted) -> tuple[bytes, bytes]:
        """Return a secret and its public key. The bytes drawn are 16, and for Merkle then K."""
        drawn = _random_bytes(seed, SEED_BYTES * (1 + self.parameters.is_merkle), "keygen")
        secret, key = drawn[:SEED_BYTES], drawn[SEED_BYTES:]
        s = self._secrets(secret, range(self.parameters.curves))
        note("secrets", s)
        curves = self.actions((0, s_i) for s_i in s)
        note("curves", curves)
        if not self.parameters.is_merkle:
            return secret, self._format.write_curves(curves)
        tree = Tree(self.parameters.d, key)
        nodes = tree.nodes([self._leaf(tree, i, A) for i, A in enumerate(curves)])
        note("nodes", nodes)
        return drawn + b"".join(nodes), nodes[0] + key

    def sign(
        self, secret: Any, message: bytes | str, seed: Seed | None = None, *, note: Note = unnoted
    ) -> bytes:
        """Return the signature that the key, the message and the seed determine.

        The bytes drawn are 16 a round. Using the same ones for two messages reveals the key.
        """
        form, message = self._format, read_message(message)
        secret, tree, nodes = self._read_secret(secret)
        coins = _random_bytes(seed, SEED_BYTES * self.parameters.t, "sign", secret, message)
        b = [form.draw(piece) for piece in cut(coins, SEED_BYTES)]
        note("ephemerals", b)
        B = self.actions((0, b_j) for b_j in b)
        note("commitments", B)
        digest = form.digest(message, B)
        note("digest", digest)
        challenges = form.challenges(digest)
        note("challenges", challenges)
        indices = [i for i, _ in challenges]
        rounds = zip(challenges, self._secrets(secret, indices), b, strict=True)
        r = [(c.sign * s - b_j) % form.h for c, s, b_j in rounds]
        note("responses", r)
        if not self.parameters.is_merkle:
            return digest + form.write_responses(r)
        opened = b"".join(nodes[n] for n in tree.opening(indices))
        return form.write_curves(B) + form.write_responses(r) + opened

    def verify(self, public: bytes, message: bytes | str, signature: bytes) -> bool:
        """Tell whether a signature is valid. A malformed key or signature is not."""
        return self.verify_many([(public, message, signature)])[0]

    def verify_many(self, triples: Iterable[tuple[bytes, bytes | str, bytes]]) -> list[bool]:
        """Return `verify(public, message, signature)` for each, validating a repeated key once."""
        read_key = lru_cache(maxsize=64)(self._read_key)
        return [accepts(self._require, *each, read_key, unnoted) for each in read_triples(triples)]

    def require_valid(
        self, public: bytes, message: bytes | str, signature: bytes, *, note: Note = unnoted
    ) -> None:
        """Raise a `RefusedError` with the reason, unless `verify`."""
        self._require(public, message, signature, self._read_key, note)

    def _require(
        self, key: Any, message: Any, given: Any, read_key: Callable[[bytes], list[int]], note: Note
    ) -> None:
        message, signature = read_message(message), read_bytes(given, "the signature")
        if self.parameters.is_merkle:
            public = read_bytes(key, "the public key", NODE_BYTES + SEED_BYTES)
            self._require_merkle(public, message, signature, note)
        else:
            length = self.parameters.curves * self._format.curve_bytes
            curves = partial(read_key, read_bytes(key, "the public key", length))
            self._require_simple(curves, message, signature, note)

    def _require_simple(
        self, curves: Callable[[], list[int]], message: bytes, signature: bytes, note: Note
    ) -> None:
        """The signature is D and the responses. Recompute the commitments, and from them D."""
        form, p = self._format, self.parameters.p
        _require_length(signature, DIGEST_BYTES + self.parameters.t * form.response_bytes)
        digest = signature[:DIGEST_BYTES]
        r = form.read_responses(signature[DIGEST_BYTES:])
        note("responses", r)
        A = curves()
        challenges = form.challenges(digest)
        note("challenges", challenges)
        rounds = zip(challenges, r, strict=True)
        B = self.actions((sign * A[i] % p, -r_j) for (i, sign), r_j in rounds)
        note("commitments", B)
        found = form.digest(message, B)
        note("digest", found)
        if found != digest:
            raise InvalidSignatureError("the digest does not match the message and the commitments")

    def _require_merkle(self, public: bytes, message: bytes, signature: bytes, note: Note) -> None:
        """The signature is the commitments, the responses and an opening. Recompute the root."""
        form, p, t = self._format, self.parameters.p, self.parameters.t
        tree = Tree(self.parameters.d, public[NODE_BYTES:])
        first, second = t * form.curve_bytes, t * (form.curve_bytes + form.response_bytes)
        if len(signature) < second:
            raise InvalidSignatureError(
                f"wrong length: the signature has {len(signature)} bytes, expected {second} or more"
            )
        B = form.read_curves(signature[:first])
        note("commitments", B)
        r = form.read_responses(signature[first:second])
        note("responses", r)
        for number, B_j in enumerate(B):
            try:
                self._csidh.require_valid(B_j)
            except InvalidCurveError as error:
                raise InvalidSignatureError(f"the commitment: {error}", number) from None
        digest = form.digest(message, B)
        note("digest", digest)
        challenges = form.challenges(digest)
        note("challenges", challenges)
        _require_length(
            signature, second + NODE_BYTES * len(tree.opening(i for i, _ in challenges))
        )
        images = zip(challenges, self.actions(zip(B, r, strict=True)), strict=True)
        reached = [c.sign * image % p for c, image in images]
        note("curves", reached)
        curves: dict[int, int] = {}
        for number, ((i, _), A) in enumerate(zip(challenges, reached, strict=True)):
            if curves.setdefault(i, A) != A:
                raise InvalidSignatureError(f"curve {i} does not match an earlier round's", number)
        leaves = {i: self._leaf(tree, i, A) for i, A in curves.items()}
        root = tree.root(leaves, cut(signature[second:], NODE_BYTES))
        note("root", root)
        if root != public[:NODE_BYTES]:
            raise InvalidSignatureError("the root does not match the public key")

    def _secrets(self, secret: bytes, indices: Sequence[int]) -> list[int]:
        seeds = expand(secret, SEED_BYTES * self.parameters.curves)
        return [self._format.draw(seeds[SEED_BYTES * i : SEED_BYTES * (i + 1)]) for i in indices]

    def _leaf(self, tree: Tree, index: int, A: int) -> bytes:
        return tree.leaf(index, self._format.write_curves([A]))

    def _read_secret(self, given: Any) -> tuple[bytes, Tree, list[bytes]]:
        """Return the 16 bytes, and the tree with its nodes, of which a simple key has none."""
        tree_bytes = SEED_BYTES + NODE_BYTES * (2 * self.parameters.curves - 1)
        data = read_bytes(given, "the secret", SEED_BYTES + tree_bytes * self.parameters.is_merkle)
        tree = Tree(self.parameters.d, data[SEED_BYTES : 2 * SEED_BYTES])
        nodes = cut(data[2 * SEED_BYTES :], NODE_BYTES)
        if nodes and tree.nodes(nodes[tree.first_leaf :]) != nodes:
            raise InvalidKeyError("damaged secret: its nodes are not the hashes of their children")
        if nodes:
            self._require_leaves(data[:SEED_BYTES], tree, nodes[tree.first_leaf :])
        return data[:SEED_BYTES], tree, nodes

    def _require_leaves(self, secret: bytes, tree: Tree, leaves: list[bytes]) -> None:
        """A damaged seed changes every leaf, so recompute the first. A small group takes more."""
        indices = range(min(len(leaves), 1 + 64 // self.class_number.bit_length()))
        curves = self.actions((0, s_i) for s_i in self._secrets(secret, indices))
        if any(self._leaf(tree, i, A) != leaves[i] for i, A in enumerate(curves)):
            raise InvalidKeyError("damaged secret: its seed does not give its leaves")

    def _read_key(self, public: bytes) -> list[int]:
        """Return the curves of a simple key. Each must be valid, challenged or not."""
        curves = self._format.read_curves(public)
        for index, A in enumerate(curves):
            try:
                self._csidh.require_valid(A)
            except InvalidCurveError as error:
                raise InvalidKeyError(f"curve {index} of the public key: {error}") from None
        return curves


def _random_bytes(seed: Seed | None, length: int, *labels: Seed) -> bytes:
    if isinstance(seed, bytes | bytearray | memoryview):
        return read_bytes(seed, "the seed", length)
    return Stream.seeded(seed, "csi-fish", *labels).take(length)


def _require_length(signature: bytes, length: int) -> None:
    if len(signature) != length:
        raise InvalidSignatureError(
            f"wrong length: the signature has {len(signature)} bytes, expected {length}"
        )
