"""A CSIDH-512 action against the textbook loop over Sage's isogenies."""

from isokat.benchmarks.running import Contest
from isokat.families.csidh.oracle import textbook_action
from isokat.protocols.csidh import CSIDH


def contests() -> list[Contest]:
    """Round k uses the key with seed k, uniform in -5 to 5."""
    csidh = CSIDH("csidh-512")
    return [
        Contest(
            "csidh-512 action",
            lambda k: csidh.public_key(csidh.random_secret(seed=k)),
            "textbook loop over E.isogeny",
            lambda k: textbook_action(csidh.parameters, 0, csidh.random_secret(seed=k)),
        )
    ]
