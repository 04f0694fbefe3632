"""The steps of an action, in an order and with kernels that another program can reproduce.

The primes ascend, and each takes all its steps. A step's kernel point is [(p + 1) / l]P, for the P
of least x >= 2 that lies on the step's side and does not give infinity.
"""

from isokat.backends.line import least_kernel, prime_line
from isokat.kat.table import Trace
from isokat.kat.wire import INTEGER
from isokat.protocols.csidh import CSIDH


def action_trace(csidh: CSIDH, A: int, exponents: list[int], algorithm: str | None = None) -> Trace:
    """Yield each step's degree, sign, kernel x and image curve. `algorithm` only limits keys."""
    parameters = csidh.parameters
    key = CSIDH(parameters, backend=csidh.backend, algorithm=algorithm).read_secret(exponents)
    A, line = csidh.require_valid(A), prime_line(parameters.p, csidh.backend)
    pairs = zip(parameters.primes, key, strict=True)
    steps = ((ell, 1 if e > 0 else -1) for ell, e in pairs for _ in range(abs(e)))
    for number, (ell, sign) in enumerate(steps, start=1):
        kernel = least_kernel(line, parameters.p, A, ell, sign)
        A, _ = line.odd_isogeny(A, ell, kernel, [])
        yield f"step{number}.degree", ell
        yield f"step{number}.sign", sign
        yield f"step{number}.kernel", INTEGER.write(kernel)
        yield f"step{number}.A", INTEGER.write(A)
