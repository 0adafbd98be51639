"""Reading YAML as plain, checked data: manifests, recipes and experiment specs all come through here."""

import re
from pathlib import Path
from typing import Any

import msgspec
import yaml

from cbrtext.errors import CbrtextError, did_you_mean

__all__ = ["load_document"]

MOST_BYTES = 2**20
MOST_DEPTH = 32
MOST_VALUES = 100_000  # counting an alias as all that it stands for


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """YAML 1.2's plain values, in which ``no``, ``007`` and ``2020-01-01`` are text, and a repeated key is an error."""

    yaml_implicit_resolvers: dict[str, Any] = {}  # noqa: RUF012

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value if isinstance(node, yaml.MappingNode) else ():
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        problem=f"the key {key.value!r} is repeated", problem_mark=key.start_mark
                    )
                seen.add(key.value)
        return super().construct_mapping(node, deep)


for _tag, _pattern in {
    "null": r"~|null|",
    "bool": r"true|True|false|False",
    "int": r"[-+]?(0|[1-9][0-9]{0,17})",
    "float": r"[-+]?(([0-9]+\.[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]+|\.inf)",
    "merge": r"<<",
}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(rf"(?:{_pattern})\Z"), None)


def load_document[T](path: Path, schema: type[T], error: type[CbrtextError]) -> T:
    """Read a YAML file as ``schema``, or raise ``error`` with the file and the field or line at fault."""
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
        if len(content) > MOST_BYTES:
            raise yaml.MarkedYAMLError(problem=f"it is over the limit of {MOST_BYTES:,} bytes")
        _check_limits(content)
        document = yaml.load(content, _Loader)
    except OSError as cause:
        raise error(f"{path}: cannot be read ({cause.strerror}).") from None
    except yaml.MarkedYAMLError as cause:
        line = f", line {cause.problem_mark.line + 1}" if cause.problem_mark else ""
        raise error(f"{path}{line}: {cause.problem}.") from None
    except (yaml.YAMLError, ValueError, KeyError, AttributeError, IndexError) as cause:  # the last four: a wrong !!tag
        raise error(f"{path}: not valid YAML in UTF-8 ({cause}).") from None
    try:
        return msgspec.convert(document, schema)
    except msgspec.ValidationError as cause:
        raise error(f"{path}{_explain(str(cause), schema)}") from None


def _check_limits(content: bytes) -> None:
    """Walk the parser's events, which builds nothing, so that a file past a limit costs little."""
    values, sizes = 0, dict[str | None, int]()
    open_collections: list[tuple[str | None, int]] = []
    for event in yaml.parse(content, _Loader):
        if isinstance(event, yaml.CollectionStartEvent):
            open_collections.append((event.anchor, values))
            sizes[event.anchor] = MOST_VALUES  # what an alias inside its own anchor would cost
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = open_collections.pop()
            sizes[anchor] = values - before
        values += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if len(open_collections) > MOST_DEPTH:
            raise yaml.MarkedYAMLError(problem=f"it is nested deeper than the limit of {MOST_DEPTH} levels")
        if values > MOST_VALUES:
            raise yaml.MarkedYAMLError(
                problem=f"with its aliases expanded it is over the limit of {MOST_VALUES:,} values"
            )


def _explain(message: str, schema: type[Any]) -> str:
    problem, _, place = message.partition(" - at `$.")
    where = f", {place.rstrip('`')}" if place else ""
    definitions = msgspec.json.schema(schema).get("$defs", {}).values()
    fields = {name: field for definition in definitions for name, field in definition.get("properties", {}).items()}
    if unknown := re.search(r"unknown field `(.*)`", problem):
        return f"{where}: unknown key {unknown[1]!r}.{did_you_mean(unknown[1], fields.keys() - {unknown[1]})}"
    if invalid := re.search(r"Invalid enum value '?(.*?)'?$", problem):
        field = fields.get(re.sub(r"\[\d+\]", "", where).replace(", ", ".").rpartition(".")[2], {})
        allowed = [str(value) for value in field.get("items", field).get("enum", [])]
        choices = f" It may be: {', '.join(allowed)}." if allowed else ""
        return f"{where}: unknown value {invalid[1]!r}.{did_you_mean(invalid[1], allowed)}{choices}"
    return f"{where}: {problem[0].lower()}{problem[1:].rstrip('.')}."
