"""The SIDH key exchange of De Feo, Jao and Plut, with one prime or several on side b.

This module reads and validates. The scheme itself is `isokat.curves.sidh`.
"""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, cast

from isokat.backends import choose
from isokat.backends.sidh import Isogenies
from isokat.base.errors import InvalidKeyError, LimitError, accepts, unknown
from isokat.base.integers import as_between
from isokat.base.randomness import Seed, Stream
from isokat.curves.sidh import Planner
from isokat.curves.strategy import evaluation_strategy, multiplication_strategy
from isokat.fields.encoding import read_root
from isokat.parameters.families.sidh import Basis, Side, SidhParameters, other_side
from isokat.parameters.registry import SetLike, lookup
from isokat.protocols.either_root import under_either_root
from isokat.protocols.inputs import read_list, read_pairs
from isokat.protocols.sage_objects import sidh_isogeny, sidh_points
from isokat.protocols.scheme_base import SchemeBase
from isokat.protocols.sidh.backend import NativeExchange, ReferenceExchange
from isokat.protocols.sidh.keys import Scalars, decode_public, encode_elements, read_secret

ALGORITHMS = ("plain", "crt")
STRATEGIES = ("optimal", "multiplication", "evaluation")
MAX_JOBS = 64


def _planner(strategy: str) -> Planner | None:
    if strategy not in STRATEGIES:
        raise unknown("strategy", strategy, STRATEGIES)
    naive = multiplication_strategy if strategy == "multiplication" else evaluation_strategy
    return None if strategy == "optimal" else lambda degree, steps, pushed: naive(steps)


