"""The changes that `make mutants` makes to machine code are the ones that the manual states."""

import ctypes
import platform
import runpy
import shutil

import pytest

from support.library import compile_to, needs_a_compiler
from support.paths import ROOT

W = 2**64

# Adds two numbers of two words, and returns the upper word's carry.
SUM = r"""asm(".globl carry; .type carry, @function; carry: .intel_syntax noprefix\n"
    "xor eax, eax; add rdi, rdx; adc rsi, rcx; mov rdx, rsi; setc al; ret\n.att_syntax");"""


@needs_a_compiler
@pytest.mark.skipif(
    platform.machine() != "x86_64" or not shutil.which("objdump"), reason="needs x86-64 and objdump"
)
def test_each_change_alters_one_carry_and_is_undone(tmp_path):
    script = runpy.run_path(str(ROOT / "scripts" / "mutants" / "patching.py"))
    patcher = script["Patcher"](compile_to(tmp_path / "sum.so", SUM))
    [site] = (k for k in patcher.sites if patcher.instructions[k].mnemonic == "adc")
    cases = [(1, W - 1, W - 1, 0), (0, W - 1, 0, 0), (1, W - 1, W - 1, 2), (0, 0, 0, 0)]

    def carries():
        return [patcher.library.carry(*map(ctypes.c_uint64, words)) for words in cases]

    found = {}
    for change in None, *patcher.changes(site):
        with patcher.mutated(site, change):
            found[change] = carries()
    assert found == {
        None: [1, 0, 1, 0],
        "cleared": [0, 0, 1, 0],
        "set": [1, 1, 1, 0],
        "not passed on": [0, 0, 1, 0],
    }
    assert carries() == found[None]
