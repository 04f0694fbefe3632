"""A copy of x86-64 code that counts each way out of each branch.

Code is copied from an entry along its jumps and calls, so data among it is never touched. The copy
works on the original's data, and holds the original's addresses in its pointers. It leaves the
registers, the flags and the 128 bytes below the stack pointer as the original would.

The targets of an indirect jump are not known beforehand. It runs down a chain of those seen so far,
which ends in an instruction that faults. The handler then calls `Copy.add_target`.
"""

import ctypes
import struct
from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple

from iced_x86 import (
    Code,
    Decoder,
    Encoder,
    FlowControl,
    Instruction,
    MemoryOperand,
    Mnemonic,
    OpKind,
    Register,
)

from isokat.kat.leaks.arena import Arena

_x = bytes.fromhex

_RED_ZONE = 128
_BELOW_RED_ZONE = _x("488d642480")  # lea rsp, [rsp - 128]
_BACK = _x("488da42480000000")  # lea rsp, [rsp + 128]
_JMP, _CALL, _JMP_BY_POINTER = _x("e9"), _x("e8"), _x("ff25")
_HLT, _UD2, _NOT_RCX = _x("f4"), _x("0f0b"), _x("48f7d1")
_COMPARE = _x(
    "4989f8 4989f1"  # mov r8, rdi; mov r9, rsi
    "4889d1 31c0"  # mov rcx, rdx; xor eax, eax
    "f3a6 0f95c0"  # repe cmpsb; setne al
    "4c89c7 4c89ce"  # mov rdi, r8; mov rsi, r9
    "4801c1 48f7d9 4801d1"  # add rcx, rax; neg rcx; add rcx, rdx
    "48c1e903"  # shr rcx, 3: the equal words before the first difference
)
_IS_NOT_ZERO = _x("31c9 85c0 0f95c1")  # xor ecx, ecx; test eax, eax; setne cl
_RAX_TO_RCX = _x("4889c1")
_ENDS = (FlowControl.RETURN, FlowControl.EXCEPTION)

_COMPARERS = ("memcmp", "__memcmpeq", "bcmp")
_MOVERS = ("memcpy", "memmove", "memset", "__memcpy_chk", "__memmove_chk", "__memset_chk")
_SEARCHERS = ("strcmp", "strncmp", "memchr", "memrchr", "strchr")
WATCHED = _COMPARERS + _MOVERS + _SEARCHERS
"""The C library's functions whose work is counted where they are called."""


class _Amount(Enum):
    """What to add to a counter: `lea rax, [rax + amount]`, and `mov rax, amount`."""

    ONE = _x("488d4001"), _x("b801000000")
    RCX = _x("488d0408"), _x("4889c8")
    RDX = _x("488d0410"), _x("4889d0")


class _Chain(NamedTuple):
    """The address of an indirect jump, a pointer to its newest link, and each target's link."""

    site: int
    first: ctypes.c_size_t
    links: dict[int, int]


