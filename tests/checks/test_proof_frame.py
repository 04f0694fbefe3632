import pytest

from isokat.checks.proofs import indeterminates, prove


def holds(found, truth, **options):
    return prove("a formula", "the truth", lambda: [(found, truth)], **options).passed


def test_a_sign_error_fails():
    x, y = indeterminates("x y")
    assert holds((x**2 - y**2) / (x - y), x + y)
    assert not holds((x**2 - y**2) / (x + y), x + y)


def test_a_relation_is_used_and_needed():
    x, y = indeterminates("x y")
    circle = (x**2 + y**2 - 1).numerator()
    assert holds((1 - x, y), y / (1 + x), modulo=circle)
    assert not holds((1 - x, y), y / (1 + x))
    assert not holds((1 + x, y), y / (1 + x), modulo=circle)


def test_a_vanishing_pair_proves_nothing():
    x, y = indeterminates("x y")
    assert not holds((0 * x, 0 * x), y)
    assert not holds((y * (x - y), x - y), y, modulo=(x - y).numerator())
    assert not prove("a formula", "the truth", lambda: [(x / (y - y), x)])


def test_no_identity_is_no_proof():
    with pytest.raises(ValueError, match="no identity"):
        prove("a formula", "the truth", list)
