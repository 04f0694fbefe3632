"""Small C libraries for `--library`, whose arithmetic is a call back into isokat."""

import ctypes
import subprocess
from pathlib import Path

from isokat.kat import encoding_for
from isokat.kat.table import scheme_for
from isokat.parameters import lookup

HERE = Path(__file__).parent

_BRIDGE = ctypes.CFUNCTYPE(
    ctypes.c_int, ctypes.c_char, ctypes.c_void_p, *[ctypes.c_void_p, ctypes.c_size_t] * 3
)
_connected = []


def build(folder, source, name, *definitions):
    """Compile one of the sources here for a set, with macros such as FAULT=OVERRUN."""
    path = folder / f"library{len(list(folder.iterdir()))}.so"
    macros = [f'SET="{name}"', f'TESTS="{HERE.parent.parent}"', *definitions]
    command = ["cc", "-shared", "-fPIC", "-w", "-Wl,-z,now", *(f"-D{macro}" for macro in macros)]
    subprocess.run([*command, "-o", path, HERE / source], check=True)
    return path


def _compute(scheme, op, a, b, c):
    match op:
        case b"k":
            scalar = scheme.steps.static_scalar(int.from_bytes(b, "little"))
            return b"".join(scheme._keygen(lambda step, x: step([x])[0], a, scalar))
        case b"e":
            return b"".join(scheme.encapsulate(a, b))
        case b"d":
            return scheme.decapsulate(a, b)
        case b"K":
            return b"".join(scheme.keygen(a.hex())[::-1])
        case b"S":
            return scheme.sign(a, b, "seed")
        case b"V":
            return bytes([scheme.verify(a, b, c)])
    encoding = encoding_for(scheme.parameters, c.decode())
    if op == b"v":
        return bytes([scheme.validate(encoding.curve.decode(a))])
    return encoding.curve.encode(scheme.action(encoding.curve.decode(a), encoding.secret.decode(b)))


def connect(name, address):
    """Called by the library as it loads: store the bridge at that address."""
    scheme = scheme_for(lookup(name), "native")

    def bridge(op, target, *spans):
        inputs = (ctypes.string_at(p, n) for p, n in zip(spans[::2], spans[1::2], strict=True))
        try:
            result = _compute(scheme, op, *inputs)
        except ValueError:
            return -1
        ctypes.memmove(target, result, len(result))
        return len(result)

    _connected.append(_BRIDGE(bridge))
    ctypes.c_void_p.from_address(address).value = ctypes.cast(_connected[-1], ctypes.c_void_p).value
