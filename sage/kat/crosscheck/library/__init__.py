"""Putting cases to the functions that `isokat.kat.library` has found in a user's library."""
