"""Table 1, the costs that the text states, and the key sizes."""

from collections.abc import Iterator
from dataclasses import astuple, is_dataclass

from isokat.curves import image_curve, two_torsion, xline
from isokat.curves.costello_hisil import evaluate
from isokat.fields.counting import Cost, count
from isokat.parameters import lookup
from isokat.parameters.families.csidh import CsidhParameters
from isokat.protocols.csidh import CSIDH
from isokat.reproduce.papers._csidh import isogeny_from_start
from isokat.reproduce.results import Figure, exact, information

# Degree: the Montgomery, hybrid and two-torsion columns.
_TABLE_1 = {3: (7, 10, 8), 5: (13, 12, 12), 7: (19, 14, 16), 11: (31, 18, 24), 13: (37, 20, 28)}
_HYBRID_BY_SQUARE_AND_MULTIPLY = {3: 12, 5: 16, 7: 20, 11: 26, 13: 28}
_HYBRID = (
    "The column equals 2d + 8, which prices an l-th power at one product for every l. "
    "We count square-and-multiply."
)
_PROJECTIVE = (
    "The column is for equation (6) as stated, with an affine a: we count 6dM + 1S, where the text "
    "has (6d - 2)M + 3S. A walk holds (A : C), and by_castryck then costs (6d + 2)M + 3S."
)


def _products(cost: Cost) -> int:
    return cost.M + cost.S


def table_1() -> Iterator[Figure]:
    """Count the image curve by each method, on heo-511."""
    section = "Table 1: the image curve, in products with S = M"
    csidh = CSIDH("heo-511")
    alpha = csidh.two_torsion(csidh.parameters.start)
    for ell, (montgomery, hybrid, by_point) in _TABLE_1.items():
        curve, P, kernel = isogeny_from_start(csidh.parameters, ell)
        T = xline.x_point(P.X.parent(), alpha)
        affine = count(image_curve.by_castryck_affine, curve.affine(), kernel)
        yield exact(section, f"degree {ell}, Montgomery", montgomery, _products(affine))
        projective = _products(count(image_curve.by_castryck, xline.to_coefficient(curve), kernel))
        name = f"degree {ell}, Montgomery from (A : C)"
        yield information(section, name, "", projective, _PROJECTIVE)
        edwards = _products(count(image_curve.by_meyer_reith, curve, kernel))
        known = _HYBRID_BY_SQUARE_AND_MULTIPLY[ell], _HYBRID
        yield exact(section, f"degree {ell}, hybrid", hybrid, edwards, known)
        pushed = _products(count(image_curve.by_two_torsion, T, kernel))
        yield exact(section, f"degree {ell}, two-torsion", by_point, pushed)


def stated_costs() -> Iterator[Figure]:
    """Count the formulas of sections 3 and 5.1.2."""
    ell, d = 373, 186
    curve, P, kernel = isogeny_from_start(lookup("heo-511", CsidhParameters), ell)
    AC = xline.to_coefficient(curve)
    rows = {
        "DBL from (A : C)": (Cost(4, 2, 7), count(xline.x_double_with_coefficient, P, AC)),
        "DBL from (A + 2C : 4C)": (Cost(4, 2, 4), count(xline.x_double, P, curve)),
        "DBL&ADD from (A : C)": (
            Cost(8, 4, 11),
            count(xline.x_double_add_with_coefficient, P, P, P, AC),
        ),
        "DBL&ADD from (A + 2C : 4C)": (Cost(8, 4, 8), count(xline.x_double_add, P, P, P, curve)),
        "(A : C) from T": (Cost(0, 2, 5), count(two_torsion.coefficient_from_two_torsion, P)),
        "(A + 2C : 4C) from T": (Cost(0, 2, 3), count(two_torsion.constants_from_two_torsion, P)),
        f"a point's image, degree {ell}": (Cost(4 * d, 2, 4 * d + 2), count(evaluate, P, kernel)),
        f"the two-torsion method, degree {ell}": (
            Cost(4 * d, 4, 4 * d + 7),
            count(image_curve.by_two_torsion, P, kernel),
        ),
    }
    for name, (paper, ours) in rows.items():
        yield exact("Sections 3 and 5.1.2: stated costs", name, paper, ours)


def key_sizes() -> Iterator[Figure]:
    """Count the field elements in a public key of each method."""
    for algorithm, paper in ("castryck", 1), ("heo-exchange", 3), ("heo-compute", 1):
        csidh = CSIDH("heo-511", algorithm=algorithm)
        key = csidh.public_key(csidh.random_secret(seed="size"))
        elements = len(astuple(key)) if is_dataclass(key) else 1
        bits = csidh.parameters.p.bit_length()
        yield exact("Table 3: key sizes, in bits", algorithm, paper * bits, elements * bits)
