"""Distances that add up a capped difference in each feature: Gower's and the Euclidean.

Features are scaled beforehand, and nominal codes spread so far apart that any two different ones reach the cap.
"""

from typing import NamedTuple

import numpy as np

from cbrtext.arrays import Floats, Ints
from cbrtext.compiling import kernel
from cbrtext.graph.kernels.shortlists import Search, collect

__all__ = ["Rule", "score_block", "score_pairs", "score_row"]


class Rule(NamedTuple):
    """How differences become a score."""

    caps: Floats  # the most that each feature's difference counts; under Gower, also its weight
    euclidean: bool  # the score is minus the distance, where Gower's is 1 minus it
    gaps: bool  # whether any value is missing


@kernel()
def _term(left: float, right: float, cap: float, squared: bool) -> float:
    difference = min(abs(left - right), cap)
    return difference * difference if squared else difference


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
    # Four features at a time, so that the sums are loaded and stored a quarter as often.
    squared, fours, total = rule.euclidean, len(caps) // 4 * 4, 0.0
    for f in range(0, fours, 4):
        a, b, c, d = cases[f, first:], cases[f + 1, first:], cases[f + 2, first:], cases[f + 3, first:]
        values, limits = (
            (query[f], query[f + 1], query[f + 2], query[f + 3]),
            (caps[f], caps[f + 1], caps[f + 2], caps[f + 3]),
        )
        for lane in lanes:
            out[lane] += (
                _term(values[0], a[lane], limits[0], squared) + _term(values[1], b[lane], limits[1], squared)
            ) + (_term(values[2], c[lane], limits[2], squared) + _term(values[3], d[lane], limits[3], squared))
    for feature in range(fours, len(caps)):
        value, cap, a = query[feature], caps[feature], cases[feature, first:]
        for lane in lanes:
            out[lane] += _term(value, a[lane], cap, squared)
    for cap in caps:
        total += cap
    for lane in lanes:
        out[lane] = -np.sqrt(out[lane]) if squared else 1 - out[lane] * (1 / total) if total > 0 else 0.0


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
    """Score the queries from ``start`` to ``stop`` against some cases, using the rows of ``out`` in rotation."""
    for query in range(start, stop):
        scores = out[(query - start) % len(out), offset:]
        needed = max(0, min(count, query - first)) if search is not None and search.mutual else count
        score_row(queries[query], cases, first, needed, rule, weights, scores)
        if search is not None:
            collect(search, query, first, first + count, scores, None)


@kernel()
def score_pairs(
    queries: Floats, cases: Floats, rows: Ints, columns: Ints, rule: Rule, weights: Floats, out: Floats
) -> None:
    """Write the score of each pair."""
    for pair in range(len(out)):
        score_row(queries[rows[pair]], cases, columns[pair], 1, rule, weights, out[pair:])
