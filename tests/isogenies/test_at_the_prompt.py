"""What a researcher passes and compares at Sage's prompt."""

import pickle

import pytest

from isokat import _sage
from isokat.base.errors import InputError, LimitError, RefusedError
from isokat.fields import quadratic_field
from isokat.isogenies import (
    Deuring,
    Isogeny,
    ProductIsogeny,
    coordinates,
    represent_integer,
    tate_pairing,
    torsion_basis,
    weil_pairing,
)


@pytest.fixture(scope="module")
def E():
    return _sage.EllipticCurve(quadratic_field(431), [1, 0])


@pytest.fixture(scope="module")
def D():
    return Deuring(31)


def kani(E, seed=""):
    (P, Q), phi = torsion_basis(E, 4), Isogeny(E, torsion_basis(E, 3, seed=seed)[0])
    return ProductIsogeny(((P, phi(P)), (Q, phi(Q))), 2), phi


def test_the_elements_of_sages_groups_are_points(E):
    wrapped = [108 * g for g in E.abelian_group().gens()]
    (S, T), (P, Q) = wrapped, (g.element() for g in wrapped)
    assert weil_pairing(S, T, 4) == P.weil_pairing(Q, 4)
    assert tate_pairing(S, T, 4) == tate_pairing(P, Q, 4)
    assert coordinates([T, S + T], S, T, 4).list() == [0, 1, 1, 1]
    assert Isogeny(E, S, model="sage")(T) == E.isogeny(P)(Q)
    assert Isogeny(E, wrapped).degree() == 16
    assert ProductIsogeny(((S, S), (T, -T)), 2).degrees() == (2, 2)


def test_a_kernel_in_another_collection_is_refused_as_such(E):
    P, _ = torsion_basis(E, 3)
    for kernel in {P}, iter([P]), Isogeny(E, P).kernel_subgroup():
        with pytest.raises(InputError, match="as a list"):
            Isogeny(E, kernel)


def test_a_point_over_a_field_with_another_name_is_refused_as_such(E):
    other = _sage.EllipticCurve(_sage.GF(431**2, "w", modulus=[1, 0, 1]), [1, 0])
    with pytest.raises(InputError, match="another field: Finite Field in w"):
        Isogeny(E, 0)(other(0, 0))


def test_equal_products_compare_equal(E):
    Phi, phi = kani(E)
    again = pickle.loads(pickle.dumps(Phi))
    assert Phi == again and hash(Phi) == hash(again)
    P, Q = torsion_basis(E, 4)
    assert Phi != ProductIsogeny(((P, -phi(P)), (Q, -phi(Q))), 2)


def test_a_component_equals_just_one_of_sages_maps_with_its_kernel(E):
    Phi, phi = kani(E)
    f = Phi.component(3)
    maps = [iota * phi for iota in phi.codomain().isomorphisms(f.codomain())]
    assert [f == g for g in maps].count(True) == [g == f for g in maps].count(True) == 1
    with pytest.raises(InputError, match="compose by calls"):
        f * phi


def test_one_ideal_gives_equal_maps(D):
    P, Q = D.basis
    first, again, other = (D.isogeny(D.ideal(K)) for K in (P, 3 * P, Q))
    assert first == again and len({first, again, other}) == 2


def test_refusals_of_the_correspondence_name_their_cause(D):
    with pytest.raises(LimitError, match="4096 bits"):
        Deuring(2**44497 - 1)
    with pytest.raises(RefusedError, match="scale a fractional ideal"):
        D.isogeny(D.order.unit_ideal().scale(_sage.QQ(1) / 2))
    with pytest.raises(LimitError, match="without its factors p"):
        represent_integer(D.order, 3 * 31**4)
