"""The exceptions that cbrtext raises, and help with wording them."""

import difflib
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

__all__ = [
    "CbrtextError",
    "DataError",
    "ManifestError",
    "PluginError",
    "SettingError",
    "Undefined",
    "blaming",
    "did_you_mean",
    "listing",
]


class CbrtextError(Exception):
    """Base class of every error that cbrtext raises on purpose."""


class DataError(CbrtextError, ValueError):
    """A file or a case base cannot be used as it is."""


class SettingError(CbrtextError, ValueError):
    """An argument or an option has a value that cannot be used."""


class ManifestError(CbrtextError):
    """A plugin's manifest is invalid, or names code that does not load."""


class PluginError(CbrtextError):
    """A plugin's code failed, or broke its contract."""

    @classmethod
    def from_failure(cls, name: str, cause: Exception) -> PluginError:
        """Name the plugin, and the line of its own at which ``cause`` arose."""
        frames = [frame for frame in traceback.extract_tb(cause.__traceback__) if frame.filename != __file__]
        frame = next((frame for frame in frames if frame.filename != frames[0].filename), frames[-1])
        return cls(f"{name} failed at {frame.filename}, line {frame.lineno}: {type(cause).__name__}: {cause}")


class Undefined(CbrtextError):
    """A value does not exist for this input; the message is the reason."""


@contextmanager
def blaming(plugin: str) -> Iterator[None]:
    """Turn whatever a plugin's code raises by accident into a `PluginError` that names it."""
    try:
        yield
    except CbrtextError, MemoryError:
        raise
    except Exception as cause:
        raise PluginError.from_failure(plugin, cause) from cause


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """Return a sentence, led by a space, that offers the closest known name; or nothing."""
    closest = difflib.get_close_matches(name, list(known), n=1)
    return f" Did you mean {closest[0]!r}?" if closest else ""


def listing(names: Iterable[object], most: int = 12) -> str:
    """Quote the first few names for a message.

    >>> listing("abc", most=2)
    "'a', 'b' and 1 more"
    """
    quoted = [repr(name) for name in names]
    rest = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest
