"""Which functions may be a field's, by their names. Only probing tells whether they are."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from isokat.kat.library.symbols import source_name

PRODUCTS = ("mul", "square")

FIELD_WORDS = "f[pq]|gf|field"
"""Those before `_init` in the name of a function that may have to be called first."""

_SPELLINGS: Mapping[str, str] = {
    "sqrt": "sqrt|square_?root",
    "add": "add|plus",
    "sub": "sub|subtract|minus",
    "mul": "mul|mult|multiply|times",
    "square": "sq|sqr|square",
    "invert": "inv|invert|inverse",
}
_OPERATION = re.compile(
    r"(?<![a-z])(?:g?f[pqe]?|ff|zp|felem|field)?(?:mod|mont)?(?:"
    + "|".join(f"(?P<{op}>{words})" for op, words in _SPELLINGS.items())
    + r")(?:mod|mont|[mpx])?(?![a-z])"
)
_FIELD = re.compile(
    r"(?<![a-z])(?:f[pq]|gf|zp|f[ef](?![a-z])|f(?=[ef]?(?:add|sub|mul|sq|inv))|felem|field|fiat|mod|mont"
    r"|mp2?_(?=(?:add|sub)\d)|(?:add|sub|mul|sqr)mod)"
)
_SOMETHING_ELSE = re.compile(
    r"(?<![a-z])(?:ec|point|curve|poly|quat|ibz|mpz|mat|matrix|vec|theta|jac|small|scalar|order"
    r"|batch(?:ed)?|test|bench|count|is|by|n|rep|ui|one|word|chain)(?![a-z])"
)
_QUADRATIC = re.compile(r"(?<![a-z])(?:f[pqe]|gf|f|mp)2(?!\d)")
_HALF = re.compile(r"(?<![a-z\d])(?:(?P<real>c0|re|real)|c1|im|imag)(?![a-z\d])")
# A compiler's private copy, as in fp_mul.isra.0, has arguments of its own.
_NOT_CALLABLE = re.compile(r"^_cgo|[^\w]")


class FieldName(NamedTuple):
    """What a name suggests. `half` is 0 or 1 if it may give one part of a result in F_p^2."""

    symbol: str
    op: str
    stem: str
    names_a_field: bool
    is_quadratic: bool
    half: int | None

    @property
    def sizes(self) -> frozenset[str]:
        """The words that may tell one prime's functions from another's."""
        return frozenset(re.findall(r"\d{3,}|lvl\d", self.stem))

    def is_kin_of(self, other: "FieldName") -> bool:
        """Tell whether the names differ only in the operation, or as fp and fp2 do."""
        ours, theirs = (_QUADRATIC.sub(lambda word: word[0][:-1], x.stem) for x in (self, other))
        return ours == theirs


def read_name(symbol: str) -> FieldName | None:
    """Return what a name suggests, if that is arithmetic.

    >>> name = read_name("fp2sqr434_mont")
    >>> name.op, name.is_quadratic, read_name("sqisign_sign"), read_name("fp_mul_small")
    ('square', True, None, None)
    """
    name = re.sub(r"::h[0-9a-f]{16}$", "", source_name(symbol))
    words = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|::", "_", name).lower()
    operations, fields = [*_OPERATION.finditer(words)], [*_FIELD.finditer(words)]
    if not operations or _NOT_CALLABLE.search(symbol):
        return None
    found = operations[-1]
    op = str(found.lastgroup)
    # What comes before the field's word is the library's own prefix.
    start = min(fields[-1].start(), found.start()) if fields else 0
    if _SOMETHING_ELSE.search(words, start) or words[: found.start()].endswith("is_"):
        return None
    half = _HALF.search(words, found.end()) if op in PRODUCTS else None
    stem = words[: found.start(op)] + words[found.end(op) :]
    is_quadratic = bool(_QUADRATIC.search(words))
    return FieldName(symbol, op, stem, bool(fields), is_quadratic, half and int(not half["real"]))


def shortlist(offered: Iterable[str], hidden: Iterable[str], text: str | None) -> list[FieldName]:
    """Return the names to probe that have `text` in them, the products first.

    If no product is named for a field, any that is offered will do, with the others of its stem.
    """

    def read(symbols: Iterable[str]) -> list[FieldName]:
        return [name for x in symbols if (text or "") in x and (name := read_name(x))]

    public = read(offered)
    names = [name for name in [*public, *read(hidden)] if name.names_a_field]
    if not any(name.op in PRODUCTS for name in names):
        stems = {name.stem for name in public if name.op in PRODUCTS}
        names += [name for name in public if name.stem in stems]
    return sorted(set(names), key=lambda x: (x.op not in PRODUCTS, x.half is not None, x.symbol))
