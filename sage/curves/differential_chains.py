"""The three two-dimensional chains of Costello, Hisil and Smith (2014), slide 33.

Each takes positive a and b and the x of P, Q and P - Q, and returns x([a]P + [b]Q). The slides only
name the chains, so each is given here with the invariant that proves it.

See Costello, Hisil and Smith, "Faster Compact Diffie-Hellman: Endomorphisms on the x-line" (IACR
ePrint 2013/692).
"""

from collections.abc import Callable
from types import MappingProxyType
from typing import Any, NamedTuple, Protocol

from isokat.base.errors import InputError
from isokat.curves.xline import Curve, XPoint, x_add, x_double
from isokat.fields.ring import Element

__all__ = ["TotalLine", "ak", "ak_step", "djb", "prac", "prac_step"]

UpToSign = Any
"""A point up to its sign."""


class Kummer(Protocol):
    """A group up to sign."""

    def identity(self) -> UpToSign: ...
    def double(self, P: UpToSign) -> UpToSign: ...

    def add(self, P: UpToSign, Q: UpToSign, difference: UpToSign) -> UpToSign:
        """Given one of P - Q and P + Q, return the other."""


class TotalLine(NamedTuple):
    """The x-line of a Montgomery curve, with an addition that has no exceptions."""

    curve: Curve

    def identity(self) -> XPoint[Element]:
        return XPoint(self.curve.C24, 0 * self.curve.C24)

    def double(self, P: XPoint[Element]) -> XPoint[Element]:
        return x_double(P, self.curve)

    def add(
        self, P: XPoint[Element], Q: XPoint[Element], difference: XPoint[Element]
    ) -> XPoint[Element]:
        """Montgomery's formula fails if the difference D is O or (0, 0). The sum is then 2P + D."""
        if difference.is_infinity():
            return self.double(P)
        if not difference.X:
            X, Z = self.double(P)
            return XPoint(Z, X)
        return x_add(P, Q, difference)


def total_ladder(line: Kummer, m: int, P: UpToSign) -> UpToSign:
    """Return [m]P for any m: slide 27. Throughout, R1 - R0 = P."""
    m = abs(m)
    if m < 2:
        return P if m else line.identity()
    R0, R1 = P, line.double(P)
    for bit in bin(m)[3:]:
        total = line.add(R0, R1, P)
        R0, R1 = (line.double(R0), total) if bit == "0" else (total, line.double(R1))
    return R0


def _require_positive(a: int, b: int) -> None:
    if a < 1 or b < 1:
        raise InputError("a chain needs positive a and b; `XLineDH.chain` takes any")


def djb(line: Kummer, a: int, b: int, P: UpToSign, Q: UpToSign, difference: UpToSign) -> UpToSign:
    """Bernstein's binary chain: two additions and a doubling for each bit.

    Level k holds three corners of the unit square whose lowest corner is (a >> k, b >> k). A corner
    is named by the parities of its coordinates: 00, 11, and `mixed[k]`, which is 10 or 01.
    """
    _require_positive(a, b)
    length = max(a, b).bit_length()
    parity = [(a >> k & 1) << 1 | b >> k & 1 for k in range(length + 1)]
    halves = [parity[k] ^ parity[k + 1] for k in range(length)]  # half of corner 00 of level k
    mixed = [0b10 if a % 2 else 0b01]
    for g in halves:
        mixed.append(g if g in (0b01, 0b10) else g ^ mixed[-1])

    total, side = line.add(P, Q, difference), {0b10: P, 0b01: Q}
    R = {0b00: line.identity(), 0b11: total, mixed[length]: side[mixed[length]]}
    for k in reversed(range(length)):
        g, t = halves[k], mixed[k]
        diagonal = total if parity[k + 1] in (0b00, 0b11) else difference
        R = {
            0b11: line.add(R[0b00], R[0b11], diagonal),
            0b00: line.double(R[g]),
            t: line.add(R[g], R[g ^ t], side[t]),
        }
    return R[parity[0]]


class State(NamedTuple):
    """What AK and PRAC keep: positive d and e, with [d]U + [e]V constant and D = U - V."""

    d: int
    e: int
    U: UpToSign
    V: UpToSign
    D: UpToSign

    def exchanged(self) -> "State":
        """Return the state with the roles of the two points exchanged."""
        return State(self.e, self.d, self.V, self.U, self.D)


StepRule = Callable[[Kummer, State], State]


def ak_step(line: Kummer, state: State) -> State:
    """One step of Azarderakhsh and Karabina, for d != e: always an addition and a doubling."""
    if (state.d - state.e) % 2 == 0:
        d, e, U, V, D = state if state.d > state.e else state.exchanged()
        return State((d - e) // 2, e, line.double(U), line.add(U, V, D), D)
    d, e, U, V, D = state if state.d % 2 == 0 else state.exchanged()
    return State(d // 2, e, line.double(U), V, line.add(U, D, V))


def prac_step(line: Kummer, state: State) -> State:
    """One step of Montgomery's PRAC with four rules: subtract if d and e are close, else as AK."""
    d, e, U, V, D = state if state.d > state.e else state.exchanged()
    if d <= 4 * e:
        return State(d - e, e, U, line.add(U, V, D), V)
    return ak_step(line, state)


def euclidean_chain(step: StepRule, line: Kummer, state: State) -> UpToSign:
    """Step until d = e, which is then the gcd, and return [d](U + V)."""
    _require_positive(state.d, state.e)
    while state.d != state.e:
        state = step(line, state)
    return total_ladder(line, state.d, line.add(state.U, state.V, state.D))


def ak(line: Kummer, a: int, b: int, P: UpToSign, Q: UpToSign, difference: UpToSign) -> UpToSign:
    """The chain of Azarderakhsh and Karabina."""
    return euclidean_chain(ak_step, line, State(a, b, P, Q, difference))


def prac(line: Kummer, a: int, b: int, P: UpToSign, Q: UpToSign, difference: UpToSign) -> UpToSign:
    """Montgomery's chain."""
    return euclidean_chain(prac_step, line, State(a, b, P, Q, difference))


CHAINS = MappingProxyType({"djb": djb, "ak": ak, "prac": prac})
