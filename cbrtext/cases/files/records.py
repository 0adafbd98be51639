"""What every format is given, and what it gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self

from cbrtext.errors import SettingError

if TYPE_CHECKING:
    import polars as pl

    from cbrtext.arrays import Sparse

__all__ = [
    "USUAL_NAMES",
    "ColumnType",
    "Options",
    "Records",
    "Schema",
    "SparseColumns",
    "Verbatim",
    "fold",
    "numbered_column",
]

type ColumnType = Literal["numeric", "nominal", "string"]

# The first name of each role outranks the others.
USUAL_NAMES = {
    "text": (
        *("text", "texts", "body", "content", "contents", "document", "message", "review", "sentence", "tweet"),
        *("abstract", "article", "comment", "description", "question", "sms", "utterance"),
    ),
    "label": ("label", "labels", "class", "category", "target", "topic", "intent", "sentiment"),
    "id": ("id", "case_id", "doc_id", "docid", "document_id", "uid", "uuid"),
}


def fold(name: str) -> str:
    """Return a column's name without its letter case and the spaces around it."""
    return name.strip().casefold()


def numbered_column(position: int) -> str:
    """Return the name of a column that the file does not name."""
    return f"column_{position + 1}"


@dataclass(frozen=True)
class Options:
    """What the user said about a source."""

    columns: Mapping[str, list[str]]  # role -> the columns named for it
    encoding: str | None
    sheet: str | None = None
    label_separator: str | None = None
    inherited: Mapping[str, list[str]] = field(default_factory=dict)  # as columns, but only where the source has them

    @classmethod
    def checked(
        cls, encoding: str | None, sheet: str | None, label_separator: str | None, **named: str | Sequence[str] | None
    ) -> Self:
        """Check the arguments of `read`."""
        columns = {}
        for role, given in named.items():
            if given is not None:
                names = (
                    list(given)
                    if role in ("text", "ignore", "nominal") and isinstance(given, list | tuple)
                    else [given]
                )
                columns[role] = [name for name in names if isinstance(name, str)]
                if columns[role] != names or (role == "text" and not names):
                    raise SettingError(f"{role}= takes the name of a column, not {given!r}.")
        try:
            "".encode(encoding or "utf-8")
        except LookupError, TypeError, ValueError:
            raise SettingError(f"Unknown encoding {encoding!r}. Give one such as 'latin-1' or 'gb18030'.") from None
        for option, value in {"sheet": sheet, "label_separator": label_separator}.items():
            if value is not None and not (isinstance(value, str) and value):
                raise SettingError(f"{option}= takes a string, not {value!r}.")
        if "solution" in columns and ("label" in columns or label_separator):
            raise SettingError("Give a label or a solution (--solution, solution=), not both.")
        return cls(columns, encoding, sheet, label_separator)

    @property
    def names(self) -> set[str]:
        """Every column that the user named, folded."""
        # Not an inherited id: pandas' index has only a number, which would say that there is no header.
        inherited = (names for role, names in self.inherited.items() if role != "id")
        named = (name for names in (*self.columns.values(), *inherited) for name in names)
        return {fold(part) for name in named for part in (name, *name.split(","))}


class Schema(NamedTuple):
    """What a file declares about its columns."""

    types: Mapping[str, ColumnType]
    inputs: Sequence[str] = ()
    outputs: Sequence[str] = ()
    dates: Sequence[str] = ()  # numeric columns that count seconds


class SparseColumns(NamedTuple):
    """Numeric columns that are too many for a frame."""

    names: list[str]
    matrix: Sparse
    are_counts: bool | None = None  # None leaves it to whether the values are whole


class Verbatim(NamedTuple):
    """A file's own text: the head and any choice of the rows make a file of the same kind."""

    head: str
    rows: Sequence[str]
    row_end: str = ""  # to be written after each row
    kind: Literal["delimited", "json_lines", "arff", "other"] = "other"


@dataclass(frozen=True)
class Records:
    """A source's records, with every column as it was."""

    name: str
    frame: pl.DataFrame
    notes: list[str] = field(default_factory=list)
    lines: Sequence[int] = ()  # where each record starts, in formats that have lines
    has_header: bool = True
    raw_line_ends: bool = False  # whether line breaks in cells are those of the system that saved the file
    delimiter: str | None = None
    needs_mark: bool = False  # whether it is a spreadsheet's export, whose UTF-8 is known only by a byte-order mark
    schema: Schema | None = None
    sparse: SparseColumns | None = None  # further columns, which the frame does not hold
    verbatim: Verbatim | None = None
    categorical: Sequence[str] = ()  # columns that a data frame marks as categories
    original: Any = None  # the data frame, with the types that it had
    spellings: Mapping[str, pl.Series] = field(default_factory=dict)  # of the numbers that the format has parsed
    options: Options | None = None  # under which they were read

    def type_of(self, name: str) -> ColumnType | None:
        """Return a column's declared type, if the format has any."""
        return self.schema.types[name] if self.schema else None

    def column(self, name: str) -> pl.Series:
        """Return a column without its name, which polars might take for a pattern."""
        return self.frame.get_column(name).alias("")

    def place(self, row: int) -> str:
        """Say where a record is, for a message."""
        return f"line {self.lines[row]:,}" if self.lines else f"record {row + 1:,}"
