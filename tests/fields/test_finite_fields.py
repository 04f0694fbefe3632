import pytest
from hypothesis import given
from hypothesis import strategies as st

from isokat import _sage
from isokat.fields import decode, encode, prime_field, quadratic_field, square_root, to_value
from isokat.fields.encoding import coordinates

P = 2**127 - 1


@pytest.mark.parametrize("F", [lambda: prime_field(419), lambda: quadratic_field(19)])
def test_the_chosen_root_has_an_even_first_nonzero_coordinate(F):
    for a in F():
        if a and a.is_square():
            root = square_root(a)
            assert root**2 == a
            assert next(c for c in coordinates(root) if c) % 2 == 0
        elif a:
            with pytest.raises(ValueError, match="not a square"):
                square_root(a)


@given(st.integers(0, P - 1), st.integers(0, P - 1), st.sampled_from(["little", "big"]))
def test_encodings_round_trip(real, imaginary, order):
    element = quadratic_field(P)([real, imaginary])
    assert to_value(element) == (real, imaginary)
    data = encode(element, 16, order)
    assert data == real.to_bytes(16, order) + imaginary.to_bytes(16, order)
    assert decode(data, P, degree=2, order=order) == (real, imaginary)
    assert decode(data[:16], P, order=order) == real


@pytest.mark.parametrize(
    ("data", "cause"), [(b"\xa3\x01", "not reduced"), (b"\x01", "length"), (b"\0\0\0", "length")]
)
def test_bad_encodings_are_refused(data, cause):
    with pytest.raises(ValueError, match=cause):
        decode(data, 419)


def test_fields_need_a_suitable_prime():
    with pytest.raises(ValueError, match="not prime"):
        prime_field(420)
    with pytest.raises(ValueError, match="3 mod 4"):
        quadratic_field(13)


def test_the_users_proof_setting_is_left_alone():
    quadratic_field(P)
    assert _sage.load("sage.structure.proof.proof").get_flag(None, "arithmetic") is True
