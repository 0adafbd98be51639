"""Distances that add up a capped difference in each feature: Gower's and the Euclidean.

Features are scaled beforehand, and nominal codes spread so far apart that any two different ones reach the cap.
"""

from typing import NamedTuple

import numpy as np

from cbrtext.arrays import Floats, Ints
from cbrtext.compiling import kernel
from cbrtext.graph.kernels.panels import PANEL_ROWS, PANEL_WIDTH, add_differences, add_squares
from cbrtext.graph.kernels.shortlists import Search, collect

__all__ = ["Rule", "score_block", "score_pairs", "score_row"]


class Rule(NamedTuple):
    """How differences become a score."""

    caps: Floats  # the most that each feature's difference counts; under Gower, also its weight
    euclidean: bool  # the score is minus the distance, where Gower's is 1 minus it
    gaps: bool  # whether any value is missing


@kernel()
def _finish(sums: Floats, count: int, rule: Rule) -> None:
    """Turn sums of differences into scores."""
    total = 0.0
    for cap in rule.caps:
        total += cap
    for lane in range(np.uint64(count)):
        sums[lane] = -np.sqrt(sums[lane]) if rule.euclidean else 1 - sums[lane] * (1 / total) if total > 0 else 0.0


@kernel()
def score_row(query: Floats, cases: Floats, first: int, count: int, rule: Rule, weights: Floats, out: Floats) -> None:
    """Score one query against ``count`` columns of ``cases``, which has a row for each feature."""
    caps, lanes = rule.caps, range(np.uint64(count))
    for lane in lanes:
        out[lane] = 0.0
    if rule.gaps:
        for lane in lanes:
            weights[lane] = 0.0
        for feature in range(len(caps)):
            value, cap, a = query[feature], caps[feature], cases[feature, first:]
            for lane in range(np.uint64(count if value == value else 0)):
                present = a[lane] == a[lane]
                out[lane] += min(abs(value - a[lane]), cap) if present else 0.0
                weights[lane] += cap if present else 0.0
        for lane in lanes:
            out[lane] = 1 - out[lane] / weights[lane] if weights[lane] > 0 else 0.0
        return
    for feature in range(len(caps)):
        value, cap, a = query[feature], caps[feature], cases[feature, first:]
        for lane in range(np.uint64(count if rule.euclidean else 0)):
            out[lane] += min(abs(value - a[lane]), cap) ** 2
        for lane in range(np.uint64(0 if rule.euclidean else count)):
            out[lane] += min(abs(value - a[lane]), cap)
    _finish(out, count, rule)


@kernel()
def score_block(
    queries: Floats,
    start: int,
    stop: int,
    cases: Floats,
    first: int,
    count: int,
    rule: Rule,
    weights: Floats,
    out: Floats,
    offset: int,
    search: Search | None,
) -> None:
    """Score the queries from ``start`` to ``stop`` against some cases, using the rows of ``out`` in rotation.

    Whole panels are read and written, so all three arrays need a panel's room past their ends.
    """
    caps = rule.caps[np.newaxis]
    for batch in range(start, stop, PANEL_ROWS):
        block = out[(batch - start) % len(out) :, offset:]
        needed = max(0, min(count, batch + PANEL_ROWS - first)) if search is not None and search.mutual else count
        for column in range(0, 0 if rule.gaps else needed, PANEL_WIDTH):
            if rule.euclidean:
                add_squares(queries[batch:], cases[:, first + column :], caps, block[:, column:])
            else:
                add_differences(queries[batch:], cases[:, first + column :], caps, block[:, column:])
        for query in range(batch, min(batch + PANEL_ROWS, stop)):
            scores = out[(batch - start) % len(out) + query - batch, offset:]
            if rule.gaps:
                score_row(queries[query], cases, first, needed, rule, weights, scores)
            else:
                _finish(scores, needed, rule)
            if search is not None:
                collect(search, query, first, first + count, scores, None)


@kernel()
def score_pairs(
    queries: Floats, cases: Floats, rows: Ints, columns: Ints, rule: Rule, weights: Floats, out: Floats
) -> None:
    """Write the score of each pair."""
    for pair in range(len(out)):
        score_row(queries[rows[pair]], cases, columns[pair], 1, rule, weights, out[pair:])
