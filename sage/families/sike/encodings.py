"""The key exchange below SIKE has the formats of SIDH."""

from isokat.families.sidh.encodings import encodings

__all__ = ["encodings"]
