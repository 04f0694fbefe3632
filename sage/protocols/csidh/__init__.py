"""CSIDH with its constant-time algorithms and its class group, and CSURF."""

from isokat.protocols.csidh.scheme import CSIDH

__all__ = ["CSIDH"]
