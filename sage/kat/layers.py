"""The layers that families share: field, ladder and one odd isogeny.

Each takes the codec of an element, which is `INTEGER` over F_p and `PAIR` over F_p^2.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from isokat.backends.line import Line, prime_line, quadratic_line
from isokat.base.errors import InvalidCurveError, LimitError, RefusedError
from isokat.base.integers import small_factors
from isokat.base.randomness import Stream
from isokat.fields.encoding import Value, coordinates, require_reduced
from isokat.kat.table import Case, Group, Operation, Scheme, Values, always
from isokat.kat.wire import INTEGER, PAIR, SMALL_INTEGER, Codec, list_of, nullable

MAX_DEGREE = 2**16
MAX_POINTS = 256

BASE_OPS = ("base_add", "base_sub", "base_mul", "base_square")
"""The operations of F_p, in a set over F_p^2."""


def line_of(scheme: Scheme, element: Codec) -> Line[Any]:
    """Return the field and the x-line on the scheme's backend."""
    return (quadratic_line if element is PAIR else prime_line)(scheme.parameters.p, scheme.backend)


def _require_all_reduced(scheme: Scheme, **values: Value | None) -> None:
    for name, value in values.items():
        if value is not None:
            require_reduced(value, scheme.parameters.p, name)


def _field_result(element: Codec, method: str, scheme: Scheme, **operands: Value) -> Values:
    _require_all_reduced(scheme, **operands)
    function = getattr(line_of(scheme, element), method)
    result = function(*(operands[name] for name in sorted(operands)))
    if result is None:
        raise RefusedError("a is not a square")
    return {"c": result}


def field_operations(element: Codec) -> list[Operation]:
    """Return `field_add` to `field_sqrt`. Over F_p^2 the `BASE_OPS` come before them."""

    def row(name: str, method: str, operands: str) -> Operation:
        function = partial(_field_result, element, method)
        return Operation(
            f"field_{name}", dict.fromkeys(operands, element), {"c": element}, function
        )

    base = zip(BASE_OPS, field_operations(INTEGER) if element is PAIR else (), strict=False)
    return [
        *(replace(operation, name=name) for name, operation in base),
        row("add", "add", "ab"),
        row("sub", "subtract", "ab"),
        row("mul", "multiply", "ab"),
        row("square", "square", "a"),
        row("invert", "invert", "a"),
        row("sqrt", "square_root", "a"),
    ]


def require_curve(scheme: Scheme, A: Value) -> None:
    """Refuse a coefficient that is unreduced or singular."""
    p = scheme.parameters.p
    require_reduced(A, p, "A")
    real, *imaginary = coordinates(A)
    if real in (2, p - 2) and not any(imaginary):
        raise InvalidCurveError("singular curve: A^2 = 4")


def is_regular_ladder(inputs: Values) -> bool:
    """Tell whether m and x are neither 0 nor infinity, as the plain ladder needs."""
    return inputs["m"] != 0 and inputs["x"] not in (None, 0, (0, 0))


def ladder_operation(element: Codec) -> Operation:
    """Return `ladder`: x([m]P) on any non-singular curve or its twist."""

    def ladder(scheme: Scheme, A: Value, m: int, x: Value | None) -> Values:
        require_curve(scheme, A)
        _require_all_reduced(scheme, x=x)
        return {"x": line_of(scheme, element).ladder(A, m, x)}

    x = nullable(element)
    inputs = {"A": element, "m": INTEGER, "x": x}
    return Operation("ladder", inputs, {"x": x}, ladder, precondition=is_regular_ladder)