class Copy:
    """The copy of the code in `span`. With `has_threads` it counts atomically, which is slower.

    `counters` has each one's branch's address, and the rest of its `BranchEdge`. `chains` is keyed
    by the address at which each faults. `known` has the addresses of those `WATCHED`.
    """

    def __init__(self, span: range, has_threads: bool, known: Mapping[int, str]) -> None:
        self.span, self._has_threads, self._known = span, has_threads, known
        self.arena = Arena(span.start)
        self.counters: list[tuple[int, str, bool, str | None]] = []
        self.chains: dict[int, _Chain] = {}
        self._code = ctypes.string_at(span.start, len(span))
        self._decoder = Decoder(64, self._code)
        self._places: dict[int, int] = {}
        self._unaimed: list[tuple[int, int]] = []

    def place_of(self, address: int) -> int:
        """Return where an instruction's copy is. Copy it if need be, with all that it leads to."""
        self._copy_from(address)
        while self._unaimed:
            end, target = self._unaimed.pop()
            self._copy_from(target)
            self.arena.aim(end, self._places[target])
        return self._places[address]

    def _decode(self, address: int) -> Instruction:
        self._decoder.position, self._decoder.ip = address - self.span.start, address
        return self._decoder.decode()

    def _copy_from(self, address: int) -> None:
        if address in self._places:
            return
        while address not in self._places:
            self._places[address] = self.arena.here
            if address not in self.span:
                self._leave_for(address)
                return
            instruction = self._decode(address)
            if not self._copy(instruction):
                return
            address = instruction.next_ip
        self._go(_JMP, address)

    def _go(self, opcode: bytes, target: int) -> None:
        self.arena.emit(opcode + bytes(4))
        self._unaimed.append((self.arena.here, target))

    def _leave_for(self, address: int) -> None:
        self.arena.emit(_JMP_BY_POINTER + struct.pack("<iQ", 0, address))

    def _copy(self, instruction: Instruction) -> bool:
        """Append one instruction, and tell whether the next one can follow it."""
        site, flow = instruction.ip, instruction.flow_control
        raw = self._code[site - self.span.start : instruction.next_ip - self.span.start]
        if instruction.is_invalid or instruction.mnemonic == Mnemonic.XBEGIN:
            self.arena.emit(_UD2)
            return False
        if flow == FlowControl.CONDITIONAL_BRANCH:
            self._conditional(instruction, raw)
        elif instruction.is_call_near or instruction.is_jmp_short_or_near:
            if stub := self._stub_at(instruction.near_branch_target):
                self._indirect(site, stub, instruction.is_call_near)
            else:
                self._go(
                    _CALL if instruction.is_call_near else _JMP, instruction.near_branch_target
                )
            return bool(instruction.is_call_near)
        elif instruction.is_call_near_indirect or instruction.is_jmp_near_indirect:
            self._indirect(site, instruction, instruction.is_call_near_indirect)
            return bool(instruction.is_call_near_indirect)
        elif instruction.is_string_instruction and (
            instruction.has_repe_prefix or instruction.has_repne_prefix
        ):
            self._repeated(instruction, raw)
        elif instruction.is_ip_rel_memory_operand:
            self._relative(instruction, raw)
        else:
            self.arena.emit(raw)
        return flow not in _ENDS

    def _counter(self, site: int, what: str) -> int:
        self.counters.append((site, what, False, None))
        return self.arena.new_counter()

    def _work_counter(self, site: int, what: str, inside: str | None = None) -> int:
        self.counters.append((site, what, True, inside))
        return self.arena.new_counter()

    def _add(self, counter: int, amount: _Amount = _Amount.ONE) -> None:
        arena, (add, load) = self.arena, amount.value
        arena.emit(_BELOW_RED_ZONE + _x("50"))  # push rax
        if self._has_threads:
            arena.emit_relative(load + _x("9c f0480105"), counter)  # pushf; lock add [], rax
            arena.emit(_x("9d"))  # popf
        else:
            arena.emit_relative(_x("488b05"), counter)  # mov rax, []
            arena.emit_relative(add + _x("488905"), counter)  # mov [], rax
        arena.emit(_x("58") + _BACK)  # pop rax

    def _conditional(self, jump: Instruction, raw: bytes) -> None:
        """Use the short form, which `jrcxz` and `loop` alone must, to skip a jump to the rest."""
        short = bytes([0x6F + jump.condition_code]) if jump.is_jcc_short_or_near else raw[:-1]
        self.arena.emit(short + b"\5" + _JMP + bytes(4))
        not_taken = self.arena.here
        self._add(self._counter(jump.ip, "jumps taken"))
        self._go(_JMP, jump.near_branch_target)
        self.arena.aim(not_taken, self.arena.here)
        self._add(self._counter(jump.ip, "jumps not taken"))

    def _repeated(self, instruction: Instruction, raw: bytes) -> None:
        """A `rep` prefix is a loop, which counts rcx down."""
        self._add(self._counter(instruction.ip, "runs of a repeated instruction"))
        steps = self._work_counter(instruction.ip, "steps of a repeated instruction")
        self._add(steps, _Amount.RCX)
        self.arena.emit(raw + _NOT_RCX)  # to subtract what is left: -rcx = ~rcx + 1
        self._add(steps, _Amount.RCX)
        self._add(steps)
        self.arena.emit(_NOT_RCX)

    def _relative(self, instruction: Instruction, raw: bytes) -> None:
        at = self._decoder.get_constant_offsets(instruction).displacement_offset
        distance = instruction.ip_rel_memory_address - (self.arena.here + len(raw))
        if abs(distance) < 2**31:
            self.arena.emit(raw[:at] + struct.pack("<i", distance) + raw[at + 4 :])
        else:  # it is data, after a call that never returns
            self.arena.emit(_UD2)

    def _stub_at(self, address: int) -> Instruction | None:
        """Return the jump of a PLT entry. Each caller gets its own, and so its own counters."""
        if address not in self.span:
            return None
        first = self._decode(address)
        if first.mnemonic == Mnemonic.ENDBR64:
            return self._stub_at(first.next_ip)
        return first if first.is_jmp_near_indirect and first.is_ip_rel_memory_operand else None

    def _indirect(self, site: int, jump: Instruction, is_call: bool) -> None:
        """Save rcx and rax, load the target into rax, and enter the chain."""
        arena = self.arena
        if is_call:
            arena.emit(_CALL + struct.pack("<i", 5))
            self._go(_JMP, self._decode(site).next_ip)
        arena.emit(_BELOW_RED_ZONE + _x("51 50"))  # push rcx; push rax
        try:
            arena.emit(_load_target(jump, _RED_ZONE + 16 + 8 * is_call, arena.here))
        except ValueError:  # likewise data
            arena.emit(_UD2)
        first = arena.new_pointer()
        arena.emit_relative(_JMP_BY_POINTER, ctypes.addressof(first))
        first.value = arena.here
        self.chains[arena.here] = _Chain(site, first, {})
        arena.emit(_HLT)

    def add_target(self, fault: int, target: int, place: int) -> int:
        """Give a chain a link that sends `target` on to `place`, and return the link's address."""
        arena, (site, first, links) = self.arena, self.chains[fault]
        if target in links:  # another thread came first
            return links[target]
        links[target] = arena.here
        arena.emit(_x("48b9") + struct.pack("<Q", -target % 2**64))  # mov rcx, -target
        arena.emit(_x("488d0c01 e305"))  # lea rcx, [rcx + rax]; jrcxz over the next jump
        arena.emit_relative(_JMP, first.value)
        arena.emit(_x("58 59") + _BACK)  # pop rax; pop rcx
        name = self._known.get(target)
        what = f"calls of {name}" if name else f"jumps to its target number {len(links)}"
        self._add(self._counter(site, what))
        if name in _COMPARERS:
            arena.emit(_COMPARE)
            self._add(self._work_counter(site, "words found equal", name), _Amount.RCX)
            arena.emit(_RAX_TO_RCX)
            self._add(self._work_counter(site, "differences found", name), _Amount.RCX)
        elif name in _MOVERS:
            self._add(self._work_counter(site, "bytes written", name), _Amount.RDX)
        elif name in _SEARCHERS:
            arena.emit(_x("50") + _CALL + bytes(4))  # push rax, to align the stack
            called = arena.here
            arena.emit(_x("59") + _IS_NOT_ZERO)  # pop rcx
            self._add(self._work_counter(site, "results other than zero", name), _Amount.RCX)
            arena.emit(_x("c3"))  # ret
            arena.aim(called, arena.here)
        self._leave_for(place)
        first.value = links[target]
        return links[target]


def _load_target(jump: Instruction, pushed: int, address: int) -> bytes:
    """Return `mov rax, operand` for that address, after rsp has gone down by `pushed`."""
    if jump.op0_kind == OpKind.REGISTER:
        move = Instruction.create_reg_reg(Code.MOV_R64_RM64, Register.RAX, jump.op0_register)
    else:
        shifted = jump.memory_displacement + pushed * (jump.memory_base == Register.RSP)
        signed = (shifted + 2**63) % 2**64 - 2**63
        index, scale = jump.memory_index, jump.memory_index_scale
        operand = MemoryOperand(
            jump.memory_base, index, scale, signed, 8, False, jump.segment_prefix
        )
        move = Instruction.create_reg_mem(Code.MOV_R64_RM64, Register.RAX, operand)
    encoder = Encoder(64)
    encoder.encode(move, address)
    return bytes(encoder.take_buffer())
