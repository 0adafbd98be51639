"""The values and the header of Weka's ARFF, and of KEEL's dialect of it."""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime

from cbrtext.cases.files.records import ColumnType
from cbrtext.errors import DataError

__all__ = ["QUOTED", "Attribute", "Header", "parse_header", "seconds", "split_values", "unquote", "without_comment"]

QUOTED = r"""(?:'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+")"""
_VALUE = re.compile(rf"""((?:{QUOTED}|[^,'"]++)?+[^,]*+),""")
_WORD = re.compile(rf"{QUOTED}|\S+")
_WHOLLY_QUOTED = re.compile(QUOTED)
_PADDING = re.compile(rf"""({QUOTED})|(?<=,)\s+""")
_BEFORE_COMMENT = re.compile(rf"(?:(?<!\w){QUOTED}|[^%])*+")
_ESCAPE = re.compile(r"\\(u(?![dD][89a-fA-F])[0-9a-fA-F]{4}|[0-3][0-7]{2}|.)")
_ATTRIBUTE = re.compile(rf"({QUOTED}|[^\s{{]++)\s*+(.+)")
_NUMERIC = re.compile(r"(numeric|real|integer)\s*([\[(].*[\])])?", re.IGNORECASE)
_DATE_FIELDS = {
    **{"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m", "dd": "%d", "d": "%d"},
    **{"HH": "%H", "H": "%H", "hh": "%I", "h": "%I", "a": "%p", "mm": "%M", "ss": "%S", "SSS": "%f", "Z": "%z"},
}


@dataclass(frozen=True)
class Attribute:
    """A declared column."""

    name: str
    type: ColumnType
    values: tuple[str, ...] = ()  # of a nominal attribute
    date_format: str | None = None  # for strptime; empty for ISO 8601


@dataclass
class Header:
    """What stands above the data."""

    n_lines: int = 0
    attributes: list[Attribute] = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)


def without_comment(line: str) -> str:
    """Return a line up to any % outside quotes, without the spaces around it."""
    match = _BEFORE_COMMENT.match(line) if "%" in line else None
    return (match[0] if match else line).strip()


def split_values(text: str) -> list[str]:
    """Split at the commas outside quotes, or failing those at spaces. The values keep their quotes."""
    if "'" in text or '"' in text:
        values = _VALUE.findall(_PADDING.sub(r"\1", text.lstrip()) + "," if " " in text or "\t" in text else text + ",")
    else:
        values = text.split(",")
    return values if len(values) > 1 else _WORD.findall(text)


def unquote(value: str) -> str:
    """Return what a value stands for."""
    value = value.strip()
    if not value.startswith(("'", '"')):
        return value
    if not _WHOLLY_QUOTED.fullmatch(value):
        raise DataError(f"The quotation mark in {value!r:.60} is not closed where the value ends. Write \\' inside it.")
    return _ESCAPE.sub(_unescape, value[1:-1])


def _unescape(match: re.Match[str]) -> str:
    code = match[1]
    if len(code) > 1:
        return chr(int(code[1:], 16) if code[0] == "u" else int(code, 8))
    return {"n": "\n", "r": "\r", "t": "\t"}.get(code, code if code in "\\'\"%" else match[0])


def seconds(value: str, date_format: str) -> float:
    """Return a date as seconds since 1970. One without a zone is in UTC."""
    moment = datetime.strptime(value, date_format) if date_format else datetime.fromisoformat(value)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def parse_header(lines: list[str]) -> Header:
    """Read the declarations down to @data."""
    header = Header()
    for header.n_lines, line in enumerate(lines, start=1):
        keyword, rest = _first_word(without_comment(line))
        try:
            match keyword.lower():
                case "" | "@relation":
                    pass
                case "@attribute":
                    header.attributes.append(_attribute(rest))
                case "@inputs" | "@input":
                    header.inputs += map(unquote, split_values(rest))
                case "@outputs" | "@output":
                    header.outputs += map(unquote, split_values(rest))
                case "@data" if header.attributes and not rest:
                    return header
                case _:
                    raise DataError(
                        f"{line.strip()!r:.60} is out of place. An ARFF or KEEL file has @attribute lines, then "
                        "@data on a line of its own, then the cases."
                    )
        except DataError as error:
            raise DataError(f"Line {header.n_lines:,}: {error}") from None
    raise DataError("It has no @data line, so it is empty, cut short or not an ARFF or KEEL file.")


def _attribute(text: str) -> Attribute:
    match = _ATTRIBUTE.fullmatch(text)
    if not match:
        raise DataError("An @attribute needs a name and a type.")
    name, kind = unquote(match[1]), match[2]
    word, rest = _first_word(kind)
    if _NUMERIC.fullmatch(kind):
        return Attribute(name, "numeric")
    if kind.startswith("{") and kind.endswith("}") and kind[1:-1].strip():
        return Attribute(name, "nominal", tuple(map(unquote, split_values(kind[1:-1]))))
    if kind.lower() == "string":
        return Attribute(name, "string")
    if word.lower() == "date":
        return Attribute(name, "numeric", date_format=re.sub(r"'[^']*'|([A-Za-z])\1*|%", _date_field, unquote(rest)))
    if word.lower() == "relational":
        raise DataError(f"{name!r} is relational, but a case is one flat row. Flatten the bags first.")
    raise DataError(
        f"{name!r} has the type {kind!r:.40}. Give numeric, string, date or {{values}}, and quote a name with spaces."
    )


def _date_field(match: re.Match[str]) -> str:
    if not match[1]:
        return match[0].strip("'").replace("%", "%%")
    if match[0] not in _DATE_FIELDS:
        raise DataError(f"The date field {match[0]!r} is not one of {', '.join(_DATE_FIELDS)}.")
    return _DATE_FIELDS[match[0]]


def _first_word(text: str) -> tuple[str, str]:
    parts = [*text.split(maxsplit=1), "", ""]
    return parts[0], parts[1]
