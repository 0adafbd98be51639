"""Cosines of sparse rows, through an inverted index cut into tiles whose scores fit in the cache."""

from typing import NamedTuple

import numpy as np

from cbrtext.arrays import Array, Floats, Ints
from cbrtext.compiling import kernel
from cbrtext.graph.kernels.lanes import prefetch
from cbrtext.graph.kernels.panels import PANEL_ROWS, PANEL_WIDTH, multiply_panel
from cbrtext.graph.kernels.shortlists import Search, Shortlists, collect, consider, offer

__all__ = [
    "BATCH",
    "Rows",
    "Tile",
    "fill_tile",
    "inverse_norms",
    "list_weights",
    "raise_floors",
    "score_pairs",
    "score_tile",
    "search_thin_tile",
]

BATCH = 2 * PANEL_ROWS  # queries that share one pass over a tile's panels
_SCAN_GAIN = 6  # cases that a scan passes in the time that one posting is walked


class Rows(NamedTuple):
    """A CSR matrix whose rows are scaled to unit length as they are read."""

    starts: Array
    terms: Array
    values: Floats
    scales: Floats
    slots: Array  # for each term, its row in the panels; -1 if it has postings instead


class Tile(NamedTuple):
    """The inverted index of the cases from ``first`` to ``stop``."""

    first: int
    stop: int
    starts: Array  # where each term's postings begin
    cases: Array  # 16 bits each, counted from ``first``
    weights: Floats
    panels: Floats  # (panels, common terms, PANEL_WIDTH)


@kernel()
def inverse_norms(starts: Array, values: Floats, out: Floats) -> None:
    """Write the reciprocal of each row's length; 0 for an empty row."""
    for row in range(len(out)):
        total = 0.0
        for value in values[starts[row] : starts[row + 1]]:
            total += value * value
        out[row] = 1 / np.sqrt(total) if total > 0 else 0.0


