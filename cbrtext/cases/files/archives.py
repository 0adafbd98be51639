"""The members of an archive, held in memory and walked as a folder is."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Self

from cbrtext.errors import DataError

__all__ = ["Member"]

_DEEPEST = 50


@dataclass
class Member:
    """A file or folder in an archive, with as much of `Path`'s interface as reading needs."""

    parts: tuple[str, ...]
    data: bytes | None = field(default=None, repr=False)
    children: dict[str, Self] = field(default_factory=dict, repr=False)

    @classmethod
    def tree(cls, name: str, files: Iterable[tuple[str, bytes | None]]) -> Self:
        """Return the root above the given paths and contents; a link has no content."""
        root = cls((name,))
        for path, data in files:
            member, parts = root, PurePosixPath(path.replace("\\", "/").lstrip("/")).parts
            if len(parts) > _DEEPEST:
                raise DataError(f"The archive nests folders more than {_DEEPEST} deep. Pack the class folders alone.")
            for part in parts:
                member = member.children.setdefault(part, cls((*member.parts, part)))
            if member.data is not None:
                raise DataError(f"The archive holds {path!r:.100} twice. Pack it again.")
            member.data = data
        return root

    @property
    def name(self) -> str:
        """The last part of its path."""
        return self.parts[-1]

    def is_dir(self) -> bool:
        """Tell whether it holds other members."""
        return bool(self.children)

    def is_file(self) -> bool:
        """Tell whether it has content."""
        return self.data is not None

    def iterdir(self) -> Iterator[Self]:
        """Yield the members that it holds."""
        return iter(self.children.values())

    def read_bytes(self) -> bytes:
        """Return its content."""
        return self.data or b""
