"""Compressed SIKE, which is broken."""
