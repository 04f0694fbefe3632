"""Print the MULX/ADX kernels as x86-64 assembly in a C header; `setup.py` runs this.

Each function has the signature of an entry of `struct field`: (F, r, a, b). A long sum lives in a
window of n places, registers first and then stack slots; limb k of the sum is in place k mod n.
"""

import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

# (limbs, low limbs of p + 1 that are zero). A prime takes the first shape that fits it, so
# each size ends with (limbs, 0).
SHAPES = [
    (2, 0), (4, 0), (6, 5), (6, 0), (7, 3), (7, 0), (8, 7), (8, 3), (8, 0), (9, 4), (9, 0),
    (10, 4), (10, 0), (11, 10), (11, 0), (12, 5), (12, 0), (16, 7), (16, 0), (24, 0), (32, 0),
]  # fmt: skip
MAX_UNROLLED_LIMBS = 16
MAX_FUSED_LIMBS = 12  # generate_mulx_quadratic.py has the products in F_p(i) up to this size

Code = Iterator[str]
Number = Callable[[int], str]
"""A number in memory: the address of each limb."""

REGISTERS = [f"%r{number}" for number in range(8, 16)]
CALLEE_SAVED = ["%rbx", "%rbp", "%r12", "%r13", "%r14", "%r15"]


def at(register: str, offset: int = 0) -> Number:
    return lambda k: f"{8 * (offset + k)}({register})"


def shifted(number: Number, limbs: int) -> Number:
    return lambda k: number(limbs + k)


# On entry to a body, F is in rdi, a in rsi, b in rcx and r on the stack.
A, B = at("%rsi"), at("%rcx")
RESULT, POINT_AT_RESULT = at("%rdx"), "mov (%rsp), %rdx"
P, P_PLUS_ONE, TWICE_P = at("%rdi"), at("%rdi", 80), at("%rdi", 160)
P_NEGATED_INVERSE = at("%rdi", 240)(0)


def apply(instruction: str, source: str, target: str) -> Code:
    """Go through rax if both operands are in memory."""
    if "(" in source and "(" in target:
        yield from (f"mov {source}, %rax", f"{instruction} %rax, {target}")
    else:
        yield f"{instruction} {source}, {target}"


def move(source: str, target: str) -> Code:
    return apply("mov", source, target)


def chain(instruction: str, k: int) -> str:
    """Return `add` or `sub` for limb 0, and its form with carry for the others."""
    return instruction if k == 0 else {"add": "adc", "sub": "sbb"}[instruction]


def row(factors: list[str], total: Number, *, fresh: bool = False) -> Code:
    """Add rdx * factors to the total, or start it if it is fresh; leave the top limb in rbx."""
    yield "xor %eax, %eax"
    for j, factor in enumerate(factors):
        high, previous = ("%rbx", "%rbp") if (len(factors) - j) % 2 else ("%rbp", "%rbx")
        place = total(j)
        yield f"mulx {factor}, %rax, {high}"
        if j:
            yield f"adox {previous}, %rax"
        if fresh:
            yield f"mov %rax, {place}"
        elif "(" in place:
            yield from (f"adcx {place}, %rax", f"mov %rax, {place}")
        else:
            yield f"adcx %rax, {place}"
    yield from ("mov $0, %eax", "adox %rax, %rbx", "adcx %rax, %rbx")


