"""A user's Sage curve and points as arguments, and the curve on which an isogeny ends."""

from typing import Any, NamedTuple

from isokat import _sage
from isokat.base.errors import InputError, RefusedError, brief
from isokat.base.integers import as_integer, characteristic
from isokat.curves.montgomery_models import montgomery_model
from isokat.curves.weierstrass import WeierstrassCurve
from isokat.fields.finite import Field, square_root
from isokat.fields.ring import Element


def read_field(E: Any) -> Field:
    """Return the field of a Sage elliptic curve, which must be finite."""
    if not hasattr(E, "a_invariants"):
        raise InputError(f"E must be a Sage elliptic curve, not {brief(E)}")
    F = E.base_ring()
    if not isinstance(F, _sage.load("sage.rings.finite_rings.finite_field_base").FiniteField):
        raise RefusedError(f"the curve must lie over a finite field GF(q), not over {brief(F)}")
    return F


def read_curve(E: Any) -> Field:
    """Return the field of a Sage elliptic curve, which must be finite of odd characteristic."""
    if (F := read_field(E)).characteristic() == 2:
        raise RefusedError("a curve in characteristic 2 has no Montgomery model")
    return F


def read_x(F: Field, x: Any, name: str) -> Element:
    """Return an integer, or an element of F or of its prime field, as an element of F."""
    if not characteristic(x):
        return F(as_integer(x, f"{name}, if not in the curve's field,"))
    if x.parent() is not F and not F.has_coerce_map_from(x.parent()):
        raise InputError(f"{name} lies in {brief(x.parent())}, which is not the curve's field")
    return F(x)


def unwrapped(P: Any) -> Any:
    """Return the point inside an element of `E.abelian_group()` or of a subgroup, and else P."""
    module = _sage.load("sage.groups.additive_abelian.additive_abelian_wrapper")
    return P.element() if isinstance(P, module.AdditiveAbelianGroupWrapperElement) else P


def read_point(E: Any, P: Any, name: str) -> Any:
    """Return a point of E, given as a Sage point, as its coordinates, or as 0."""
    P = unwrapped(P)
    if hasattr(P, "curve") and P.curve() == E:
        return P
    if hasattr(P, "curve") and P.curve().a_invariants() != E.a_invariants():
        if not E.base_ring().has_coerce_map_from(L := P.curve().base_ring()):
            raise InputError(f"{name} lies on another curve, over another field: {brief(L)}")
        raise InputError(f"{name} lies on another curve")
    try:
        return E(P)
    except (TypeError, ValueError, ArithmeticError, NotImplementedError):
        raise InputError(f"{name} is not a point of the curve over its field: {brief(P)}") from None


def isomorphism(E: Any, *urst: Any) -> Any:
    """Return Sage's isomorphism from E with x = u^2 x' + r and y = u^3 y' + s u^2 x' + t."""
    module = _sage.load("sage.schemes.elliptic_curves.weierstrass_morphism")
    return module.WeierstrassIsomorphism(E, tuple(map(E.base_ring(), urst)))


class Landing(NamedTuple):
    """A Sage curve, the map x -> s x + r onto its x-line, and an isogeny's scaling factor there."""

    curve: Any
    s: Element
    r: Element
    scaling: Element


def land(a: Element, b: Element, leading: Element) -> Landing:
    """Return the right twist of y^2 = x (x^2 + a x + b) for an isogeny x -> leading * x + O(1).

    Velu's map is x + O(1), and its image is the twist by 1 / leading. That is the curve returned,
    unless it has a model y^2 = x^3 + A x^2 + x.
    """
    F = a.parent()
    if b == 1 and leading.is_square():
        return Landing(
            _sage.EllipticCurve(F, [0, a, 0, 1, 0]), F(1), F(0), square_root(1 / leading)
        )
    velu = WeierstrassCurve(a / leading, b / leading**2, F(0))
    model = montgomery_model(velu)
    if model is None or not model.s.is_square():
        return Landing(_sage.EllipticCurve(F, [0, velu.a2, 0, velu.a4, 0]), 1 / leading, F(0), F(1))
    A, s, r = model
    return Landing(
        _sage.EllipticCurve(F, [0, A, 0, 1, 0]), 1 / (leading * s), -r / s, square_root(s)
    )
