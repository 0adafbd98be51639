"""A k-d tree, which spares a search in few dimensions nearly all of its pairs."""

from typing import NamedTuple

import numpy as np

from cbrtext.arrays import Floats, Ints
from cbrtext.compiling import kernel
from cbrtext.graph.kernels.differences import Rule, score_row
from cbrtext.graph.kernels.lanes import LANES
from cbrtext.graph.kernels.shortlists import Search, collect, expect
from cbrtext.parallel import in_threads, thread_count

__all__ = ["Tree", "grow_tree", "search_tree"]


class Tree(NamedTuple):
    """A balanced tree in arrays: node ``i`` has the children ``2i + 1`` and ``2i + 2``."""

    positions: Ints  # of the cases, in the order of the leaves
    columns: Floats  # their features in that order, a row for each feature
    spans: Ints  # (nodes, 2), each node's stretch of that order
    boxes: Floats  # (nodes, 2, features), the least and the greatest values there


def grow_tree(rows: Floats) -> Tree:
    """Halve the cases along their widest feature, until each leaf fits in one scan; with few features, further."""
    depth = max(0, int(np.ceil(np.log2(len(rows) / min(LANES, 12 * rows.shape[1])))))
    points, positions, n_nodes = rows.copy(), np.arange(len(rows)), 2 ** (depth + 1) - 1
    spans, boxes = np.empty((n_nodes, 2), dtype=np.int64), np.empty((n_nodes, 2, rows.shape[1]))
    spans[0] = 0, len(rows)

    def grow(root: int, levels: int) -> None:
        for level in range(levels):
            _split(points, positions, spans, boxes, (root + 1) * 2**level - 1, 2**level)

    trunk = min(depth, (thread_count() - 1).bit_length())  # the levels before each thread has a branch of its own
    grow(0, trunk)
    branches = range(2**trunk - 1, 2 ** (trunk + 1) - 1)
    list(in_threads(lambda root: grow(root, depth + 1 - trunk), branches, "Growing a tree"))
    return Tree(positions, np.ascontiguousarray(points.T), spans, boxes)


@kernel()
def _split(points: Floats, positions: Ints, spans: Ints, boxes: Floats, first: int, count: int) -> None:
    """Find the boxes of ``count`` nodes from ``first``, and share each one's cases between its children."""
    for node in range(first, first + count):
        start, stop, low, high, widest = spans[node, 0], spans[node, 1], boxes[node, 0], boxes[node, 1], 0
        for feature in range(points.shape[1]):
            least = most = points[start, feature]
            for row in range(start, stop):
                least, most = min(least, points[row, feature]), max(most, points[row, feature])
            low[feature], high[feature] = least, most
            widest = feature if most - least > high[widest] - low[widest] else widest
        if 2 * node + 1 < len(spans):
            middle = (start + stop) // 2
            _select(points, positions, widest, start, stop - 1, middle)
            spans[2 * node + 1, 0], spans[2 * node + 1, 1] = start, middle
            spans[2 * node + 2, 0], spans[2 * node + 2, 1] = middle, stop


@kernel()
def _select(points: Floats, positions: Ints, feature: int, first: int, last: int, middle: int) -> None:
    """Swap rows until none before the middle one has a greater value than any after it, by Hoare's method."""
    while first < last:
        pivot, left, right = points[middle, feature], first, last
        while left <= right:
            while points[left, feature] < pivot:
                left += 1
            while points[right, feature] > pivot:
                right -= 1
            if left <= right:
                for column in range(points.shape[1]):
                    points[left, column], points[right, column] = points[right, column], points[left, column]
                positions[left], positions[right] = positions[right], positions[left]
                left, right = left + 1, right - 1
        first, last = left if right < middle else first, right if middle < left else last


@kernel(inline=True)
def _least_sum(query: Floats, boxes: Floats, node: int, rule: Rule) -> float:
    """Return the least sum of differences that a case in a node's box can have."""
    total = 0.0
    for feature in range(len(query)):
        gap = min(
            max(boxes[node, 0, feature] - query[feature], query[feature] - boxes[node, 1, feature], 0.0),
            rule.caps[feature],
        )
        total += gap * gap if rule.euclidean else gap
    return total


@kernel()
def search_tree(
    queries: Floats, rows: Ints, tree: Tree, rule: Rule, search: Search, nodes: Ints, bounds: Floats, scores: Floats
) -> int:
    """Search for each of some queries, the nearer child first, and return the number of leaves that were scanned.

    ``nodes`` and ``bounds`` are room for a stack. The search counts its cases in the order of the leaves.
    """
    scanned, weight = 0, rule.caps.sum()
    for at, row in enumerate(rows):
        query, depth, reach = queries[row], 1, np.inf
        expect(search.queries, rows[min(at + 1, len(rows) - 1)])
        nodes[0], bounds[0] = 0, 0.0
        while depth:
            depth -= 1
            node = nodes[depth]
            if bounds[depth] > reach:
                continue
            if 2 * node + 1 < len(tree.spans):
                left = _least_sum(query, tree.boxes, 2 * node + 1, rule)
                right = _least_sum(query, tree.boxes, 2 * node + 2, rule)
                nodes[depth], nodes[depth + 1] = 2 * node + 1 + (left <= right), 2 * node + 2 - (left <= right)
                bounds[depth], bounds[depth + 1] = max(left, right), min(left, right)
                depth += 2
            else:
                first, stop = tree.spans[node, 0], tree.spans[node, 1]
                score_row(query, tree.columns, first, stop - first, rule, scores, scores)
                collect(search, row, first, stop, scores, None)
                floor = search.queries.floors[row]
                reach = floor * floor if rule.euclidean else (1 - floor) * weight  # the sum that gives that score
                scanned += 1
    return scanned