class Frame:
    """The code fragments for n limbs, and the stack space that they use."""

    def __init__(self, n: int, zeros: int) -> None:
        self.n, self.zeros, self.slots = n, zeros, 1  # slot 0 holds r
        spill = self.reserve(max(n - len(REGISTERS), 0))
        self.places = (REGISTERS + [spill(k) for k in range(n)])[:n]

    def reserve(self, limbs: int) -> Number:
        self.slots += limbs
        return at("%rsp", self.slots - limbs)

    def window(self, k: int) -> str:
        return self.places[k % self.n]

    def product(self, t: Number, a: Number, b: Number) -> Code:
        """t = a b, in 2n limbs."""
        n = self.n
        for i in range(n):
            yield f"mov {b(i)}, %rdx"
            yield from row([a(j) for j in range(n)], shifted(self.window, i), fresh=i == 0)
            yield from move(self.window(i), t(i))
            yield f"mov %rbx, {self.window(i + n)}"
        for k in range(n, 2 * n):
            yield from move(self.window(k), t(k))

    def square(self, t: Number, a: Number) -> Code:
        """t = a^2: the products below the diagonal, doubled, plus the diagonal."""
        n = self.n
        for i in range(n - 1):
            yield f"mov {a(i)}, %rdx"
            total = shifted(self.window, 2 * i + 1)
            yield from row([a(j) for j in range(i + 1, n)], total, fresh=i == 0)
            yield f"mov %rbx, {self.window(i + n)}"
            for k in 2 * i + 1, 2 * i + 2:
                yield from move(self.window(k), t(k))
        yield "xor %eax, %eax"
        for k in range(2 * n):
            if k % 2 == 0:
                yield from (f"mov {a(k // 2)}, %rdx", "mulx %rdx, %rbp, %rbx")
            yield f"mov {t(k) if 0 < k < 2 * n - 1 else '$0'}, %rax"
            yield from ("adcx %rax, %rax", f"adox {'%rbx' if k % 2 else '%rbp'}, %rax")
            yield f"mov %rax, {t(k)}"

    def load(self, a: Number) -> Code:
        for k in range(self.n):
            yield from move(a(k), self.window(k))

    def accumulate(self, instruction: str, b: Number) -> Code:
        for k in range(self.n):
            yield from apply(chain(instruction, k), b(k), self.window(k))

    def store(self, r: Number) -> Code:
        for k in range(self.n):
            yield from move(self.window(k), r(k))

    def choose(self, condition: str, r: Number) -> Code:
        """Keep r if the condition holds, and else overwrite it with the window."""
        for k in range(self.n):
            place = self.window(k)
            register = "%rax" if "(" in place else place
            if register != place:
                yield f"mov {place}, %rax"
            yield from (f"cmov{condition} {r(k)}, {register}", f"mov {register}, {r(k)}")

    def finish_sum(self, r: Number) -> Code:
        """r = the window and its carry, less p if that is not negative."""
        yield "sbb %rbx, %rbx"
        yield POINT_AT_RESULT
        yield from self.store(r)
        yield from self.accumulate("sub", P)
        yield "adc $0, %rbx"  # 1 exactly if there was a borrow and no carry
        yield from self.choose("nz", r)

    def clear_limb(self, total: Number) -> Code:
        """Add the multiple of p that clears limb 0, and put the top limb in its place.

        If p = -1 mod 2^64, the multiplier is the limb itself.
        """
        yield f"mov {total(0)}, %rdx"
        if not self.zeros:
            yield f"imul {P_NEGATED_INVERSE}, %rdx"
        modulus = P_PLUS_ONE if self.zeros else P
        yield from row([modulus(j) for j in range(self.zeros, self.n)], shifted(total, self.zeros))
        yield f"mov %rbx, {total(0)}"

    def clear_low_half(self, t: Number) -> Code:
        """Leave in the window what that adds to the high half of t."""
        yield from self.load(t)
        for i in range(self.n):
            yield from self.clear_limb(shifted(self.window, i))

    def reduce(self, r: Number, t: Number) -> Code:
        """r = t / R mod p, for t < p R."""
        yield from self.clear_low_half(t)
        yield from self.accumulate("add", shifted(t, self.n))
        yield from self.finish_sum(r)

    def subtract_wide(self, t: Number, u: Number) -> Code:
        """t -= u, in 2n limbs."""
        for k in range(2 * self.n):
            yield from apply(chain("sub", k), u(k), t(k))

    def sum_into(self, r: Number, a: Number, b: Number) -> Code:
        for k in range(self.n):
            yield from (f"mov {a(k)}, %rax", f"{chain('add', k)} {b(k)}, %rax", f"mov %rax, {r(k)}")


class LoopedFrame(Frame):
    """For sizes whose unrolled rows would overflow the instruction cache. r8 walks along t."""

    def for_each_limb(self, t: Number, body: Iterable[str]) -> Code:
        yield from (f"lea {t(0)}, %r8", "xor %r9d, %r9d", "1:", *body)
        yield from ("add $8, %r8", "inc %r9", f"cmp ${self.n}, %r9", "jne 1b")

    def product(self, t: Number, a: Number, b: Number) -> Code:
        n, total = self.n, at("%r8")
        yield from (f"movq $0, {t(k)}" for k in range(n))
        yield f"lea {b(0)}, %r10"
        body = "mov (%r10,%r9,8), %rdx", *row([a(j) for j in range(n)], total)
        yield from self.for_each_limb(t, [*body, f"mov %rbx, {total(n)}"])

    def clear_low_half(self, t: Number) -> Code:
        yield from self.for_each_limb(t, self.clear_limb(at("%r8")))
        yield from self.load(t)


def mul(f: Frame) -> Code:
    t = f.reserve(2 * f.n)
    yield from f.product(t, A, B)
    yield from f.reduce(RESULT, t)


