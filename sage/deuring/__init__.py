"""Quaternions, their ideals, and the isogenies that those stand for, over any p = 3 mod 4.

`gaussians`, `quaternions` and `lattices` have the arithmetic, and `ideals` the left ideals of O in
a canonical form. `norm_equations` finds elements of a given norm, from which `ideal_isogeny` builds
a chain of (2,2)-isogenies. Nothing here needs Sage on the native backend, or runs in constant time.
"""
