import pytest
from hypothesis import given
from hypothesis import strategies as st

from isokat.backends.batching import Batch
from isokat.backends.elements import element_field
from isokat.base.errors import InputError
from isokat.fields import count, prime_field, quadratic_field, to_value
from isokat.fields.finite import from_value
from isokat.fields.inversion import (
    batch_inverse,
    batch_partial_inverse,
    invert_all,
    partial_inverse,
)
from support.costs import documented_cost

P751 = 2**372 * 3**239 - 1


def pairs(p):
    residue = st.sampled_from([0, 1, p - 1]) | st.integers(0, p - 1)
    return st.tuples(residue, residue)


@pytest.mark.parametrize("n", [1, 2, 3, 248])
def test_costs_are_the_slides(n):
    F = prime_field(431)
    elements = [(F(k), F(k + 1)) for k in range(1, n + 1)]
    cost = count(batch_partial_inverse, elements)
    assert cost == documented_cost(batch_partial_inverse, n=n)
    assert (7 * n - 3, 1) == (cost.M + cost.S, cost.I)
    assert count(batch_inverse, [a for a, _ in elements]) == documented_cost(batch_inverse, n=n)
    assert count(partial_inverse, elements[0]) == documented_cost(partial_inverse)


def test_every_element_of_a_small_field_is_inverted():
    F, K = prime_field(23), quadratic_field(23)
    elements = [(F(a), F(b)) for a in range(23) for b in range(23)]
    values, zeros = invert_all(elements)
    assert zeros == [0] and values[0] is None
    for (a, b), inverse in zip(elements[1:], values[1:], strict=True):
        assert inverse == partial_inverse((a, b)) == to_value(1 / (a + b * K.gen()))


def test_zeros_are_reported_by_position_and_spoil_nothing():
    F = prime_field(431)
    zero, two = (F(0), F(0)), (F(2), F(0))
    assert invert_all([zero, two, zero, zero]) == ([None, (216, 0), None, None], [0, 2, 3])
    assert invert_all([zero]) == ([None], [0])
    assert invert_all([]) == ([], [])


@pytest.mark.parametrize("p", [431, P751])
@pytest.mark.parametrize("batched", [True, False])
def test_quotients_agree_with_sage(backend, p, batched):
    K = quadratic_field(p)

    @given(st.lists(st.tuples(pairs(p), pairs(p)), max_size=20))
    def check(fractions):
        expected = [
            to_value(from_value(K, X) / from_value(K, Z)) if any(Z) else None for X, Z in fractions
        ]
        assert Batch(p, backend, batched=batched, jobs=2).quotients([fractions]) == [expected]

    check()


@given(pairs(431), pairs(431), st.integers(0, 500))
def test_native_elements_agree_with_sage(a, b, n):
    def formula(x, y):
        return (3 - x) * y**n + (x - y) * 2 - (-x) + 5 + (x / y if y else x / 7)

    K = quadratic_field(431)
    expected = formula(from_value(K, a), from_value(K, b))
    F = element_field(431, 2, "native")
    assert F.value(formula(F.element(a), F.element(b))) == to_value(expected)


@pytest.mark.parametrize("jobs", [0, -1, 10**6, "2", True])
def test_a_bad_number_of_jobs_is_refused(jobs):
    with pytest.raises(InputError, match="jobs"):
        Batch(431, "native", jobs=jobs)
