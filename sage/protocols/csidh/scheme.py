"""The CSIDH key exchange of Castryck, Lange, Martindale, Panny and Renes, and its variants.

See Castryck et al., "CSIDH: An Efficient Post-Quantum Commutative Group Action" (IACR ePrint
2018/383).
"""

from collections.abc import Iterable
from functools import cached_property, partial
from typing import Any, cast

from isokat.backends.line import prime_line
from isokat.base.errors import InputError, InvalidCurveError, accepts, unknown
from isokat.base.randomness import Seed, Stream
from isokat.curves.morphisms import elliptic_curve
from isokat.fields.finite import prime_field
from isokat.parameters.families.csidh import CsidhParameters
from isokat.parameters.key_spaces import KeySet
from isokat.parameters.registry import SetLike, lookup
from isokat.parameters.schedule import AnySchedule
from isokat.protocols.csidh.algorithms import ALGORITHMS, ConstantTime
from isokat.protocols.csidh.backend import DrawResidue, class_action_for
from isokat.protocols.csidh.backend_constant_time import constant_time_action_for
from isokat.protocols.csidh.keys import (
    CurveWithTwoTorsion,
    Exponents,
    PublicKey,
    TwoTorsionKey,
    read_coefficient,
    read_exponents,
    read_two_torsion,
)
from isokat.protocols.ctidh_sampler import ShakeReader, sample_key
from isokat.protocols.inputs import read_list, read_pairs
from isokat.protocols.scheme_base import SchemeBase

KEY_FORMS = ("curve", "curve-and-point", "point")


def secret_stream(seed: Seed | None) -> Stream:
    """Return the randomness behind a key."""
    return Stream.seeded(seed, "csidh secret")


def walk_stream(seed: Seed) -> Stream:
    """Return the randomness behind the points of a walk."""
    return Stream("csidh walk", seed)


