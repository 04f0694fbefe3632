"""SIKE, which is broken."""
