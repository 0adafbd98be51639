"""Searching on a Dask cluster: each task finds the neighbours of one block of rows among all the cases."""

import logging
import threading
import warnings
from concurrent.futures import CancelledError
from typing import Any

import numpy as np

from cbrtext.arrays import spans
from cbrtext.errors import CbrtextError, SettingError
from cbrtext.graph.spaces import Neighbours, Space
from cbrtext.parallel import using_threads
from cbrtext.progress import track

__all__ = ["dask_client", "nearest_on_cluster"]

_PATIENCE = 10  # seconds to wait for a scheduler
_BLOCKS = 256  # at least, where there are the rows: enough to keep many workers busy, and a lost one costs little
_FEWEST_ROWS, _MOST_ROWS = 256, 8192


def dask_client(address: str) -> Any:
    """Return a client of the scheduler at an address, for use in a ``with`` block."""
    try:
        from distributed import Client
    except ImportError:
        raise SettingError('A scheduler needs Dask. Install it with: pip install ".[cluster]"') from None
    try:
        return Client(address, timeout=_PATIENCE)
    except (OSError, ValueError, TypeError) as cause:
        raise SettingError(f"No Dask scheduler answers at {address} ({cause}).") from None


def nearest_on_cluster(client: Any, space: Space, k: int) -> Neighbours:
    """Return what ``space.nearest(k)`` does, found by the client's workers."""
    from distributed import KilledWorker, as_completed

    if not client.nthreads():
        logging.getLogger("cbrtext").warning("The scheduler has no workers yet; waiting for one.")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        # A task, since scattered data dies with its workers: the scheduler keeps a task, and can run it again.
        parcel = client.submit(_Parcel, _fresh(space), pure=False)
    blocks = spans(len(space), min(_MOST_ROWS, max(_FEWEST_ROWS, len(space) // _BLOCKS)))
    rows_of = dict(zip(client.map(_search, blocks, parcel=parcel, k=k, pure=False), blocks, strict=True))
    found = Neighbours.unfilled(len(space), k)
    try:
        for task in track(as_completed(rows_of), "Finding neighbours on the cluster", len(blocks)):
            found.put(rows_of[task], task.result())
            task.release()
    except KilledWorker:
        raise CbrtextError("Worker after worker died on the same rows. Each needs the memory for all cases.") from None
    except (CancelledError, OSError) as cause:
        raise CbrtextError(f"The scheduler was lost before the search had finished ({cause}).") from None
    return found


class _Parcel:
    """A space on a worker. It travels to other workers without what searching builds, which suits one machine."""

    def __init__(self, space: Space) -> None:
        self._sent, self._lock = space, threading.Lock()
        self._own: Space | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _Parcel, (self._sent,)

    def space(self) -> Space:
        with self._lock:
            if self._own is None:
                self._own = _fresh(self._sent)
                self._own.nearest(1, [0])  # builds its index once, for all of the worker's threads
            return self._own


def _fresh(space: Space) -> Space:
    return space.subset(np.arange(len(space)))


def _search(rows: slice, parcel: _Parcel, k: int) -> Neighbours:
    with using_threads(1):  # Dask runs a task on each of a worker's threads
        return parcel.space().nearest(k, np.arange(rows.start, rows.stop))
