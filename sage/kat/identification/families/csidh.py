"""CSIDH keys: the named encodings first, and then every mixture of their conventions."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any, Literal

from isokat.base.errors import InputError, RefusedError
from isokat.fields.encoding import ByteOrder, byte_length
from isokat.kat.encodings.csidh import (
    CurveFormat,
    SecretFormat,
    encodings,
    other_coefficient,
    stored_orders,
    word_length,
)
from isokat.kat.identification import Findings, Match
from isokat.parameters.families.csidh import CsidhParameters

_ORDERS: tuple[ByteOrder, ...] = ("little", "big")
_PACKINGS: Mapping[str, tuple[Literal[4, 8], Literal["high", "low"]]] = {
    "nibbles, high first": (4, "high"),
    "nibbles, low first": (4, "low"),
    "int8": (8, "high"),
}


def _secret_formats(parameters: CsidhParameters) -> Iterator[tuple[SecretFormat, str]]:
    ascending = tuple(range(len(parameters.primes)))
    orders = {"ascending primes": ascending, "descending primes": ascending[::-1]}
    orders |= {f"{name}'s order": order for name, order in stored_orders(parameters).items()}
    for packing, order, sign in product(_PACKINGS, orders, (1, -1)):
        bits, first = _PACKINGS[packing]
        text = f"{packing}, {order}{', sign inverted' if sign < 0 else ''}"
        yield SecretFormat(bits, orders[order], sign, first), text


def _curves(csidh: Any, public: bytes) -> dict[CurveFormat, int]:
    """Return the readings of a public key that give a valid curve, by either coefficient."""
    p = csidh.parameters.p
    if not byte_length(p) - 2 <= len(public) <= max(word_length(p), 64):
        raise InputError(
            f"the public key has {len(public)} bytes, and should have {word_length(p)}"
        )
    found = {}
    for scaled, order in product((True, False), _ORDERS):
        form = CurveFormat(p, len(public), scaled, order)
        with suppress(RefusedError):
            A = form.decode(public)
            if csidh.validate(A) or (csidh.parameters.on_surface and csidh.validate(-A % p)):
                found[form] = A
    return found


def search(csidh: Any, secret: bytes, public: bytes) -> Findings:
    """Find the readings under which the secret takes the start curve to the public key."""
    parameters, named = csidh.parameters, encodings(csidh.parameters)
    formats = dict(_secret_formats(parameters))
    lengths = sorted({form.length for form in formats})
    if len(secret) not in lengths:
        wanted = " or ".join(map(str, lengths))
        raise InputError(f"the secret key has {len(secret)} bytes, and should have {wanted}")
    curves = _curves(csidh, public)
    if not curves:
        return Findings([], ["Under no reading is the public key a valid curve."])

    def users(form: SecretFormat, curve: CurveFormat) -> list[str]:
        least = min(form.decode(secret))
        return [
            encoding.name
            for encoding in named
            if (replace(encoding.secret, least=None), encoding.curve) == (form, curve)
            and (encoding.secret.least is None or least >= encoding.secret.least)
        ]

    fitting = [form for form in formats if form.length == len(secret)]
    known = [form for form in fitting if any(users(form, curve) for curve in curves)]
    for stage in known, [form for form in fitting if form not in known]:
        matches = []
        images = csidh.actions((parameters.start, form.decode(secret)) for form in stage)
        for (form, image), (curve, A) in product(zip(stage, images, strict=True), curves.items()):
            if image == A:
                matches.append(Match(users(form, curve), formats[form], str(curve)))
            elif parameters.on_surface and other_coefficient(parameters.p, image) == A:
                matches.append(Match([], formats[form], f"{curve}, the other coefficient"))
        if matches:
            return Findings(matches)
    readings = " or as ".join(map(str, curves))
    return Findings([], [f"The public key is a valid curve when read as {readings}."])
