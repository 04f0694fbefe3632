"""The papers' formulas and algorithms, written to be read beside them.

Import from the modules: each holds one idea under the name that its paper uses. Those in `__all__`
are public.
"""

__all__ = [
    # The models and their group laws
    "weierstrass",
    "xline",
    "edwards",
    # Isogenies
    "velu",
    "costello_hisil",
    "image_curve",
    "two_torsion",
    "tweaked",
    "square_root_velu",
    "small_degree",
    # CSIDH
    "class_action",
    "constant_time",
    "dummy_isogeny",
    "elligator",
    # SIDH and compression
    "sidh",
    "yoo_round",
    "basis",
    "chains",
    "strategy",
    "pohlig_hellman",
    # Smith's endomorphism
    "hasegawa",
    "smith",
    "glv",
    "differential_chains",
    "forerunners",
    # SQIsign
    "theta",
]
