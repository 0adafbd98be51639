"""Progress on standard error, for work that lasts long enough to wonder about."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from cbrtext.progress import listening

__all__ = ["show_progress"]

_PATIENCE = 1.0  # seconds before a bar appears
_LOG_INTERVAL = 10.0  # seconds between lines, where standard error is no terminal


@contextmanager
def show_progress() -> Iterator[None]:
    """Draw progress bars for the long work inside the block, in a terminal or a notebook; in a log, write lines."""
    display = _Bars() if sys.stderr.isatty() or "ipykernel" in sys.modules else _Lines()
    with listening(display.job):
        yield


class _Bars:
    def __init__(self) -> None:
        self._progress: Any = None

    @contextmanager
    def job(self, description: str, total: int) -> Iterator[Callable[[], None]]:
        started, done, task = time.monotonic(), 0, None

        def advance() -> None:
            nonlocal done, task
            done += 1
            if task is None and done < total and time.monotonic() - started > _PATIENCE:
                task = self._open().add_task(description, total=total, completed=done)
            if task is not None:
                self._progress.update(task, completed=done)

        try:
            yield advance
        finally:
            if task is not None:
                self._progress.remove_task(task)
                if not self._progress.tasks:
                    self._progress.stop()

    def _open(self) -> Any:
        from rich.console import Console
        from rich.progress import Progress

        self._progress = self._progress or Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
        self._progress.start()
        return self._progress


class _Lines:
    def __init__(self) -> None:
        self._written = time.monotonic()

    @contextmanager
    def job(self, description: str, total: int) -> Iterator[Callable[[], None]]:
        done = 0

        def advance() -> None:
            nonlocal done
            done += 1
            if done < total and time.monotonic() - self._written > _LOG_INTERVAL:
                sys.stderr.write(f"{description}: {done / total:.0%}\n")
                self._written = time.monotonic()

        yield advance