class SIDH(SchemeBase):
    """SIDH on one parameter set, which may also be one of SIKE or of eSIDH.

    SIDH is broken: in 2022 Castryck and Decru, Maino and Martindale, and Robert recovered secrets
    from public keys. Nothing here protects real secrets.

    Side "a" has degree 2^e2, and side "b" odd degree. A public key is the bytes of three
    x-coordinates, and a shared secret those of a j-invariant. `strategy`, `jobs` (native threads)
    and `algorithm` (see `ESIDH`) change the time and never the result.

    `i` is the root of -1 that you took for i in a field of your own. Sage objects then go in and
    come out over that field.

    >>> sidh = SIDH("sidh-p434")
    >>> alice, bob = sidh.random_secret("a", seed=1), sidh.random_secret("b", seed=2)
    >>> A, B = sidh.public_key("a", alice), sidh.public_key("b", bob)
    >>> sidh.shared_secret("a", alice, B) == sidh.shared_secret("b", bob, A)
    True
    """

    _options = ("algorithm", "strategy", "jobs", "i")
    _kind: ClassVar[type[SidhParameters]] = SidhParameters

    def __init__(
        self,
        parameters: SetLike,
        *,
        backend: str = "native",
        algorithm: str | None = None,
        strategy: str = "optimal",
        jobs: int = 1,
        i: Any = None,
    ) -> None:
        self.parameters = lookup(parameters, self._kind)
        self.backend, self.algorithm, self.strategy = backend, algorithm, strategy
        self.jobs = as_between(jobs, "jobs", 1, MAX_JOBS, LimitError)
        self.i = read_root(i, self.parameters.p)
        if algorithm is not None and algorithm not in ALGORITHMS:
            raise unknown("algorithm", algorithm, ALGORITHMS)
        planner = _planner(strategy)
        self.isogenies = Isogenies(self.parameters.p, backend, jobs=self.jobs, planner=planner)
        by_crt = algorithm == "crt" or (algorithm is None and self.jobs == 1)
        exchange = choose(backend, native=NativeExchange, reference=ReferenceExchange)
        self._exchange = exchange(self.parameters, self.isogenies, by_crt)

    def random_secret(self, side: str, seed: Seed | None = None) -> Scalars:
        """Draw one of the side's keys uniformly; the same seed gives the same key.

        On a SIKE set it is one of SIKE's keys, which stay below a power of 2.
        """
        own = self.parameters.side(side)
        n = Stream.seeded(seed, "sidh secret", side).below(self.parameters.secret_count(side))
        return tuple(n % order for order in own.orders)

    def public_key(self, side: str, secret: Any) -> bytes:
        """Divide the start curve by P + [n]Q, and return the image of the other side's basis."""
        return self.public_keys(side, [secret])[0]

    def public_keys(self, side: str, secrets: Iterable[Any]) -> list[bytes]:
        """Return the public key of each secret; a batch can be faster than one at a time."""
        own = self.parameters.side(side)
        keys = [read_secret(secret, own) for secret in read_list(secrets, "secrets")]
        publics = self._exchange.public_keys(side, keys)
        return [encode_elements(public, self.parameters) for public in publics]

    def shared_secret(self, side: str, secret: Any, public: Any) -> bytes:
        """Validate the other side's key, and return the shared curve's j-invariant, unhashed."""
        return self.shared_secrets(side, [(secret, public)])[0]

    def shared_secrets(self, side: str, pairs: Iterable[tuple[Any, Any]]) -> list[bytes]:
        """Return `shared_secret(side, secret, public)` for each pair."""
        return self._shared_secrets(side, read_pairs(pairs))

    @under_either_root
    def _shared_secrets(self, side: str, pairs: Sequence[tuple[Any, Any]]) -> list[bytes]:
        own = self.parameters.side(side)
        secrets = [read_secret(secret, own) for secret, _ in pairs]
        keys = [decode_public(public, self.parameters, self.i) for _, public in pairs]
        self._require_all_valid(own, keys)
        return cast(list[bytes], self.agree(side, secrets, keys))  # valid keys give fit kernels

    def agree(
        self, side: str, secrets: Sequence[Scalars], keys: Sequence[Basis]
    ) -> list[bytes | None]:
        """Return each shared secret, or None where the kernel is unfit, without validation.

        This is for schemes such as SIKE that check a decoded key in their own way.

        :meta private:
        """
        js = self._exchange.agree(side, secrets, keys)
        return [j and encode_elements([j], self.parameters) for j in js]

    @under_either_root
    def validate(self, side: str, public: Any) -> bool:
        """Tell whether `public` is a valid key of that side; `require_valid` says why not."""
        return accepts(self.require_valid, side, public)

    @under_either_root
    def require_valid(self, side: str, public: Any) -> Basis:
        """Return the three x-coordinates of a public key of that side, or refuse it with the cause.

        Valid means the right length and range, a non-singular supersingular curve, and a basis of
        the other side's order. That is proved, given that p is prime. Whether a secret of the right
        degree leads to the key is not tested.
        """
        self.parameters.side(side)
        key = decode_public(public, self.parameters, self.i)
        self._require_all_valid(self.parameters.side(other_side(side)), [key])
        return key

    def curve(self, side: str, public: Any) -> Any:
        """Return the curve of a valid public key of that side, as a Sage `EllipticCurve`."""
        return self.points(side, public)[0].curve()

    @under_either_root
    def points(self, side: str, public: Any) -> tuple[Any, Any]:
        """Return the P and Q of a valid public key of that side as Sage points, up to one sign."""
        return sidh_points(self.parameters.p, self.require_valid(side, public), self.i)

    def basis(self, side: str) -> tuple[Any, Any]:
        """Return that side's P and Q on the start curve as Sage points, up to one sign."""
        return sidh_points(self.parameters.p, self.parameters.side(side).basis, self.i)

    def isogeny(self, side: str, secret: Any, public: Any = None) -> Any:
        """Return the secret's Sage isogeny from the start curve, or from the other side's key."""
        own = self.parameters.side(side)
        P, Q = self.basis(side) if public is None else self.points(other_side(side), public)
        n = own.crt_lift(read_secret(secret, own))
        return sidh_isogeny(P, Q, own, n, self.backend)

    def _require_all_valid(self, torsion: Side, keys: Sequence[Basis]) -> None:
        if torsion.order == 4 and any((0, 0) in key for key in keys):  # as any double is
            raise InvalidKeyError("dependent points, or one of the wrong order: x = 0 has order 2")
        self._exchange.require_bases(torsion, list(dict.fromkeys(keys)))
