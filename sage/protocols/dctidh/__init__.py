"""dCTIDH and hardened CTIDH."""

from isokat.protocols.dctidh.scheme import DCTIDH

__all__ = ["DCTIDH"]
