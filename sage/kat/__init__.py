"""Known-answer tests: generating vectors, verifying files, and answering requests."""

from isokat.kat.format import stored_vectors
from isokat.kat.generation import generate
from isokat.kat.verification import verify

__all__ = ["generate", "stored_vectors", "verify"]
