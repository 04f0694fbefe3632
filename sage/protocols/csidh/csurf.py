"""CSURF: CSIDH on the surface, where the prime 2 acts too, with or without radical isogenies.

See Castryck and Decru, "CSIDH on the surface" (IACR ePrint 2019/1404). Castryck, Decru and
Vercauteren, "Radical Isogenies" (IACR ePrint 2020/1108).
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from isokat import _sage
from isokat.backends.elements import element_field
from isokat.backends.line import least_kernel, prime_line
from isokat.base.errors import InputError, InvalidCurveError, accepts, unknown
from isokat.base.randomness import Seed, Stream
from isokat.curves import minus_model, radical
from isokat.curves.montgomery_models import completed_square, models
from isokat.fields.encoding import coordinates
from isokat.fields.ring import Element
from isokat.parameters.families.csurf import CsurfParameters
from isokat.parameters.registry import SetLike, lookup
from isokat.protocols.csidh.keys import read_exponents, read_residue
from isokat.protocols.csidh.scheme import CSIDH
from isokat.protocols.scheme_base import SchemeBase

ALGORITHMS = ("radical", "velu")


class SurfaceStep(NamedTuple):
    """One isogeny, and the a of its image.

    `kernel` is the x of a generator: on the minus model for degree 2, and otherwise on the floor
    curve below it.
    """

    degree: int
    kernel: int
    a: int


@_sage.without_primality_proofs()
def _minus_coefficient(E: Any) -> Any:
    """Return the a of a curve in any Weierstrass form. On the surface there is just one."""
    if E.base_ring().degree() != 1:
        raise InputError("convert the curve to one over F_p: over an extension, its twist is lost")
    for a, s, _ in models(completed_square(E), -1):
        if s.is_square():
            return a
    raise InvalidCurveError("the curve has no model y^2 = x^3 + a x^2 - x over F_p")


class CSURF(SchemeBase):
    """CSURF on one parameter set. Not constant time, and not for real secrets.

    A curve is the a of y^2 = x^3 + a x^2 - x: an integer, a field element or a Sage curve of that
    form. A key's first exponent is for the prime 2. `algorithm` is "radical", the default, or
    "velu". Both give the same curves.

    >>> csurf = CSURF("csurf-toy")
    >>> csurf.action(0, [1, 0, 0, 0])
    221
    >>> alice, bob = csurf.random_secret(seed="alice"), csurf.random_secret(seed="bob")
    >>> a, b = csurf.public_key(alice), csurf.public_key(bob)
    >>> csurf.shared_secret(alice, b) == csurf.shared_secret(bob, a)
    True
    """

    _options = ("algorithm",)

    def __init__(
        self, parameters: SetLike, *, backend: str = "native", algorithm: str | None = None
    ) -> None:
        self.parameters = lookup(parameters, CsurfParameters)
        if algorithm is not None and algorithm not in ALGORITHMS:
            raise unknown("algorithm", algorithm, ALGORITHMS)
        self.backend, self.algorithm = backend, algorithm
        self._field = element_field(self.parameters.p, 1, backend).field
        self._line = prime_line(self.parameters.p, backend)
        self._floor = CSIDH(self.parameters.floor, backend=backend)

    def random_secret(self, seed: Seed | None = None) -> tuple[int, ...]:
        """Draw a key uniformly within the set's bounds; the same seed gives the same key."""
        stream = Stream.seeded(seed, "csurf secret")
        return tuple(stream.between(-bound, bound) for bound in self.parameters.bounds)

    def public_key(self, secret: Any) -> int:
        """Apply a secret to the start curve, a = 0."""
        return self.action(0, secret)

    def shared_secret(self, secret: Any, public: Any) -> int:
        """Validate the other party's key, and return the shared curve's a, unhashed."""
        return self.action(public, secret)

    def action(self, curve: Any, exponents: Any) -> int:
        """Apply any exponents to any valid curve, and return the image's a."""
        e, a = self._read_secret(exponents), self.require_valid(curve)
        by_roots = self.algorithm != "velu"
        a = self._apply(radical.walk_two if by_roots else minus_model.walk_two, a, e.pop(2))
        A = self._apply(minus_model.to_floor, a)
        for N in radical.ODD_DEGREES:
            if by_roots and e.get(N):
                A, e[N] = self._radical_walk(N, A, e[N]), 0
        A = self._floor.action(A, list(e.values()))
        return self._apply(minus_model.from_floor, A)

    def steps(self, curve: Any, exponents: Any) -> Iterator[SurfaceStep]:
        """Yield the isogenies of `action` one by one, smallest prime first."""
        e, a, p = self._read_secret(exponents), self.require_valid(curve), self.parameters.p
        for ell, n in e.items():
            sign = 1 if n > 0 else -1
            for _ in range(abs(n)):
                if ell == 2:
                    x = sign * self._apply(minus_model.halvable_x, sign * a) % p
                    a = self._apply(minus_model.walk_two, a, sign)
                else:
                    A = self._apply(minus_model.to_floor, a)
                    x = least_kernel(self._line, p, A, ell, sign)
                    image, _ = self._line.odd_isogeny(A, ell, x, [])
                    a = self._apply(minus_model.from_floor, image)
                yield SurfaceStep(ell, x, a)

    def validate(self, curve: Any) -> bool:
        """Tell whether a curve is a valid public key; `require_valid` says why not."""
        return accepts(self.require_valid, curve)

    def require_valid(self, curve: Any) -> int:
        """Return the a of a valid public key, or raise `InvalidCurveError` with the reason.

        Valid means reduced and supersingular. The verdict is proved, given that p is prime. No
        curve of this form is singular, since -4 is not a square.
        """
        p, a = self.parameters.p, self._read_curve(curve)
        if not 0 <= a < p:
            raise InvalidCurveError("unreduced coefficient: a must lie in [0, p)")
        if not self._line.is_square((a * a + 4) % p):
            raise InvalidCurveError("not on the surface: a^2 + 4 is not a square")
        self._floor.require_valid(self._apply(minus_model.to_floor, a))
        return a

    def floor_coefficient(self, curve: Any) -> int:
        """Return the Montgomery coefficient A of the floor curve below a valid curve."""
        return self._apply(minus_model.to_floor, self.require_valid(curve))

    def surface_coefficient(self, curve: Any) -> int:
        """Return a valid curve's own Montgomery coefficient, as `CSIDH` on the surface takes it."""
        return self._apply(minus_model.to_orbit_one, self.require_valid(curve))

    def _apply(self, function: Callable[..., Element], value: int, *others: int) -> int:
        return coordinates(function(self._field(value), *others))[0]

    def _radical_walk(self, N: int, A: int, steps: int) -> int:
        F, p = self._field, self.parameters.p
        if steps < 0:
            return -self._radical_walk(N, -A % p, -steps) % p
        x = least_kernel(self._line, p, A, N, 1)
        return coordinates(radical.walk_odd(N, F(A), F(x), steps))[0]

    def _read_curve(self, curve: Any) -> int:
        if hasattr(curve, "a_invariants"):
            if curve.base_ring().characteristic() != self.parameters.p:
                raise InvalidCurveError("the curve lies over another field than the set's F_p")
            a1, a2, a3, a4, a6 = curve.a_invariants()
            curve = a2 if (a1, a3, a4, a6) == (0, 0, -1, 0) else _minus_coefficient(curve)
        return read_residue(curve, self.parameters.p, "a")

    def _read_secret(self, secret: Any) -> dict[int, int]:
        exponents = read_exponents(secret, self.parameters)
        return dict(zip(self.parameters.primes, exponents, strict=True))
