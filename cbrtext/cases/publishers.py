"""Well-known corpora as their publishers hand them out."""

import tarfile
from collections.abc import Callable, Iterator
from pathlib import Path, PurePath

import polars as pl

from cbrtext.cases.files.archives import Member
from cbrtext.cases.files.content import Content, check_size, is_clutter, load
from cbrtext.cases.files.records import Options, Records
from cbrtext.errors import DataError

__all__ = ["DOWNLOADS", "FETCHERS"]


def _read_newsgroups(path: Path, options: Options) -> Records:
    # The "bydate" archive unpacks as two folders side by side.
    parts = [path, path.with_name("20news-bydate-test")] if path.name == "20news-bydate-train" else [path]
    return _newsgroups([post for part in parts for post in _documents(part, "*/[0-9]*", options)], [])


def _fetch_newsgroups() -> Records:
    from sklearn.datasets import fetch_20newsgroups

    try:
        posts = fetch_20newsgroups(subset="all", shuffle=False)
    except (OSError, EOFError, tarfile.TarError) as error:
        raise DataError(f"scikit-learn could not download it ({error}).") from None
    note = "CBRTEXT_DATA holds no copy, so it came through scikit-learn, which downloads it once and keeps it."
    return _newsgroups(list(zip(map(PurePath, posts.filenames), posts.data, strict=True)), [note])


def _newsgroups(posts: list[tuple[PurePath, str]], notes: list[str]) -> Records:
    rows = []
    for name, text in posts:
        row = {"id": f"{name.parent.name}/{name.name}", "label": name.parent.name, "text": text}
        if (split := name.parent.parent.name.rpartition("-")[2]) in ("train", "test"):
            row |= {"id": f"{split}/{row['id']}", "split": split}
        rows.append(row)
    return Records("20newsgroups", pl.DataFrame(rows).sort("id"), notes, raw_line_ends=True)


def _read_lingspam(path: Path, options: Options) -> Records:
    rows = [
        {
            "id": f"{name.parent.name}/{name.stem}",
            "label": "spam" if name.name.startswith("spmsg") else "legitimate",
            "text": text,
            "fold": name.parent.name.removeprefix("part"),
        }
        for name, text in _documents(path, "bare/part*/*msg*.txt", options)
    ]
    notes = ["Of the corpus's four versions, 'bare' was read."]
    return Records("lingspam", pl.DataFrame(rows).sort("id"), notes, raw_line_ends=True)


def _read_sms(path: Path, options: Options) -> Records:
    """Part each line at its first tab: this is not TSV, since quotation marks belong to the message."""
    content = load(path)
    if not isinstance(content, Content):
        raise DataError("It should hold the one file SMSSpamCollection.")
    text, notes = content.decode(options.encoding)
    rows: list[dict[str, str]] = []
    for number, line in enumerate(text.split("\n"), 1):
        label, tab, message = line.removesuffix("\r").partition("\t")
        if tab and label in ("ham", "spam"):
            rows.append({"id": str(len(rows)), "label": label, "text": message})
        elif line.strip():
            raise DataError(f"Line {number:,} does not start with 'ham' or 'spam' and a tab. Fetch it again.")
    if not rows:
        raise DataError("The file is empty.")
    return Records("sms_spam", pl.DataFrame(rows), notes)


def _documents(path: Path, pattern: str, options: Options) -> list[tuple[PurePath, str]]:
    """Return the documents whose paths end in the pattern, from a folder or an archive."""
    root = path if path.is_dir() else load(path)
    files = [] if isinstance(root, Content) else [file for file in _walk(root) if PurePath(*file.parts).match(pattern)]
    if not files:
        raise DataError(f"It holds no files such as {pattern}, as the publisher's download does. Fetch it again.")
    check_size(sum(file.stat().st_size for file in files if isinstance(file, Path)))
    contents = [Content(PurePath(*file.parts), file.read_bytes()) for file in files]
    return [(content.path, content.decode(options.encoding or "latin-1")[0]) for content in contents]


def _walk(folder: Path | Member) -> Iterator[Path | Member]:
    for entry in folder.iterdir():
        if not is_clutter(entry.name):
            yield from _walk(entry) if entry.is_dir() else [entry] * entry.is_file()


# For each source, the names of its downloads, in lower case and without suffixes, and what reads them.
DOWNLOADS: dict[str, tuple[set[str], Callable[[Path, Options], Records]]] = {
    "20newsgroups": (
        {"20news-bydate", "20news-bydate-train", "20news-18828", "20news-19997", "20_newsgroups"},
        _read_newsgroups,
    ),
    "lingspam": ({"lingspam_public"}, _read_lingspam),
    "sms_spam": ({"smsspamcollection", "sms+spam+collection"}, _read_sms),
}
FETCHERS = {"20newsgroups": _fetch_newsgroups}
