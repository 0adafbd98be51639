"""Progress of long work, and its cost foreseen. The library only reports it; a listener, if there is one, draws it."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from time import monotonic

from cbrtext.errors import SettingError

__all__ = ["Listener", "check_memory", "foreseeing", "listening", "track"]

# Called with a job's description and its number of steps; gives the function to call after each step.
type Listener = Callable[[str, int], AbstractContextManager[Callable[[], None]]]

_SEARCH = "Finding neighbours"
_LONG = 600.0  # seconds of work ahead that deserve a note
_SETTLED = 5.0  # seconds after a job's first step, when its pace can be trusted

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)
_ahead: ContextVar[list[tuple[str, int]] | None] = ContextVar("ahead", default=None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send the progress of the work inside the block to ``listener``."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def foreseeing(work: str, searches: int) -> Iterator[None]:
    """Say that the block costs about so many times its first search, whose pace can then announce the whole."""
    token = _ahead.set([(work, searches)])
    try:
        yield
    finally:
        _ahead.reset(token)


def track[T](steps: Iterable[T], description: str, total: int, *, even: bool = True) -> Iterator[T]:
    """Yield ``steps``, reporting each one when the caller has finished with it.

    If the steps are ``even``, the first ones foretell the rest, and more than ten minutes are announced in the log.
    """
    listener, ahead = _listener.get(), _ahead.get()
    work, times = ahead.pop() if ahead and description == _SEARCH else (description, 1)
    with listener(description, total) if listener else nullcontext(lambda: None) as advance:
        for done, step in enumerate(steps):
            yield step
            advance()
            if not done:  # the first step may have compiled, or loaded a library
                started = monotonic()
            elif even and (spent := monotonic() - started) > _SETTLED:
                even = not _announced(work, spent / done * (total * times - done - 1))


def _announced(work: str, seconds: float) -> bool:
    if seconds <= _LONG:
        return False
    unit, size = ("days", 86_400) if seconds > 172_800 else ("hours", 3_600) if seconds > 7_200 else ("minutes", 60)
    logging.getLogger("cbrtext").warning(
        "%s will take about %s more %s at this pace. A sample of the cases would be quicker.",
        work,
        f"{seconds / size:,.0f}",
        unit,
    )
    return True


def check_memory(needed: float, work: str, remedy: str) -> None:
    """Refuse work that needs more bytes than the machine has, on systems that say how many that is."""
    if needed > (installed := _installed_memory()):
        sizes = f"about {needed / 1e9:,.1f} GB of memory, and this machine has {installed / 1e9:,.1f} GB"
        raise SettingError(f"{work} needs {sizes}. {remedy}")


def _installed_memory() -> float:
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") if hasattr(os, "sysconf") else float("inf")
