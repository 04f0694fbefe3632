"""The curves of a toy CSIDH set, and the isogenies between them."""

from collections.abc import Mapping, Sequence
from math import cos, hypot, pi, sin
from typing import Any, NamedTuple

from isokat.base.errors import InputError, LimitError
from isokat.parameters.registry import SetLike
from isokat.pictures.canvas import (
    BLUE,
    COLOURS,
    GREEN,
    GREY,
    INK,
    ORANGE,
    Axes,
    Picture,
    Place,
    legend,
    link,
    panels,
)
from isokat.protocols.csidh import CSIDH

MAX_CURVES = 200
MAX_PRIME = 2**17
MAX_STEPS = 64

IdealImages = Mapping[int, int]
"""The curve to which one ideal sends each curve."""


class Column(NamedTuple):
    """The two coefficients of a curve on the surface, and the curve on the floor below it."""

    orbit_1: int
    orbit_2: int
    floor: int


def ideal_images(csidh: CSIDH) -> dict[int, IdealImages]:
    """Return the action of each ideal (l, pi - 1) on the curves that the start curve reaches."""
    name, primes = csidh.parameters.name, csidh.parameters.primes
    too_many = LimitError(f"{name} is too large to draw: the limit is {MAX_CURVES} curves")
    if csidh.parameters.p > MAX_PRIME:
        raise too_many
    images: dict[int, dict[int, int]] = {ell: {} for ell in primes}
    curves = [csidh.parameters.start]
    for A in curves:
        for ell in primes:
            images[ell][A] = csidh.action(A, [int(ell == other) for other in primes])
            if images[ell][A] not in curves:
                curves.append(images[ell][A])
        if len(curves) > MAX_CURVES:
            raise too_many
    return dict(images)


def walk(
    images: Mapping[int, IdealImages], start: int, key: Sequence[int]
) -> list[tuple[int, int]]:
    """Return the degree and the image of each step of a key, smallest prime first."""
    if sum(map(abs, key)) > MAX_STEPS:
        raise LimitError(f"the walk is too long to draw: the limit is {MAX_STEPS} isogenies")
    steps, A = [], start
    for (ell, forwards), e in zip(images.items(), key, strict=True):
        move = forwards if e > 0 else {image: curve for curve, image in forwards.items()}
        for _ in range(abs(e)):
            steps.append((ell, A := move[A]))
    return steps


