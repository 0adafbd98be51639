"""Finding a plugin, and putting each of its contributions through the checks of its kind."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, get_args

from cbrtext.checks.editors import EDITOR_CHECKS, try_editor
from cbrtext.checks.measures import MEASURE_CHECKS
from cbrtext.checks.report import CheckFailed, CheckReport, Verdict
from cbrtext.checks.representations import REPRESENTATION_CHECKS, try_representation
from cbrtext.checks.trials import try_measure
from cbrtext.errors import ManifestError, SettingError, Undefined, did_you_mean
from cbrtext.graph import CaseGraph
from cbrtext.maintenance.algorithms import choose_algorithm
from cbrtext.registry import Entry, Manifest, current_registry, folder_location, load_document, using_plugins
from cbrtext.registry.manifest import Kind

__all__ = ["check_plugin"]


# For each kind of contribution: how to try one on the samples, and the checks of what it did.
_SUITES: dict[str, tuple[Callable[..., Any], Iterable[Callable[[Any], Iterator[str]]]]] = {
    "measures": (try_measure, MEASURE_CHECKS),
    "representations": (try_representation, REPRESENTATION_CHECKS),
    "editors": (try_editor, EDITOR_CHECKS),
}


def check_plugin(plugin: str | os.PathLike[str], *, strict: bool = True) -> CheckReport:
    """Try a plugin's contributions on small case bases, ordinary and awkward, against what its manifest declares.

    Parameters
    ----------
    plugin : folder or str
        A folder with a ``plugin.yaml``, or the name of an installed plugin or a built-in group.
    strict : bool
        Whether a failed check raises; otherwise it is in the report's ``failures``.

    Raises
    ------
    CheckFailed
        With every finding. It is an ``AssertionError``, so a test needs nothing but the call.

    Examples
    --------
    >>> check_plugin("tightness").failures
    []
    """
    path = folder_location(plugin).path
    by_name = isinstance(plugin, str) and plugin.isidentifier() and not path.is_file()
    with using_plugins(None if by_name else plugin):
        report = CheckReport(str(plugin), list(_verdicts(_manifests_named(str(plugin)) if by_name else [path])))
    if strict and report.failures:
        findings = (f"{verdict.id}, {verdict.check}: {verdict.detail}" for verdict in report.failures)
        raise CheckFailed("\n".join([f"{plugin} failed these checks:", *findings]))
    return report


def check_loads(entry: Entry[Any]) -> Iterator[str]:
    """Import its code, which must take the manifest's options; or parse its algorithm."""
    try:
        if getattr(entry.declared, "algorithm", None):
            choose_algorithm(entry.id)
        else:
            entry.options({})
        if getattr(entry.declared, "chance", None):
            entry.load("chance")
    except (ManifestError, SettingError) as fault:
        yield str(fault)


def _manifests_named(name: str) -> list[Path]:
    manifests = current_registry().manifests
    if paths := [location.path for location, manifest in manifests.items() if manifest.name == name]:
        return paths
    hint = did_you_mean(name, (manifest.name for manifest in manifests.values()))
    hint += "".join(f" A plugin did not load: {problem}" for problem in current_registry().problems)
    raise SettingError(f"{name!r} is neither a folder with a plugin.yaml nor an installed plugin.{hint}")


def _verdicts(paths: list[Path]) -> Iterator[Verdict]:
    try:
        for path in paths:
            load_document(path, Manifest, ManifestError)
        registry = current_registry()
    except ManifestError as fault:
        yield Verdict("manifest", "loads", "failed", str(fault))
        return
    entries = [
        (k, e) for k in get_args(Kind.__value__) for e in getattr(registry, k).values() if e.location.path in paths
    ]
    if not entries:
        yield Verdict("manifest", "loads", "failed", f"{paths[0]} declares nothing.")
    graphs: dict[str, CaseGraph] = {}
    for kind, entry in entries:
        yield (loaded := _verdict(entry.id, check_loads, entry))
        if loaded.status == "passed" and kind in _SUITES:
            attempt, checks = _SUITES[kind]
            try:
                trial = attempt(entry, graphs)
            except Undefined as reason:
                yield Verdict(entry.id, "runs", "not applicable", str(reason))
                continue
            yield from (_verdict(entry.id, check, trial) for check in checks)


def _verdict[T](name: str, check: Callable[[T], Iterator[str]], subject: T) -> Verdict:
    title = check.__name__.removeprefix("check_")
    try:
        findings = list(check(subject))
    except Undefined as reason:
        return Verdict(name, title, "not applicable", str(reason))
    if not findings:
        return Verdict(name, title, "passed")
    return Verdict(name, title, "failed", findings[0] + f" (and {len(findings) - 1} more)" * (len(findings) > 1))
