"""Keys and points that SIDH's case builders share."""

from collections.abc import Sequence
from typing import Any

from isokat.base.randomness import Stream
from isokat.families.sidh.operations import curve_from_basis, three_point_ladder
from isokat.fields.encoding import Pair
from isokat.protocols.sidh import SIDH
from isokat.protocols.sidh.keys import decode_public

# Sides with fewer keys are covered exhaustively.
TOY_LIMIT = 1000


def masked_secret(sidh: SIDH, side: str, stream: Stream) -> list[int]:
    """Return a random secret within SIKE's masks, which every implementation should take."""
    orders = sidh.parameters.side(side).orders
    return [stream.below(1 << order.bit_length() - 1) for order in orders]


def some_key(sidh: SIDH, side: str, stream: Stream) -> tuple[Pair, tuple[Pair, ...]]:
    """Return the curve and the points of a random public key of that side."""
    public = sidh.public_key(side, masked_secret(sidh, side, stream))
    basis = decode_public(public, sidh.parameters)
    return curve_from_basis(sidh, basis)["A"], basis


def combination(sidh: SIDH, basis: Sequence[Pair], n: int) -> Any:
    """Return x(P + [n]Q)."""
    return three_point_ladder(sidh, basis, n)["x"]


def random_element(sidh: SIDH, stream: Stream) -> Pair:
    """Return an element outside F_p: as an x it is not 0, and as an A it is not singular."""
    p = sidh.parameters.p
    return stream.below(p), stream.between(1, p - 1)
