"""The registered measures, as their manifests describe them."""

from collections.abc import Iterable

from cbrtext.display import Table
from cbrtext.registry import Entry, MeasureDeclaration

__all__ = ["catalogue"]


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
        "version": [d.version for d in each],
    }
    return Table(columns if brief else columns | details, optional=("k",))
