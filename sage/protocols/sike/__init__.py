"""SIKE, plain and compressed. It is broken."""

from isokat.protocols.sike.scheme import SIKE

__all__ = ["SIKE"]
