"""One SIDH or eSIDH exchange with the wall-clock time of each operation, to judge threads by."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import median
from typing import Any, NamedTuple

from isokat.base.randomness import Seed
from isokat.base.tables import Table, Tabular
from isokat.base.timing import interleave
from isokat.parameters.families.sidh import SIDES, other_side
from isokat.protocols.sidh import SIDH

_ROUNDS = 5


class Party(NamedTuple):
    """One side's values, in hex, and its times."""

    side: str
    secret: list[str]
    public: str
    shared: str
    public_key_ms: float
    shared_secret_ms: float


@dataclass(frozen=True, repr=False)
class TimedExchange(Tabular):
    """Both parties of an exchange, under the scheme that is described."""

    scheme: str
    parties: Sequence[Party]

    @property
    def agreed(self) -> bool:
        """Whether both found the same secret."""
        return len({party.shared for party in self.parties}) == 1

    def tables(self) -> Sequence[Table]:
        times = [
            (party.side, f"{party.public_key_ms:.3g}", f"{party.shared_secret_ms:.3g}")
            for party in self.parties
        ]
        notes = [
            line
            for side, secret, public, shared, *_ in self.parties
            for line in (
                f"secret {side} = {', '.join(secret)}",
                f"public {side} = {public}",
                f"shared {side} = {shared}",
            )
        ]
        notes.append("PASS: both sides agree" if self.agreed else "FAIL: the sides disagree")
        headings = ("side", "public key, ms", "validation and agreement, ms")
        return [Table(self.scheme, headings, times, notes)]

    def to_json(self) -> dict[str, Any]:
        """Return the report that `--json` prints."""
        parties = [party._asdict() for party in self.parties]
        return {"scheme": self.scheme, "passed": self.agreed, "parties": parties}


def _timed(operation: Callable[[], bytes]) -> tuple[bytes, float]:
    result = operation()  # also plans the strategies
    [seconds] = interleave({"": lambda _: operation()}, _ROUNDS, clock=time.perf_counter).values()
    return result, 1000 * median(seconds)


def timed_exchange(sidh: SIDH, seed: Seed | None = None) -> TimedExchange:
    """Run an exchange. Each time is the median of five runs."""
    secrets = {side: sidh.random_secret(side, seed) for side in SIDES}
    keys = {side: _timed(partial(sidh.public_key, side, secrets[side])) for side in SIDES}
    parties = []
    for side, (public, key_ms) in keys.items():
        received = keys[other_side(side)][0]
        shared, ms = _timed(partial(sidh.shared_secret, side, secrets[side], received))
        secret = list(map(hex, secrets[side]))
        parties.append(Party(side, secret, public.hex(), shared.hex(), key_ms, ms))
    return TimedExchange(repr(sidh), parties)
