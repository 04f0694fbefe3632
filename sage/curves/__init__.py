"""The papers' formulas and algorithms, written to be read beside them.

Import from the modules: each holds one idea under the name that its paper uses.
"""
