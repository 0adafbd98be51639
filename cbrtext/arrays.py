"""Array types, and the few array operations that every layer shares."""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

__all__ = [
    "Array",
    "Floats",
    "Ints",
    "Mask",
    "Sparse",
    "aligned",
    "membership",
    "positions_by_group",
    "ratio",
    "read_only",
    "spans",
]

type Array = NDArray[Any]
type Floats = NDArray[np.float64]
type Ints = NDArray[np.int64]
type Mask = NDArray[np.bool_]
type Sparse = Any  # scipy.sparse.csr_array, which ships no type information


def aligned(shape: tuple[int, ...], value: float | None = None, dtype: DTypeLike = np.float64) -> Array:
    """Return an array, empty or full of a value, that starts on a cache line, so that no vector load straddles two."""
    size = math.prod(shape)
    room = np.empty(size + 64, dtype) if value is None else np.full(size + 64, value, dtype)
    start = -room.ctypes.data % 64 // room.itemsize
    return room[start : start + size].reshape(shape)


def ratio(numerator: Array, denominator: Array) -> Floats:
    """Divide elementwise, giving NaN (undefined) where the denominator is 0."""
    quotient = np.full(np.broadcast_shapes(numerator.shape, denominator.shape), np.nan)
    np.divide(numerator, denominator, out=quotient, where=denominator != 0)
    return quotient


def read_only[ArrayT: Array](array: ArrayT) -> ArrayT:
    """Lock an array that cbrtext owns, so that no caller or plugin can change it for the next."""
    array.flags.writeable = False
    return array


def spans(length: int, size: int, first: int = 0) -> list[slice]:
    """Cut ``range(first, length)`` into consecutive slices of at most ``size``."""
    return [slice(start, min(start + size, length)) for start in range(first, length, size)]


def positions_by_group(groups: Ints) -> list[Ints]:
    """List, for each group from 0, the rising positions of its members.

    >>> [positions.tolist() for positions in positions_by_group(np.array([1, 0, 1]))]
    [[1], [0, 2]]
    """
    return np.split(np.argsort(groups, kind="stable"), np.cumsum(np.bincount(groups))[:-1])


def membership(groups: Ints, dtype: DTypeLike = np.float64) -> Sparse:
    """Return the matrix of groups by positions whose product with some rows adds them up by group."""
    from scipy import sparse

    return sparse.csr_array((np.ones(len(groups), dtype=dtype), (groups, np.arange(len(groups)))))
