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
# The toy's randomness becomes SplitMix64, so that a test's whole run follows from its seed.
_SEEDED_TOY = f"""#include <sys/random.h>
static unsigned long mixed(void) {{
    static unsigned long state;
    unsigned long z = state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9, z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}}
#define getrandom(to, size, flags) (*(to) = mixed(), size)
#include "{TOY}"
"""


def toy(path, leak="NONE", flags="-O2 -g"):
    return compile_to(path, _SEEDED_TOY, f"-DLEAK={leak}", *flags.split())


def line_of(text, mark):
    [line] = [k for k, line in enumerate(text.splitlines(), 1) if mark in line]
    return line


def wrapped(body, before=""):
    """Return a source whose `csidh` runs the statements, in which `inner()` is the toy's."""
    return f"""#define csidh(...) static toy(__VA_ARGS__)
{_SEEDED_TOY}
#undef csidh
#define inner() toy(out, in, key)
{before}
bool csidh(u64 *out, const u64 *in, const int8_t *key) {{
{body}
return inner();
}}
"""
