"""Sage's ideals as classes."""

from itertools import product

import pytest

from isokat import _sage
from isokat.base.errors import InputError, LimitError, RefusedError
from isokat.checks import ClassGroup
from isokat.protocols import CSIDH


def field(coefficients):
    constructor = _sage.load("sage.rings.number_field.number_field").NumberField
    return constructor(_sage.QQ["x"](coefficients), "g")


@pytest.mark.parametrize("name", ["csidh-toy", "heo-toy"])
def test_an_ideal_acts_as_its_exponents_in_every_presentation(name):
    group, csidh = ClassGroup(name), CSIDH(name)
    p, primes, start = group.parameters.p, group.parameters.primes, csidh.public_key([0] * 3)
    K, L = field([p, 0, 1]), field([(p + 1) // 4, -1, 1])
    for ring, pi in (K, K.gen()), (L, 2 * L.gen() - 1), (K.order(K.gen()), K.gen()):
        for key in product((-2, 1), (0, -1), (0, 2)):
            ideal = ring.ideal([1])
            for ell, e in zip(primes, key, strict=True):
                for _ in range(abs(e)):
                    ideal *= ring.ideal([ell, pi - e // abs(e)])
            assert group.act(start, ideal) == csidh.action(start, key)
            assert group.form(ideal) == group.form(key)


@pytest.mark.parametrize("name", ["csidh-toy", "heo-toy"])
def test_other_norms_and_fractions_multiply_as_their_classes(name):
    group = ClassGroup(name)
    K = field([group.parameters.p, 0, 1])
    for first, second in product(K.primes_above(13) + K.primes_above(2), K.primes_above(41)):
        exponents = [a - b for a, b in zip(group.reduce(first), group.reduce(second), strict=True)]
        assert group.equivalent(first / second, exponents)
    assert not any(group.reduce(K.ideal(K.gen() + 30)))


@pytest.mark.slow
def test_products_of_the_sets_ideals_act_at_full_size():
    group = ClassGroup("csidh-512")
    with _sage.without_primality_proofs():
        K = field([group.parameters.p, 0, 1])
        order, pi = K.order(K.gen()), K.gen()
        ideal = order.ideal([3, pi - 1]) * order.ideal([587, pi + 1])
        assert group.act(0, ideal) == CSIDH("csidh-512").action(0, {3: 1, 587: -1})
        with pytest.raises(LimitError, match="product of the set's ideals"):
            group.act(0, order.ideal([pi + 2]))


def test_what_has_no_class_is_refused():
    group, K = ClassGroup("csidh-toy"), field([419, 0, 1])
    for error, cause, ideal in [
        (InputError, "must lie in", field([431, 0, 1]).ideal(3)),
        (InputError, "must lie in", _sage.ZZ.ideal(3)),
        (InputError, "zero ideal", K.ideal(0)),
        (InputError, "not invertible", K.order(K.gen()).ideal([2, K.gen() + 1])),
        (InputError, "maximal order", K.order(3 * K.gen()).ideal([5])),
        (RefusedError, "three classes", K.class_group().gen()),
    ]:
        with pytest.raises(error, match=cause):
            group.act(0, ideal)
