"""Each docstring's cost against a count."""

import pytest

from isokat.curves import (
    costello_hisil,
    edwards,
    image_curve,
    tweaked,
    two_torsion,
    xline,
)
from isokat.fields import count, prime_field
from support.costs import documented_cost

# Each formula with its arguments: P a point, Y an Edwards point, c (A : C), k (A + 2C : 4C),
# e an Edwards curve, K and E kernels, l the degree or the ladder's scalar, x an element.
FORMULAS = [
    (xline.to_doubling_constants, "c"),
    (xline.to_coefficient, "k"),
    (xline.x_double, "Pk"),
    (xline.x_double_with_coefficient, "Pc"),
    (xline.x_add, "PPP"),
    (xline.x_double_add, "PPPk"),
    (xline.x_double_add_with_coefficient, "PPPc"),
    (xline.ladder, "lPk"),
    (edwards.to_edwards_point, "P"),
    (edwards.to_montgomery_point, "Y"),
    (edwards.to_edwards_curve, "k"),
    (edwards.to_montgomery_curve, "e"),
    (edwards.moody_shumow, "eE"),
    (costello_hisil.kernel_points, "Plk"),
    (costello_hisil.evaluate, "PK"),
    (costello_hisil.evaluate_with_edwards_kernel, "PE"),
    (image_curve.by_theorem_1, "cK"),
    (image_curve.by_castryck, "cK"),
    (image_curve.by_meyer_reith, "kK"),
    (image_curve.by_two_torsion, "PK"),
    (image_curve.coefficient_from_differential, "PPP"),
    (image_curve.by_differential, "PPPK"),
    (two_torsion.coefficient_from_two_torsion, "P"),
    (two_torsion.constants_from_two_torsion, "P"),
    (tweaked.x_double, "Pc"),
    (tweaked.x_add, "PPP"),
    (tweaked.evaluate, "PK"),
    (tweaked.coefficient_from_two_torsion, "P"),
    (tweaked.by_two_torsion, "PK"),
    (xline.biquadratics, "xxxx"),
]


@pytest.mark.parametrize("ell", [5, 7, 11, 587])
@pytest.mark.parametrize(
    ("formula", "signature"), FORMULAS, ids=[f"{f.__module__}.{f.__name__}" for f, _ in FORMULAS]
)
def test_the_documented_cost_is_the_counted_one(formula, signature, ell):
    F, d = prime_field(419), ell // 2
    pair = F(2), F(3)
    arguments = {
        "x": F(2),
        "P": xline.XPoint(*pair),
        "Y": edwards.YPoint(*pair),
        "c": xline.Coefficient(*pair),
        "k": xline.DoublingConstants(*pair),
        "e": edwards.EdwardsCurve(*pair),
        "K": [xline.XPoint(*pair)] * d,
        "E": [edwards.YPoint(*pair)] * d,
        "l": ell,
    }
    counted = count(formula, *(arguments[letter] for letter in signature))
    assert counted == documented_cost(formula, d=d, t=ell.bit_length(), w=ell.bit_count())