@kernel()
def fill_tile(rows: Rows, tile: Tile) -> None:
    """Index a tile's cases by a counting sort, which leaves each term's postings in the order of the cases."""
    starts = tile.starts
    for term in rows.terms[rows.starts[tile.first] : rows.starts[tile.stop]]:
        starts[term + 2] += rows.slots[term] < 0
    for term in range(2, len(starts)):
        starts[term] += starts[term - 1]
    for case in range(tile.stop - tile.first):
        row = tile.first + case
        for entry in range(rows.starts[row], rows.starts[row + 1]):
            term, weight = rows.terms[entry], rows.values[entry] * rows.scales[row]
            if rows.slots[term] >= 0:
                tile.panels[case // PANEL_WIDTH, rows.slots[term], case % PANEL_WIDTH] = weight
            else:
                at = starts[term + 1]
                tile.cases[at], tile.weights[at] = case, weight
                starts[term + 1] += 1


@kernel()
def _set_common(rows: Rows, first: int, stop: int, tile: Tile, width: int, common: Floats, out: Floats) -> None:
    for row in range(BATCH):
        for slot in range(common.shape[1]):
            common[row, slot] = 0.0
    for row in range(first, stop):
        for entry in range(rows.starts[row], rows.starts[row + 1]):
            slot = rows.slots[rows.terms[entry]]
            if slot >= 0:
                common[row - first, slot] = rows.values[entry] * rows.scales[row]
    for panel in range((width + PANEL_WIDTH - 1) // PANEL_WIDTH):
        for row in range(0, BATCH, PANEL_ROWS):
            multiply_panel(common[row:], tile.panels[panel], common, out[row:, panel * PANEL_WIDTH :])


@kernel()
def _add_postings(rows: Rows, row: int, tile: Tile, ends: Array, growing: bool, scores: Floats) -> np.uint64:
    # Unsigned indices spare the test for negative ones, and four loads ahead of their stores keep the pipeline full.
    cases, weights, one = tile.cases, tile.weights, np.uint64(1)
    added, last = np.uint64(0), len(rows.terms) - 1
    for entry in range(rows.starts[row], rows.starts[row + 1]):
        term, weight = rows.terms[entry], rows.values[entry] * rows.scales[row]
        # Each term's postings lie elsewhere in memory, so ask for those of the coming terms.
        soon, later = rows.terms[min(int(entry) + 3, last)], rows.terms[min(int(entry) + 8, last)]
        prefetch(cases, tile.starts[soon])
        prefetch(weights, tile.starts[soon])
        prefetch(weights, tile.starts[soon] + 8)
        prefetch(tile.starts, later)
        prefetch(ends, later)
        at, end = np.uint64(tile.starts[term]), np.uint64(ends[term])
        added += end - at
        while at + np.uint64(4) <= end:
            i, j, k, m = at, at + one, at + np.uint64(2), at + np.uint64(3)
            a, b, c, d = cases[i], cases[j], cases[k], cases[m]
            scores[a], scores[b], scores[c], scores[d] = (
                scores[a] + weight * weights[i],
                scores[b] + weight * weights[j],
                scores[c] + weight * weights[k],
                scores[d] + weight * weights[m],
            )
            at = m + one
        for rest in range(at, end):
            scores[cases[rest]] += weight * weights[rest]
        if growing and rows.slots[term] < 0:
            ends[term] += 1
    return added


@kernel()
def score_tile(
    rows: Rows,
    first: int,
    stop: int,
    tile: Tile,
    ends: Array,
    itself: bool,
    common: Floats,
    out: Floats,
    search: Search | None,
) -> None:
    """Score the queries from ``first`` to ``stop`` against a tile, into ``out``, whose rows are used in rotation.

    ``ends`` says where each term's postings end. When a tile is searched against ``itself`` they begin empty, and
    each query joins the postings that later ones see, so that every pair is scored once.
    """
    for batch in range(first, stop, BATCH):
        batch_stop, scores = min(batch + BATCH, stop), out[(batch - first) % len(out) :]
        _set_common(rows, batch, batch_stop, tile, (batch_stop if itself else tile.stop) - tile.first, common, scores)
        for row in range(batch, batch_stop):
            _add_postings(rows, row, tile, ends, itself, scores[row - batch])
            if search is not None:
                collect(search, row, tile.first, tile.stop, scores[row - batch], None)


@kernel()
def search_thin_tile(
    rows: Rows, first: int, stop: int, tile: Tile, ends: Array, itself: bool, room: Floats, hits: Array, search: Search
) -> None:
    """Search as `score_tile` does, where there are no common terms. ``room[0]`` is 0 before and after each query.

    A short query touches so few cases that walking its postings again is quicker than scanning the tile.
    """
    floors, scores, hit_scores = search.cases.floors[tile.first :], room[0], room[1]
    for row in range(first, stop):
        width = (row if itself else tile.stop) - tile.first
        if (
            _add_postings(rows, row, tile, ends, itself, scores) > width // _SCAN_GAIN
            or search.queries.floors[row] <= 0
        ):
            collect(search, row, tile.first, tile.stop, scores, None)
            for case in range(np.uint64(width)):
                scores[case] = 0.0
            continue
        floor, n_hits = search.queries.floors[row], np.uint64(0)
        for term in rows.terms[rows.starts[row] : rows.starts[row + 1]]:
            for at in range(np.uint64(tile.starts[term]), np.uint64(ends[term])):
                touched = tile.cases[at]
                score, scores[touched] = scores[touched], 0.0
                hits[n_hits], hit_scores[n_hits] = touched, score
                n_hits += np.uint64(score >= min(floor, floors[touched]))
        for hit in range(n_hits):
            consider(search, row, tile.first + hits[hit], hit_scores[hit])


@kernel()
def list_weights(rows: Rows, places: Ints, lists: Shortlists) -> None:
    """Keep the greatest weights of each term in the list at its place, unless that is -1."""
    for row in range(len(rows.scales)):
        for entry in range(rows.starts[row], rows.starts[row + 1]):
            place, weight = places[rows.terms[entry]], rows.values[entry] * rows.scales[row]
            if place >= 0 and weight >= lists.floors[place]:
                offer(lists, place, weight, 0)


@kernel()
def raise_floors(rows: Rows, weights: Floats, floors: Floats) -> None:
    """Raise each row's floor to the most that one of its terms scores with that term's entry in ``weights``."""
    for row in range(len(rows.scales)):
        for entry in range(rows.starts[row], rows.starts[row + 1]):
            floors[row] = max(floors[row], rows.values[entry] * rows.scales[row] * weights[rows.terms[entry]] - 1e-9)


@kernel(reorders=True)
def score_pairs(left: Rows, right: Rows, rows: Ints, columns: Ints, spread: Floats, out: Floats) -> None:
    """Write the cosine of each pair. ``spread`` has a zero for each term; it holds a left row while that repeats."""
    for pair in range(len(out)):
        row, column = rows[pair], columns[pair]
        if pair == 0 or row != rows[pair - 1]:
            for entry in range(left.starts[row], left.starts[row + 1]):
                spread[left.terms[entry]] = left.values[entry] * left.scales[row]
        total = 0.0
        for entry in range(right.starts[column], right.starts[column + 1]):
            total += spread[right.terms[entry]] * right.values[entry]
        out[pair] = total * right.scales[column]
        if pair + 1 == len(out) or row != rows[pair + 1]:
            for entry in range(left.starts[row], left.starts[row + 1]):
                spread[left.terms[entry]] = 0.0
