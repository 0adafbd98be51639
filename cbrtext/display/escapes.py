"""Keeping users' text as text in each output format."""

import html
import re

__all__ = ["for_html", "for_latex", "for_markdown", "for_spreadsheet", "snippet", "visible"]

_SNIPPET = 80  # characters
# Control characters, line separators, overrides of the writing direction, and what is not text to XML or UTF-8.
_UNSEEN = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# LaTeX's default encoding has a straight double quote in its typewriter font alone.
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"[": "{[}", "]": "{]}", "*": "{*}", "`": "\\textasciigrave{}", '"': "\\texttt{\\char34}"}
    | {
        character: f"\\text{name}{{}}"
        for character, name in zip(
            "\\~^<>|", ("backslash", "asciitilde", "asciicircum", "less", "greater", "bar"), strict=True
        )
    }
)


def visible(text: str) -> str:
    r"""Spell out the characters that a terminal would obey or an XML parser refuse.

    >>> print(visible("\x1b[31mred\n"))
    \x1b[31mred\n
    """
    return _UNSEEN.sub(lambda match: ascii(match[0])[1:-1], text)


def snippet(text: str) -> str:
    """Return the start of a text on one line, enough to know a case by."""
    line = " ".join(text.split(maxsplit=_SNIPPET))
    return line if len(line) <= _SNIPPET else f"{line[: _SNIPPET - 3]}..."


def for_html(text: str) -> str:
    """Escape text for an element or an attribute."""
    return html.escape(visible(text))


def for_latex(text: str) -> str:
    """Escape text for a cell of a tabular. Pairs such as ``--`` are kept from joining into one sign."""
    return re.sub(r"([-',])(?=\1)", r"\1{}", visible(text).translate(_LATEX))


def for_markdown(text: str) -> str:
    """Escape text for a cell of a table. An underscore inside a word is no markup, and stays."""
    return re.sub(r"[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", visible(text))


def for_spreadsheet(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would run as a formula. A number such as -1 is none."""
    text = visible(text)
    formula = text.lstrip().startswith(("=", "+", "-", "@")) and not re.fullmatch(r"[-+]?[0-9.]+", text)
    return f"'{text}" if formula else text
