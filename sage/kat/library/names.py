"""Which of a library's functions may be a set's, by their names, and how sure that is."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import takewhile
from typing import NamedTuple

from isokat.base.errors import InputError
from isokat.kat.library.interface import Interface
from isokat.kat.library.parts import Part
from isokat.kat.library.symbols import source_name


def _whole(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{words})(?![a-z])")


# Not C functions at all, or those of liboqs that take an object for the scheme.
_NOT_CALLABLE = re.compile(
    r"^_cgo|^_[ZR]|[^\w:]|::h[0-9a-f]{16}$|^OQS_(KEM|SIG)_[a-z]+(_derand|_with_ctx_str)?$"
)
_INNER = _whole(
    "fp|gf|mp|ibz|uint[a-z]*|ec|curve|point|theta|quat|poly|protocols|internal|aes|[a-z]*cpa|pke"
    "|[a-z]*tests?|bench[a-z]*|print|save|load|init|free|update|final[a-z]*|[a-z]*bytes|size|length"
    "|name|primitive|[a-z]*random|to|from|encode|decode"
)
_OTHER_SCHEMES = re.compile(
    "kyber|ml_?kem|frodo|ntru|saber|bike|hqc|mceliece|newhope|25519|dilithium|(ml|slh|ec)_?dsa"
    "|falcon|sphincs|mayo|picnic|rainbow|snova|uov|rsdp|xmss|stfl"
)
_PROCESSORS = re.compile(
    r"avx_?(512|2)?(ifma)?|x86(_64)?|(?<![a-z\d])(x|amd|arm|aarch|riscv|armv)(64|32|7|8)(?!\d)"
    r"|s?sse\d|bmi2|cortex_?m\d"
)
_VARIANTS = _whole(
    r"ref|reference|clean|generic|portable|opt|optimi[sz]ed|fast|slow|asm|c|ct|neon|adx|mulx|ifma"
    r"|broadwell|m4|v\d|(?<!\d)(?:32|64)(?:bit)?(?!\d)|detached|derand|seed|(?:with_)?ctx(?:_str)?"
)


class Certainty(IntEnum):
    """How surely a name is that of a function of the interface."""

    STRAY = 0
    """It has a role's word, and little else."""
    LIKELY = 1
    """It is tied to the scheme, but has words or numbers that we do not know."""
    PLAIN = 2
    FIXED = 3
    """It is a standard's name, which fixes the convention."""


class Nominee(NamedTuple):
    """`words` is the name in lower case, and `stem` what is left of it without the role."""

    part: Part
    symbol: str
    words: str
    role: str
    stem: str
    certainty: Certainty


def words_of(text: str) -> str:
    """Return a name or a path in lower case, less the names of processors, whose numbers mislead.

    >>> words_of("mine::kemDecaps_AVX512")
    'mine_kem_decaps_'
    """
    parted = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|::", "_", text)
    return _PROCESSORS.sub("", parted.lower())


def listed(symbols: Sequence[str], most: int = 6) -> str:
    """Return the first few names, for a sentence."""
    names = [*dict.fromkeys(map(source_name, symbols))]
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if names[most:] else "")


