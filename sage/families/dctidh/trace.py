"""The intermediate values of an action."""

from isokat.kat.table import Trace
from isokat.protocols.dctidh import DCTIDH
from isokat.protocols.dctidh.backend import seeded_action
from isokat.protocols.dctidh.keys import decode_public, encode_curve, encode_public


def action_trace(
    dctidh: DCTIDH, secret: bytes, public: bytes | None = None, signs: str | None = None
) -> Trace:
    """Yield the exponents, the start with its seed's points, each slot, and the result."""
    parameters = dctidh.parameters
    yield "exponents", list(dctidh.exponents(secret, signs=signs))
    A, u = (0, parameters.base_seed) if public is None else decode_public(public, parameters)
    yield from (("A", hex(A)), ("u", hex(u)))
    steps = dctidh.steps(secret, public, signs=signs)
    points = seeded_action(parameters, dctidh.backend).points(A, u % parameters.p)
    yield from zip(("plus", "minus"), map(hex, points), strict=True)
    for i, (degree, sign, kernel, A) in enumerate(steps):
        yield from ((f"degree_{i}", degree), (f"sign_{i}", sign))
        yield from ((f"kernel_{i}", hex(kernel)), (f"A_{i}", hex(A)))
    if public is None:
        yield "least_seed", hex(u := dctidh.least_seed(A))
        yield "public", encode_public(A, u, parameters).hex()
    else:
        yield "shared", encode_curve(A, parameters).hex()
