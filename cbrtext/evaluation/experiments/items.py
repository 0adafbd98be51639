"""What a spec asks of each cell, under names that change when the code behind them does."""

import hashlib
import re
from pathlib import Path
from typing import Any

from msgspec import structs

from cbrtext.cases import CaseBase
from cbrtext.classification.predicting import make_classifier
from cbrtext.errors import SettingError, did_you_mean
from cbrtext.evaluation.experiments.cells import Item
from cbrtext.evaluation.experiments.spec import Published, Spec
from cbrtext.graph import as_graph
from cbrtext.maintenance.algorithms import choose_algorithm
from cbrtext.measures.requests import resolve_measures
from cbrtext.registry import Entry, current_registry, parse_call

__all__ = ["items_of", "representation_key", "with_full_names"]


def items_of(spec: Spec) -> list[Item]:
    """Resolve every name now, so that a mistake shows before any work is done."""
    registry = current_registry()
    requests = resolve_measures(spec.measures, registry) if spec.measures else []
    items = [
        Item("measure", r.id, "", f"v{r.declared.version}{_draft(r.code)} on {spec.measured_on}") for r in requests
    ]
    for name in spec.classifiers:
        make_classifier(name)
        entry = registry.classifiers.find(parse_call(name).name)
        version = f"v{entry.declared.version}{_draft(entry)}"
        items.append(Item("classifier", name, "", version))
        for editor in spec.editors:
            algorithm = choose_algorithm("worth" if editor == "auto" else editor)
            edited = f"v{algorithm.version}{_drafts(registry.editors, algorithm.name)}"
            items.append(Item("classifier", name, editor, f"{version} after {edited}"))
    return items


def representation_key(cases: CaseBase, representation: str, metric: str | None) -> list[str]:
    """Return the steps that a representation stands for on these cases, with their versions."""
    wanted, known = None if representation == "default" else representation, current_registry().representations
    steps = as_graph(cases, representation=wanted, metric=metric).index.representation.steps
    return [f"{step.name} v{step.version}{_drafts(known, step.name)}" for step in steps]


def with_full_names(spec: Spec, start: Path) -> Spec:
    """Drop repeats, spell out editors that are files, and turn the names under ``plot`` and ``published`` into ids."""
    registry = current_registry()
    measures = [request.id for request in resolve_measures(spec.measures, registry)] if spec.measures else []
    classifiers = tuple(dict.fromkeys(spec.classifiers or (["knn"] if spec.editors else [])))

    editors = [choose_algorithm(start / e).name if e.endswith((".yaml", ".yml")) else e for e in spec.editors]

    def among(name: str, known: Any, key: str) -> str:
        if name not in known:
            raise SettingError(f"{key} names {name!r}, which the experiment does not run.{did_you_mean(name, known)}")
        return name

    def measure(name: str, key: str) -> str:
        return among(",".join(request.id for request in resolve_measures(name, registry)), measures, key)

    published = spec.published and Published(
        spec.published.source,
        {
            measure(name, "published"): {among(c, classifiers, "published"): r for c, r in figures.items()}
            for name, figures in spec.published.correlations.items()
        },
    )
    return structs.replace(
        spec,
        representations=tuple(dict.fromkeys(spec.representations)),
        classifiers=classifiers,
        editors=tuple(dict.fromkeys(editors)),
        published=published,
        plot=measure(spec.plot, "plot") if spec.plot else next(iter(measures), None),
    )


def _drafts(entries: Any, text: str) -> str:
    return "".join(_draft(entries.get(word)) for word in re.findall(r"[\w.-]+", text))


def _draft(entry: Any) -> str:
    """Return a hash of a plugin that is only a folder, since its author edits it without raising its version."""
    if not isinstance(entry, Entry) or entry.location.installed:
        return ""
    folder = entry.location.path.parent
    files = [entry.location.path, *sorted([*folder.glob("*.py"), *folder.glob("[!.]*/*.py")])]
    return "+" + hashlib.sha256(b"\0".join(file.read_bytes() for file in files)).hexdigest()[:12]
