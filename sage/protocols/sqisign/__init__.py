"""SQIsign 3.0: key generation, signing and verification."""

from isokat.protocols.sqisign.scheme import SQIsign

__all__ = ["SQIsign"]
