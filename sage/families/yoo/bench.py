"""Signing and verifying at p751, with and without batched inversion."""

from functools import partial

from isokat.benchmarks.running import Contest
from isokat.protocols.yoo import Yoo


def contests() -> list[Contest]:
    """Round k signs with seed k; one signature is verified throughout."""
    yoo = Yoo("yoo-p751")
    secret, public = yoo.keygen("benchmark")
    sign = partial(yoo.sign, secret, b"")
    verify = partial(yoo.verify, public, b"", sign(0))
    baseline = "inverting one by one"
    return [
        Contest("yoo-p751 signing", sign, baseline, partial(sign, batched=False)),
        Contest(
            "yoo-p751 verifying", lambda _: verify(), baseline, lambda _: verify(batched=False)
        ),
    ]
