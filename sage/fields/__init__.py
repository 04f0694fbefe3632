"""The fields F_p and F_p^2, their encodings, and a field that counts operations."""

from isokat.fields.counting import Cost, Tally, count
from isokat.fields.encoding import decode, encode, to_value
from isokat.fields.finite import prime_field, quadratic_field, square_root
from isokat.fields.quadratic import imaginary_unit

__all__ = [
    "Cost",
    "Tally",
    "count",
    "decode",
    "encode",
    "imaginary_unit",
    "prime_field",
    "quadratic_field",
    "square_root",
    "to_value",
]
