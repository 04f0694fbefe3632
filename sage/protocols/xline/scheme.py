"""Diffie-Hellman on the x-line with Smith's endomorphism.

See Costello, Hisil and Smith, "Faster Compact Diffie-Hellman: Endomorphisms on the x-line" (IACR
ePrint 2013/692).
"""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

from isokat.backends.elements import element_field
from isokat.base.errors import InvalidKeyError, RefusedError, accepts, unknown
from isokat.base.integers import as_scalar, characteristic
from isokat.base.randomness import Seed, Stream
from isokat.curves import morphisms
from isokat.curves.differential_chains import CHAINS
from isokat.curves.elligator_two import ElligatorTwo
from isokat.curves.smith import SmithCurve
from isokat.curves.xline import y_squared
from isokat.fields.encoding import Pair, byte_length, read_root
from isokat.fields.ring import Element
from isokat.parameters.families.xline import XLineParameters
from isokat.parameters.registry import SetLike, lookup
from isokat.protocols.either_root import under_either_root
from isokat.protocols.inputs import read_element, read_list, read_pairs
from isokat.protocols.sage_objects import sage_element, smith_endomorphism
from isokat.protocols.scheme_base import SchemeBase
from isokat.protocols.xline.backend import Images, X, curve_of_set, edwards_multiples, smith_line
from isokat.protocols.xline.keys import (
    XLineSecret,
    read_public,
    read_secret,
    read_subscalars,
    read_x,
)

ALGORITHMS = (*CHAINS, "ladder")
KEY_METHODS = ("plain", "precomputed", "edwards")
SECRET_FORMS = ("scalar", "pair")

_FASTEST_CHAIN = "prac"


