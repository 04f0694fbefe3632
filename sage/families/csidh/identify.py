"""CSIDH keys: the named encodings first, and then every mixture of their conventions."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Literal

from isokat.base.errors import InputError, RefusedError
from isokat.families.csidh.encodings import (
    SecretFormat,
    SizeAndSign,
    encodings,
    other_coefficient,
    stored_orders,
)
from isokat.fields.encoding import byte_length
from isokat.kat.identification import Findings, Match
from isokat.kat.identification.elements import BYTE_ORDERS
from isokat.kat.identification.typed import TypedKey
from isokat.kat.residues import CurveFormat, word_length
from isokat.parameters.families.csidh import CsidhParameters
from isokat.protocols.csidh import CSIDH

_PACKINGS: Mapping[str, tuple[Literal[4, 8], Literal["high", "low"]]] = {
    "nibbles, high first": (4, "high"),
    "nibbles, low first": (4, "low"),
    "int8": (8, "high"),
}


_SecretReading = tuple[SecretFormat | None, list[int]]
_CurveReading = tuple[CurveFormat | None, int]
"""A reading's format, which is None in decimal, and its value."""


def _secrets(parameters: CsidhParameters, secret: TypedKey) -> dict[str, _SecretReading]:
    """Return the exponents under each reading, by its description."""
    ascending = tuple(range(len(parameters.primes)))
    orders = {"ascending primes": ascending, "descending primes": ascending[::-1]}
    orders |= {f"{name}'s order": order for name, order in stored_orders(parameters).items()}
    signs = {"": 1, ", sign inverted": -1}
    if isinstance(secret, tuple):
        if len(secret) != len(ascending):
            raise InputError(
                f"the secret key has {len(secret)} exponents for {len(ascending)} primes"
            )
        return {
            f"decimal, {name}{text}": (
                None,
                [sign * e for _, e in sorted(zip(order, secret, strict=True))],
            )
            for (name, order), (text, sign) in product(orders.items(), signs.items())
        }
    formats = {
        f"{packing}, {order}{sign}": SecretFormat(bits, orders[order], signs[sign], first)
        for (packing, (bits, first)), order, sign in product(_PACKINGS.items(), orders, signs)
    }
    for name, order in orders.items():
        formats[f"size and sign bit, {name}"] = SizeAndSign(8, order)
    lengths = sorted({form.length for form in formats.values()})
    if len(secret) not in lengths:
        wanted = " or ".join(map(str, lengths))
        raise InputError(f"the secret key has {len(secret)} bytes, and should have {wanted}")
    return {text: (f, f.decode(secret)) for text, f in formats.items() if f.length == len(secret)}


def _curves(csidh: CSIDH, public: TypedKey) -> dict[str, _CurveReading]:
    """Return the readings of a public key that give a valid curve, by either coefficient."""
    p = csidh.parameters.p
    found: dict[str, _CurveReading] = {}
    if isinstance(public, tuple):
        if len(public) != 1:
            raise InputError("in decimal, the public key must be the one number A")
        for name, shift in ("plain", 0), ("Montgomery-scaled", 8 * word_length(p)):
            if -p < public[0] < p:
                found[f"{name}, decimal"] = None, public[0] * pow(2, -shift, p) % p
    elif byte_length(p) - 2 <= len(public) <= max(word_length(p), 64):
        for scaled, order in product((True, False), BYTE_ORDERS):
            form = CurveFormat(p, len(public), scaled, order)
            with suppress(RefusedError):
                found[str(form)] = form, form.decode(public)
    else:
        raise InputError(
            f"the public key has {len(public)} bytes, and should have {word_length(p)}"
        )
    return {
        text: (form, A)
        for text, (form, A) in found.items()
        if csidh.validate(A) or (csidh.parameters.on_surface and csidh.validate(-A % p))
    }


def search(csidh: CSIDH, secret: TypedKey, public: TypedKey) -> Findings:
    """Find the readings under which the secret takes the start curve to the public key."""
    parameters, named = csidh.parameters, encodings(csidh.parameters)
    secrets, curves = _secrets(parameters, secret), _curves(csidh, public)
    if not curves:
        return Findings([], ["Under no reading is the public key a valid curve."])

    def users(reading: str, curve: str) -> list[str]:
        form, exponents = secrets[reading]
        return [
            encoding.name
            for encoding in named
            if (replace(encoding.secret, least=None), encoding.curve) == (form, curves[curve][0])
            and (encoding.secret.least is None or min(exponents) >= encoding.secret.least)
        ]

    known = [reading for reading in secrets if any(users(reading, curve) for curve in curves)]
    for stage in known, [reading for reading in secrets if reading not in known]:
        matches = []
        images = csidh.actions((parameters.start, secrets[reading][1]) for reading in stage)
        for (reading, image), curve in product(zip(stage, images, strict=True), curves):
            A = curves[curve][1]
            if image == A:
                matches.append(Match(users(reading, curve), reading, curve))
            elif parameters.on_surface and other_coefficient(parameters.p, image) == A:
                matches.append(Match([], reading, f"{curve}, the other coefficient"))
        if matches:
            return Findings(matches)
    return Findings([], [f"The public key is a valid curve when read as {' or as '.join(curves)}."])
