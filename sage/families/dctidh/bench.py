"""A dCTIDH shared secret, with validation, against the readable constant schedule."""

from isokat.benchmarks.running import Contest
from isokat.protocols.dctidh import DCTIDH
from isokat.protocols.dctidh.keys import encode_public


def contests() -> list[Contest]:
    """Round k uses the key with seed k, on the start curve."""
    ours, reference = DCTIDH("dctidh-2048-205"), DCTIDH("dctidh-2048-205", backend="reference")
    public = encode_public(0, ours.parameters.base_seed, ours.parameters)
    return [
        Contest(
            "dctidh-2048-205 shared secret",
            lambda k: ours.shared_secret(ours.random_secret(seed=k), public),
            "reference backend",
            lambda k: reference.shared_secret(ours.random_secret(seed=k), public),
        )
    ]
