"""The subscalars, the images under psi and the result of a multiplication."""

from typing import Any

from isokat.kat.table import Trace
from isokat.kat.wire import PAIR, nullable
from isokat.protocols.xline import XLineDH

_X = nullable(PAIR)


def endo_trace(dh: XLineDH, m: int, x: Any, algorithm: str | None = None) -> Trace:
    """Yield a and b, psi(P) and its neighbours, and the result."""
    yield from zip("ab", map(hex, dh.decompose(m)), strict=True)
    yield from zip(("psi", "psi_minus", "psi_plus"), map(_X.write, dh.psi_x(x)), strict=True)
    yield "result", _X.write(dh.endo(m, x))


def exchange_trace(dh: XLineDH, secret: bytes, public: bytes | None = None, **_: str) -> Trace:
    """Yield the decoded scalar and point, and then the trace of `endo`."""
    x = dh.parameters.base if public is None else dh.require_valid(public)
    yield from (("m", hex(m := int.from_bytes(secret, "little"))), ("x", _X.write(x)))
    yield from endo_trace(dh, m, x)
