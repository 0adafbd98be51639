"""Folders of documents, one file each."""

from operator import attrgetter
from pathlib import Path, PurePath

import polars as pl

from cbrtext.cases.files.archives import Member
from cbrtext.cases.files.content import PACKED, Content, check_size, is_clutter
from cbrtext.cases.files.records import Options, Records
from cbrtext.errors import DataError, listing

__all__ = ["read_folder"]

type Entry = Path | Member

_SPLITS = {"train", "test", "dev", "val", "valid", "validation"}
_PARTS = attrgetter("parts")
_MANY_CASES = (".csv", ".tsv", ".jsonl", ".ndjson", ".parquet", ".xlsx", ".arff", *PACKED)


def read_folder(root: Entry, options: Options) -> Records:
    """Return a record for each document under ``[split/][class/]``; the folders give its split and label."""
    skipped: list[Entry] = []
    title = root.resolve().name if isinstance(root, Path) else root.name
    paths, folders = _entries(root, skipped)
    while not paths and len(folders) == 1 and not _split_of(folders[0].name) and _is_wrapper(folders[0]):
        root, skipped = folders[0], []
        paths, folders = _entries(root, skipped)
    if isinstance(root, Member) and not folders:
        held = f"{len(paths):,} files ({listing(_relative(paths, root), 5)})" if paths else "no data file"
        raise DataError(f"The archive holds {held} and no class folders. Unpack it, and give the folder or one file.")
    levels = []
    if folders and all(_split_of(folder.name) for folder in folders):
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
    if tables := [path for path in paths if PurePath(path.name).suffix.lower() in _MANY_CASES]:
        raise DataError(f"It holds data files, not documents: {listing(_relative(tables, root), 5)}. Give one of them.")

    check_size(sum(path.stat().st_size for path in paths if isinstance(path, Path)))
    ids = _relative(paths, root)
    texts, notes = zip(*(_document(path, name, options) for path, name in zip(paths, ids, strict=True)), strict=True)
    columns = {level: [name.split("/")[depth] for name in ids] for depth, level in enumerate(levels)}
    all_notes = sorted(set().union(*notes))
    if "split" in columns:
        all_notes.append(f"{listing(dict.fromkeys(columns['split']))} were read together as splits, not as classes.")
        columns["split"] = list(map(_split_of, columns["split"]))
    if skipped:
        all_notes.append(
            f"Skipped, as not documents of the corpus: {listing(_relative(sorted(skipped, key=_PARTS), root), 5)}."
        )
    return Records(title, pl.DataFrame({"id": ids, **columns, "text": texts}), all_notes, raw_line_ends=True)


def _split_of(name: str) -> str:
    """Return "train" for "Training" or "20news-bydate-train", and nothing for a name that is no split's."""
    word = name.casefold().rpartition("-")[2].removesuffix("ing")
    return word if word in _SPLITS else ""


def _is_wrapper(folder: Entry) -> bool:
    """Tell whether a lone folder only wraps the corpus, as publishers' archives have it, or is a class."""
    files, folders = _entries(folder, [])
    if isinstance(folder, Member) and not folders:
        return True
    return len(folders) > 1 or (bool(folders) and not files)


def _entries(folder: Entry, skipped: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    """Return a folder's files and sub-folders, and add everything else to ``skipped``."""
    files: list[Entry] = []
    folders: list[Entry] = []
    entries: list[Entry] = [*folder.iterdir()]
    for entry in sorted(entries, key=_PARTS):
        # "licence" can be a class, so only hidden and system folders are clutter.
        if entry.is_dir() and not entry.name.startswith((".", "__")):
            folders.append(entry)
        elif entry.is_file() and not is_clutter(entry.name):
            files.append(entry)
        else:
            skipped.append(entry)
    return files, folders


def _descend(parents: list[Entry], skipped: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    found = [_entries(parent, skipped) for parent in parents]
    skipped += [parent for parent, entries in zip(parents, found, strict=True) if not any(entries)]
    return [path for files, _ in found for path in files], [path for _, folders in found for path in folders]


def _relative(paths: list[Entry], root: Entry) -> list[str]:
    # A file's name may hold bytes that are not text.
    return ["/".join(path.parts[len(root.parts) :]).encode(errors="backslashreplace").decode() for path in paths]


def _document(path: Entry, name: str, options: Options) -> tuple[str, list[str]]:
    try:
        return Content(PurePath(name), path.read_bytes()).decode(options.encoding)
    except DataError as error:
        raise DataError(f"{name}: {error}") from None
