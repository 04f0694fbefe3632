"""The signature of Yoo et al., which is broken."""
