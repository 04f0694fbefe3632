"""The constant-time class-group actions: Onuki et al. (2019), Algorithms 2 and 3.

Comments give the algorithms' line numbers. `left` holds `|e_i| + e'_i`, the real and dummy
isogenies still to do. Multiplications use the bare ladder, which does the same work on a point at
infinity and leaves its Z at 0.

The order and size of the steps do not depend on the key. Their time in Python may.

See Onuki et al., "A Faster Constant-time Algorithm of CSIDH keeping Two Points" (IACR ePrint
2019/353). Meyer, Campos and Reith, "On Lions and Elligators: An efficient constant-time
implementation of CSIDH" (IACR ePrint 2018/1198).
"""

from collections.abc import Callable, Mapping
from math import prod

from isokat.curves.action_inputs import read_bounded_key, require_action
from isokat.curves.dummy_isogeny import isogeny_or_dummy
from isokat.curves.formula import BUILT_IN, Formula
from isokat.curves.observer import UNOBSERVED, Observer
from isokat.curves.simba import Batching
from isokat.curves.xline import DoublingConstants, XPoint, ladder
from isokat.fields.ring import Element

Curve = DoublingConstants[Element]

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
    observer: Observer = UNOBSERVED,
    formula: Formula = BUILT_IN,
) -> Curve:
    """Algorithm 2: apply exponents with 0 <= e <= bound, each given by its prime."""
    e, left = read_bounded_key(exponents, bounds, signed=False)  # 1
    require_action(curve, p, left)
    for S in batching.rounds(left):  # 2, 3
        k = prod(S)  # 4
        P, _ = sample(curve)  # 5
        with observer.step("outer", (p + 1) // k):
            P = ladder((p + 1) // k, P, curve)  # 6
        for ell in S:  # 7
            k //= ell  # 18
            with observer.step("inner", k):
                Q = ladder(k, P, curve)  # 8
            if Q.is_infinity():  # 9
                observer.failed(ell)
                continue
            real = e[ell] != 0  # 10
            with observer.step("isogeny", ell):  # 11 to 15
                curve, [P] = isogeny_or_dummy(curve, Q, ell, [P], real=real, formula=formula)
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
    observer: Observer = UNOBSERVED,
    formula: Formula = BUILT_IN,
) -> Curve:
    """Algorithm 3: apply exponents with -bound <= e <= bound, each given by its prime."""
    e, left = read_bounded_key(exponents, bounds, signed=True)  # 1
    require_action(curve, p, left)
    for S in batching.rounds(left):  # 2, 3
        k = prod(S)  # 4
        P = list(sample(curve))  # 5
        for s in 0, 1:
            with observer.step("outer", (p + 1) // k):
                P[s] = ladder((p + 1) // k, P[s], curve)  # 6
        for ell in S:  # 7
            k //= ell  # 20
            s = int(e[ell] < 0)  # 8
            with observer.step("inner", k):
                Q = ladder(k, P[s], curve)  # 9
            with observer.step("inner", ell):
                P[1 - s] = ladder(ell, P[1 - s], curve)  # 10
            if Q.is_infinity():  # 11
                observer.failed(ell)
                continue
            real = e[ell] != 0  # 12
            with observer.step("isogeny", ell):  # 13 to 17
                curve, points = isogeny_or_dummy(
                    curve, Q, ell, [P[s], P[1 - s]], real=real, formula=formula
                )
            P[s], P[1 - s] = points
            e[ell] -= real * (1 - 2 * s)
            left[ell] -= 1
    return curve  # 23
