"""SIDH at p434: an agreement against Sage's isogenies, and a batch against single keys."""

from isokat.benchmarks.running import Contest
from isokat.families.sidh.oracle import textbook_key, textbook_shared_secret
from isokat.protocols.sidh import SIDH

_BATCH = 256


def contests() -> list[Contest]:
    """Round k uses the uniform keys with seed k."""
    sidh = SIDH("sidh-p434")
    alice = sidh.random_secret("a", seed="alice")
    public, points = sidh.public_key("a", alice), textbook_key(sidh.parameters, "a", alice)

    def secrets(k: int) -> list[tuple[int, ...]]:
        return [sidh.random_secret("b", seed=k * _BATCH + index) for index in range(_BATCH)]

    return [
        Contest(
            "sidh-p434 shared secret, side b",
            lambda k: sidh.shared_secret("b", sidh.random_secret("b", k), public),
            "E.isogeny, factored",
            lambda k: textbook_shared_secret(
                sidh.parameters, "b", sidh.random_secret("b", k), points
            ),
        ),
        Contest(
            f"sidh-p434 public keys, side b, a batch of {_BATCH}",
            lambda k: sidh.public_keys("b", secrets(k)),
            "one at a time",
            lambda k: [sidh.public_key("b", secret) for secret in secrets(k)],
        ),
    ]
