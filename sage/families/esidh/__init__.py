"""Extended SIDH, which is broken."""
