"""Starting polars and numba while a file is read: unpacking leaves the interpreter free, and takes about as long."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

__all__ = ["starting_numba"]


@contextmanager
def starting_numba() -> Iterator[None]:
    """Start polars and numba in a thread, and wait for it at the end of the block."""
    # Two threads that import the same package can deadlock, so what both need comes first.
    import scipy  # noqa: F401

    thread = threading.Thread(target=_start)
    thread.start()
    try:
        yield
    finally:
        thread.join()


def _start() -> None:
    import polars  # noqa: F401
    import scipy.sparse  # noqa: F401
    from numba.core.registry import cpu_target

    cpu_target.target_context.refresh()
