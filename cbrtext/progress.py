"""Progress of long work. The library only reports it; a listener, if there is one, draws it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import TypeAlias, TypeVar

__all__ = ["Listener", "listening", "track"]

# Called with a job's description and its number of steps; gives the function to call after each step.
Listener: TypeAlias = Callable[[str, int], AbstractContextManager[Callable[[], None]]]

_T = TypeVar("_T")
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send the progress of the work inside the block to ``listener``."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def track(steps: Iterable[_T], description: str, total: int) -> Iterator[_T]:
    """Yield ``steps``, reporting each one when the caller has finished with it."""
    listener = _listener.get()
    if listener is None:
        yield from steps
        return
    with listener(description, total) as advance:
        for step in steps:
            yield step
            advance()
