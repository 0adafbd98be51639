"""Folders of documents, one file each."""

from pathlib import Path

import polars as pl

from cbrtext.cases.files.content import PACKED, Content, check_size, is_clutter
from cbrtext.cases.files.records import Options, Records
from cbrtext.errors import DataError, listing

__all__ = ["read_folder"]

_SPLITS = {"train", "training", "test", "testing", "dev", "val", "valid", "validation"}
_MANY_CASES = (".csv", ".tsv", ".jsonl", ".ndjson", *PACKED)


def read_folder(root: Path, options: Options) -> Records:
    """Return a record for each document under ``[split/][class/]``; the folders give its split and label."""
    skipped: list[Path] = []
    paths, folders = _entries(root, skipped)
    levels = []
    if folders and all(folder.name.casefold().rpartition("-")[2] in _SPLITS for folder in folders):
        levels.append("split")
        skipped += paths
        paths, folders = _descend(folders, skipped)
    if folders:
        levels.append("label")
        beside = paths
        paths, folders = _descend(folders, skipped)
        if len(beside) > len(paths) and not folders:
            raise DataError(
                f"More files lie outside class folders ({len(beside):,}) than inside ({len(paths):,}). "
                "Put each document in its class's folder, or keep only documents here."
            )
        skipped += beside
    if folders:
        raise DataError(
            f"A class folder holds further folders ({listing(_relative(folders, root), 3)}), so the classes are not "
            "plain. Give the folder whose sub-folders are the classes and hold only documents."
        )
    if not paths:
        raise DataError("The folder holds no documents.")
    if tables := [path for path in paths if path.suffix.lower() in _MANY_CASES]:
        raise DataError(f"It holds data files, not documents: {listing(_relative(tables, root), 5)}. Give one of them.")

    check_size(sum(path.stat().st_size for path in paths))
    ids = _relative(paths, root)
    texts, notes = zip(*(_document(path, name, options) for path, name in zip(paths, ids, strict=True)), strict=True)
    columns = {level: [name.split("/")[depth] for name in ids] for depth, level in enumerate(levels)}
    all_notes = sorted(set().union(*notes))
    if "split" in columns:
        all_notes.append(f"{listing(dict.fromkeys(columns['split']))} were read together as splits, not as classes.")
    if skipped:
        all_notes.append(f"Skipped, as not documents of the corpus: {listing(_relative(sorted(skipped), root), 5)}.")
    return Records(
        root.resolve().name, pl.DataFrame({"id": ids, **columns, "text": texts}), all_notes, raw_line_ends=True
    )


def _entries(folder: Path, skipped: list[Path]) -> tuple[list[Path], list[Path]]:
    """Return a folder's files and sub-folders, and add everything else to ``skipped``."""
    files, folders = [], []
    for entry in sorted(folder.iterdir()):
        # "licence" can be a class, so only hidden and system folders are clutter.
        if entry.is_dir() and not entry.name.startswith((".", "__")):
            folders.append(entry)
        elif entry.is_file() and not is_clutter(entry.name):
            files.append(entry)
        else:
            skipped.append(entry)
    return files, folders


def _descend(parents: list[Path], skipped: list[Path]) -> tuple[list[Path], list[Path]]:
    found = [_entries(parent, skipped) for parent in parents]
    skipped += [parent for parent, entries in zip(parents, found, strict=True) if not any(entries)]
    return [path for files, _ in found for path in files], [path for _, folders in found for path in folders]


def _relative(paths: list[Path], root: Path) -> list[str]:
    # A file's name may hold bytes that are not text.
    return [path.relative_to(root).as_posix().encode(errors="backslashreplace").decode() for path in paths]


def _document(path: Path, name: str, options: Options) -> tuple[str, list[str]]:
    try:
        return Content(path, path.read_bytes()).decode(options.encoding)
    except DataError as error:
        raise DataError(f"{name}: {error}") from None
