"""The steps of an action."""

from isokat.kat.table import Trace
from isokat.protocols.csidh.csurf import CSURF


def action_trace(csurf: CSURF, A: int, exponents: list[int], algorithm: str | None = None) -> Trace:
    """Yield each step's degree, kernel x and image curve."""
    if algorithm is not None:
        csurf = CSURF(csurf.parameters, backend=csurf.backend, algorithm=algorithm)
    for number, (degree, kernel, a) in enumerate(csurf.steps(A, exponents), 1):
        yield f"step {number}", {"degree": degree, "kernel": hex(kernel), "A": hex(a)}
