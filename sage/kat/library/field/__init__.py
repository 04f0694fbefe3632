"""A library's own field functions, called on the words as it stores them.

`names` shortlists them, `probing` finds their order of arguments and their `limbs`, and `checking`
runs the recipe of `isokat.kat.field` on each `Routine` that was recognised.
"""
