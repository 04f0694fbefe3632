"""SQIsign 3.0: verification, and a signer for test vectors."""

from isokat.protocols.sqisign.scheme import SQIsign

__all__ = ["SQIsign"]
