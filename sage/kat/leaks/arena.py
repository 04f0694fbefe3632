"""Memory for the copy of one file's code, near enough for 32-bit displacements to reach both."""

import ctypes
import mmap
import struct

_CODE_BYTES, _WORD_BYTES = 2**26, 2**25
_SIZE = _CODE_BYTES + 2 * _WORD_BYTES
_REACH = 2**31 - 2**28  # leaves room for the file's own data
_MAP_NORESERVE = 0x4000
_FAILED = 2**64 - 1


def _map_near(address: int) -> int:
    libc = ctypes.CDLL(None, use_errno=True)
    libc.mmap.restype = ctypes.c_size_t
    size, rights = ctypes.c_size_t(_SIZE), mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC
    flags = mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS | _MAP_NORESERVE
    for distance in sorted(range(-_REACH + _SIZE, _REACH - _SIZE, _SIZE // 4), key=abs):
        hint = ctypes.c_size_t(max(0, address + distance))
        start: int = libc.mmap(hint, size, rights, flags, -1, ctypes.c_size_t(0))
        if start == _FAILED:
            raise OSError(ctypes.get_errno(), "the system gives no memory for executable code")
        if abs(start - address) < _REACH - _SIZE:
            return start
        libc.munmap(ctypes.c_size_t(start), size)
    raise OSError("there is no free memory within 2 GiB of its code")


class Arena:
    """Code, then counters, then pointers. They share no page, since writing beside code is slow."""

    def __init__(self, near: int) -> None:
        self._start = self.here = _map_near(near)
        self._memory = memoryview((ctypes.c_char * _SIZE).from_address(self._start)).cast("B")
        self._counters = self._pointers = 0

    def emit(self, code: bytes) -> None:
        """Append code."""
        at = self.here - self._start
        if at + len(code) > _CODE_BYTES:
            raise OSError(f"its copy needs over {_CODE_BYTES >> 20} MiB")
        self._memory[at : at + len(code)] = code
        self.here += len(code)

    def emit_relative(self, opcode: bytes, target: int) -> None:
        """Append an instruction that ends with its distance to `target`."""
        self.emit(opcode + bytes(4))
        self.aim(self.here, target)

    def aim(self, end: int, target: int) -> None:
        """Point such an instruction, which ends at `end`, at `target`."""
        struct.pack_into("<i", self._memory, end - 4 - self._start, target - end)

    def new_counter(self) -> int:
        """Return the address of 64 bits. Each has some code, so the code runs out first."""
        self._counters += 1
        return self._start + _CODE_BYTES + 8 * (self._counters - 1)

    def new_pointer(self) -> ctypes.c_size_t:
        """Return a word that `take_counts` leaves alone."""
        self._pointers += 1
        return ctypes.c_size_t.from_address(self._start + _SIZE - 8 * self._pointers)

    def take_counts(self) -> list[int]:
        """Return the counters in their order, and set them to zero."""
        counters = self._memory[_CODE_BYTES : _CODE_BYTES + 8 * self._counters]
        counts = counters.cast("Q").tolist()
        counters[:] = bytes(len(counters))
        return counts
