"""Which function reads which kind of file."""

from collections.abc import Callable
from pathlib import Path

from cbrtext.cases.files.arff import read_arff
from cbrtext.cases.files.content import Content
from cbrtext.cases.files.delimited import read_delimited
from cbrtext.cases.files.folders import read_folder
from cbrtext.cases.files.json_lines import read_json_lines
from cbrtext.cases.files.records import Options, Records
from cbrtext.errors import DataError

__all__ = ["FORMATS", "read_records"]

FORMATS: dict[str, Callable[[Content, Options], Records]] = {
    **dict.fromkeys([".csv", ".tsv", ".tab", ".txt", ".data", ""], read_delimited),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], read_json_lines),
    **dict.fromkeys([".arff", ".dat"], read_arff),
}


def read_records(content: Content | Path, options: Options) -> Records:
    """Return the records of a file or a folder."""
    if isinstance(content, Path):
        return read_folder(content, options)
    suffix = content.path.suffix.lower()
    if suffix not in FORMATS:
        raise DataError(f"cbrtext does not read {suffix} files. It reads {', '.join(filter(None, FORMATS))}.")
    return FORMATS[suffix](content, options)
