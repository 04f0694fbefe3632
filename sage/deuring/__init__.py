"""Quaternions, their ideals, and the isogenies that those stand for, over any p = 3 mod 4.

`gaussians`, `quaternions` and `lattices` have the arithmetic, and `ideals` the left ideals of O in
a canonical form. `matrices` has the action of O on the torsion. `norm_equations` finds elements of
a given norm, from which `ideal_isogeny` builds a chain of (2,2)-isogenies for SQIsign, without
Sage. `decompositions` and `representations` widen those searches to every ideal and every norm.
Nothing here runs in constant time.
"""
