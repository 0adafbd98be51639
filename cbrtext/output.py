"""Writing a file whole or not at all, and never over an input."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from cbrtext.errors import SettingError

__all__ = ["check_output", "replacing"]


def check_output(path: str | os.PathLike[str], inputs: Iterable[str | os.PathLike[str]] = ()) -> Path:
    """Refuse, before any work is done, an output that cannot be written or that is, or lies in, an input."""
    target = Path(path).resolve()
    if target.is_dir() or not target.parent.is_dir():
        cause = "it is a folder" if target.is_dir() else f"there is no folder {target.parent}"
        raise SettingError(f"Cannot write {path}: {cause}.")
    for source in map(Path, inputs):
        if source.exists() and (source.resolve() in target.parents or (target.exists() and source.samefile(target))):
            raise SettingError(f"Cannot write {path}: that would change the input {source}. Choose another name.")
    return target


@contextmanager
def replacing(path: str | os.PathLike[str], inputs: Iterable[str | os.PathLike[str]] = ()) -> Iterator[Path]:
    """Yield a scratch file that takes the place of ``path`` if the block succeeds."""
    target = check_output(path, inputs)
    if target.exists() and not target.is_file():
        yield target  # a device or a pipe must be written to, not replaced
        return
    scratch = target.with_name(f".{secrets.token_hex(4)}.{target.name}")
    try:
        yield scratch
        if target.exists():
            scratch.chmod(target.stat().st_mode)
        scratch.replace(target)
    except OSError as cause:
        raise SettingError(f"Cannot write {path}: {cause.strerror or cause}.") from None
    finally:
        scratch.unlink(missing_ok=True)
