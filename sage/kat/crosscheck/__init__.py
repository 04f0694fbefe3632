"""Checking another implementation against our vectors, and saying what is wrong with it."""
