"""Recipes: plain data that says how to cut a case base from a source."""

import re
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np

from cbrtext.arrays import Ints, positions_by_group
from cbrtext.cases.casebase import CaseBase
from cbrtext.cases.identity import hash_texts, mix
from cbrtext.errors import DataError, SettingError, did_you_mean, listing
from cbrtext.registry import load_document

__all__ = ["Noise", "Reading", "Recipe", "Sample", "apply_recipe", "load_recipe"]

type _Class = str | int
type _Classes = tuple[_Class, ...] | dict[_Class, _Class | tuple[_Class, ...]]
type _Columns = str | tuple[str, ...] | None


class Reading(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The options of `cbrtext.read`."""

    text: _Columns = None
    label: str | None = None
    label_separator: str | None = None
    solution: str | None = None
    id: str | None = None
    split: str | None = None
    group: str | None = None
    ignore: _Columns = None
    nominal: _Columns = None
    sheet: str | None = None
    encoding: str | None = None


class Sample(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """How many cases to draw: a number or a share in the classes' proportions, or a number for each class."""

    size: int | None = None
    share: float | None = None
    per_class: int | dict[_Class, int] | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if [self.size, self.share, self.per_class].count(None) != 2:
            raise SettingError("A sample takes exactly one of size, share and per_class.")
        if self.share is not None and not 0 < self.share <= 1:
            raise SettingError(f"A sample's share is above 0 and at most 1, not {self.share}.")
        counts = self.per_class.values() if isinstance(self.per_class, dict) else [self.size, self.per_class]
        if any(count is not None and count < 1 for count in counts):
            raise SettingError("A sample's numbers of cases must be at least 1.")


class Noise(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The share of labels to change, each to another class at random."""

    share: float
    seed: int = 0

    def __post_init__(self) -> None:
        if not 0 <= self.share <= 1:
            raise SettingError(f"The share of noise is from 0 to 1, not {self.share}.")


class Recipe(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A source, and what to make of it. Only a recipe in a file of its own needs a version and a source."""

    schema_version: Literal[1] | None = None
    name: str | None = None
    source: str | None = None
    read: Reading = Reading()
    classes: _Classes | None = None
    drop_headers: tuple[str, ...] = ()
    sample: Sample | None = None
    noise: Noise | None = None
    representation: str | None = None
    credit: str | None = None
    published: str | None = None

    def __post_init__(self) -> None:
        if self.classes is not None and not self.classes:
            raise SettingError("The key classes names no class; leave it out to keep them all.")
        if not all(re.fullmatch(r"\w[\w.-]*", name) for name in self.drop_headers):
            raise SettingError(f"The key drop_headers takes names without a colon, not {listing(self.drop_headers)}.")


def load_recipe(path: Path) -> Recipe:
    """Read a recipe file. The recipe is named after the file unless it names itself."""
    recipe = load_document(path, Recipe, DataError)
    if recipe.schema_version is None or not recipe.source:
        raise DataError(f"{path}: a recipe needs `schema_version: 1` and a `source`.")
    return msgspec.structs.replace(recipe, name=recipe.name or path.stem)


def apply_recipe(recipe: Recipe, cases: CaseBase) -> CaseBase:
    """Choose classes, drop headers, sample and add noise, in that order; the notes say what each step did.

    The recipe's ``source`` and ``read`` play no part, so one corpus in memory can serve many recipes.

    Examples
    --------
    >>> cases = CaseBase(["goal", "puck", "orbit", "atom"], ["rec.soccer", "rec.hockey", "sci.space", "sci.physics"])
    >>> apply_recipe(Recipe(classes={"sport": "rec.*", "space": "sci.space"}), cases).classes
    {'space': 1, 'sport': 2}
    """
    source, notes = cases.source, list(cases.source.notes)
    if recipe.classes is not None:
        cases = _with_classes(cases, recipe.classes, notes)
    if recipe.drop_headers:
        cases = _without_headers(cases, recipe.drop_headers, notes)
    if recipe.sample:
        cases = _sampled(cases, recipe.sample, notes)
    if recipe.noise and recipe.noise.share:
        cases = _with_noise(cases, recipe.noise, notes)
    if recipe.credit:
        notes.append(f"Credit: {recipe.credit}")
    if isinstance(recipe.classes, dict) or recipe.drop_headers or recipe.noise or cases.label_kind == "set":
        source = replace(source, records=None)  # they no longer say what the cases hold
    representation = recipe.representation or source.representation
    return cases.with_source(
        replace(source, name=recipe.name or source.name, notes=tuple(notes), representation=representation)
    )


def _with_classes(cases: CaseBase, wanted: _Classes, notes: list[str]) -> CaseBase:
    if cases.labels is None or cases.label_kind == "text":
        raise DataError("The recipe chooses classes, but the cases have none. Name the label under `read`.")
    renamed: dict[Hashable, Hashable] = {}
    for pattern, new in _claims(wanted):
        for old in _matching(pattern, cases):
            if old in renamed:
                raise DataError(f"The class {old!r} is claimed twice, the second time by {pattern!r}.")
            renamed[old] = old if new is None else new
    labels: list[object]
    if cases.label_kind == "set":
        labels = [{renamed[old] for old in held or () if old in renamed} or None for held in cases.labels.tolist()]
    else:
        labels = [renamed.get(old) for old in cases.labels.tolist()]
    kept = [row for row, label in enumerate(labels) if label is not None]
    if (others := [old for old in cases.classes if old not in renamed]) or len(kept) < len(cases):
        unlabelled = int((~cases.labelled).sum())
        dropped = [f"the classes {listing(others, 3)}"] * bool(others)
        dropped += [f"{unlabelled:,} without a label"] * bool(unlabelled)
        notes.append(f"Kept {len(kept):,} of {len(cases):,} cases. Dropped: {'; '.join(dropped)}.")
    return cases.subset(kept).with_labels([labels[row] for row in kept])


def _claims(wanted: _Classes) -> Iterator[tuple[_Class, _Class | None]]:
    """Yield each name or glob with the new name of its classes, or with None if they keep their own."""
    for new, patterns in wanted.items() if isinstance(wanted, Mapping) else [(None, wanted)]:
        if not isinstance(patterns, str | int) and not patterns:
            raise DataError(f"The class {new!r} is made of no classes.")
        yield from ((pattern, new) for pattern in ([patterns] if isinstance(patterns, str | int) else patterns))


def _matching(pattern: _Class, cases: CaseBase) -> list[Hashable]:
    """Return the class of that very name, which may hold brackets or stars, or else those that the glob matches."""
    found = [name for name in cases.classes if str(name) == str(pattern)]
    if found := found or [name for name in cases.classes if fnmatchcase(str(name), str(pattern))]:
        return found
    hint = did_you_mean(str(pattern), map(str, cases.classes))
    raise DataError(f"No class matches {pattern!r}.{hint} The classes are {listing(cases.classes, 20)}.")


def _without_headers(cases: CaseBase, names: tuple[str, ...], notes: list[str]) -> CaseBase:
    if cases.kind != "text":
        raise DataError(f"The key drop_headers is for texts, and these cases are not ({cases.kind}).")
    field = rf"(?i:{'|'.join(map(re.escape, names))}):.*"
    folded, quoted = re.compile(rf"\n{field}(?:\n[ \t]+\S.*)+"), re.compile(rf"\n[^\w\n]*+{field}")
    texts = []
    for text in cases.data:
        # Only above the first blank line does an indented line continue a header.
        head, *body = re.split(r"(\n\r?\n)", f"\n{text}", maxsplit=1)
        texts.append(quoted.sub("", "".join([folded.sub("", head), *body]))[1:])
    if changed := sum(old != new for old, new in zip(cases.data, texts, strict=True)):
        notes.append(f"Header lines ({listing(names, 3)}) were dropped from {changed:,} of {len(cases):,} texts.")
    return cases.with_data(texts)


def _shuffled(cases: CaseBase, seed: int, purpose: str) -> Ints:
    """Shuffle the tie order: taken as it is, it would draw duplicates together and skew the ties of the sample."""
    keys = mix(np.arange(len(cases), dtype=np.uint64) + hash_texts([f"{purpose} {seed}"]))
    return cases.tie_order()[np.argsort(keys)]


def _sampled(cases: CaseBase, sample: Sample, notes: list[str]) -> CaseBase:
    order = _shuffled(cases, sample.seed, "sample")
    strata = cases.codes[order] + 1 if cases.label_kind == "single" else np.zeros(len(cases), dtype=np.int64)
    sizes = np.bincount(strata)  # the unlabelled come first
    if sample.per_class is not None:
        quotas = _quotas_by_class(cases, sample.per_class, notes)
    else:
        size = sample.size or max(1, round((sample.share or 1) * len(cases)))
        if size > len(cases):
            notes.append(f"The sample asks for {size:,} cases, which is more than there are.")
        quotas = _in_proportion(min(size, len(cases)), sizes, sample.seed)
    members = [order[places] for places in positions_by_group(strata)]
    drawn = cases.subset(np.sort(np.concatenate([rows[:quota] for rows, quota in zip(members, quotas, strict=True)])))
    notes.append(f"A sample of {len(drawn):,} of {len(cases):,} cases was drawn with seed {sample.seed}.")
    if lost := [name for name in cases.classes if name not in drawn.classes]:
        notes.append(f"Classes with no case in the sample: {listing(lost, 5)}.")
    return drawn


def _in_proportion(total: int, sizes: Ints, seed: int) -> list[int]:
    """Share out a total by largest remainders; the seed decides between equal ones."""
    quotas, remainders = np.divmod(sizes * total, sizes.sum())
    lots = hash_texts(f"{stratum} {seed}" for stratum in range(len(sizes)))
    quotas[np.lexsort((lots, -remainders))[: total - quotas.sum()]] += 1
    return list(map(int, quotas))


def _quotas_by_class(cases: CaseBase, wanted: int | dict[_Class, int], notes: list[str]) -> list[int]:
    if cases.labels is None or cases.label_kind != "single":
        raise DataError("A sample by per_class needs a single label for each case. Give a size or a share.")
    asked: dict[Hashable, int] = dict.fromkeys(cases.classes, wanted) if isinstance(wanted, int) else {}
    for pattern, count in wanted.items() if isinstance(wanted, dict) else ():
        for name in _matching(pattern, cases):
            if name in asked:
                raise DataError(f"The class {name!r} has two numbers under per_class.")
            asked[name] = count
    if missing := [name for name in cases.classes if name not in asked]:
        raise DataError(f"There is no number under per_class for {listing(missing)}. Give one, or choose `classes`.")
    if short := [name for name, size in cases.classes.items() if size < asked[name]]:
        notes.append(f"Classes smaller than the sample asks were kept whole: {listing(short, 5)}.")
    return [0, *(asked[name] for name in cases.class_names)]


def _with_noise(cases: CaseBase, noise: Noise, notes: list[str]) -> CaseBase:
    names = cases.class_names
    if cases.labels is None or cases.label_kind != "single" or len(names) < 2:
        raise DataError("Noise needs a single label for each case, and at least two classes.")
    order = _shuffled(cases, noise.seed, "noise")
    order = order[cases.labelled[order]]
    rows = order[: round(noise.share * len(order))]
    steps = hash_texts(f"{place} {noise.seed}" for place in range(len(rows))) % np.uint64(len(names) - 1)
    labels = cases.labels.tolist()
    for row, step in zip(rows.tolist(), steps.tolist(), strict=True):
        labels[row] = names[(cases.codes[row] + 1 + step) % len(names)]
    notes.append(f"Noise: {len(rows):,} of {len(order):,} labels were changed at random with seed {noise.seed}.")
    return cases.with_labels(labels)
