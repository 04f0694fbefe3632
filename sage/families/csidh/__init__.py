"""CSIDH, on the floor and on the surface."""
