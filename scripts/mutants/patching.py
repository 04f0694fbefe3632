"""Changing what one instruction of a loaded x86-64 library does with a carry.

A few instructions around it are replaced by a jump to a copy of them, which has the change.
"""

import ctypes
import mmap
import re
import struct
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

CLEARED, SET, NOT_PASSED_ON = "cleared", "set", "not passed on"

_CARRY, _OVERFLOW = 0x001, 0x800
_READERS = re.compile(r"adc|adcx|adox|sbb|(set|cmov)(b|ae|o|no)")
_REGISTERS = "rax rcx rdx rbx rsp rbp rsi rdi r8 r9 r10 r11 r12 r13 r14 r15".split()  # noqa: SIM905
_JUMP_BYTES = 5
# lea rsp, [rsp - 128], which spares the red zone; pushfq. And the way back.
_SAVE_FLAGS = bytes.fromhex("488d642480 9c")
_RESTORE_FLAGS = bytes.fromhex("9d 488da42480000000")


class Instruction(NamedTuple):
    address: int
    code: bytes
    mnemonic: str
    operands: str

    @property
    def end(self) -> int:
        return self.address + len(self.code)


def _disassembled(path: Path) -> Iterator[Instruction]:
    command = ["objdump", "-d", "-Mintel", "--insn-width=16", path]
    text = subprocess.check_output(command, text=True)
    for at, code, mnemonic, operands in re.findall(r"(?m)^ *(\w+):\t([^\t]+)\t(\S+) *(.*)$", text):
        yield Instruction(int(at, 16), bytes.fromhex(code), mnemonic, operands)


def _jump(source: int, target: int) -> bytes:
    return b"\xe9" + struct.pack("<i", target - source - _JUMP_BYTES)


def _with_flag(flag: int, is_set: bool) -> bytes:
    """Return `or` or `and` on the flags that were pushed."""
    return b"\x48\x81" + struct.pack(
        "<BBi", 0x0C if is_set else 0x24, 0x24, flag if is_set else ~flag
    )


class Patcher:
    """A library in this process. `sites` are the indices of its instructions that read a carry."""

    def __init__(self, path: Path) -> None:
        self.library = ctypes.CDLL(str(path.resolve()))
        self._base = ctypes.c_size_t.from_address(self.library._handle).value
        self.instructions = code = [*_disassembled(path)]
        self.sites = [k for k, x in enumerate(code) if _READERS.fullmatch(x.mnemonic)]
        targets = (re.match(r"([0-9a-f]+) <", x.operands) for x in code)
        self._targets = {int(target[1], 16) for target in targets if target}
        libc, anything = ctypes.CDLL(None), mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC
        start, size = self._base + code[0].address & -mmap.PAGESIZE, ctypes.c_size_t
        libc.mprotect(size(start), size(self._base + code[-1].end - start), anything)
        # The system maps this next to the library, within the reach of a jump.
        self._page = mmap.mmap(-1, mmap.PAGESIZE, flags=mmap.MAP_PRIVATE, prot=anything)
        self._copy_at = ctypes.addressof(ctypes.c_char.from_buffer(self._page)) - self._base

    def changes(self, site: int) -> list[str]:
        """An addition to a register may also lose the carry that its own carry-in caused."""
        x = self.instructions[site]
        is_sum = x.mnemonic[:2] in ("ad", "sb") and x.operands.partition(",")[0] in _REGISTERS
        return [CLEARED, SET, *[NOT_PASSED_ON] * is_sum]

    @contextmanager
    def _replaced(self, address: int, code: bytes) -> Iterator[None]:
        before = ctypes.string_at(self._base + address, len(code))
        ctypes.memmove(self._base + address, code, len(code))
        yield
        ctypes.memmove(self._base + address, before, len(code))

    def trapped(self, site: int):
        """Make an instruction crash, which shows whether it is run."""
        return self._replaced(self.instructions[site].address, b"\xcc")

    def _window(self, site: int) -> range:
        """Return enough instructions for a jump. None jumps, and nothing jumps into them."""
        for first in range(site, site - 3, -1):
            for last in range(site, site + 3):
                own = self.instructions[first : last + 1]
                if (
                    own[-1].end - own[0].address >= _JUMP_BYTES
                    and not any(x.address in self._targets for x in own[1:])
                    and not any(re.match("j|call|ret", x.mnemonic) for x in own)
                ):
                    return range(first, last + 1)
        raise SystemExit(f"there is no room for a jump at {self.instructions[site]}")

    def _moved(self, x: Instruction, copy: bytes) -> bytes:
        """Return an instruction as it must be at the end of `copy`."""
        if not (relative := re.search(r"rip\+0x(\w+)", x.operands)):
            return x.code
        offset = struct.pack("<I", int(relative[1], 16) % 2**32)
        moved = struct.unpack("<i", offset)[0] + x.address - self._copy_at - len(copy)
        return x.code.replace(offset, struct.pack("<i", moved))

    def _changed(self, x: Instruction, change: str | None, copy: bytes) -> bytes:
        """Return `copy` with the instruction after it. A change of None only moves it."""
        flag = _OVERFLOW if x.mnemonic.endswith(("ox", "o")) else _CARRY
        if change in (CLEARED, SET):
            copy += _SAVE_FLAGS + _with_flag(flag, change == SET) + _RESTORE_FLAGS
        elif change == NOT_PASSED_ON:
            # With a carry-in, a sum of 0 or a difference of -1 means that it alone carried out.
            number, clear = _REGISTERS.index(x.operands.partition(",")[0]), _with_flag(flag, False)
            result = 0xFF if x.mnemonic == "sbb" else 0
            compare = bytes([0x48 | number >> 3, 0x83, 0xF8 | number & 7, result, 0x75, len(clear)])
            after = _SAVE_FLAGS + compare + clear + _RESTORE_FLAGS + bytes([0xEB, len(x.code)])
            copy += bytes([0x73 if flag == _CARRY else 0x71, len(x.code) + len(after)])
            copy += self._moved(x, copy) + after
        return copy + self._moved(x, copy)

    def mutated(self, site: int, change: str | None):
        """Make the change while the block lasts."""
        window, copy = self._window(site), b""
        for k in window:
            copy = self._changed(self.instructions[k], change if k == site else None, copy)
        copy += _jump(self._copy_at + len(copy), self.instructions[window[-1]].end)
        self._page[: len(copy)] = copy
        start = self.instructions[window[0]].address
        return self._replaced(start, _jump(start, self._copy_at))
