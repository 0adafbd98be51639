"""Vectors kept on disk between runs. A cache that is damaged, busy or read-only costs only time."""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress

import numpy as np

from cbrtext.arrays import Array
from cbrtext.cases.cache import cache_folder

__all__ = ["VectorCache"]

_VERSION = 1
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class VectorCache:
    """One model's vectors, by the digest of their text."""

    def __init__(self, identity: str) -> None:
        self.path = cache_folder() / "embeddings" / f"v{_VERSION}-{identity}.sqlite"

    def read(self, keys: Iterable[bytes]) -> dict[bytes, Array]:
        """Return those of the vectors that are stored and whole."""
        found = {}
        with suppress(sqlite3.Error, OSError), self._transaction() as database:
            for key in keys:
                for stored, checksum in database.execute("SELECT vector, checksum FROM vectors WHERE key = ?", [key]):
                    if isinstance(stored, bytes) and zlib.crc32(key + stored) == checksum:
                        found[key] = np.frombuffer(stored, "<f4")
        return found

    def write(self, vectors: Mapping[bytes, Array]) -> None:
        """Store all of the vectors, or none."""
        packed = {key: vector.astype("<f4").tobytes() for key, vector in vectors.items()}
        rows = [(key, stored, zlib.crc32(key + stored)) for key, stored in packed.items()]
        with suppress(sqlite3.Error, OSError), self._transaction() as database:
            database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # embeddings give away much of their texts
        try:
            with closing(sqlite3.connect(self.path)) as database, database:
                database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB, checksum INT)")
                yield database
        except sqlite3.Error as cause:
            if getattr(cause, "sqlite_errorcode", None) in _DAMAGE:
                self.path.unlink()
            raise
