import copy

import pytest

from isokat import _sage
from isokat.base.errors import InputError
from isokat.curves.xline import XPoint
from isokat.fields import Cost, Tally, count, prime_field, quadratic_field
from isokat.fields.counting import unwrap

CASES = [
    (lambda x, y: x * y, Cost(M=1)),
    (lambda x, y: x * x, Cost(M=1)),
    (lambda x, y: x**2, Cost(S=1)),
    (lambda x, y: x ** _sage.ZZ(2), Cost(S=1)),
    (lambda x, y: x**13, Cost(M=2, S=3)),
    (lambda x, y: x**0 + y**1, Cost(a=1)),
    (lambda x, y: x**-2, Cost(S=1, I=1)),
    (lambda x, y: -(x + y) - (1 - x), Cost(a=4)),
    (lambda x, y: 1 / x, Cost(I=1)),
    (lambda x, y: _sage.ZZ(1) / x, Cost(I=1)),
    (lambda x, y: x / y, Cost(M=1, I=1)),
    (lambda x, y: x / 2, Cost(M=1)),
    (lambda x, y: 3 * x + y * 4, Cost(a=1, c=2)),
    (lambda x, y: _sage.ZZ(3) * x, Cost(c=1)),
    (lambda x, y: x.parent()(7) * x + x.parent().one(), Cost(M=1, a=1)),
    (lambda x, y: (x == y, x != 0, x.is_zero(), bool(y)), Cost()),
    (lambda x, y: copy.copy(x) * y, Cost(M=1)),
]


@pytest.mark.parametrize("field", [prime_field, quadratic_field])
@pytest.mark.parametrize(("function", "cost"), CASES)
def test_each_operation_has_its_price_and_its_value(function, cost, field):
    F = field(419)
    x, y = F.gen() + 4, F(11)
    assert count(function, x, y) == cost
    assert unwrap(function(*Tally().wrap((x, y)))) == function(x, y)


def test_a_square_test_costs_eulers_criterion():
    F = prime_field(419)
    assert count(lambda x: x.is_square(), F(2)) == Cost(M=3, S=7)  # 209 = 0b11010001
    assert [Tally().wrap(x).is_square() for x in F] == [x.is_square() for x in F]


def test_other_rings_and_nested_arguments():
    t = _sage.PolynomialRing(_sage.QQ, "t").gen()

    def function(points, *, times, scale):
        return [P.X * P.Z * scale["by"] for P in points * times]

    assert count(function, [XPoint(t, t + 1)], times=3, scale={"by": t}) == Cost(M=6)


def test_parts_nest_and_survive_an_error():
    tally = Tally()
    x = tally.wrap(prime_field(419)(0))
    with tally.part("outer"):
        with pytest.raises(ZeroDivisionError), tally.part("inner"):
            1 / x**2
        x * x
    x + x
    assert tally.parts == {"outer": Cost(M=1), "inner": Cost(S=1)}
    assert tally.total == Cost(M=1, S=1, a=1)


def test_costs_add_scale_and_convert():
    cost = 2 * Cost(M=4, S=2, a=10) - Cost(M=1) + Cost(I=1, c=5)
    assert repr(cost) == "7M + 4S + 20a + 1I + 5c"
    assert _sage.ZZ(2) * cost == cost * 2 == cost + cost
    assert cost.in_products(S=0.5, a=0.2, I=100) == 114


def test_what_cannot_be_counted_is_refused():
    with pytest.raises(InputError, match="nothing to count"):
        count(lambda x: x * x, 5)
    with pytest.raises(InputError, match="cannot count 'sqrt'"):
        count(lambda x: x.sqrt(), prime_field(419)(4))
