"""Dummy-free CSIDH: the two-point action of Onuki et al., with every isogeny real.

A prime with bound m takes m isogenies whatever its exponent e. Those beyond `|e|` go out and back
in pairs, so a key needs e = m mod 2. The schedule is that of the authors' program, JJChiDguez/csidh
at 3726cff. It multiplies by addition chains on Edwards curves, where this module uses the ladder.

See Cervantes-Vazquez et al., "Stronger and Faster Side-Channel Protections for CSIDH" (DOI
10.1007/978-3-030-30530-7_9).
"""

from collections.abc import Mapping
from math import prod

from isokat.base.notes import Note, unnoted
from isokat.curves.action_inputs import read_bounded_key, require_action, require_within
from isokat.curves.constant_time import TwoPoints
from isokat.curves.costello_hisil import kernel_points
from isokat.curves.formula import BUILT_IN, Formula, isogeny
from isokat.curves.simba import Batching
from isokat.curves.xline import Curve, ladder

__all__ = ["dummy_free"]

FIRST_BATCH = 1
"""The batches take their turns in the order 1, 2, ..., 0."""


def dummy_free(
    curve: Curve,
    exponents: Mapping[int, int],
    *,
    p: int,
    bounds: Mapping[int, int],
    batching: Batching,
    sample: TwoPoints,
    note: Note = unnoted,
    formula: Formula = BUILT_IN,
) -> Curve:
    """Apply exponents with -m <= e <= m and e = m mod 2, each given by its prime."""
    e, left = read_bounded_key(exponents, bounds, signed=True)
    for ell, m in left.items():
        require_within(ell, e[ell], range(-m, m + 1, 2))
    require_action(curve, p, left)
    size = {ell: abs(e[ell]) for ell in e}
    side = {ell: int(e[ell] < 0) for ell in e}  # 0 for the curve, and 1 for its twist
    for S in batching.rounds(left, first=FIRST_BATCH):
        k = prod(S)
        P = list(sample(curve))
        for s in 0, 1:
            P[s] = ladder((p + 1) // k, P[s], curve)
            note("outer", (p + 1) // k)
        for ell in S:
            k //= ell
            s, is_last = side[ell], k == 1
            K = ladder(k, P[s], curve)
            note("inner", k)
            if K.is_infinity() or P[1 - s].is_infinity():
                note("failed", ell)
            else:
                kernel = kernel_points(K, ell, curve)
                curve, P = isogeny(formula, curve, kernel, [] if is_last else P)
                note("isogeny", ell)
                left[ell] -= 1
                if size[ell]:
                    size[ell] -= 1
                else:  # a spare step, which the next one takes back
                    size[ell], side[ell] = 1, 1 - s
                if is_last:
                    break
            P[1 - s] = ladder(ell, P[1 - s], curve)
            note("inner", ell)
    return curve
