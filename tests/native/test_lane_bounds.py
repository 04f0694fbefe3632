"""The IFMA kernels keep their bounds on the most extreme digits, which no loaded value has.

The emulated instructions run on any processor, and the real ones where it has them.
"""

import ctypes
import shutil
import subprocess
from itertools import product
from pathlib import Path

import pytest

from isokat.base.randomness import Stream

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
KERNELS = HERE.parents[1] / "cython" / "kernels"
# (digits, zero digits of p + 1): EACH_SHAPE of ifma.h, and a long product.
SHAPES = [(n, 0) for n in (2, 5, 7, 9, 10, 12, 13, 15, 20)]
SHAPES += [(7, 6), (9, 4), (10, 9), (10, 4), (12, 5), (13, 12), (15, 7)]


@pytest.fixture(scope="module", params=["emulated", "real"])
def driver(request, tmp_path_factory):
    cpu = Path("/proc/cpuinfo")
    if request.param == "real" and not (cpu.exists() and "avx512ifma" in cpu.read_text()):
        pytest.skip("this processor has no IFMA")
    if not shutil.which("cc"):
        pytest.skip("there is no C compiler")
    library = tmp_path_factory.mktemp("lanes") / "driver.so"
    names = "ifma.c", "ifma_four.c", "quadratic.c"
    flags = ["-O2"] if request.param == "real" else ["-O1", "-DISOKAT_EMULATE_IFMA"]
    sources = [HERE / "lane_driver.c", *(KERNELS / name for name in names)]
    subprocess.run(
        ["cc", "-shared", "-fPIC", *flags, "-I", KERNELS, *sources, "-o", library], check=True
    )
    return ctypes.CDLL(str(library))


def digits(value, n):
    return [value >> 52 * i & (2**52 - 1) for i in range(n)]


def words(values):
    return (ctypes.c_int64 * len(values))(*values)


class Lanes:
    """An element is a list of signed words: by part, then by digit, then by lane."""

    def __init__(self, driver, p, n, lanes):
        self.driver, self.p, self.n, self.lanes = driver, p, n, lanes
        constants = [*digits(p, n), *digits(p + 1, n), *digits(2 * p, n), pow(-p, -1, 2**52)]
        driver.set_field(ctypes.c_size_t(n), words(constants), lanes)

    def element(self, pairs):
        parts = ([digits(value, self.n) for value in part] for part in zip(*pairs, strict=True))
        return [word for part in parts for digit in zip(*part, strict=True) for word in digit]

    def pairs(self, element):
        columns = [element[lane :: self.lanes] for lane in range(self.lanes)]
        return [
            tuple(sum(w << 52 * i for i, w in enumerate(c)) for c in (x[: self.n], x[self.n :]))
            for x in columns
        ]

    def run(self, name, a, b):
        result = words(a)
        self.driver.run(name.encode(), result, words(b))
        return list(result)

    def check_product(self, name, a, b):
        found, p, R = self.run(name, a, b), self.p, 2 ** (52 * self.n)
        expected = [
            ((w * y - x * z) % p, (w * z + x * y) % p)
            for (w, x), (y, z) in zip(self.pairs(a), self.pairs(b), strict=True)
        ]
        assert all(0 <= word < 2**52 for word in found)
        assert all(part < 2 * p for pair in self.pairs(found) for part in pair)
        assert [(x * R % p, y * R % p) for x, y in self.pairs(found)] == (
            expected[:2] * 2 if name == "mul_two" else expected
        )


def moduli(n, zeros):
    """The largest of the shape, which leaves no spare room, and two with other digits."""
    bits, step = 52 * n - 6, 2 ** max(52 * zeros, 2)
    drawn = Stream("lane modulus", n, zeros).below(2 ** (bits - 1) // step) * step
    return [2**bits - step - 1, 2 ** (bits - 1) + step - 1, 2 ** (bits - 1) + drawn - 1]


def extremes(p, n, bound):
    """The ends of [0, bound), and the values nearest the top with empty and with full digits."""
    empty = bound - 1 >> 52 * (n - 1) << 52 * (n - 1)
    return [0, 1, p, empty - 1, empty, bound - 1]


def elements(field, values):
    pairs = list(product(values, repeat=2))
    rows = [(pairs * 2)[k : k + field.lanes] for k in range(0, len(pairs), field.lanes)]
    return [field.element(row) for row in rows]


@pytest.mark.parametrize(("n", "zeros"), SHAPES)
@pytest.mark.parametrize("lanes", [4, 8])
def test_extreme_factors(driver, n, zeros, lanes):
    lanes = 8 if n > 15 else lanes
    for p in moduli(n, zeros):
        field = Lanes(driver, p, n, lanes)
        values = extremes(p, n, 4 * p)
        for pair in product(values, repeat=2):
            a = field.element([pair] * lanes)
            field.check_product("sqr", a, a)
            for b in elements(field, values):
                field.check_product("mul", a, b)
                if lanes == 4:
                    field.check_product("mul_two", b, a)
                    field.check_product("mul_two", a, b)


@pytest.mark.parametrize(("n", "zeros"), SHAPES)
@pytest.mark.parametrize("lanes", [4, 8])
def test_extreme_loose_sums_are_factors(driver, n, zeros, lanes):
    lanes = 8 if n > 15 else lanes
    signs = {"add_loose": [1] * lanes, "sub_loose": [-1] * lanes}
    signs |= {"combine_loose": [1, -1, 1, -1]} if lanes == 4 else {}
    for p in moduli(n, zeros):
        field, sums = Lanes(driver, p, n, lanes), []
        values = extremes(p, n, 2 * p)
        for name, x, b in product(signs, values, elements(field, values)):
            sums.append(field.run(name, field.element([(x, x)] * lanes), b))
            assert field.pairs(sums[-1]) == [
                tuple(x + (y if sign > 0 else 2 * p - y) for y in pair)
                for sign, pair in zip(signs[name], field.pairs(b), strict=True)
            ]
        for a, b in zip(sums * 2, sums + sums[::-1], strict=True):
            field.check_product("sqr", a, a)
            for name in ("mul", "mul_two") if lanes == 4 else ("mul",):
                field.check_product(name, a, b)