class _NameReader:
    """Reads names in the words of one interface."""

    def __init__(self, interface: Interface) -> None:
        self._interface, self._own = interface, _whole(interface.own_words)
        self._other = _whole(interface.other_words)
        self._roles = {name: _whole(role.words) for name, role in interface.roles.items()}
        self._any_role = _whole("|".join(role.words for role in interface.roles.values()))

    def _is_known(self, word: str) -> bool:
        """Tell whether a word names the scheme, a role or a set. p324_3 has a small number too."""
        if self._own.match(word) or self._any_role.fullmatch(word) or re.fullmatch(r"\d\d?", word):
            return True
        return self._interface.is_for_set(word) is not None

    def _certainty(self, before: str, role: str, after: str) -> Certainty | None:
        words = before + role + after
        is_standard = re.search(self._interface.standard_words, words)
        if not all(map(self._is_known, _tokens(after))):
            if is_standard or self._own.match(before.rstrip("_").rpartition("_")[2]):
                return Certainty.LIKELY
            return Certainty.STRAY if self._own.search(words) or not before else None
        if is_standard:
            return Certainty.FIXED if self._interface.is_fixed(words) else Certainty.PLAIN
        near = takewhile(self._is_known, reversed(_tokens(before)))
        if self._own.search("_".join([*near, role, after])):
            return Certainty.PLAIN
        return Certainty.LIKELY if self._own.search(before) else Certainty.STRAY

    def _read(self, part: Part, symbol: str) -> Nominee | None:
        """Return what a name says, unless it is surely no function of the interface."""
        name = source_name(symbol)
        words = words_of(name)
        if _NOT_CALLABLE.search(name) or _OTHER_SCHEMES.search(words):
            return None
        standard = re.search(self._interface.standard_words, words)
        start = standard.start() if standard else 0  # all before it is the user's own prefix
        for role, pattern in self._roles.items():
            if found := [*pattern.finditer(words, start)][-1:]:
                before, after = words[: found[0].start()], words[found[0].end() :]
                rest = after if standard else f"{before}_{after}"
                certainty = self._certainty(before, found[0][0], after)
                if certainty is None or _INNER.search(rest) or self._other.search(rest):
                    return None
                stem = "_".join(filter(None, self._any_role.sub("", name.lower()).split("_")))
                return Nominee(part, symbol, words, role, stem, certainty)
        return None

    def read_all(self, parts: Sequence[Part], text: str | None) -> list[Nominee]:
        """Return the candidates with that text in their names."""
        read = (self._read(part, symbol) for part in parts for symbol in part.functions)
        return [candidate for candidate in read if candidate and (text or "") in candidate.symbol]

    def among(self, candidate: Nominee, others: Sequence[Nominee]) -> Certainty:
        """Weigh a name again, by the company that it keeps."""
        interface, certainty = self._interface, candidate.certainty
        if interface.roles[candidate.role].is_inner and len({x.role for x in others}) > 1:
            return Certainty.STRAY
        stems = {x.stem for x in others if x.certainty} or {x.stem for x in others}
        roles = {x.role for x in others if x.stem == candidate.stem}
        is_alone = stems == {candidate.stem}
        if is_alone or (len(roles) > 1 and next(iter(interface.roles)) in roles):
            certainty = max(certainty, Certainty.PLAIN)
        numbered = any(map(str.isdigit, "".join(_tokens(candidate.words))))
        may_be_another = numbered and not is_alone and not interface.is_for_set(candidate.words)
        is_method = "::" in source_name(candidate.symbol)
        if is_method or may_be_another:
            return min(certainty, Certainty.LIKELY)
        return certainty


def _tokens(words: str) -> list[str]:
    """Return the words that name no variant, such as ref or fast."""
    return [word for word in _VARIANTS.sub("", words).split("_") if word]


def _fits(interface: Interface, found: Sequence[Nominee]) -> Iterator[bool | None]:
    """Yield whether each is named for the set. A path counts only if some path names our set."""
    by_path = [interface.is_for_set(words_of(candidate.part.place)) for candidate in found]
    for candidate, fits in zip(found, by_path, strict=True):
        by_name = interface.is_for_set(candidate.words)
        yield fits if by_name is None and any(by_path) else by_name


def is_foreign(interface: Interface, part: Part) -> bool:
    """Tell whether a part is another set's, by the names of its functions or else by its path."""
    verdicts = {interface.is_for_set(words_of(symbol)) for symbol in part.functions} - {None}
    return (verdicts or {interface.is_for_set(words_of(part.place))}) == {False}


def tied_names(interface: Interface, parts: Sequence[Part], text: str | None) -> list[str]:
    """Return the functions whose names are tied to the scheme, whatever their set."""
    return [x.symbol for x in _NameReader(interface).read_all(parts, text) if x.certainty]


def candidates(
    interface: Interface, parts: Sequence[Part], text: str | None
) -> tuple[list[Nominee], list[str]]:
    """Return the functions with `text` in their names that may be the set's, and notes on the rest.

    If the only implementation is named for another set, it is taken all the same.
    """
    reader = _NameReader(interface)
    found = reader.read_all(parts, text)
    fits = [*_fits(interface, found)]
    kept = [x for x, fit in zip(found, fits, strict=True) if fit is not False]
    others = [x for x, fit in zip(found, fits, strict=True) if fit is False and x.certainty]
    names, notes = listed([other.symbol for other in others]), []
    if others and not any(candidate.certainty for candidate in kept):
        if len({other.stem for other in others}) > 1:
            hint = "choose among them with --symbols TEXT"
            raise InputError(f"its functions are named for other sets: {names}; {hint}")
        kept += others
        notes = [
            f"Its functions seem to be for another set than {interface.scheme.parameters.name}."
        ]
    elif others:
        notes = [f"Left out, as their names or paths are those of other sets: {names}."]
    return [x._replace(certainty=reader.among(x, kept)) for x in kept], notes
