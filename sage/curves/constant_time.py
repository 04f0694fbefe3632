"""The constant-time class-group actions: Onuki et al. (2019), Algorithms 2 and 3.

Comments give the algorithms' line numbers. `left` holds `|e_i| + e'_i`, the real and dummy
isogenies still to do. Multiplications use the bare ladder, which does the same work on a point at
infinity and leaves its Z at 0.

`note` is told the size of each step once it is done. The order and size of the steps do not depend
on the key. Their time in Python may.

See Onuki et al., "A Faster Constant-time Algorithm of CSIDH keeping Two Points" (IACR ePrint
2019/353). Meyer, Campos and Reith, "On Lions and Elligators: An efficient constant-time
implementation of CSIDH" (IACR ePrint 2018/1198).
"""

from collections.abc import Callable, Mapping
from math import prod

from isokat.base.notes import Note, unnoted
from isokat.curves.action_inputs import read_bounded_key, require_action
from isokat.curves.dummy_isogeny import isogeny_or_dummy
from isokat.curves.formula import BUILT_IN, Formula
from isokat.curves.simba import Batching
from isokat.curves.xline import Curve, XPoint, ladder
from isokat.fields.ring import Element

__all__ = ["meyer_campos_reith", "onuki"]

TwoPoints = Callable[[Curve], tuple[XPoint[Element], XPoint[Element]]]
"""Returns a random point of the curve and one of its twist, as `elligator` does."""


def meyer_campos_reith(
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
    """Algorithm 2: apply exponents with 0 <= e <= bound, each given by its prime."""
    e, left = read_bounded_key(exponents, bounds, signed=False)  # 1
    require_action(curve, p, left)
    for S in batching.rounds(left):  # 2, 3
        k = prod(S)  # 4
        P, _ = sample(curve)  # 5
        P = ladder((p + 1) // k, P, curve)  # 6
        note("outer", (p + 1) // k)
        for ell in S:  # 7
            k //= ell  # 18
            Q = ladder(k, P, curve)  # 8
            note("inner", k)
            if Q.is_infinity():  # 9
                note("failed", ell)
                continue
            real = e[ell] != 0  # 10 to 15
            curve, [P] = isogeny_or_dummy(curve, Q, ell, [P], real=real, formula=formula)
            note("isogeny", ell)
            e[ell] -= real
            left[ell] -= 1
    return curve  # 21


def onuki(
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
    """Algorithm 3: apply exponents with -bound <= e <= bound, each given by its prime."""
    e, left = read_bounded_key(exponents, bounds, signed=True)  # 1
    require_action(curve, p, left)
    for S in batching.rounds(left):  # 2, 3
        k = prod(S)  # 4
        P = list(sample(curve))  # 5
        for s in 0, 1:
            P[s] = ladder((p + 1) // k, P[s], curve)  # 6
            note("outer", (p + 1) // k)
        for ell in S:  # 7
            k //= ell  # 20
            s = int(e[ell] < 0)  # 8
            Q = ladder(k, P[s], curve)  # 9
            note("inner", k)
            P[1 - s] = ladder(ell, P[1 - s], curve)  # 10
            note("inner", ell)
            if Q.is_infinity():  # 11
                note("failed", ell)
                continue
            real = e[ell] != 0  # 12 to 17
            curve, points = isogeny_or_dummy(
                curve, Q, ell, [P[s], P[1 - s]], real=real, formula=formula
            )
            P[s], P[1 - s] = points
            note("isogeny", ell)
            e[ell] -= real * (1 - 2 * s)
            left[ell] -= 1
    return curve  # 23
