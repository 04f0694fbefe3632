"""SIDH and eSIDH, the compression of their keys, and the attack that breaks them."""

from isokat.protocols.sidh.scheme import SIDH

__all__ = ["SIDH"]
