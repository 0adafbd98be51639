"""Which function reads which kind of file."""

from collections.abc import Callable
from pathlib import Path

from cbrtext.cases.files.archives import Member
from cbrtext.cases.files.arff import read_arff
from cbrtext.cases.files.columnar import read_parquet
from cbrtext.cases.files.content import Content
from cbrtext.cases.files.delimited import read_delimited
from cbrtext.cases.files.folders import read_folder
from cbrtext.cases.files.json_files import read_json, read_json_lines
from cbrtext.cases.files.records import Options, Records
from cbrtext.cases.files.svmlight import is_svmlight, read_svmlight
from cbrtext.cases.files.workbook import read_workbook
from cbrtext.errors import DataError

__all__ = ["FORMATS", "read_records"]

FORMATS: dict[str, Callable[[Content, Options], Records]] = {
    **dict.fromkeys([".csv", ".tsv", ".tab", ".txt", ".data", ""], read_delimited),
    **dict.fromkeys([".jsonl", ".ndjson"], read_json_lines),
    ".json": read_json,
    ".parquet": read_parquet,
    ".xlsx": read_workbook,
    **dict.fromkeys([".arff", ".dat"], read_arff),
    **dict.fromkeys([".svm", ".svmlight", ".libsvm"], read_svmlight),
}
_MAYBE_SVMLIGHT = (".dat", ".data", ".txt", "")


def read_records(content: Content | Member | Path, options: Options) -> Records:
    """Return the records of a file, an archive or a folder."""
    suffix = content.path.suffix.lower() if isinstance(content, Content) else ""
    if options.sheet and suffix != ".xlsx":
        raise DataError("It is not a workbook, so --sheet (sheet=) does not apply.")
    if not isinstance(content, Content):
        return read_folder(content, options)
    if suffix not in FORMATS:
        raise DataError(f"cbrtext does not read {suffix} files. It reads {', '.join(filter(None, FORMATS))}.")
    if suffix in _MAYBE_SVMLIGHT and is_svmlight(content.decode(options.encoding)[0]):
        return read_svmlight(content, options)
    return FORMATS[suffix](content, options)