def sqr(f: Frame) -> Code:
    t = f.reserve(2 * f.n)
    yield from f.square(t, A)
    yield from f.reduce(RESULT, t)


def add(f: Frame) -> Code:
    yield from f.load(A)
    yield from f.accumulate("add", B)
    yield from f.finish_sum(RESULT)


def sub(f: Frame) -> Code:
    yield from f.load(A)
    yield from f.accumulate("sub", B)
    yield "sbb %rbx, %rbx"
    yield POINT_AT_RESULT
    yield from f.store(RESULT)
    yield from f.accumulate("add", P)
    yield "test %rbx, %rbx"
    yield from f.choose("z", RESULT)


def add_loose(f: Frame) -> Code:
    yield POINT_AT_RESULT
    yield from f.sum_into(RESULT, A, B)


def sub_loose(f: Frame, offset: Number = P) -> Code:
    yield from f.load(A)
    yield from f.accumulate("add", offset)
    yield from f.accumulate("sub", B)
    yield POINT_AT_RESULT
    yield from f.store(RESULT)


def sub_wide(f: Frame) -> Code:
    return sub_loose(f, TWICE_P)


def quadratic_mul(f: Frame) -> Code:
    """Karatsuba's three products with two reductions. Needs four spare bits in the top limb."""
    n = f.n
    sum_a, sum_b = f.reserve(n), f.reserve(n)
    real, cross, imaginary_product = (f.reserve(2 * n) for _ in range(3))
    yield from f.sum_into(sum_a, A, shifted(A, n))
    yield from f.sum_into(sum_b, B, shifted(B, n))
    yield from f.product(real, A, B)
    yield from f.product(imaginary_product, shifted(A, n), shifted(B, n))
    yield from f.product(cross, sum_a, sum_b)
    yield from f.subtract_wide(cross, real)
    yield from f.subtract_wide(cross, imaginary_product)
    yield from f.subtract_wide(real, imaginary_product)
    yield "sbb %rbx, %rbx"  # add p R if that was negative
    for k in range(n):
        yield from (f"mov {P(k)}, %rax", "and %rbx, %rax", f"mov %rax, {f.window(k)}")
    for k in range(n):
        yield from apply(chain("add", k), f.window(k), real(n + k))
    yield from f.reduce(shifted(RESULT, n), cross)
    yield from f.reduce(RESULT, real)


AnyFrame = TypeVar("AnyFrame", bound=Frame)


def function(name: str, body: Callable[[AnyFrame], Code], frame: AnyFrame) -> str:
    """Return the C declaration and the assembly of one function."""
    code = list(body(frame))
    saved = [register for register in CALLEE_SAVED if any(register in line for line in code)]
    lines = [
        *(".pushsection .text", ".p2align 5", f".globl {name}", f".hidden {name}"),
        *(f".type {name}, @function", f"{name}:", "endbr64"),
        *(f"push {register}" for register in saved),
        *(f"sub ${8 * frame.slots}, %rsp", "mov %rsi, (%rsp)", "mov %rdx, %rsi"),
        *code,
        f"add ${8 * frame.slots}, %rsp",
        *(f"pop {register}" for register in reversed(saved)),
        *("ret", f".size {name}, . - {name}", ".popsection"),
    ]
    kind = "field_unary" if body.__name__ == "sqr" else "field_binary"
    assembly = "".join(f'    "{line}\\n"\n' for line in lines)
    return f'__attribute__((visibility("hidden"))) {kind} {name};\n__asm__(\n{assembly});\n'


def header() -> Iterator[str]:
    table = []
    for n, zeros in SHAPES:
        bodies = [mul, sqr, add, sub, add_loose, sub_loose, sub_wide]
        names = {body: f"isokat_mulx_{body.__name__}_{n}_{zeros}" for body in bodies}
        if zeros and n > MAX_FUSED_LIMBS:
            names[quadratic_mul] = f"isokat_mulx_quadratic_mul_{n}_{zeros}"
        frame = LoopedFrame if n > MAX_UNROLLED_LIMBS else Frame
        yield from (function(name, body, frame(n, zeros)) for body, name in names.items())
        entries = ", ".join(f".{body.__name__} = {name}" for body, name in names.items())
        table.append(f"    {{.limbs = {n}, .zeros = {zeros}, {entries}}},\n")
    yield f"static const struct shape SHAPES[] = {{\n{''.join(table)}}};\n"


if __name__ == "__main__":
    sys.stdout.writelines(header())
