"""The registered measures and other contributions, as their manifests describe them."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from cbrtext.display import Table
from cbrtext.display.escapes import for_markdown
from cbrtext.output import replacing
from cbrtext.registry import Entry, MeasureDeclaration, current_registry

__all__ = ["catalogue", "catalogue_page", "contributions", "write_catalogue"]

_OPENING = """# Catalogue

Every measure, representation, editor and classifier that comes with cbrtext.
`cbrtext measures --kind KIND` also lists those of your own [plugins](plugins.md).
`make catalogue` writes this page from the manifests."""


def catalogue(entries: Iterable[Entry[MeasureDeclaration]], *, brief: bool = False) -> Table:
    """Return a row for each measure; ``brief`` keeps to what fits a terminal."""
    declared = {entry.id: entry.declared for entry in entries}
    each = declared.values()
    columns = {
        "measure": list(declared),
        "aliases": [", ".join(d.aliases) for d in each],
        "summary": [d.summary for d in each],
        "range": ["{:g} to {:g}".format(*d.bounds) for d in each],
        "higher_is": [d.higher_is for d in each],
        "k": [d.k for d in each],
        "needs": [", ".join(d.needs) for d in each],
    }
    details = {
        "options": [_cell(d.options) for d in each],
        "source": [d.source for d in each],
        "differs": [d.differs for d in each],
        "version": [d.version for d in each],
    }
    return Table(columns if brief else columns | details, optional=("k",))


def contributions(kind: str, entries: Iterable[Entry[Any]], *, brief: bool = False) -> Table:
    """Return a row for each contribution of a kind, such as ``"editors"``."""
    if kind == "measures":
        return catalogue(entries, brief=brief)
    declared = {entry.id: entry.declared for entry in entries}
    own = {"representations": ["takes", "supervised"], "editors": ["algorithm", "k"]}.get(kind, [])
    keys = ["aliases", "summary", *own, *([] if brief else ["options", "source", "differs", "version"])]
    columns = {key: [_cell(getattr(each, key)) for each in declared.values()] for key in keys}
    if kind == "editors":  # the parts of an algorithm have their own
        columns["k"] = [None if each.algorithm else each.k for each in declared.values()]
    return Table({kind.removesuffix("s"): list(declared), **columns}, optional=("k",))


def _cell(value: Any) -> Any:
    if isinstance(value, dict):
        return ", ".join(f"{key}={setting}" for key, setting in value.items())
    return ", ".join(value) if isinstance(value, tuple) else value


def catalogue_page(docs: Path) -> str:
    """Return the manual's page of the built-in contributions, with links to the pages in ``docs/measures``."""
    return "\n\n".join([_OPENING, *_sections(docs)]) + "\n"


def write_catalogue(docs: str) -> None:
    """Write ``catalogue.md`` in the manual's folder."""
    with replacing(Path(docs, "catalogue.md")) as scratch:
        scratch.write_text(catalogue_page(Path(docs)), encoding="utf-8")


def _sections(docs: Path) -> Iterator[str]:
    registry = current_registry()
    for location, manifest in registry.manifests.items():
        if not (location.built_in and manifest.measures):
            continue
        page = f"measures/{manifest.name}.md"
        yield f"## {manifest.name}"
        yield for_markdown(manifest.summary) + (f" See [the definitions]({page})." if (docs / page).exists() else "")
        yield from _listed(catalogue(entry for entry in registry.measures.values() if entry.location == location))
    for kind in ("representations", "editors", "classifiers"):
        if entries := [entry for entry in getattr(registry, kind).values() if entry.location.built_in]:
            yield f"## {kind.capitalize()}"
            yield from _listed(contributions(kind, entries))


def _listed(table: Table) -> Iterator[str]:
    columns = table.columns
    names = next(iter(columns.values()))
    departures = [(name, how) for name, how in zip(names, columns.pop("differs"), strict=True) if how]
    yield Table({name: cells for name, cells in columns.items() if any(cells)}, optional=("k",)).render("markdown")
    if departures:
        yield "Where these differ from their sources or from other libraries:"
        yield "\n".join(f"- `{name}`: {for_markdown(how)}" for name, how in departures)
