"""Table 1: our formulas are counted at many sizes, and a linear form is fitted to the counts."""

from collections.abc import Iterator, Mapping, Sequence

from isokat import _sage
from isokat.curves import edwards, xline
from isokat.curves.costello_hisil import evaluate_with_edwards_kernel, kernel_points
from isokat.fields.counting import Cost, count
from isokat.fields.ring import R
from isokat.parameters import lookup
from isokat.parameters.families.csidh import CsidhParameters
from isokat.reproduce.papers._csidh import isogeny_from_start
from isokat.reproduce.results import Figure, exact

Counts = Sequence[tuple[Mapping[str, int], Cost]]
"""The sizes of each call, and what it cost."""

_SECTION = "Table 1: M; S; a"
_TABLE_1 = {
    "xDBLADD": "8; 4; 8",
    "xADD": "4; 2; 6",
    "xDBL": "4; 2; 4",
    "LADDER": "8t - 4; 4t - 2; 8t - 6",
    "Kernel_Points, l > 3": "4d - 4; 2d - 2; 6d - 8",
    "Kernel_Points, l = 3": "0; 0; -2",
    "OddIsogeny_Points": "4d; 2; 2d + 2",
    "OddIsogeny_Curve": "2d + t; 2t + 6; 6",
}
_KNOWN = {
    "LADDER": (
        "8t - 4; 4t - 2; 8t - 4",
        "The table's own xDBL and t - 1 times its xDBLADD add up to 8t - 4 additions.",
    ),
    "Kernel_Points, l = 3": (
        "0; 0; 0",
        "The printed row includes a doubling, which degree 3 does not need, and goes negative.",
    ),
    "OddIsogeny_Curve": (
        "2d + 2w - 2; 2t + 4; 2",
        "l has t bits, w of them set. The row fits pricing each of the two l-th powers at t "
        "squarings and t / 2 products; square-and-multiply takes t - 1 and w - 1. Holding the "
        "curve as (A + 2C : 4C) leaves 2 additions of the 6 that convert (A : C) both ways.",
    ),
}


def linear_form(sizes: Sequence[Mapping[str, int]], values: Sequence[int]) -> str:
    """Return the linear form in the sizes that gives every value exactly, if there is one.

    >>> linear_form([{"d": 1}, {"d": 2}, {"d": 5}], [0, 4, 16])
    '4d - 4'
    """
    rows = _sage.matrix(_sage.QQ, [[*size.values(), 1] for size in sizes])
    try:
        coefficients = rows.solve_right(_sage.vector(_sage.QQ, values))
    except ValueError:
        return "not linear"
    terms = [
        name if name and c == 1 else f"{c}{name}"
        for c, name in zip(coefficients, [*sizes[0], ""], strict=True)
        if c
    ]
    return " + ".join(terms).replace("+ -", "- ") or "0"


def _image_curve(curve: xline.DoublingConstants[R], kernel: Sequence[edwards.YPoint[R]]) -> None:
    edwards.to_montgomery_curve(edwards.moody_shumow(edwards.to_edwards_curve(curve), kernel))


def _counts() -> dict[str, Counts]:
    parameters = lookup("csidh-512", CsidhParameters)
    curve, P, [K] = isogeny_from_start(parameters, 3)
    kernels, points, curves = [], [], []
    for ell in parameters.primes:
        kernel = isogeny_from_start(parameters, ell).kernel
        sums, d = [edwards.to_edwards_point(point) for point in kernel], {"d": len(kernel)}
        kernels.append((d, count(kernel_points, kernel[0], ell, curve)))
        points.append((d, count(evaluate_with_edwards_kernel, P, sums)))
        bits = {"w": ell.bit_count(), "t": ell.bit_length()}
        curves.append((d | bits, count(_image_curve, curve, sums)))
    scalars = [1, 2, 3, *((parameters.p + 1) >> shift for shift in range(0, 500, 50))]
    return {
        "xDBLADD": [({}, count(xline.x_double_add, P, K, P, curve))],
        "xADD": [({}, count(xline.x_add, P, K, P))],
        "xDBL": [({}, count(xline.x_double, P, curve))],
        "LADDER": [({"t": m.bit_length()}, count(xline.ladder, m, P, curve)) for m in scalars],
        "Kernel_Points, l > 3": kernels[1:],
        "Kernel_Points, l = 3": [({}, kernels[0][1])],
        "OddIsogeny_Points": points,
        "OddIsogeny_Curve": curves,
    }


def table_1() -> Iterator[Figure]:
    """Count each function on csidh-512, the isogenies at all 74 degrees."""
    for name, counts in _counts().items():
        sizes = [size for size, _ in counts]
        forms = (linear_form(sizes, [getattr(cost, unit) for _, cost in counts]) for unit in "MSa")
        yield exact(_SECTION, name, _TABLE_1[name], "; ".join(forms), _KNOWN.get(name))
