"""The key exchange below SIKE has the formats of SIDH."""

from isokat.kat.encodings.sidh import encodings

__all__ = ["encodings"]
