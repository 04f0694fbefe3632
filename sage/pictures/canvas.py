"""A drawn picture, and what all drawings share. Only this module imports matplotlib."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib import import_module
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Any, TextIO, cast

from isokat.base.errors import InputError, LimitError, brief, unknown
from isokat.base.files import write_atomically

# Okabe and Ito's palette, which stays distinct under colour blindness.
BLUE, ORANGE, GREEN, PINK, RED, SKY = COLOURS = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#d55e00",
    "#56b4e9",
)
INK, GREY, FAINT = "#222222", "#8c8c8c", "#dddddd"
MAX_PANELS = 4

_DOTS_PER_INCH = 130
_SHOWN_PER_INCH = 88
_UNDATED = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}

Axes = Any
Place = tuple[float, float]


@dataclass(frozen=True, repr=False)
class Picture:
    """A matplotlib `figure`, which you may restyle, and a `description` of what it shows."""

    figure: Any
    description: str

    def __repr__(self) -> str:
        return f"Picture: {self.description}"

    def save(self, path: str | PathLike[str]) -> None:
        """Write a .png, .svg or .pdf file."""
        if not isinstance(path, str | PathLike):
            raise InputError(f"a picture is saved to a path, not to {brief(path)}")
        suffix = Path(path).suffix.lower()
        if suffix != ".png" and suffix not in _UNDATED:
            raise unknown("picture format", suffix, (".png", *_UNDATED))
        data = self._png() if suffix == ".png" else self._render(suffix, _UNDATED[suffix])
        with write_atomically(path) as file:
            cast(TextIO, file).buffer.write(data)

    def _repr_png_(self) -> tuple[bytes, dict[str, Any]]:
        width = round(self.figure.get_figwidth() * _SHOWN_PER_INCH)
        return self._png(), {"width": width, "alt": self.description}

    def _render(self, suffix: str, metadata: Any = None) -> bytes:
        file = BytesIO()
        self.figure.savefig(file, format=suffix[1:], dpi=_DOTS_PER_INCH, metadata=metadata)
        return file.getvalue()

    def _png(self) -> bytes:
        """Use a palette, which takes a third of the bytes."""
        images, file = _load("PIL.Image"), BytesIO()
        image = images.open(BytesIO(self._render(".png"))).convert("RGB")
        image.quantize(method=images.Quantize.MAXCOVERAGE).save(file, "png", optimize=True)
        return file.getvalue()


def _load(module: str) -> Any:
    try:
        return import_module(module)
    except ModuleNotFoundError:
        raise InputError("drawing needs matplotlib: install the extra isokat[pictures]") from None


def panels(count: int, width: float, height: float, **options: Any) -> tuple[Any, list[Axes]]:
    """Return a figure, of a size in inches, and its panels from left to right."""
    figure = _load("matplotlib.figure").Figure((width, height), layout="constrained")
    row = list(figure.subplots(1, count, squeeze=False, **options)[0])
    for axes in row:
        axes.spines[["top", "right"]].set_visible(False)
    return figure, row


def legend(figure: Any, entries: Iterable[tuple[str, dict[str, Any]]], columns: int = 4) -> None:
    """Put a key below the panels. Each entry is a label and the style of its line."""
    line = _load("matplotlib.lines").Line2D
    handles = [line([], [], label=label, **style) for label, style in entries]
    figure.legend(handles=handles, loc="outside lower center", ncols=columns, frameon=False)


def link(axes: Axes, start: Place, end: Place, *, bend: float = 0, **style: Any) -> None:
    """Join two places by a line, an arc or, given an `arrowstyle`, an arrow."""
    style = {"arrowstyle": "-", "mutation_scale": 14, "shrinkA": 0, "shrinkB": 0} | style
    arc = _load("matplotlib.patches").FancyArrowPatch
    axes.add_patch(arc(start, end, connectionstyle=f"arc3,rad={bend}", **style))


def listed(given: Any, name: str, limit: int = MAX_PANELS) -> Sequence[Any]:
    """Return one value or several as a list that is neither empty nor too long to draw."""
    values = given if isinstance(given, list | tuple | range) else [given]
    if not values or values[limit:]:
        raise LimitError(f"a picture takes 1 to {limit} {name}")
    return values
