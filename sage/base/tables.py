"""Tables that display as aligned text in a terminal and as HTML in a notebook."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape


def _html(value: object) -> str:
    """Keep line breaks, and let long numbers wrap even where Jupyter drops our styles."""
    return re.sub(r"(\w{32})(?=\w)", r"\1<wbr>", escape(str(value))).replace("\n", "<br>")


@dataclass(frozen=True, repr=False)
class Table:
    """A title, column headings, rows of cells and notes. Cells are shown by `str`.

    >>> Table("Primes", ["name", "p"], [["toy", 419]])
    Primes
    name  p
    ----  ---
    toy   419
    """

    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[object]]
    notes: Sequence[str] = ()

    def __repr__(self) -> str:
        cells = [list(self.headings), *([str(cell) for cell in row] for row in self.rows)]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        cells.insert(1, ["-" * width for width in widths])
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
        return "\n".join(line for line in (self.title, *lines, *self.notes) if line)

    def _repr_html_(self) -> str:
        def row(tag: str, cells: Sequence[object]) -> str:
            opening = f'<{tag} style="text-align:left;overflow-wrap:anywhere">'
            return f"<tr>{''.join(f'{opening}{_html(cell)}</{tag}>' for cell in cells)}</tr>"

        body = "".join(row("td", cells) for cells in self.rows)
        notes = "".join(f"<p>{escape(note)}</p>" for note in self.notes)
        return (
            f'<div class="mathjax_ignore tex2jax_ignore"><strong>{_html(self.title)}</strong>'
            f"<table><thead>{row('th', self.headings)}</thead><tbody>{body}</tbody></table>"
            f"{notes}</div>"
        )


class Tabular:
    """A result that displays as the tables that it returns."""

    def tables(self) -> Sequence[Table]:
        """Return the tables to show."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n\n".join(map(repr, self.tables()))

    def _repr_html_(self) -> str:
        return "".join(table._repr_html_() for table in self.tables())
