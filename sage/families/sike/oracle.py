"""What code that validates nothing computes from a ciphertext that is no key."""

from isokat.backends.sidh import load_columns
from isokat.curves.strategy import optimal_strategy
from isokat.parameters.families.sike import SikeParameters
from isokat.protocols.sidh.keys import decode_public, encode_elements
from isokat.protocols.sike.scheme import SIKE

# Side b's strategy at p434 in Microsoft's PQCrypto-SIDH. Its others are optimal ones.
_P434_SPLITS = """
66 33 17 9 5 3 2 1 1 1 1 2 1 1 1 4 2 1 1 1 2 1 1 8 4 2 1 1 1 2 1 1 4 2 1 1 2 1 1 16 8 4 2 1 1 1
2 1 1 4 2 1 1 2 1 1 8 4 2 1 1 2 1 1 4 2 1 1 2 1 1 32 16 8 4 3 1 1 1 1 2 1 1 4 2 1 1 2 1 1 8 4 2
1 1 2 1 1 4 2 1 1 2 1 1 16 8 4 2 1 1 2 1 1 4 2 1 1 2 1 1 8 4 2 1 1 2 1 1 4 2 1 1 2 1 1
"""


def _usual_splits(parameters: SikeParameters) -> tuple[int, ...]:
    if parameters.name == "sike-p434":
        return tuple(map(int, _P434_SPLITS.split()))
    return optimal_strategy(parameters.e3, multiply=106, evaluate=100).splits


def unchecked_j(sike: SIKE, scalar: int, c0: bytes) -> bytes:
    """Return what code with Microsoft's formulas and strategy takes for j, if it tests nothing.

    No valid key lies within a byte of another, so c0 is invalid, and the result is no isogeny's.
    """
    loops = sike.sidh.isogenies.single
    points = load_columns(loops, [decode_public(c0, sike.parameters)])
    curve = loops.curve_through(*points)
    [K] = loops.combine([(loops.basis(curve, *points), [scalar], 1, 0)])
    image, _, _ = loops.chain(curve, K, 3, _usual_splits(sike.parameters), [])
    [[j]] = loops.affine([loops.j_invariant(image)])
    return encode_elements([j or (0, 0)], sike.parameters)
