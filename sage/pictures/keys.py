"""Keys as tables. The schemes return plain integers, tuples and bytes, which say little."""

from collections.abc import Iterator
from typing import Any

from isokat.base.errors import InputError, brief
from isokat.base.tables import Table
from isokat.fields.encoding import Value, to_value
from isokat.parameters.families.sidh import other_side
from isokat.protocols import CSIDH, SIDH, SIKE, XLineDH, Yoo
from isokat.protocols.csidh.keys import read_two_torsion
from isokat.protocols.sidh import keys as sidh_keys
from isokat.protocols.xline import keys as xline_keys

KeyRows = Iterator[tuple[str, object]]


def key_table(scheme: Any, secret: Any = None, public: Any = None, *, side: Any = None) -> Table:
    """Show what a secret, a public key or both mean. SIDH's and eSIDH's need their `side`.

    A secret alone is shown with its public key.

    >>> key_table(CSIDH("csidh-toy"), [2, 0, -1]).rows[0]
    ('secret', 'l3^2 l7^-1')
    """
    if not isinstance(scheme, CSIDH | SIDH | SIKE | XLineDH | Yoo):
        raise InputError(f"key_table takes a scheme first, such as CSIDH(...), not {brief(scheme)}")
    if secret is None and public is None:
        raise InputError("key_table needs a secret or a public key")
    if side is not None and not isinstance(scheme, SIDH):
        raise InputError("only the keys of SIDH and eSIDH have a side")
    if public is None:
        is_sided = isinstance(scheme, SIDH)
        public = scheme.public_key(*[side] * is_sided, secret)  # type: ignore[call-arg]
    if isinstance(scheme, CSIDH):
        rows = _csidh(scheme, secret, public)
    elif isinstance(scheme, SIDH):
        rows = _sidh(scheme, side, secret, public)
    elif isinstance(scheme, XLineDH):
        rows = _xline(scheme, secret, public)
    else:
        rows = _byte_strings(secret, public)
    return Table(f"Key of {scheme.parameters.name}", ("part", "value"), list(rows))


def _number(value: Value) -> str:
    if isinstance(value, tuple):
        return f"{_number(value[0])} + {_number(value[1])} i"
    return hex(value) if value.bit_length() > 32 else str(value)


def _csidh(csidh: CSIDH, secret: Any, public: Any) -> KeyRows:
    if secret is not None:
        key = csidh.read_secret(secret)
        powers = zip(csidh.parameters.primes, key, strict=True)
        yield "secret", " ".join(f"l{ell}^{e}" for ell, e in powers if e) or "1"
        yield "isogenies", sum(map(abs, key))
    yield "public", "y^2 = x^3 + A x^2 + x"
    yield "A", _number(csidh.require_valid(public))
    if point := read_two_torsion(public, csidh.parameters.p):
        yield "two-torsion point", f"({_number(point[0])} : {_number(point[1])})"


def _sidh(sidh: SIDH, side: str, secret: Any, public: Any) -> KeyRows:
    own = sidh.parameters.side(side)
    if secret is not None:
        for (ell, e), n in zip(own.powers, sidh_keys.read_secret(secret, own), strict=True):
            yield f"secret kernel of order {ell}^{e}", f"P{ell} + [{_number(n)}]Q{ell}"
    for name, x in zip(("P", "Q", "P - Q"), sidh.require_valid(side, public), strict=True):
        yield f"public x({name}), for side {other_side(side)}", _number(x)
    curve = sidh.curve(side, public)
    yield "A of their curve", _number(to_value(curve.a2(), i=sidh.i))
    yield "j", _number(to_value(curve.j_invariant(), i=sidh.i))


def _xline(dh: XLineDH, secret: Any, public: Any) -> KeyRows:
    if secret is not None:
        scalar = xline_keys.read_secret(secret, dh.key_length, dh.parameters.N)
        if isinstance(scalar, int):
            yield "secret m", _number(scalar)
            scalar = dh.decompose(scalar)
        yield from zip("ab", map(_number, scalar), strict=True)
    x = xline_keys.read_public(public, dh.parameters, dh.key_length, dh.i)
    yield "public x", "infinity" if x is None else _number(x)
    yield "lies on", "the twist" if x is not None and dh.on_twist(x) else "the curve"


def _byte_strings(secret: Any, public: Any) -> KeyRows:
    for name, key in ("secret", secret), ("public", public):
        if isinstance(key, bytes | bytearray):
            yield f"{name}, {len(key)} bytes", key.hex()
        elif key is not None:
            raise InputError(f"the {name} key must be bytes, not {brief(key)}")
