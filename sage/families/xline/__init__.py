"""Diffie-Hellman on the x-line, with Smith's endomorphism."""
