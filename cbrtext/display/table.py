"""One table, written in any of the formats."""

import csv
import io
import json
import math
import shutil
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any

from cbrtext.display.escapes import for_html, for_latex, for_markdown, for_spreadsheet, visible
from cbrtext.errors import SettingError

__all__ = ["FORMATS", "Table", "finite", "to_json"]

FORMATS = ("table", "json", "csv", "markdown", "latex")
_MOST_SHOWN = 60  # rows, when a notebook or the prompt shows a table unasked


class Table:
    """Named columns of plain values, with a title and notes. NaN and None are values that do not exist.

    Parameters
    ----------
    row_notes : sequence of tuples of str, optional
        Notes on each row. People see them as numbered footnotes, and programs as a column.
    optional : names of columns
        For people, these leave a cell empty where others say "undefined", and are dropped if all are.
    """

    def __init__(
        self,
        columns: Mapping[str, Any],
        *,
        title: str = "",
        notes: Sequence[str] = (),
        row_notes: Sequence[Sequence[str]] | None = None,
        optional: Collection[str] = (),
    ) -> None:
        self.columns = {name: _plain(values) for name, values in columns.items()}
        self.title, self.notes, self.row_notes, self.optional = title, tuple(notes), row_notes, optional

    @classmethod
    def from_rows(cls, names: Sequence[str], rows: Sequence[Sequence[Any]], **options: Any) -> Table:
        """Make a table from rows that each hold one value for each of ``names``."""
        return cls({name: [row[at] for row in rows] for at, name in enumerate(names)}, **options)

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def __repr__(self) -> str:
        return self.head(_MOST_SHOWN).render("table")

    def _repr_html_(self) -> str:
        return self.head(_MOST_SHOWN).render("html")

    def head(self, rows: int) -> Table:
        """Return the first rows, with a note of how many more there are."""
        if len(self) <= rows:
            return self
        return Table(
            {name: values[:rows] for name, values in self.columns.items()},
            title=self.title,
            notes=(f"The first {rows:,} of {len(self):,} rows.", *self.notes),
            row_notes=self.row_notes and self.row_notes[:rows],
            optional=self.optional,
        )

    def data(self) -> dict[str, list[Any]]:
        """Return the columns at full precision, with the rows' notes as one more."""
        return self.columns | ({} if self.row_notes is None else {"notes": list(map("; ".join, self.row_notes))})

    def records(self) -> Iterator[dict[str, Any]]:
        """Yield each row of `data`, by the names of the columns."""
        data = self.data()
        return (dict(zip(data, row, strict=True)) for row in zip(*data.values(), strict=True))

    def render(self, format: str = "table") -> str:
        """Write the table as ``table``, ``json`` (one object a row), ``csv``, ``markdown``, ``latex`` or ``html``."""
        if format not in (*FORMATS, "html"):
            raise SettingError(f"Unknown format {format!r}. Use: {', '.join(FORMATS)} or html.")
        text: str = getattr(self, f"_as_{format}")()
        return text

    def _for_people(self, escape: Callable[[str], str]) -> tuple[list[list[str]], list[bool], list[str]]:
        """Return the cells with the header first, whether each column holds numbers, and the notes."""
        shown = {n: c for n, c in self.columns.items() if n not in self.optional or any(v is not None for v in c)}
        columns = [
            [name, *_written(values, "" if name in self.optional else "undefined")] for name, values in shown.items()
        ]
        numeric = [all(isinstance(value, int | float | None) for value in values) for values in shown.values()]
        footnotes = {note: at for at, note in enumerate(dict.fromkeys(n for r in self.row_notes or () for n in r), 1)}
        if self.row_notes and footnotes:
            columns.append(["notes", *(", ".join(str(footnotes[note]) for note in row) for row in self.row_notes)])
            numeric.append(False)
        notes = [*(f"({number}) {note}" for note, number in footnotes.items()), *self.notes]
        return [list(map(escape, row)) for row in zip(*columns, strict=True)], numeric, list(map(escape, notes))

    def _as_table(self) -> str:
        from rich import box, console, table
        from rich.text import Text

        (header, *rows), numeric, notes = self._for_people(visible)
        grid = table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
        least = 0
        for cells, is_number in zip(zip(header, *rows, strict=True), numeric, strict=True):
            # Only prose wraps; a table too wide for the terminal runs past it, and loses nothing.
            widest = max(Text(cell).cell_len for cell in cells)
            prose = not is_number and widest > 40
            least += (30 if prose else widest) + 2
            grid.add_column(
                Text(cells[0]), justify="right" if is_number else "left", no_wrap=not prose, overflow="fold"
            )
        for row in rows:
            grid.add_row(*map(Text, row))
        page = io.StringIO()
        width = max(least, shutil.get_terminal_size((140, 24)).columns)
        console.Console(file=page, width=width, color_system=None, force_jupyter=False).print(grid)
        body = "\n".join(line.rstrip() for line in page.getvalue().splitlines())
        return "\n\n".join(filter(None, [visible(self.title), body, "\n".join(notes)]))

    def _as_json(self) -> str:
        return "\n".join(map(to_json, self.records()))

    def _as_csv(self) -> str:
        data, page = self.data(), io.StringIO()
        rows = [data, *zip(*data.values(), strict=True)]
        cells = ([v if isinstance(v, int | float | None) else for_spreadsheet(str(v)) for v in row] for row in rows)
        csv.writer(page, lineterminator="\n").writerows(cells)
        return page.getvalue().removesuffix("\n")

    def _as_markdown(self) -> str:
        (header, *rows), numeric, notes = self._for_people(for_markdown)
        rule = ["--:" if is_number else "---" for is_number in numeric]
        body = "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
        return "\n\n".join(filter(None, [for_markdown(self.title), body, *notes]))

    def _as_latex(self) -> str:
        cells, numeric, notes = self._for_people(for_latex)
        header, *rows = (" & ".join(row) + r" \\" for row in cells)
        wide = [max(map(len, column)) > 60 for column in zip(*cells, strict=True)]
        layout = "".join("r" if n else r"p{0.4\linewidth}" if w else "l" for n, w in zip(numeric, wide, strict=True))
        table = [
            rf"\begin{{tabular}}{{{layout}}}",
            r"\toprule",
            header,
            r"\midrule",
            *rows,
            r"\bottomrule",
            r"\end{tabular}",
        ]
        title = [f"% {visible(self.title)}"] if self.title else []
        return "\n".join([*title, *table, *(rf"\par{{\footnotesize {note}\par}}" for note in notes)])

    def _as_html(self) -> str:
        cells, numeric, notes = self._for_people(for_html)
        sides = ["right" if is_number else "left" for is_number in numeric]

        def line(row: list[str], tag: str) -> str:
            return "".join(f'<{tag} style="text-align:{s}">{cell}</{tag}>' for cell, s in zip(row, sides, strict=True))

        body = "".join(f"<tr>{line(row, 'td')}</tr>" for row in cells[1:])
        footer = "".join(f"<div><small>{note}</small></div>" for note in notes)
        head = f"<caption>{for_html(self.title)}</caption><thead><tr>{line(cells[0], 'th')}</tr></thead>"
        return f'<div class="tex2jax_ignore mathjax_ignore"><table>{head}<tbody>{body}</tbody></table>{footer}</div>'


def to_json(data: Any) -> str:
    """Write strict JSON on one line, in ASCII, so that no terminal obeys it. Infinity becomes null."""
    return json.dumps(finite(data), allow_nan=False, default=str)


def finite(data: Any) -> Any:
    """Return plain data with None for each number that strict JSON cannot hold."""
    if isinstance(data, Mapping):
        return {key: finite(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [finite(value) for value in data]
    return None if isinstance(data, float) and not math.isfinite(data) else data


def _plain(values: Any) -> list[Any]:
    listed = values.tolist() if hasattr(values, "tolist") else values
    return [None if isinstance(value, float) and math.isnan(value) else value for value in listed]


def _written(values: list[Any], missing: str) -> list[str]:
    def write(value: Any) -> str:
        if isinstance(value, float):
            return (
                f"{value:,.1f}" if abs(value) >= 100 else f"{value:.2g}" if 0 < abs(value) < 0.001 else f"{value:.3f}"
            )
        return missing if value is None else str(value)

    return list(map(write, values))