class XLineDH(SchemeBase):
    """The key exchange on one parameter set. Not constant time, and not for real secrets.

    `algorithm` is one of `ALGORITHMS`; without it the fastest chain runs. The three chains give
    the same results. "ladder" exchanges keys without the endomorphism, and agrees with them on the
    base point's subgroup alone. An x is a pair (real, imaginary), an integer, a Sage element or
    point, or None for infinity. `i` is as in `SIDH`.

    >>> dh = XLineDH("chs-127", algorithm="djb")
    >>> alice, bob = dh.random_secret(seed="alice"), dh.random_secret(seed="bob")
    >>> A, B = dh.public_keys([alice, bob])
    >>> dh.shared_secret(alice, B) == dh.shared_secret(bob, A), len(A)
    (True, 32)
    """

    _options = ("algorithm", "i")

    def __init__(
        self,
        parameters: SetLike,
        *,
        backend: str = "native",
        algorithm: str | None = None,
        i: Any = None,
    ) -> None:
        self.parameters = lookup(parameters, XLineParameters)
        self.backend = backend
        self.algorithm = algorithm
        if algorithm is not None and algorithm not in ALGORITHMS:
            raise unknown("algorithm", algorithm, ALGORITHMS)
        self._p = self.parameters.p
        self.i = read_root(i, self._p)
        self.key_length = 2 * byte_length(self._p)
        self._chain = _FASTEST_CHAIN if algorithm in (None, "ladder") else str(algorithm)
        self._loops = smith_line(self.parameters, backend)
        self._field = element_field(self._p, 2, backend)
        self._curve = curve_of_set(self.parameters, backend)

    def random_secret(self, seed: Seed | None = None, *, form: str = "scalar") -> XLineSecret:
        """Draw a usable secret; the same seed gives the same one.

        "scalar" gives `key_length` bytes. "pair" gives (a, b) directly, as slide 37 suggests, each
        one bit longer than p.
        """
        if form not in SECRET_FORMS:
            raise unknown("secret form", form, SECRET_FORMS)
        stream, top = Stream.seeded(seed, "xline secret"), 2 ** self._p.bit_length()
        while True:
            secret: XLineSecret = (
                stream.take(self.key_length)
                if form == "scalar"
                else (top + stream.below(top), top + stream.below(top))
            )
            if self._scalar(read_secret(secret, self.key_length, None)):
                return secret

    def public_key(self, secret: Any, *, method: str | None = None) -> bytes:
        """Return the secret's multiple of the base point, by one of `KEY_METHODS`: slide 37.

        All give the same key. The default is "edwards", the fastest, unless an algorithm is named.
        """
        if method is None:
            method = "edwards" if self.algorithm is None else "plain"
        if method not in KEY_METHODS:
            raise unknown("key method", method, KEY_METHODS)
        scalar, base = read_secret(secret, self.key_length, self.parameters.N), self.parameters.base
        if method == "edwards":
            return self._encode(self._edwards(self._scalar(scalar)))
        if method == "plain":
            return self._encode(self._apply(scalar, base))
        a, b = self._loops.decompose(scalar) if isinstance(scalar, int) else scalar
        return self._encode(self._loops.chain(a, b, base, self._chain, self._base_images))

    def public_keys(self, secrets: Iterable[Any]) -> list[bytes]:
        """Return the public key of each secret."""
        return [self.public_key(secret) for secret in read_list(secrets, "secrets")]

    def shared_secret(self, secret: Any, public: Any) -> bytes:
        """Return the encoded x of the secret applied to the other party's key, unhashed.

        A key on the twist is accepted. One of low order is refused. No cofactor is cleared.
        """
        x = self.require_valid(public)
        is_pair = isinstance(secret, tuple | list)
        by_endo = not is_pair and self.algorithm != "ladder"
        order = self.parameters.N if by_endo else self._order(x, secret if is_pair else [secret])
        return self._encode(self._apply(read_secret(secret, self.key_length, order), x))

    def shared_secrets(self, pairs: Iterable[tuple[Any, Any]]) -> list[bytes]:
        """Return `shared_secret(secret, public)` for each pair."""
        return [self.shared_secret(secret, public) for secret, public in read_pairs(pairs)]

    @under_either_root
    def validate(self, public: Any) -> bool:
        """Tell whether `shared_secret` takes this public key; `require_valid` says why not."""
        return accepts(self.require_valid, public)

    def require_valid(self, public: Any) -> Pair:
        """Return the x of a public key, or refuse it with the cause.

        Valid means the right length and range, and an order above 4, on the curve or the twist.
        """
        x = read_public(public, self.parameters, self.key_length, self.i)
        if x is None or x in self.low_order_xs:
            raise InvalidKeyError("the public key has low order: its order divides 4")
        return x

    def ladder(self, m: Any, x: Any) -> X:
        """Return x([m]P), for every integer m and every x."""
        exponent = 4 * self.parameters.N * self.parameters.N_twist  # kills both groups
        x = read_x(x, self.parameters, self.i)
        return self._loops.ladder(abs(as_scalar(m, "m", self._order(x, [m]))) % exponent, x)

    def endo(self, m: Any, x: Any, *, algorithm: str | None = None) -> X:
        """Return x([a]P + [b]psi(P)) for (a, b) = `decompose(m)`: the routine of slide 36.

        This is x([m]P) if P has order N, and in general not otherwise.
        """
        return self._loops.endo(
            as_scalar(m, "m", self.parameters.N),
            read_x(x, self.parameters, self.i),
            self._named(algorithm),
        )

    def chain(self, a: Any, b: Any, x: Any, *, algorithm: str | None = None) -> X:
        """Return x([a]P + [b]psi(P)), for a and b of either sign and at most 128 bits."""
        x = read_x(x, self.parameters, self.i)
        a, b = read_subscalars(a, b, self._order(x, [a, b]))
        return self._loops.chain(a, b, x, self._named(algorithm))

    def decompose(self, m: Any, *, twist: bool = False) -> Pair:
        """Return slide 32's positive (a, b) with a + b lambda = m mod N, or the twist's like."""
        if twist:
            return self.parameters.twist_decomposition.decompose(m)
        return self._loops.decompose(as_scalar(m, "m", self.parameters.N))

    def psi_x(self, x: Any) -> Images:
        """Return the x of psi(P), psi(P) - P and psi(P) + P: slide 35."""
        return self._loops.images(read_x(x, self.parameters, self.i))

    def psi(self, x: Any, y: Any, *, twist: bool = False) -> tuple[Pair, Pair] | None:
        """Return psi(x, y) on the curve, or psi'(x, y) on (12 / A) y^2 = f(x): slide 21."""
        image = self._curve.psi(self._point(x, y, twist), twist=twist)
        return None if image is None else self._values(image)

    @under_either_root
    def on_twist(self, x: Any) -> bool:
        """Tell whether x belongs to the twist alone. Points of order 2 lie on both curves."""
        return not y_squared(self._element(x, "x"), self._curve.A).is_square()

    def elligator(self, r: Any, *, twist: bool = False) -> tuple[Pair, Pair]:
        """Return the point (x, y) of the curve or twist that Elligator 2 gives for r in F_p(i)."""
        return self._values(self._elligator(twist).point(self._element(r, "r")))

    def elligator_inverse(self, x: Any, y: Any = None, *, twist: bool = False) -> Pair:
        """Return r, one of the two representatives r and -r of a point; half the points have none.

        Without y, x may be a public key, and y is taken as `isokat.fields.square_root` chooses.
        """
        elligator = self._elligator(twist)
        if y is None:
            x = read_public(x, self.parameters, self.key_length, self.i)
            element = self._element(x, "x")
            if not (y_squared(element, elligator.A) / elligator.B).is_square():
                raise RefusedError(f"x does not lie on the {'twist' if twist else 'curve'}")
            y = self._field.value(elligator.y(element))
        r = elligator.representative(*self._point(x, y, twist))
        if r is None:
            raise RefusedError("the point has no representative: -n x (x + A) is not a square")
        representative: Pair = self._field.value(r)
        return representative

    def curve(self) -> Any:
        """Return the set's curve as a Sage `EllipticCurve`."""
        return morphisms.elliptic_curve(self._in_sage(self.parameters.A))

    def point(self, x: Any) -> Any:
        """Return a Sage point of `curve()` above an x or a public key, with our fixed root as y."""
        E, value = self.curve(), read_public(x, self.parameters, self.key_length, self.i)
        return morphisms.point(E, value and self._in_sage(value))

    def endomorphism(self) -> Any:
        """Return psi as a Sage morphism of `curve()`: a 2-isogeny, and then Frobenius."""
        A, rho = self._in_sage(self.parameters.A), self._in_sage(self.parameters.rho)
        return smith_endomorphism(SmithCurve(A, rho, self._p), self.point(self.parameters.base))

    @cached_property
    def low_order_xs(self) -> tuple[Pair, ...]:
        """The x of the points of order 2 (0, alpha and 1 / alpha) and of order 4 (1 and -1)."""
        F, A = self._field, self._curve.A
        alpha = (F.root(A**2 - 4) - A) / F.element(2)
        return (0, 0), F.value(alpha), F.value(1 / alpha), (1, 0), (self._p - 1, 0)

    @cached_property
    def _base_images(self) -> Images:
        return self._loops.images(self.parameters.base)

    @cached_property
    def _edwards(self) -> Callable[[int], X]:
        return edwards_multiples(self.parameters, self.backend)

    @cached_property
    def _non_square(self) -> Element:
        candidates = (self._field.element((k, 1)) for k in range(self._p))
        return next(n for n in candidates if not n.is_square())

    def _elligator(self, twist: bool) -> ElligatorTwo:
        E = self._curve
        return ElligatorTwo(E.A, E.B if twist else E.one, self._non_square, self._field.root)

    def _named(self, algorithm: str | None) -> str:
        if algorithm is not None and algorithm not in tuple(CHAINS):
            raise unknown("algorithm", algorithm, CHAINS)
        return algorithm or self._chain

    def _order(self, x: X, scalars: Iterable[Any]) -> int | None:
        """Return the order of x, if a scalar is a residue, whose modulus must be a multiple."""
        if not any(map(characteristic, scalars)):
            return None
        orders = (k * N for N in (1, self.parameters.N, self.parameters.N_twist) for k in (1, 2, 4))
        return next(order for order in orders if self._loops.ladder(order, x) is None)

    def _scalar(self, secret: int | Pair) -> int:
        """Return what the secret multiplies the base point by."""
        a, b = (secret, 0) if isinstance(secret, int) else secret
        return self.parameters.decomposition.recompose(a, b)

    def _apply(self, secret: int | Pair, x: Pair) -> X:
        if self.algorithm == "ladder":
            return self.ladder(secret if isinstance(secret, int) else self._scalar(secret), x)
        if isinstance(secret, int):
            return self._loops.endo(secret, x, self._chain)
        return self._loops.chain(*secret, x, self._chain)

    def _encode(self, x: X) -> bytes:
        if x is None or x in self.low_order_xs:
            raise InvalidKeyError(
                "the result has low order: the secret is 0 modulo the key's order"
            )
        return (x[0] | x[1] << 4 * self.key_length).to_bytes(self.key_length, "little")

    def _in_sage(self, value: Pair) -> Element:
        return sage_element(value, self._p, self.i)

    def _element(self, value: Any, name: str) -> Element:
        return self._field.element(read_element(value, self._p, name, self.i))

    def _point(self, x: Any, y: Any, twist: bool) -> tuple[Element, Element]:
        E, x, y = self._curve, self._element(x, "x"), self._element(y, "y")
        if (E.B if twist else E.one) * y**2 != y_squared(x, E.A):
            raise RefusedError(f"(x, y) does not lie on the {'twist' if twist else 'curve'}")
        return x, y

    def _values(self, P: tuple[Element, Element]) -> tuple[Pair, Pair]:
        return self._field.value(P[0]), self._field.value(P[1])
