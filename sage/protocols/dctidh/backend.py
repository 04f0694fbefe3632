"""dCTIDH's action and seeds on either backend.

The reference runs the authors' constant schedule. The native backend reaches the same curve by the
fastest plain action, which skips the dummies.
"""

from collections.abc import Iterator, Sequence
from functools import partial

from isokat.backends import choose
from isokat.backends.elements import element_field
from isokat.base.notes import Note, unnoted
from isokat.base.randomness import Stream
from isokat.curves.dctidh import SlotResult, walk
from isokat.curves.dctidh_layout import Choice
from isokat.curves.dctidh_seeds import is_good_seed, seed_points
from isokat.curves.supersingular import has_p_plus_one_points
from isokat.curves.xline import montgomery_curve
from isokat.fields.finite import prime_field
from isokat.native import core
from isokat.parameters.families.dctidh import SEED_BYTES, DctidhParameters
from isokat.protocols.dctidh.backend_sieve import PairingSieve


def _candidates(p: int) -> range:
    """u and -u name the same points, so the least good seed is below p / 2."""
    return range(2, min(p // 2 + 1, 256**SEED_BYTES))


class ReferenceSeededAction:
    """The loops on Sage's elements. Each A is reduced and not singular. A seed is a residue."""

    def __init__(self, parameters: DctidhParameters) -> None:
        self.parameters, self.field = parameters, prime_field(parameters.p)

    def points(self, A: int, u: int) -> tuple[int, int]:
        """Return x(T_+) and x(T_-), for u other than 0, 1 and -1."""
        T_plus, T_minus = seed_points(self.field(A), self.field(u))
        return int(T_plus.X), int(T_minus.X)

    def is_good(self, A: int, u: int) -> bool:
        """Tell whether the seed is good, which proves the curve supersingular."""
        F, parameters = self.field, self.parameters
        return is_good_seed(F(A), F(u), p=parameters.p, primes=parameters.primes)

    def least_seed(self, A: int) -> int | None:
        """Return the least good seed of a supersingular curve. A tiny field may have none."""
        return next((u for u in _candidates(self.parameters.p) if self.is_good(A, u)), None)

    def is_supersingular(self, A: int) -> bool:
        """Decide it without a seed, with proof."""
        return has_p_plus_one_points(self.field, A, self.parameters.order_factors)

    def act(self, A: int, u: int, key: Sequence[Choice]) -> int:
        """Apply a key to a curve with a good seed."""
        *_, last = slot_results(self.parameters, "reference", A, u, key)
        return int(last.curve.affine())


class NativeSeededAction:
    """The same on the native loops."""

    def __init__(self, parameters: DctidhParameters) -> None:
        self._p, self._primes = p, primes = parameters.p, parameters.primes
        self._action = core.ClassAction(p, primes, parameters.order_factors)
        self._test = core.SeedTest(p, primes, parameters.layout.cofactor)

    def points(self, A: int, u: int) -> tuple[int, int]:
        p = self._p
        x = A * pow(u * u - 1, -1, p) % p if A else u
        other = (-x - A) % p
        return (other, x) if core.jacobi_symbol(((x + A) * x + 1) * x, p) < 0 else (x, other)

    def is_good(self, A: int, u: int) -> bool:
        return 1 < u < self._p - 1 and self._test.have_full_order(A, *self.points(A, u))

    def least_seed(self, A: int) -> int | None:
        sieves = [PairingSieve(self._p, A, side, self._primes) for side in (1, -1)]
        candidates, lanes = _candidates(self._p), sieves[0].lanes
        for first in candidates[::lanes]:
            left = {u: self.points(A, u) for u in range(first, min(first + lanes, candidates.stop))}
            for side, sieve in enumerate(sieves):
                verdicts = sieve.passes([xs[side] for xs in left.values()]) if left else []
                left = {u: left[u] for u, passes in zip(left, verdicts, strict=True) if passes}
            for u in left:
                if self.is_good(A, u):
                    return u
        return None

    def is_supersingular(self, A: int) -> bool:
        return self._action.is_supersingular(A)

    def act(self, A: int, u: int, key: Sequence[Choice]) -> int:
        signs, sample = dict(key), partial(Stream("dctidh points").below, self._p)
        exponents = [signs.get(ell, 0) for ell in self._primes]
        return self._action.act_fastest([A], [exponents], sample)[0]


SeededAction = ReferenceSeededAction | NativeSeededAction


def seeded_action(parameters: DctidhParameters, backend: str) -> SeededAction:
    """Return the loops for a set."""
    return choose(backend, native=NativeSeededAction, reference=ReferenceSeededAction)(parameters)


def slot_results(
    parameters: DctidhParameters,
    backend: str,
    A: int,
    u: int,
    key: Sequence[Choice],
    *,
    note: Note = unnoted,
) -> Iterator[SlotResult]:
    """Run the constant schedule on a backend's field elements. The native ones need no Sage."""
    F = element_field(parameters.p, 1, backend).field
    return walk(parameters.layout, montgomery_curve(F, A), seed_points(F(A), F(u)), key, note=note)
