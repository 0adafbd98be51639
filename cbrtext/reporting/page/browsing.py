"""The cases that the page carries for its map and its table of suspects, as plain data."""

from typing import Any

import numpy as np
from jinja2.utils import htmlsafe_json_dumps

from cbrtext.arrays import Floats, Ints
from cbrtext.cases import CaseBase, FeatureTable
from cbrtext.cases.labels import written
from cbrtext.display.escapes import visible
from cbrtext.reporting.layout import MOST_MAPPED, map_layout
from cbrtext.reporting.page.analyses import Analyses, LeftOut
from cbrtext.reporting.plots.look import COLOURS

__all__ = ["browsable"]

MOST_SUSPECTS = 3000
MOST_LINKED = 20_000  # up to here every case has its neighbours; beyond, only the mapped ones and the suspects
MOST_NEIGHBOURS = 10
MOST_FEATURES = 100
TEXT_BYTES = 5_500_000
_LENGTHS = (2000, 1000, 600, 400, 300, 240, 200, 160, 120, 80, 60, 40)
_FAVOURED = 3  # the mapped cases and the suspects are read most, and keep this many times as much text
_MORE_COLOURS = ("#5B2C83", "#7A4A1D", "#9BC53D", "#111111", "#E6197F", "#E3CF00", "#0B4F4A", "#8E8EF0", "#8C0B2B")
JSON_OPTIONS: dict[str, Any] = {"ensure_ascii": False, "allow_nan": False, "separators": (",", ":")}


def browsable(found: Analyses) -> dict[str, Any]:
    """Return columns over the carried cases. The map, the suspects and the neighbours point into them."""
    graph, cases, audit = found.graph, found.graph.cases, found.audit
    graph = graph.with_k(max(1, min(graph.k, MOST_NEIGHBOURS)))
    mapped, xy = map_layout(graph, MOST_MAPPED)
    suspects = suggested = np.arange(0)
    suspicion = np.zeros(0)
    if not isinstance(audit, LeftOut):
        suspects = audit.suspects[:MOST_SUSPECTS]
        suggested, suspicion = audit.suggested_codes[suspects], audit.suspicion[suspects]
    shown = np.union1d(mapped, suspects)
    linked = np.arange(len(graph)) if len(graph) <= MOST_LINKED else shown
    rows = np.union1d(linked, graph.neighbours[linked][graph.valid[linked]])
    at = np.full(len(graph), -1)
    at[rows] = np.arange(len(rows))
    counts = np.where(np.isin(rows, linked), graph.valid[rows].sum(axis=1), -1).tolist()
    texts, cut = _within_budget(_as_texts(cases, rows), np.where(np.isin(rows, shown), _FAVOURED, 1))
    sizes = np.bincount(cases.codes[cases.labelled], minlength=len(cases.class_names))
    # Classes are numbered by size, so that the largest get the clearest colours.
    codes = np.unique(np.append(cases.codes[rows], suggested))
    used = sorted(codes[codes >= 0].tolist(), key=lambda code: -sizes[code])
    number = np.full(len(sizes) + 1, -1)
    number[used] = np.arange(len(used))
    shade = "alignment.local" if "alignment.local" in found.profile.per_case else "tightness.nn_sim"

    def of_linked(table: Any) -> list[list[int] | None]:
        return [None if count < 0 else row[:count] for row, count in zip(table.tolist(), counts, strict=True)]

    return {
        "ids": [visible(str(name)) for name in cases.ids[rows].tolist()],
        "classes": [visible(str(written(cases.class_names[code]))) for code in used],
        "colours": (*COLOURS[:-1], *_MORE_COLOURS),
        "labels": number[cases.codes[rows]].tolist(),
        "texts": texts,
        "cut": cut,
        "shade": shade.partition(".")[0],
        "shades": _thousandths(found.profile.per_case.get(shade, np.full(len(graph), np.nan))[rows]),
        "neighbours": of_linked(at[graph.neighbours[rows]]),
        "similarities": of_linked(np.rint(100 * graph.similarities[rows]).astype(int)),
        "mapped": at[mapped].tolist(),
        "xy": xy.round(4).tolist(),
        "suspects": list(zip(at[suspects].tolist(), number[suggested].tolist(), _thousandths(suspicion), strict=True)),
    }


def _thousandths(values: Floats) -> list[float | None]:
    return [None if np.isnan(value) else value for value in values.round(3).tolist()]


def _as_texts(cases: CaseBase, rows: Ints) -> list[str]:
    """Return each problem as a text, or as one feature on each line."""
    if cases.kind == "unseen":
        return ["Only its similarities are known."] * len(rows)
    problems = cases.take(rows)
    if isinstance(problems, list):
        return [str(problem) for problem in problems]
    if cases.kind == "sparse":
        spans = zip(problems.indptr[:-1], problems.indptr[1:], strict=True)
        return [_lines(problems.indices[a:b], problems.data[a:b][:MOST_FEATURES].tolist()) for a, b in spans]
    table = problems if isinstance(problems, FeatureTable) else FeatureTable.from_array(problems)
    columns = map(table.column, range(min(len(table.names), MOST_FEATURES)))
    return [_lines(table.names, values) for values in zip(*columns, strict=True)]


def _lines(names: Any, values: Any) -> str:
    lines = [
        f"{name}: {'missing' if value is None else f'{value:.10g}' if isinstance(value, float) else value}"
        for name, value in zip(names, values, strict=False)
    ]
    more = len(names) - len(lines)
    return "\n".join(lines + [f"… and {more:,} more features"] * (more > 0))


def _within_budget(texts: list[str], shares: Ints) -> tuple[list[str], list[int]]:
    """Return the longest openings that fit the page, and how many characters each text loses."""
    lengths, step = np.array([len(text) for text in texts]), 1 + len(texts) // 1000
    for length in _LENGTHS:
        kept = np.minimum(lengths, length * shares)
        sample = [_readable(text[:size]) for text, size in zip(texts[::step], kept[::step], strict=True)]
        if len(htmlsafe_json_dumps(sample, **JSON_OPTIONS).encode()) * step <= TEXT_BYTES:
            break
    return [_readable(text[:size]) for text, size in zip(texts, kept, strict=True)], (lengths - kept).tolist()


def _readable(text: str) -> str:
    return "\n".join(map(visible, text.replace("\r\n", "\n").replace("\t", " ").split("\n")))
