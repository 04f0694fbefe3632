"""Operands that show a lost carry, as docs/field-arithmetic.md describes them.

`recipe` draws them, `selected` says which draws are stored for each prime, and `groups` makes test
cases of both.
"""
