"""From a path to bytes, and from bytes to text."""

import bz2
import gzip
import io
import lzma
import math
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO, Any

import charset_normalizer

from cbrtext.cases.files.archives import Member
from cbrtext.errors import DataError, SettingError

__all__ = ["PACKED", "Content", "check_size", "is_clutter", "load", "size_limit"]

_STREAMS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open, ".tgz": gzip.open}
PACKED = (*_STREAMS, ".zip", ".tar")

_MIB = 2**20
_MEMBER_BYTES = 1024  # what it takes to hold even an empty file
_DEFAULT_LIMIT_MIB = 2048
_HELD_UNMEASURED = 256 * _MIB
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_MOST_CHAOS = 0.2  # charset-normalizer's own bound; nearly any bytes are valid Windows-1252
_DAMAGE = (
    *(OSError, EOFError, ValueError, RuntimeError, KeyError, OverflowError),
    *(lzma.LZMAError, zlib.error, zipfile.BadZipFile, tarfile.TarError),
)
_CLUTTER = {"readme", "license", "licence", "__macosx", "thumbs.db", "desktop.ini"}


@dataclass(frozen=True)
class Content:
    """A file's bytes once unpacked, and the name that they then have."""

    path: PurePath
    data: bytes

    def decode(self, encoding: str | None) -> tuple[str, list[str]]:
        """Return the text, and a note if its encoding is not evident."""
        notes = []
        if encoding:
            try:
                text = self.data.decode(encoding)
                text.encode()  # some codecs let through halves of surrogate pairs
            except UnicodeError as error:
                raise DataError(f"It is not {encoding} text ({error}). Check --encoding (encoding=).") from None
        else:
            # No threshold, so that valid UTF-8 is taken as it is, however untidy.
            matches = charset_normalizer.from_bytes(
                self.data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
            )
            match = min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
            guessed = match is not None and match.could_be_from_charset == ["cp1252"] and not self.data.isascii()
            if match is None or (guessed and match.chaos >= _MOST_CHAOS):
                raise DataError(
                    "It is binary, or text in none of UTF-8, UTF-16 and Windows-1252. "
                    "If it is text, name its encoding with --encoding (encoding=)."
                )
            text = str(match)
            if guessed:
                notes.append("Text that is not UTF-8 was read as Windows-1252; --encoding (encoding=) changes that.")
        if "\0" in text and text.count("\0") > max(1, len(text) // 100):  # exports leave the odd one
            raise DataError("It is binary, not text. If it is UTF-16 without a mark, give --encoding utf-16-le.")
        return text.removeprefix("\ufeff"), notes


def is_clutter(name: str) -> bool:
    """Tell whether a file or folder is one of those that gather around data without being data."""
    name = name.casefold()
    return name.startswith((".", "~$")) or name.endswith("~") or name in _CLUTTER or PurePath(name).stem in _CLUTTER


def size_limit() -> int:
    """Return the most bytes that a source may hold."""
    limit = os.environ.get("CBRTEXT_MAX_MIB") or str(_DEFAULT_LIMIT_MIB)
    if not limit.isdecimal():
        raise SettingError(f"CBRTEXT_MAX_MIB must be a whole number of MiB, not {limit!r}.")
    return int(limit) * _MIB


def check_size(n_bytes: int) -> None:
    """Refuse content that is past the limit."""
    if n_bytes > (limit := size_limit()):
        raise DataError(
            f"It holds more than the limit of {limit // _MIB:,} MiB. Set CBRTEXT_MAX_MIB to raise the limit."
        )


def load(path: Path) -> Content | Member:
    """Return the content of a plain or compressed file, or the root of an archive that holds several."""
    suffix = path.suffix.lower()
    if suffix not in PACKED:
        check_size(path.stat().st_size)
        return Content(path, path.read_bytes())
    with (_InLargeReads if suffix in (".xz", ".bz2") else io.BufferedReader)(io.FileIO(path)) as file:
        try:
            if suffix == ".zip":
                return _unpacked(path.stem, _zip_members(zipfile.ZipFile(file)))
            if suffix == ".tar":
                return _unpacked(path.stem, _tar_members(file))
            inner, data = PurePath(path.stem), _drain(_STREAMS[suffix](file))
            if inner.suffix.lower() == ".tar":
                return _unpacked(inner.stem, _tar_members(io.BytesIO(data)))
            return _unpacked(path.stem, _tar_members(io.BytesIO(data))) if suffix == ".tgz" else Content(inner, data)
        except DataError, SettingError:
            raise
        except _DAMAGE as error:
            raise DataError(f"It is cut short, damaged or not a {suffix} file ({error}). Fetch it again.") from None


class _InLargeReads(io.BufferedReader):
    """Feeds a decompressor more than the 8 kB that it asks for, or it would forever be waiting for the interpreter."""

    def read(self, size: int | None = -1) -> bytes:
        return super().read(_MIB)


def _drain(stream: Any) -> bytes:
    """Read a stream. A large one is measured first, so that refusing it takes little memory."""
    with stream:
        chunks, size = [], 0
        while chunk := stream.read(4 * _MIB):
            size += len(chunk)
            check_size(size)
            if size <= _HELD_UNMEASURED:
                chunks.append(chunk)
        if size > _HELD_UNMEASURED:
            stream.seek(0)
            chunks = [stream.read(size)]
    return b"".join(chunks)


def _zip_members(archive: zipfile.ZipFile) -> Iterator[tuple[str, bytes]]:
    members = [member for member in archive.infolist() if member.filename and not member.is_dir()]
    check_size(sum(max(member.file_size, _MEMBER_BYTES) for member in members))
    return ((member.filename, _drain(archive.open(member))) for member in members)


def _tar_members(file: IO[bytes]) -> Iterator[tuple[str, bytes | None]]:
    with tarfile.open(fileobj=file, mode="r:") as archive:
        sizes, total = dict[str, int](), 0
        for member in archive:
            sizes[member.name] = sizes.get(member.linkname, 0) if member.islnk() else member.size
            total += max(sizes[member.name], _MEMBER_BYTES)
            check_size(total)
        file.seek(archive.offset)
        if file.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):  # tarfile takes any bad header for the end
            raise tarfile.ReadError("it has no end mark")
        for member in archive:
            if not member.isdir():
                stream = archive.extractfile(member) if member.isfile() or member.islnk() else None
                yield member.name, stream.read() if stream else None


def _unpacked(name: str, members: Iterator[tuple[str, bytes | None]]) -> Content | Member:
    files = list(members)
    kept = [(path, data) for path, data in files if not any(map(is_clutter, PurePath(path).parts))]
    if len(kept) == 1 and kept[0][1] is not None:
        return Content(PurePath(kept[0][0]), kept[0][1])
    return Member.tree(name, files)