class CSIDH(SchemeBase):
    """CSIDH on one parameter set. Not constant time, and not for real secrets.

    `algorithm` names a paper's method, such as "castryck"; without it the fastest runs. All give
    the same curves. A curve or public key may be an integer A, a field element, a Sage curve in
    any Weierstrass form, or one of Heo's forms.

    "mcr", "onuki" and "dummy-free" take only keys within their `bounds`: one for each prime, or
    one for all. `batching` is SIMBA's (batches, merge_after), with the order of the primes as an
    optional third entry. For "ctidh", `batching` lists the sizes of the batches and `bounds` their
    bounds. `schedule` holds the values in use, and is None for the other algorithms.

    >>> csidh = CSIDH("csidh-toy")
    >>> csidh.action(0, [1, 0, 0])
    158
    >>> alice, bob = csidh.random_secret(seed="alice"), csidh.random_secret(seed="bob")
    >>> A, B = csidh.public_keys([alice, bob])
    >>> csidh.shared_secret(alice, B) == csidh.shared_secret(bob, A)
    True
    """

    _options = ("algorithm", "bounds", "batching")

    def __init__(
        self,
        parameters: SetLike,
        *,
        backend: str = "native",
        algorithm: str | None = None,
        bounds: Any = None,
        batching: Any = None,
    ) -> None:
        self.parameters = lookup(parameters, CsidhParameters)
        self.backend = backend
        self.algorithm = algorithm
        if algorithm is not None and algorithm not in tuple(ALGORITHMS):
            raise unknown("algorithm", algorithm, ALGORITHMS)
        self._method = ALGORITHMS[algorithm or "meyer-reith"]
        if self._method.needs_surface:
            self._require_surface(f"the algorithm {algorithm}")
        self.schedule: AnySchedule | None = None
        if algorithm is not None and isinstance(self._method, ConstantTime):
            self.schedule = self._method.schedule(self.parameters, algorithm, bounds, batching)
        elif bounds is not None or batching is not None:
            raise InputError(
                "bounds and batching belong to the algorithms mcr, onuki, dummy-free and ctidh"
            )
        self.bounds = self.schedule and self.schedule.bounds
        self.batching = self.schedule and self.schedule.batching
        self._line = prime_line(self.parameters.p, backend)
        self._loops = class_action_for(self.parameters, backend)

    @property
    def key_space(self) -> tuple[range, ...]:
        """The exponents that `random_secret` draws at each prime.

        A constant-time algorithm takes no others. CTIDH also bounds their sum in each batch.
        """
        return tuple(self._keys.ranges)

    @cached_property
    def _keys(self) -> KeySet:
        return self.parameters.keys if self.schedule is None else self.schedule.keys

    def random_secret(self, seed: Seed | None = None) -> Exponents:
        """Draw a key uniformly from the key space; the same seed gives the same key.

        That is the space of a constant-time algorithm, or else the set's own, which on a ctidh set
        is CTIDH's. There the key is the one that the authors' sampler draws from SHAKE256(seed).
        """
        if batches := self._keys.batches:
            return sample_key([(len(batch), bound) for batch, bound in batches], ShakeReader(seed))
        return tuple(self._keys.uniform(secret_stream(seed)))

    def public_key(self, secret: Any, *, form: str | None = None) -> PublicKey:
        """Apply a secret to the start curve.

        On the surface, `form` picks among the three of Heo et al., section 4.2: "curve" (A),
        "curve-and-point" (the default for heo-exchange) and "point".
        """
        form = form or ("curve-and-point" if self.algorithm == "heo-exchange" else "curve")
        if form not in KEY_FORMS:
            raise unknown("key form", form, KEY_FORMS)
        if form == "curve":
            return self.action(self.parameters.start, secret)
        self._require_surface(f"the key form {form!r}")
        key = self.action_with_two_torsion(self.parameters.start, secret)
        if form == "point":
            alpha = self._line.multiply(key.X, self._line.invert(key.Z))
            return TwoTorsionKey(alpha, self.parameters.p)
        return key

    def public_keys(self, secrets: Iterable[Any]) -> list[PublicKey]:
        """Return the public key of each secret; a batch can be faster than one at a time."""
        secrets = read_list(secrets, "secrets")
        if self.algorithm == "heo-exchange":
            return [self.public_key(secret) for secret in secrets]
        return list(self.actions((self.parameters.start, secret) for secret in secrets))

    def shared_secret(self, secret: Any, public: Any) -> int:
        """Validate the other party's key, and return the shared curve's A, unhashed."""
        return self.action(public, secret)

    def shared_secrets(self, pairs: Iterable[tuple[Any, Any]]) -> list[int]:
        """Return `shared_secret(secret, public)` for each pair."""
        return self.actions((public, secret) for secret, public in read_pairs(pairs))

    def action(self, curve: Any, exponents: Any, *, seed: Seed = "") -> int:
        """Apply any exponents to any valid curve, and return the image's A.

        A constant-time algorithm refuses a key outside its space. `seed` chooses the random points
        of the walk, on which the result does not depend.
        """
        return self.actions([(curve, exponents)], seed=seed)[0]

    def actions(self, pairs: Iterable[tuple[Any, Any]], *, seed: Seed = "") -> list[int]:
        """Return `action(curve, exponents)` for each pair."""
        pairs = read_pairs(pairs)
        keys = [self.read_secret(exponents) for _, exponents in pairs]
        curves = [read_coefficient(curve, self.parameters.p) for curve, _ in pairs]
        for A in dict.fromkeys(curves):
            self.require_valid(A)
        if isinstance(self._method, ConstantTime):
            schedule = cast(AnySchedule, self.schedule)
            act = constant_time_action_for(
                self.parameters, schedule, self._method.walk, self.backend
            )
            return act(curves, keys, walk_stream(seed))
        sample = self._sampler(seed)
        if self.algorithm is None:
            return self._loops.act_fastest(curves, keys, sample)
        step = self._method.step
        points = [
            self._two_torsion(given, A) if step == "two-torsion" else None
            for (given, _), A in zip(pairs, curves, strict=True)
        ]
        walks = zip(curves, points, keys, strict=True)
        return [self._loops.act(A, T, exponents, step, sample)[0] for A, T, exponents in walks]

    def action_with_two_torsion(self, curve: Any, exponents: Any) -> CurveWithTwoTorsion:
        """Act by Heo's method, and return the image of the two-torsion point too.

        The point is the one that `curve` carries, or else `two_torsion(curve)`.
        """
        self._require_surface("the two-torsion method")
        key, A = self.read_secret(exponents), self.require_valid(curve)
        T = self._two_torsion(curve, A)
        image, pushed = self._loops.act(A, T, key, "two-torsion", self._sampler(""))
        return CurveWithTwoTorsion(image, *(pushed or T))

    def two_torsion(self, curve: Any) -> int:
        """Return alpha = (-A + sqrt(A^2 - 4)) / 2 of a valid curve, with the even square root."""
        self._require_surface("two_torsion")
        return self._two_torsion(None, self.require_valid(curve))[0]

    def validate(self, curve: Any) -> bool:
        """Tell whether a curve is a valid public key; `require_valid` says why not."""
        return accepts(self.require_valid, curve)

    def require_valid(self, curve: Any) -> int:
        """Return the A of a valid public key, or raise `InvalidCurveError` with the reason.

        Valid means reduced, non-singular, supersingular, and on the level and in the orbit of the
        start curve. The verdict is proved, given that p is prime.
        """
        p, is_square = self.parameters.p, self._line.is_square
        A = read_coefficient(curve, p)
        if self.parameters.start == A:
            return A
        if not 0 <= A < p:
            raise InvalidCurveError("unreduced coefficient: A must lie in [0, p)")
        if A in (2, p - 2):
            raise InvalidCurveError("singular curve: A^2 = 4")
        if not self._loops.is_supersingular(A):
            raise InvalidCurveError("ordinary curve: it is not supersingular")
        if p % 8 == 3:  # every supersingular Montgomery curve lies on the floor
            return A
        on_surface = is_square((A * A - 4) % p)
        if on_surface != self.parameters.on_surface:
            found, wanted = ("surface", "floor") if on_surface else ("floor", "surface")
            raise InvalidCurveError(f"wrong level: the curve is on the {found}, not the {wanted}")
        if on_surface and is_square((A + 2) % p):
            raise InvalidCurveError("wrong orbit: A + 2 and A - 2 must both be non-squares")
        return A

    def read_secret(self, secret: Any) -> Exponents:
        """Return the exponents of a key that the algorithm takes, or raise with the reason."""
        return read_exponents(secret, self.parameters, self.schedule)

    def curve(self, public: Any) -> Any:
        """Return a valid public key as a Sage `EllipticCurve`."""
        return elliptic_curve(prime_field(self.parameters.p)(self.require_valid(public)))

    def isogeny(self, curve: Any, exponents: Any) -> Any:
        """Return the walk of `action` as an `Isogeny`, whose `factors()` are its steps."""
        from isokat.isogenies.schemes import csidh_isogeny  # which loads Sage

        E, key = self.curve(curve), self.read_secret(exponents)
        return csidh_isogeny(E, self.parameters.primes, key, self.backend)

    def _sampler(self, seed: Seed) -> DrawResidue:
        return partial(walk_stream(seed).below, self.parameters.p)

    def _two_torsion(self, given: Any, A: int) -> tuple[int, int]:
        """Return the point that a key carries, or compute one: line 1 of Heo's Algorithm 1."""
        p = self.parameters.p
        if carried := read_two_torsion(given, p):
            return carried
        root = self._line.square_root((A * A - 4) % p)
        if root is None:
            raise InvalidCurveError("the curve has no rational two-torsion point other than (0, 0)")
        return (root - A) * (p + 1) // 2 % p, 1

    def _require_surface(self, what: str) -> None:
        if not self.parameters.on_surface:
            raise InputError(
                f"{what} needs a rational two-torsion point other than (0, 0), and the curves of "
                f"{self.parameters.name} have none; use a set on the surface, such as heo-511"
            )
