"""CSI-FiSh's operations, from the lowest layer up."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

from isokat.base.errors import RefusedError
from isokat.families.csi_fish import trace
from isokat.fields.encoding import require_reduced
from isokat.kat.operations import KEYGEN, SIGN, VERIFY, by_batch, verifications
from isokat.kat.table import Operation, Values
from isokat.kat.wire import BYTES, INTEGER, SMALL_INTEGER, list_of
from isokat.parameters.registry import SetLike
from isokat.protocols.csi_fish import CSIFiSh
from isokat.protocols.csi_fish.format import DIGEST_BYTES, SEED_BYTES, CsiFishFormat, Tree
from isokat.protocols.inputs import read_bytes


class Remembering(CSIFiSh):
    """Serves one batch of cases that are nearly alike, and repeats no walk, test or slow hash."""

    def __init__(self, parameters: SetLike, *, backend: str) -> None:
        super().__init__(parameters, backend=backend)
        self._walked: dict[tuple[int, int], int] = {}
        self._format.challenges = cache(self._format.challenges)  # type: ignore[method-assign]
        self._csidh.require_valid = cache(self._csidh.require_valid)  # type: ignore[method-assign]

    def actions(self, pairs: Iterable[tuple[Any, Any]]) -> list[int]:
        pairs = list(pairs)
        new = [pair for pair in dict.fromkeys(pairs) if pair not in self._walked]
        self._walked.update(zip(new, super().actions(new), strict=True))
        return [self._walked[pair] for pair in pairs]


def format_of(fish: CSIFiSh) -> CsiFishFormat:
    """Return the set's encodings."""
    return CsiFishFormat(fish.parameters, fish.class_number)


def _draw(fish: CSIFiSh, seed: bytes) -> Values:
    return {"n": format_of(fish).draw(read_bytes(seed, "the seed", SEED_BYTES))}


def _digest(fish: CSIFiSh, message: bytes, commitments: list[int]) -> Values:
    if len(commitments) != (t := fish.parameters.t):
        raise RefusedError(f"wrong length: {len(commitments)} commitments, expected {t}")
    for B in commitments:
        require_reduced(B, fish.parameters.p, "a commitment")
    return {"digest": format_of(fish).digest(message, commitments)}


def _challenges(fish: CSIFiSh, digest: bytes) -> Values:
    found = format_of(fish).challenges(read_bytes(digest, "the digest", DIGEST_BYTES))
    return {"indices": [c.curve for c in found], "signs": [c.sign for c in found]}


def _node(fish: CSIFiSh, position: int, key: bytes, content: bytes) -> Values:
    if not 0 <= position < (nodes := 2 * fish.parameters.curves - 1):
        raise RefusedError(f"the position is out of the range [0, {nodes})")
    tree = Tree(fish.parameters.d, read_bytes(key, "the key", SEED_BYTES))
    return {"value": tree.node(position, content)}


def _opening(fish: CSIFiSh, indices: list[int]) -> Values:
    if not indices:
        raise RefusedError("wrong length: there is no index")
    if not all(0 <= i < fish.parameters.curves for i in indices):
        raise RefusedError(f"an index is out of the range [0, {fish.parameters.curves})")
    return {"positions": Tree(fish.parameters.d, b"").opening(indices)}


def _actions(fish: CSIFiSh, inputs: Sequence[Values]) -> list[Values]:
    return [{"A": A} for A in fish.actions((given["A"], given["n"]) for given in inputs)]


def _verifications(fish: CSIFiSh, inputs: Sequence[Values]) -> list[Values]:
    return verifications(Remembering(fish.parameters, backend=fish.backend), inputs)


_INDICES = list_of(SMALL_INTEGER)

OPERATIONS = (
    Operation("draw", {"seed": BYTES}, {"n": INTEGER}, _draw),
    Operation(
        "digest", {"message": BYTES, "commitments": list_of(INTEGER)}, {"digest": BYTES}, _digest
    ),
    Operation(
        "challenges", {"digest": BYTES}, {"indices": _INDICES, "signs": _INDICES}, _challenges
    ),
    Operation(
        "node", {"position": SMALL_INTEGER, "key": BYTES, "content": BYTES}, {"value": BYTES}, _node
    ),
    Operation("opening", {"indices": _INDICES}, {"positions": _INDICES}, _opening),
    by_batch("class_action", {"A": INTEGER, "n": INTEGER}, {"A": INTEGER}, _actions),
    replace(KEYGEN, trace=partial(trace.noted, CSIFiSh.keygen)),
    replace(SIGN, trace=partial(trace.noted, CSIFiSh.sign)),
    replace(VERIFY, batch=_verifications, trace=partial(trace.noted, CSIFiSh.require_valid)),
)
