"""The schemes. None of them runs in constant time, and nothing here protects real secrets."""

from isokat.protocols.csidh import CSIDH

__all__ = ["CSIDH"]
