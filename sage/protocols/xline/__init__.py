"""Diffie-Hellman with Smith's endomorphism, and its forerunners GLV and GLS."""

from isokat.protocols.xline.scheme import XLineDH

__all__ = ["XLineDH"]
