"""Curves of the shape that Costello, Hisil and Smith choose on slide 22."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

from isokat import _sage
from isokat.base.errors import InputError, LimitError
from isokat.base.integers import is_probable_prime
from isokat.curves.glv import Decomposition, curve_decomposition, twist_decomposition
from isokat.curves.hasegawa import HasegawaCurve, montgomery_form
from isokat.curves.smith import SmithCurve
from isokat.curves.xline import multiply, x_point, y_squared
from isokat.fields.encoding import Pair, coordinates, to_value
from isokat.fields.finite import from_value, quadratic_field
from isokat.fields.plain import PlainField
from isokat.parameters.definition import Definition, ParameterSet, require_prime

MAX_BITS = 127
MAX_COUNTED_BITS = 64
_BASE_CANDIDATES = 1000


@dataclass(frozen=True, repr=False)
class XLineParameters(ParameterSet):
    """y^2 = x^3 + A x^2 + x over F_p(i), with 8 / A^2 = 1 + s i and p = 7 mod 8.

    It has 4N points and its twist 8N', for primes N and N' that u determines. `base` is the x of a
    point of order N. The constructor trusts its arguments; `from_definition` validates a user's.
    """

    family: ClassVar[str] = "xline"
    prime: int
    s: int
    A: Pair
    u: int
    base: Pair

    @property
    def p(self) -> int:
        return self.prime

    @property
    def rho(self) -> Pair:
        """The square root of -2."""
        return 0, pow(2, (self.p + 1) // 4, self.p)

    @cached_property
    def decomposition(self) -> Decomposition:
        """The curve's lattice, with N and the eigenvalue of psi."""
        return curve_decomposition(self.u, v=(self.p - 1) // 2)

    @cached_property
    def twist_decomposition(self) -> Decomposition:
        """The twist's lattice, with N' and the eigenvalue of psi'."""
        return twist_decomposition(self.u, w=(self.p + 1) // 4)

    @property
    def N(self) -> int:
        """The large prime factor of the curve's order."""
        return self.decomposition.N

    @property
    def N_twist(self) -> int:
        """The large prime factor of the twist's order."""
        return self.twist_decomposition.N

    def summary(self) -> str:
        return f"x-line Diffie-Hellman with an endomorphism, order of {self.N.bit_length()} bits"

    def entries(self) -> dict[str, Any]:
        return {
            "p": hex(self.p),
            "s": hex(self.s),
            "A": [hex(part) for part in self.A],
            "u": hex(self.u),
            "base": [hex(part) for part in self.base],
        }


SETS = (
    XLineParameters(
        name="chs-127",
        prime=2**127 - 1,
        s=86878915556079486902897638486322141403,
        A=(45116554344555875085017627593321485421, 2415910908),
        u=1466100457131508421,
        base=(2, 0),
    ),
    XLineParameters("chs-toy", prime=31, s=2, A=(7, 29), u=-1, base=(5, 0)),
)


def from_definition(definition: Definition) -> XLineParameters:
    """Validate and build the set that a table describes."""
    definition.allow(("p", "s", "A", "u", "base"))
    p, s = definition.integer("p"), definition.integer("s")
    if p.bit_length() > MAX_BITS:
        raise LimitError(f"p has {p.bit_length()} bits; the limit for this family is {MAX_BITS}")
    if p < 31 or p % 8 != 7:
        raise InputError("p must be 7 modulo 8, and at least 31")
    require_prime(p)
    if not 0 < s < p:
        raise InputError("s must lie between 1 and p - 1")
    F = PlainField(p, 2)
    E = montgomery_form(HasegawaCurve(F(s), F.gen()))
    if "A" in definition:
        A = F(_read_pair(definition, "A", p))
        if A**2 * (1 + s * F.gen()) != 8:
            raise InputError("A does not satisfy 8 / A^2 = 1 + s i")
        E = replace(E, A=A)
    if E.A.is_square():
        raise InputError("this s makes A a square, so the orders are not 4N and 8N'")
    u = definition.integer("u") if "u" in definition else _u_by_counting(E)
    N, N_twist = ((p - 1) // 2) ** 2 + 2 * u**2, 2 * ((p + 1) // 4) ** 2 - u**2
    if 2 * u**2 > p or not all(map(is_probable_prime, (N, N_twist))):
        raise InputError("the orders must be 4N and 8N' for primes N = v^2 + 2u^2, N' = 2w^2 - u^2")
    base = _base_point(definition, E, N)
    real, imaginary = coordinates(E.A)
    for signed in (u,) if "u" in definition else (u, -u):
        parameters = XLineParameters(definition.name(), p, s, (real, imaginary), signed, base)
        if _has_eigenvalue(E, parameters):
            return parameters
    raise InputError("u has the wrong sign: psi must act as -v / u on the base point")


def _read_pair(definition: Definition, key: str, p: int) -> Pair:
    parts = definition.integers(key)
    if len(parts) != 2 or not all(0 <= part < p for part in parts):
        raise InputError(f"{key} must be [real, imaginary], each in [0, p)")
    return parts[0], parts[1]


def _u_by_counting(E: SmithCurve) -> int:
    if E.p.bit_length() > MAX_COUNTED_BITS:
        raise LimitError(f"u must be given when p has more than {MAX_COUNTED_BITS} bits")
    A = from_value(quadratic_field(E.p), to_value(E.A))
    order = _sage.ZZ(_sage.pari.ellinit([0, A, 0, 1, 0]).ellcard())
    return int(((order - (E.p - 1) ** 2) // 8).isqrt())


def _base_point(definition: Definition, E: SmithCurve, N: int) -> Pair:
    """Return the given base, or the first of 2, 3, ... of order N. By Hasse, 4N is then #E."""
    F, p = E.A.parent(), E.p
    given = [_read_pair(definition, "base", p)] if "base" in definition else None
    for base in given or [(k % p, k // p) for k in range(2, _BASE_CANDIDATES)]:
        x = from_value(F, base)
        multiple = multiply(N, x_point(F, x), E.doubling_constants)
        if y_squared(x, E.A).is_square() and multiple.is_infinity():
            return base
    raise InputError("no base point of order N = v^2 + 2u^2 on the curve: u or base is wrong")


def _has_eigenvalue(E: SmithCurve, parameters: XLineParameters) -> bool:
    """Compare psi + 1 with the eigenvalue + 1: psi alone would not show the sign."""
    F = E.A.parent()
    x = from_value(F, parameters.base)
    expected = multiply(
        parameters.decomposition.eigenvalue + 1, x_point(F, x), E.doubling_constants
    )
    return bool(E.images(x)[2].affine() == expected.affine())
