"""SIDH, which is broken."""
