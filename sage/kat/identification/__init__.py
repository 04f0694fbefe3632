"""`isokat identify` as a function: the encoding and convention that make two keys a pair."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import NamedTuple

from isokat.base.errors import InputError
from isokat.base.files import PathLike
from isokat.base.plugins import family_part
from isokat.base.tables import Table, Tabular
from isokat.kat.identification.typed import key_readings
from isokat.kat.table import scheme_for
from isokat.kat.wire import Json
from isokat.parameters import lookup
from isokat.parameters.registry import SetLike

__all__ = ["Findings", "Identified", "Match", "identify"]

_SMALL_BITS = 32


class Match(NamedTuple):
    """A reading of each key under which the secret gives the public key, and who uses both."""

    encodings: Sequence[str]
    secret: str
    public: str


class Findings(NamedTuple):
    """What a family's search returns."""

    matches: Sequence[Match]
    notes: Sequence[str] = ()


@dataclass(frozen=True, repr=False)
class Identified(Tabular):
    """The readings that make two keys a pair. It is true if there is one."""

    set: str
    matches: Sequence[Match]
    notes: Sequence[str]

    @property
    def encodings(self) -> list[str]:
        """The named encodings in which the keys are a pair."""
        return [name for match in self.matches for name in match.encodings]

    def __bool__(self) -> bool:
        return bool(self.matches)

    def tables(self) -> Sequence[Table]:
        rows = [(", ".join(names) or "(unnamed)", *rest) for names, *rest in self.matches]
        if not rows:
            title = (
                f"NO MATCH: no known encoding or convention makes these a key pair of {self.set}"
            )
            return [Table(title, (), (), self.notes)]
        headings = ("encodings", "secret key", "public key")
        return [Table(f"MATCH: a key pair of {self.set}", headings, rows, self.notes)]

    def to_json(self) -> Json:
        """Return the report that `--json` prints."""
        return {
            "version": 1,
            "set": self.set,
            "identified": bool(self),
            "encodings": self.encodings,
            "matches": [match._asdict() for match in self.matches],
            "notes": list(self.notes),
        }


def identify(
    parameters: SetLike,
    secret: bytes | PathLike | int | Sequence[int],
    public: bytes | PathLike | int | Sequence[int],
    *,
    backend: str = "native",
) -> Identified:
    """Recompute the public key under each reading.

    A key is bytes, integers, hex, PEM or decimal text, or a file of those. A length that no format
    of the set has is an error.

    >>> identify("csidh-toy", "01 00 00", "9e:00").encodings
    ['sibc']
    """
    found = lookup(parameters)
    if not (family_search := family_part(found.family, "identify")):
        raise InputError(f"no key formats are known for {found.name}")
    search = partial(family_search, scheme_for(found, backend))
    searches, errors = [], []
    for keys in product(key_readings(secret, "secret key"), key_readings(public, "public key")):
        try:
            searches.append(search(*keys))
        except InputError as error:
            errors.append(error)
    if not searches:
        raise errors[0]
    matches = [match for each in searches for match in each.matches]
    relevant = [each for each in searches if each.matches] or searches
    notes = list(dict.fromkeys(note for each in relevant for note in each.notes))
    if matches and found.p.bit_length() <= _SMALL_BITS:
        notes = [*notes, "This set has so few keys that a reading can match by chance."]
    return Identified(found.name, matches, notes)