def odd_isogeny(
    element: Codec, scheme: Scheme, A: Value, degree: int, kernel: Value, points: list[Value | None]
) -> Values:
    """Validate and compute one isogeny of odd degree, from the x of a kernel generator."""
    line = line_of(scheme, element)
    if degree >= MAX_DEGREE or len(points) > MAX_POINTS:
        raise LimitError(f"the limits are a degree below {MAX_DEGREE} and {MAX_POINTS} points")
    if degree < 3 or degree % 2 == 0:
        raise RefusedError("the degree must be odd and at least 3")
    require_curve(scheme, A)
    _require_all_reduced(scheme, kernel=kernel)
    for x in points:
        _require_all_reduced(scheme, point=x)
    if line.ladder(A, degree, kernel) is not None or any(
        line.ladder(A, degree // q, kernel) is None for q, _ in small_factors(degree)
    ):
        raise RefusedError(f"the kernel point does not have order {degree}")
    image, images = line.odd_isogeny(A, degree, kernel, points)
    return {"A": image, "points": images}


def isogeny_operation(element: Codec, function: Callable[..., Values] | None = None) -> Operation:
    """Return `isogeny`, computed by `odd_isogeny` or by a family's extension of it."""
    points, function = list_of(nullable(element)), function or partial(odd_isogeny, element)
    inputs = {"A": element, "degree": SMALL_INTEGER, "kernel": element, "points": points}
    return Operation(
        "isogeny", inputs, {"A": element, "points": points}, function, precondition=always
    )


def _edge_residues(p: int) -> dict[str, int]:
    """Return residues by name: those of the integers, and those of Montgomery's representation."""
    top = p.bit_length() - 1
    R_inverse = pow(2, -64 * (top // 64 + 1), p)
    return {
        "0": 0,
        "1": 1,
        "p - 1": p - 1,
        "(p + 1) / 2": (p + 1) // 2,
        "all ones": 2**top - 1,
        "the top bit": 2**top,
        "one full word": (2**64 - 1) % p,
        "all ones / R": (2**top - 1) * R_inverse % p,
        "-1 / R": -R_inverse % p,
    }


def field_groups(scheme: Scheme, element: Codec) -> list[Group]:
    """Return the groups for `field_operations`."""
    p, line, degree = scheme.parameters.p, line_of(scheme, element), 2 if element is PAIR else 1

    def operands(stream: Stream) -> list[tuple[str, Value, list[str]]]:
        edges = list(_edge_residues(p).items())
        named: list[tuple[str, Value, list[str]]] = [
            (name, a, ["Carry"]) if degree == 1 else (f"({name}, {other})", (a, b), ["Carry"])
            for (name, a), (other, b) in zip(edges, [edges[0], *edges[:0:-1]], strict=True)
        ]
        for _ in range(3):
            real, imaginary = stream.below(p), stream.below(p)
            named.append(("random", real if degree == 1 else (real, imaginary), []))
        return named

    def binary(stream: Stream) -> Iterator[Case]:
        named = operands(stream)
        for i, (name, a, flags) in enumerate(named):
            for j in sorted({i, 2, (i + 1) % len(named)}):
                yield Case(f"{name} and {named[j][0]}", {"a": a, "b": named[j][1]}, flags)

    def unary(stream: Stream) -> Iterator[Case]:
        return (Case(name, {"a": a}, flags) for name, a, flags in operands(stream))

    def inverses(stream: Stream) -> Iterator[Case]:
        for name, a, flags in operands(stream):
            yield Case(name, {"a": a}, flags if any(coordinates(a)) else ["ZeroInverse"])

    def roots(stream: Stream) -> Iterator[Case]:
        for name, a, _ in operands(stream):
            yield Case(f"the square of {name}", {"a": line.square(a)})
            if not line.is_square(a):
                yield Case(name, {"a": a}, ["NonSquare"], valid=False)

    return [
        Group("field_add", "a + b", binary),
        Group("field_sub", "a - b", binary),
        Group("field_mul", "a * b", binary),
        Group("field_square", "a^2", unary),
        Group("field_invert", "1 / a", inverses),
        Group("field_sqrt", "the square root whose first nonzero coordinate is even", roots),
    ]
