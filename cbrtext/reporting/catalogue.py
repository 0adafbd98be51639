"""The registered measures, as their manifests describe them."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from cbrtext.display import Table
from cbrtext.display.escapes import for_markdown
from cbrtext.output import replacing
from cbrtext.registry import Entry, MeasureDeclaration, current_registry

__all__ = ["catalogue", "catalogue_page", "write_catalogue"]

_OPENING = """# Catalogue of measures

Every measure that comes with cbrtext; `cbrtext measures` also lists those of your own [plugins](plugins.md).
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
        "options": [", ".join(f"{key}={value}" for key, value in d.options.items()) for d in each],
        "source": [d.source for d in each],
        "differs": [d.differs for d in each],
        "version": [d.version for d in each],
    }
    return Table(columns if brief else columns | details, optional=("k",))


def catalogue_page(docs: Path) -> str:
    """Return the manual's page of the built-in measures, with links to the pages in ``docs/measures``."""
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
        columns = catalogue(entry for entry in registry.measures.values() if entry.location == location).columns
        departures = [(name, how) for name, how in zip(columns["measure"], columns.pop("differs"), strict=True) if how]
        yield Table({name: cells for name, cells in columns.items() if any(cells)}, optional=("k",)).render("markdown")
        if departures:
            yield "Where these differ from their sources or from other libraries:"
            yield "\n".join(f"- `{name}`: {for_markdown(how)}" for name, how in departures)
