"""Small C libraries for `--library`.

csidh.c and fish.h are whole implementations of toy sets. The others call back into isokat.
"""

import ctypes
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from isokat.kat.table import scheme_for
from isokat.parameters import lookup

HERE = Path(__file__).parent
needs_a_compiler = pytest.mark.skipif(
    sys.platform != "linux" or not shutil.which("cc"), reason="needs ELF and a C compiler"
)

_BRIDGE = ctypes.CFUNCTYPE(
    ctypes.c_int, ctypes.c_char, ctypes.c_void_p, *[ctypes.c_void_p, ctypes.c_size_t] * 3
)
_connected = []
_PARAMETERS = {"NAME": "(role)", "RETURN": "(ok)"}


def build(folder, source, name, *definitions):
    """Compile one of the sources here for a set, with macros such as FAULT=OVERRUN."""
    path = folder / f"library{len(list(folder.iterdir()))}.so"
    macros = [f'SET="{name}"', f'TESTS="{HERE.parent.parent}"', *definitions]
    command = ["cc", "-shared", "-fPIC", "-w", "-Wl,-z,now", *(f"-D{macro}" for macro in macros)]
    subprocess.run([*command, "-o", path, HERE / source], check=True)
    return path


def compile_to(path, text, *flags):
    """Compile a text that may include the sources here: to an object, a library or a program."""
    path.parent.mkdir(parents=True, exist_ok=True)
    kind = {".o": ["-c"], ".so": ["-shared", "-fPIC"]}.get(path.suffix, [])
    command = ["cc", "-w", f"-I{HERE}", *kind, "-xc", "-", *flags, "-o", path]
    subprocess.run(command, input=text, text=True, check=True)
    return path


def source(name, text="", **macros):
    """Return a text that includes one of the sources here, after some definitions."""
    lines = (f"#define {macro}{_PARAMETERS.get(macro, '')} {x}\n" for macro, x in macros.items())
    return f'{"".join(lines)}#include "{name}"\n{text}\n'


def details(report):
    return " ".join(failure["detail"] for failure in report.to_json()["failures"])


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
        case b"R":
            return b"".join(scheme.keygen(a)[::-1])
        case b"T":
            return scheme.sign(a, b, c)
        case b"g":
            secret = scheme.random_secret(a.hex())
            return scheme.public_key(secret, signs=c.decode()) + secret
    return scheme.shared_secret(a, b, signs=c.decode())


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
