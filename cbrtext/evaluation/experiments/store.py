"""Finished cells on disk, one small file each, so that a killed experiment resumes."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import Final, Literal

import msgspec
import numpy as np

from cbrtext.cases import CaseBase
from cbrtext.cases.identity import hash_objects, mix
from cbrtext.errors import DataError, SettingError
from cbrtext.evaluation.experiments.cells import Figures
from cbrtext.output import replacing

__all__ = ["Store", "cell_name", "fingerprint"]

FORMAT_VERSION: Final = 1


class _Saved(msgspec.Struct):
    schema_version: Literal[1]
    cell: str
    figures: dict[str, Figures]


class Store:
    """A folder of cells; without a folder, nothing is saved."""

    def __init__(self, folder: Path | None, inputs: Iterable[Path] = ()) -> None:
        self._folder = folder and folder / "cells"
        for source in inputs:
            if self._folder and source.is_dir() and source.resolve() in self._folder.resolve().parents:
                raise SettingError(f"Cannot keep results in {folder}: that would change the input {source}.")
        try:
            if self._folder:
                self._folder.mkdir(parents=True, exist_ok=True)
        except OSError as cause:
            raise SettingError(f"Cannot keep results in {folder}: {cause.strerror}.") from None

    def load(self, cell: str) -> dict[str, Figures]:
        """Return what is known of the cell that this text describes."""
        if not (path := self._path(cell)) or not path.exists():
            return {}
        try:
            return msgspec.json.decode(path.read_bytes(), type=_Saved).figures
        except msgspec.DecodeError as cause:
            raise DataError(
                f"{path} is damaged, or from a later cbrtext ({cause}). Delete it to run it again."
            ) from None

    def save(self, cell: str, figures: dict[str, Figures]) -> None:
        """Add figures to a cell, keeping any that another run has saved in the meantime."""
        if path := self._path(cell):
            with replacing(path) as scratch:
                scratch.write_bytes(msgspec.json.encode(_Saved(FORMAT_VERSION, cell, self.load(cell) | figures)))

    def _path(self, cell: str) -> Path | None:
        return self._folder and self._folder / f"{cell_name(cell)}.json"


def cell_name(cell: str) -> str:
    """Return the short name of the cell that this text describes."""
    return hashlib.sha256(cell.encode()).hexdigest()[:24]


def fingerprint(cases: CaseBase) -> str:
    """Return a hash that changes with any case, label, split or group, but not with the order of the rows."""
    hashes = mix(cases.content + cases.codes.astype(np.uint64))
    for column in (cases.splits, cases.groups, None if cases.label_kind == "single" else cases.labels):
        hashes = hashes if column is None else mix(hashes ^ hash_objects(column.tolist()))
    return f"{int(hashes.sum()):016x}"
