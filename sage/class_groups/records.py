"""A computed class group as plain data, and the JSON file that holds it with its set."""

import json
from math import prod
from typing import Any

from isokat import _sage
from isokat.base.errors import InputError, LimitError, RefusedError, brief
from isokat.base.files import PathLike, open_text, write_atomically
from isokat.base.integers import parse_integer
from isokat.base.standing import Standing
from isokat.base.versions import require_version
from isokat.class_groups import forms
from isokat.class_groups.lattice import Lattice, Row, relation_basis
from isokat.class_groups.structure import (
    MAX_CERTIFIED_BITS,
    Structure,
    characteristic,
    is_known,
    is_published,
    structure,
)
from isokat.parameters.definition import ParameterSet
from isokat.parameters.registry import from_definition

FORMAT, VERSION = "isokat class group", 1
MAX_BYTES = 2**22
_PROBES = 20


def write_group(path: PathLike, parameters: ParameterSet, record: dict[str, Any]) -> None:
    """Write the file, whole or not at all."""
    header = {"format": FORMAT, "version": VERSION, "set": parameters.definition()}
    with write_atomically(path) as file:
        file.write(json.dumps(header | record, indent=1) + "\n")


def read_group(path: PathLike) -> tuple[ParameterSet, dict[str, Any]]:
    """Return the file's set, and its record, which is not yet tested."""
    with open_text(path, MAX_BYTES) as file:
        text = file.read()
    try:
        record = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not JSON ({error})") from None
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise InputError(f"{path}: not a class group that isokat saved")
    require_version(f"{path}: class group", record.get("version"), VERSION)
    if not isinstance(record.get("set"), dict):
        raise InputError(f"{path}: the parameter set is missing")
    return from_definition(record["set"]), record


def to_record(group: Structure) -> dict[str, Any]:
    """Return the invariants and the ideals' coordinates, from which the rest follows at once."""
    return {
        "invariants": [str(d) for d in group.invariants],
        "logarithms": [[str(c) for c in logarithm] for logarithm in group.logarithms],
    }


def _read_vector(given: Any, name: str) -> Row:
    if not isinstance(given, list) or len(given) > 128:
        raise InputError(f"{name} must be a short list of integers, not {brief(given)}")
    return tuple(parse_integer(entry, f"each entry of {name}") for entry in given)


def from_record(record: dict[str, Any], D: int, primes: Row) -> Structure:
    """Return a saved group, if it passes tests that a damaged or foreign one fails.

    Every relation is proved by composing forms. The class number must kill other classes too, and
    lie within 5% of the Euler product's estimate. That there are no more relations is not proved.
    """
    invariants = _read_vector(record.get("invariants"), "invariants")
    rows = record.get("logarithms")
    if not isinstance(rows, list) or len(rows) != len(primes):
        raise InputError("logarithms must have a row for each of the set's primes")
    logarithms = tuple(_read_vector(row, "a logarithm") for row in rows)
    if not is_known(D):
        raise LimitError("the set's prime is too large for a class group that isokat computed")
    wrong = "this is not the set's class group: "
    if is_published(D) or characteristic(D).bit_length() <= MAX_CERTIFIED_BITS:
        known = structure(D, primes)  # which is at hand, and has a better standing
        if known.invariants != invariants:
            raise RefusedError(wrong + "the invariants differ")
        return known
    h, estimate = prod(invariants), forms.estimate_class_number(D)
    is_chain = all(d > 1 and e % d == 0 for e, d in zip((0, *invariants), invariants, strict=False))
    if not is_chain or any(len(row) != len(invariants) for row in logarithms):
        raise RefusedError(wrong + "its invariants and logarithms do not fit together")
    if 20 * abs(h - estimate) > estimate or not _is_exponent(invariants[0], D):
        raise RefusedError(wrong + "the class number is wrong")
    basis = relation_basis(logarithms, invariants)
    if any(forms.key_form(D, primes, row) != forms.principal_form(D) for row in basis):
        raise RefusedError(wrong + "a relation does not hold")
    factors = tuple(map(int, _sage.ZZ(h).prime_divisors()))
    return Structure(invariants, factors, logarithms, Lattice(basis), Standing.CONDITIONAL, None)


def _is_exponent(n: int, D: int) -> bool:
    split = [q for q in _sage.prime_range(3, 10**4) if _sage.kronecker(D, q) == 1][-_PROBES:]
    return all(_sage.pari.qfbprimeform(D, q) ** n == forms.principal_form(D) for q in split)
