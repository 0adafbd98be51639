"""Names with options in brackets, such as ``alignment.prop(order=3, k=5)``."""

import ast
import contextlib
import inspect
import re
import typing
from annotationlib import Format
from collections.abc import Callable, Mapping
from dataclasses import is_dataclass
from typing import Any, NamedTuple

import msgspec

from cbrtext.errors import SettingError, did_you_mean

__all__ = ["Call", "check_options", "parse_call", "split_outside_brackets"]

_WORDS = {"true": True, "false": False, "null": None}


class Call(NamedTuple):
    """A name and its options."""

    name: str
    options: dict[str, Any]

    def __str__(self) -> str:
        options = ", ".join(f"{key}={value!r}" for key, value in self.options.items())
        return f"{self.name}({options})" if options else self.name


def parse_call(text: str) -> Call:
    """Split ``name(key=value, ...)``. Values are Python literals or bare words; nothing is run.

    >>> parse_call("tfidf(language=german, min_df=2, stem=false)")
    Call(name='tfidf', options={'language': 'german', 'min_df': 2, 'stem': False})
    """
    name, bracket, rest = text.strip().partition("(")
    try:
        call = ast.parse(f"f({rest if bracket else ')'}", mode="eval").body
        if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Name) or call.args:
            raise ValueError
        options = {keyword.arg: _value(keyword.value) for keyword in call.keywords if keyword.arg}
        if len(options) != len(call.keywords):
            raise ValueError
    except SyntaxError, ValueError, TypeError, RecursionError, MemoryError:
        raise SettingError(
            f"Cannot read the options in {text!r}. Write each once, as in {name.strip()}(key=value), and quote text."
        ) from None
    return Call(name.strip(), options)


def _value(node: ast.expr) -> Any:
    if isinstance(node, ast.List | ast.Tuple):
        return [_value(element) for element in node.elts]
    return _WORDS.get(node.id, node.id) if isinstance(node, ast.Name) else ast.literal_eval(node)


def split_outside_brackets(text: str, separator: str) -> list[str]:
    """Split a list of calls.

    >>> split_outside_brackets("a(x=1, y=[2, 3]), b", ",")
    ['a(x=1, y=[2, 3])', 'b']
    """
    parts, depth = [""], 0
    for piece in re.findall(r"""'[^']*'|"[^"]*"|.""", text, flags=re.DOTALL):
        depth += (piece in "([") - (piece in ")]")
        if piece == separator and depth == 0:
            parts.append("")
        else:
            parts[-1] += piece
    return [part.strip() for part in parts if part.strip()]


def check_options(name: str, function: Callable[..., Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """Return the options, held to the names and the type annotations of the function's parameters."""
    parameters = inspect.signature(function, annotation_format=Format.FORWARDREF).parameters.values()
    known = [p.name for p in parameters if p.kind == p.KEYWORD_ONLY or p.default is not p.empty]
    takes_any = any(p.kind == p.VAR_KEYWORD for p in parameters)
    hints: dict[str, Any] = {}
    with contextlib.suppress(NameError, TypeError):  # annotations that cannot be evaluated
        # A class has the annotations of its __init__, or as a dataclass of its fields.
        annotated = function.__init__ if isinstance(function, type) and not is_dataclass(function) else function  # type: ignore[misc]
        hints = typing.get_type_hints(annotated, include_extras=True, format=Format.FORWARDREF) if options else {}
    checked = dict(options)
    for key, value in options.items():
        if key not in known and not takes_any:
            offer = f"Its options are: {', '.join(known)}." if known else "It has none."
            raise SettingError(f"{name} has no option {key!r}.{did_you_mean(key, known)} {offer}")
        try:
            checked[key] = msgspec.convert(value, hints.get(key, Any))
        except msgspec.ValidationError as cause:
            hint = hints[key].__value__ if isinstance(hints[key], typing.TypeAliasType) else hints[key]
            choices = [choice for choice in typing.get_args(hint) if isinstance(choice, str)]
            reason = f"It may be: {', '.join(choices)}" if choices else cause
            raise SettingError(f"{name} cannot take {key}={value!r}. {reason}.") from None
        except NameError, TypeError:
            continue  # a type that msgspec cannot check is the function's own affair
    return checked
