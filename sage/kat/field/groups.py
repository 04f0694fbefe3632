"""The groups of field cases that the engines add to those of any family with field operations."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from random import Random

from isokat.base.randomness import Stream
from isokat.kat.field.recipe import ARITY, Components, candidate, is_mersenne, plain_operands
from isokat.kat.field.selected import degree_of, indices
from isokat.kat.layers import BASE_OPS, field_groups
from isokat.kat.table import Case, Group, RandomGroup, Scheme, table_of
from isokat.kat.wire import INTEGER
from isokat.parameters import ParameterSet

_FRESH_CASES = 100
_POWERS = 16


def _case(comment: str, operands: Sequence[Components]) -> Case:
    values = (parts if parts[1:] else parts[0] for parts in operands)
    return Case(comment, dict(zip("ab", values, strict=False)), ["Carry"])


def _arithmetic(name: str, degree: int) -> tuple[str, int]:
    """Return what the recipe calls an operation, and the degree of its operands."""
    return name.partition("_")[2], 1 if name in BASE_OPS else degree


def _candidates(p: int, name: str, degree: int, chosen: Iterable[int], _: Stream) -> Iterator[Case]:
    return (_case(*candidate(p, *_arithmetic(name, degree), index)) for index in chosen)


def _draws(p: int, name: str, degree: int, streams: Sequence[Stream]) -> Iterator[Case]:
    for stream in streams:
        yield _case(*plain_operands(p, *_arithmetic(name, degree), Random(stream.take(32))))


def _roots_on_the_axes(p: int, stream: Stream) -> Iterator[Case]:
    """Every element of F_p is a square in F_p^2, and so is i times it."""
    for name, x in ("1", 1), ("2", 2), *(("x", stream.between(1, p - 1)) for _ in range(3)):
        root = x if x % 2 == 0 else p - x
        yield Case(
            f"the real non-square -{name}^2", {"a": (-x * x % p, 0)}, pinned={"c": (0, root)}
        )
        yield Case(f"the real square {name}^2", {"a": (x * x % p, 0)}, pinned={"c": (root, 0)})
        yield Case(f"{name} i", {"a": (0, x)})
        yield Case(f"-{name} i", {"a": (0, p - x)})


def _grid(p: int, _: Stream) -> Iterator[Case]:
    """Pair all the values whose lowest word, and whose other bits, are at an edge."""
    top = (p + 1) >> 64
    words = product((0, 1, top // 2, top - 1), (0, 1, 2**63, 2**64 - 1))
    values = [x for high, low in words if (x := high << 64 | low) < p]
    return (_case("plain edge words", [a]) for a in product(values, repeat=2))


def _has(parameters: ParameterSet, name: str) -> bool:
    return any(operation.name == name for operation in table_of(parameters).operations)


def chosen_groups(scheme: Scheme) -> list[Group]:
    """Return the groups that depend on the field alone. A built-in field's file holds them."""
    p, degree = scheme.parameters.p, degree_of(scheme.parameters)
    if degree is None:
        return []
    groups, chosen = [], {**indices(p, degree)}
    if degree == 2:
        edges = zip(BASE_OPS, field_groups(scheme, INTEGER), strict=False)
        groups += [replace(group, op=name) for name, group in edges]
        groups += [Group("field_sqrt", "real and imaginary", partial(_roots_on_the_axes, p))]
    if chosen:
        chosen |= dict.fromkeys(("field_invert", "field_sqrt"), range(_POWERS))
    for name, own in chosen.items():
        groups.append(Group(name, "rare carries", partial(_candidates, p, name, degree, own)))
    if chosen and degree == 2 and is_mersenne(p):
        groups.append(Group("field_square", "a grid", partial(_grid, p)))
    return [group for group in groups if _has(scheme.parameters, group.op)]


def drawn_groups(parameters: ParameterSet) -> list[RandomGroup]:
    """Return the groups that a seed or a count draws by the recipe."""
    if (degree := degree_of(parameters)) is None:
        return []
    names = [*BASE_OPS, *(f"field_{op}" for op in ARITY)]
    return [
        RandomGroup(
            name,
            "rare carries, at random",
            partial(_draws, parameters.p, name, degree),
            _FRESH_CASES,
            chunk=256,
        )
        for name in names
        if _has(parameters, name)
    ]
