"""Libraries for `leaks`: the toy CTIDH, perhaps behind C statements of a test's own."""

import shutil

import pytest

from isokat.kat.leaks.machines import unfit_machine
from support.library import compile_to
from support.paths import ROOT

TOY = ROOT / "adapters" / "c" / "toy_ctidh.c"
needs_counting = pytest.mark.skipif(
    bool(unfit_machine()) or not shutil.which("cc"), reason="needs x86-64 Linux and a C compiler"
)


def toy(path, leak="NONE", flags="-O2 -g"):
    return compile_to(path, f'#include "{TOY}"\n', f"-DLEAK={leak}", *flags.split())


def line_of(text, mark):
    [line] = [k for k, line in enumerate(text.splitlines(), 1) if mark in line]
    return line


def wrapped(body, before=""):
    """Return a source whose `csidh` runs the statements, in which `inner()` is the toy's."""
    return f"""#define csidh(...) static toy(__VA_ARGS__)
#include "{TOY}"
#undef csidh
#define inner() toy(out, in, key)
{before}
bool csidh(u64 *out, const u64 *in, const int8_t *key) {{
{body}
return inner();
}}
"""