def column(A: int, p: int) -> Column:
    """Move each point of order 2 to (0, 0), which gives y^2 = x^3 + a x^2 + b x.

    If b is a square, that has a Montgomery form. If not, its quotient by (0, 0) is on the floor.
    """

    def root(square: int) -> int:
        return pow(square, (p + 1) // 4, p)  # the root that is itself a square

    alpha = (root(A * A - 4) - A) * pow(2, -1, p)
    models = [(3 * r + A, (3 * r * r + 2 * A * r + 1) % p) for r in (alpha, -A - alpha)]
    (c, d), (a, b) = sorted(models, key=lambda model: root(model[1]) ** 2 % p == model[1])
    return Column(A, a * pow(root(b), -1, p) % p, -2 * c * pow(root(c * c - 4 * d), -1, p) % p)


def _ring(images: Mapping[int, IdealImages]) -> tuple[int, list[int]]:
    """Return the degree with the longest cycles, and the curves in the order of those cycles."""

    def cycles(ell: int) -> tuple[int, list[int]]:
        order: list[int] = []
        count = 0
        for A in images[ell]:
            count += A not in order
            while A not in order:
                order.append(A)
                A = images[ell][A]
        return count, order

    ell = min(images, key=lambda ell: cycles(ell)[0])
    return ell, cycles(ell)[1]


def _places(ring: Sequence[int], radius: float = 1) -> dict[int, Place]:
    angles = {A: 2 * pi * k / len(ring) for k, A in enumerate(ring)}
    return {A: (radius * sin(angle), radius * cos(angle)) for A, angle in angles.items()}


def _disc(size: float, margin: float) -> tuple[Any, Axes]:
    figure, [axes] = panels(1, size, size + margin)
    axes.set(xlim=(-1.09, 1.09), ylim=(-1.09, 1.09), aspect="equal")
    axes.axis("off")
    return figure, axes


def _node(axes: Axes, at: Place, A: int, size: float, edge: str, *, filled: bool = False) -> None:
    face, ink = (edge, "white") if filled else ("white", INK)
    axes.plot(*at, "o", markersize=size, mfc=face, mec=edge, mew=1.4, zorder=4)
    points = size * min(0.42, 1.25 / len(str(A)))
    axes.text(*at, str(A), ha="center", va="center_baseline", size=points, color=ink, zorder=5)


def _inwards(start: Place, end: Place) -> float:
    """Return a bend that keeps a chord clear of the curves between its ends."""
    length = hypot(start[0] - end[0], start[1] - end[1])
    side = 1 if start[0] * end[1] < start[1] * end[0] else -1
    return side * 0.32 * (1 - length / 2) ** 0.5 if length < 2 else 0


def isogeny_graph(parameters: SetLike = "csidh-toy", key: Any = None) -> Picture:
    """Draw a toy set's curves by their A, its isogenies coloured by degree, and a key's walk.

    >>> isogeny_graph("csidh-toy", [1, 0, 0])
    Picture: csidh-toy: 27 curves over F_419; the key (1, 0, 0) leads from A = 0 to A = 158
    """
    csidh = CSIDH(parameters)
    start, images = csidh.parameters.start, ideal_images(csidh)
    exponents = None if key is None else csidh.read_secret(key)
    steps = [] if exponents is None else walk(images, start, exponents)
    rim, ring = _ring(images)
    at, colours = _places(ring), dict(zip(images, COLOURS, strict=False))
    figure, axes = _disc(min(max(7, len(ring) / 7), 16), margin=0.8)
    size = min(27, 165 * figure.get_figwidth() / len(ring))

    def edge(ell: int, A: int, B: int, **style: Any) -> None:
        bend = 0 if ell == rim else _inwards(at[A], at[B])
        link(axes, at[A], at[B], bend=bend, color=colours[ell], **style)

    for ell in images:
        for A, B in images[ell].items():
            edge(ell, A, B, linewidth=1.1, alpha=0.4 if steps else 0.9)
    visited = [start, *(A for _, A in steps)]
    for A, (ell, B) in zip(visited, steps, strict=False):
        gap = {"shrinkA": size / 2, "shrinkB": size / 2}
        edge(ell, A, B, linewidth=3.4, arrowstyle="-|>", mutation_scale=0.7 * size, zorder=3, **gap)
    for A in ring:
        is_end = A in (start, visited[-1])
        _node(axes, at[A], A, size, INK if A in visited else GREY, filled=is_end)

    title = f"{csidh.parameters.name}: {len(ring)} curves over F_{csidh.parameters.p}"
    if exponents is not None:
        title += f"; the key {exponents} leads from A = {start} to A = {visited[-1]}"
    axes.set_title(_typeset(title, csidh.parameters.p))
    legend(figure, [(f"degree {ell}", {"color": c, "lw": 3}) for ell, c in colours.items()], 6)
    return Picture(figure, title)


def floor_and_surface(parameters: SetLike = "heo-toy") -> Picture:
    """Draw the two orbits of Heo et al. on the surface, and the floor that lies below them.

    >>> floor_and_surface("heo-toy")
    Picture: heo-toy: 33 curves over F_839 on each level; each on the surface has two coefficients
    """
    csidh = CSIDH(parameters)
    name, p = csidh.parameters.name, csidh.parameters.p
    if not csidh.parameters.on_surface:
        raise InputError(f"{name} lies on the floor; use a set on the surface, such as heo-toy")
    images = ideal_images(csidh)
    ell, ring = _ring(images)
    figure, axes = _disc(min(max(7.6, len(ring) / 4.4), 16), margin=1.3)
    size = min(24, 96 * figure.get_figwidth() / len(ring))
    layers = [_places(ring, radius) for radius in (0.64, 0.81, 1)]
    for A in ring:
        first, second, floor = (at[A] for at in layers)
        link(axes, first, second, color=INK, linewidth=1.6, linestyle=":")
        link(axes, second, floor, color=INK, linewidth=1.2)
        for at, coefficient, colour in zip(layers, column(A, p), (BLUE, ORANGE, GREY), strict=True):
            link(axes, at[A], at[images[ell][A]], color=GREEN, linewidth=1.8)
            is_start = coefficient == csidh.parameters.start
            _node(axes, at[A], coefficient, size, colour, filled=is_start)
    rule = f"Odd isogenies keep to their ring.\nPublic keys lie in orbit 1,\nas A = {ring[0]} does."
    axes.text(0, 0, rule, ha="center", va="center", size=11, linespacing=1.5)

    title = f"{name}: {len(ring)} curves over F_{p} on each level; "
    title += "each on the surface has two coefficients"
    axes.set_title(_typeset(title, p))
    circle = {"marker": "o", "markersize": 11, "mfc": "white", "mew": 1.6, "linestyle": ""}
    entries: list[tuple[str, dict[str, Any]]] = [
        ("surface, orbit 1: A + 2 is no square", circle | {"mec": BLUE}),
        ("surface, orbit 2: A + 2 is a square", circle | {"mec": ORANGE}),
        ("floor: A² − 4 is no square", circle | {"mec": GREY}),
        ("the same curve", {"color": INK, "linestyle": ":", "lw": 1.6}),
        ("2-isogeny between the levels", {"color": INK}),
        (f"{ell}-isogeny", {"color": GREEN, "lw": 1.8}),
    ]
    legend(figure, entries, 2)
    return Picture(figure, title)


def _typeset(title: str, p: int) -> str:
    return title.replace(f" F_{p}", rf" $\mathbb{{F}}_{{{p}}}$")
