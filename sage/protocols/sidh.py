"""The SIDH key exchange of De Feo, Jao and Plut, with one prime or several on side b."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, cast

from isokat.backends.sidh import Isogenies, Planner, load_columns
from isokat.backends.sidh_loops import Curves, Fractions, SidhLoops
from isokat.base.errors import (
    InputError,
    LimitError,
    RefusedError,
    brief,
    unknown,
)
from isokat.base.integers import as_integer
from isokat.base.pickling import rebuilt
from isokat.base.randomness import Seed, Stream
from isokat.curves.strategy import evaluation_strategy, multiplication_strategy
from isokat.parameters.families.sidh import Basis, Side, SidhParameters
from isokat.parameters.registry import SetLike, lookup
from isokat.protocols import sidh_validation
from isokat.protocols.inputs import read_list, read_pairs
from isokat.protocols.sage_objects import sidh_isogeny, sidh_points
from isokat.protocols.sidh_keys import Secret, decode_public, encode_elements, read_secret

ALGORITHMS = ("plain", "crt")
STRATEGIES = ("optimal", "multiplication", "evaluation")
MAX_JOBS = 64


def other_side(side: str) -> str:
    """Return "b" for "a", and "a" for "b"."""
    return "b" if side == "a" else "a"


def crt_lift(secret: Secret, side: Side) -> int:
    """Return the n below the side's order that is each scalar modulo its own l^e."""
    N = side.order
    terms = (n * (N // m) * pow(N // m, -1, m) for n, m in zip(secret, side.orders, strict=True))
    return sum(terms) % N


def _planner(strategy: str) -> Planner | None:
    if strategy not in STRATEGIES:
        raise unknown("strategy", strategy, STRATEGIES)
    naive = multiplication_strategy if strategy == "multiplication" else evaluation_strategy
    return None if strategy == "optimal" else lambda degree, steps, pushed: naive(steps)


class SIDH:
    """SIDH on one parameter set, which may also be one of SIKE or of eSIDH.

    SIDH is broken: in 2022 Castryck and Decru, Maino and Martindale, and Robert recovered secrets
    from public keys. Nothing here protects real secrets.

    Side "a" has degree 2^e2, and side "b" odd degree. A public key is the bytes of three
    x-coordinates, and a shared secret those of a j-invariant. `strategy`, `jobs` (native threads)
    and `algorithm` (see `ESIDH`) change the time and never the result.

    >>> sidh = SIDH("sidh-p434")
    >>> alice, bob = sidh.random_secret("a", seed=1), sidh.random_secret("b", seed=2)
    >>> A, B = sidh.public_key("a", alice), sidh.public_key("b", bob)
    >>> sidh.shared_secret("a", alice, B) == sidh.shared_secret("b", bob, A)
    True
    """

    _kind: ClassVar[type[SidhParameters]] = SidhParameters

    def __init__(
        self,
        parameters: SetLike,
        *,
        backend: str = "native",
        algorithm: str | None = None,
        strategy: str = "optimal",
        jobs: int = 1,
    ) -> None:
        self.parameters = lookup(parameters, self._kind)
        self.backend, self.algorithm, self.strategy = backend, algorithm, strategy
        self.jobs = as_integer(jobs, "jobs")
        if algorithm is not None and algorithm not in ALGORITHMS:
            raise unknown("algorithm", algorithm, ALGORITHMS)
        if not 1 <= self.jobs <= MAX_JOBS:
            raise LimitError(f"jobs must lie between 1 and {MAX_JOBS}, not {brief(self.jobs)}")
        planner = _planner(strategy)
        self.isogenies = Isogenies(self.parameters.p, backend, jobs=self.jobs, planner=planner)
        self._starts: dict[tuple[int, str], tuple[Curves, list[Any], list[Fractions]]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return rebuilt(self, "algorithm", "strategy", "jobs")

    def __repr__(self) -> str:
        names = ("backend", "algorithm", "strategy", "jobs")
        options = ", ".join(f"{name}={getattr(self, name)!r}" for name in names)
        return f"{type(self).__name__}({self.parameters.name!r}, {options})"

    def random_secret(self, side: str, seed: Seed | None = None) -> Secret:
        """Draw one of the side's keys uniformly; the same seed gives the same key."""
        own = self.parameters.side(side)
        n = Stream.seeded(seed, "sidh secret", side).below(own.order)
        return tuple(n % order for order in own.orders)

    def public_key(self, side: str, secret: Any) -> bytes:
        """Divide the start curve by P + [n]Q, and return the image of the other side's basis."""
        return self.public_keys(side, [secret])[0]

    def public_keys(self, side: str, secrets: Iterable[Any]) -> list[bytes]:
        """Return the public key of each secret; a batch can be faster than one at a time."""
        own, publics = self.parameters.side(side), []
        keys = [read_secret(secret, own) for secret in read_list(secrets, "secrets")]
        for loops, batch in self.isogenies.batches(keys):
            curve, bases, points = self._start(loops, side)
            ladders = zip(bases, zip(*batch, strict=True), strict=True)
            kernels = loops.combine([(basis, ns, 1, 0) for basis, ns in ladders], self.jobs)
            _, images, refused = self._divide(loops, curve, own, kernels, points)
            if refused:
                raise InputError(f"the bases of {self.parameters.name} are not sound")
            publics += self._encode(loops, images)[: len(batch)]
        return publics

    def shared_secret(self, side: str, secret: Any, public: Any) -> bytes:
        """Validate the other side's key, and return the shared curve's j-invariant, unhashed."""
        return self.shared_secrets(side, [(secret, public)])[0]

    def shared_secrets(self, side: str, pairs: Iterable[tuple[Any, Any]]) -> list[bytes]:
        """Return `shared_secret(side, secret, public)` for each pair."""
        own, pairs = self.parameters.side(side), read_pairs(pairs)
        secrets = [read_secret(secret, own) for secret, _ in pairs]
        keys = [decode_public(public, self.parameters) for _, public in pairs]
        self._require_all_valid(own, keys)
        return cast(list[bytes], self.agree(side, secrets, keys))  # valid keys give fit kernels

    def agree(
        self, side: str, secrets: Sequence[Secret], keys: Sequence[Basis]
    ) -> list[bytes | None]:
        """Return each shared secret, or None where the kernel is unfit, without validation.

        This is for schemes such as SIKE that check a decoded key in their own way.

        :meta private:
        """
        own = self.parameters.side(side)
        shared: list[bytes | None] = []
        for loops, batch in self.isogenies.batches(list(zip(secrets, keys, strict=True))):
            points = load_columns(loops, [key for _, key in batch])
            curve = loops.curve_through(*points)
            kernels = self._kernels(loops, curve, points, own, [secret for secret, _ in batch])
            curve, _, refused = self._divide(loops, curve, own, kernels, [])
            js = self._encode(loops, [loops.j_invariant(curve)])[: len(batch)]
            shared += [None if refused >> lane & 1 else j for lane, j in enumerate(js)]
        return shared

    def validate(self, side: str, public: Any) -> bool:
        """Tell whether `public` is a valid key of that side; `require_valid` says why not."""
        try:
            self.require_valid(side, public)
        except RefusedError:
            return False
        return True

    def require_valid(self, side: str, public: Any) -> Basis:
        """Return the three x-coordinates of a public key of that side, or refuse it with the cause.

        Valid means the right length and range, a non-singular supersingular curve, and a basis of
        the other side's order. That is proved, given that p is prime. Whether a secret of the right
        degree leads to the key is not tested.
        """
        self.parameters.side(side)
        key = decode_public(public, self.parameters)
        self._require_all_valid(self.parameters.side(other_side(side)), [key])
        return key

    def curve(self, side: str, public: Any) -> Any:
        """Return the curve of a valid public key of that side, as a Sage `EllipticCurve`."""
        return self.points(side, public)[0].curve()

    def points(self, side: str, public: Any) -> tuple[Any, Any]:
        """Return the P and Q of a valid public key of that side as Sage points, up to one sign."""
        return sidh_points(self.parameters.p, self.require_valid(side, public))

    def basis(self, side: str) -> tuple[Any, Any]:
        """Return that side's P and Q on the start curve as Sage points, up to one sign."""
        return sidh_points(self.parameters.p, self.parameters.side(side).basis)

    def isogeny(self, side: str, secret: Any, public: Any = None) -> Any:
        """Return the secret's Sage isogeny from the start curve, or from the other side's key."""
        own = self.parameters.side(side)
        basis = own.basis if public is None else self.require_valid(other_side(side), public)
        return sidh_isogeny(self.parameters.p, basis, own, crt_lift(read_secret(secret, own), own))

    def _require_all_valid(self, torsion: Side, keys: Sequence[Basis]) -> None:
        for loops, batch in self.isogenies.batches(list(dict.fromkeys(keys))):
            for fault in sidh_validation.faults(loops, self.parameters, torsion, batch):
                if fault:
                    raise fault

    def _start(self, loops: SidhLoops, side: str) -> tuple[Curves, list[Any], list[Fractions]]:
        """Return the start curve, a ladder's basis for each prime, and the other side's points."""
        if (loops.lanes, side) not in self._starts:
            own, other = self.parameters.side(side), self.parameters.side(other_side(side))
            curve, bases = loops.curves([self.parameters.start_curve]), []
            for order in own.orders:  # P3 is the multiple of S that is S modulo 3^e3 and 0 else
                m = crt_lift(tuple(int(order == each) for each in own.orders), own)
                part = [loops.multiply(curve, P, m) for P in load_columns(loops, [own.basis])]
                bases.append(loops.basis(curve, part[0], part[1], part[2], order.bit_length()))
            self._starts[loops.lanes, side] = curve, bases, load_columns(loops, [other.basis])
        return self._starts[loops.lanes, side]

    def _kernels(
        self,
        loops: SidhLoops,
        curve: Curves,
        points: Sequence[Fractions],
        own: Side,
        secrets: Sequence[Secret],
    ) -> list[Fractions]:
        """Return a generator for each prime's part, each to be pushed through the parts before."""
        basis = loops.basis(curve, *points)
        scalars = list(zip(*secrets, strict=True))
        if len(own.powers) == 1:
            return loops.combine([(basis, scalars[0], 1, 0)])
        three, five = own.powers
        if self.algorithm == "crt" or (self.algorithm is None and self.jobs == 1):
            [K] = loops.combine([(basis, [crt_lift(secret, own) for secret in secrets], 1, 0)])
            return [loops.multiply(curve, K, *five), K]
        return loops.combine([(basis, scalars[0], *five), (basis, scalars[1], *three)], self.jobs)

    def _divide(
        self,
        loops: SidhLoops,
        curve: Curves,
        own: Side,
        kernels: Sequence[Fractions],
        points: Sequence[Fractions],
    ) -> tuple[Curves, list[Fractions], int]:
        pending, refused = [*kernels, *points], 0
        for ell, e in own.powers:
            K, *rest = pending
            curve, pending, lanes = self.isogenies.quotient(loops, curve, K, ell, e, rest)
            refused |= lanes
        return curve, pending, refused

    def _encode(self, loops: SidhLoops, fractions: Sequence[Fractions]) -> list[bytes]:
        """Return each lane's values as bytes. Only a refused lane can hold an infinite one."""
        rows = zip(*loops.affine(fractions), strict=True)
        return [encode_elements((x or (0, 0) for x in row), self.parameters) for row in rows]
