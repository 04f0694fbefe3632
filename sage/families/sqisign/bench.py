"""Verification at level I, against the readable code on Sage's elements."""

from isokat.benchmarks.running import Contest
from isokat.protocols.sqisign import SQIsign


def contests() -> list[Contest]:
    """One signature is verified throughout."""
    native, reference = (SQIsign("sqisign-1", backend=name) for name in ("native", "reference"))
    secret, public = native.keygen("benchmark")
    signed = public, b"", native.sign(secret, b"", "benchmark")
    return [
        Contest(
            "sqisign-1 verifying",
            lambda _: native.verify(*signed),
            "the reference backend",
            lambda _: reference.verify(*signed),
        )
    ]
