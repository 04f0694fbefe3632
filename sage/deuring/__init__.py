"""Quaternions, their ideals, and the isogenies that those stand for."""
