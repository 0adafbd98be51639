"""The case base: problems with their labels and ids."""

import copy
from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from cbrtext.arrays import Array, Ints, Mask, read_only
from cbrtext.cases.frames import aligned, index_of, is_mapping, row_names
from cbrtext.cases.identity import Hashes, mix
from cbrtext.cases.labels import as_column, as_labels, by_written_name, members_of, number_classes
from cbrtext.cases.problems import as_problems, hash_problems, problems_of_mapping, take_problems
from cbrtext.display.escapes import visible
from cbrtext.errors import DataError, listing

__all__ = ["CaseBase", "Source"]


@dataclass(frozen=True)
class Source:
    """Where a case base came from, and what reading it involved."""

    name: str = "cases"
    columns: Mapping[str, str | list[str]] = field(default_factory=dict)  # role ("text", "label", ...) -> column
    notes: tuple[str, ...] = ()
    term_counts: bool = False  # whether the rows count words, and so are weighted as texts are
    representation: str | None = None  # the default that a recipe gave
    path: Path | None = field(default=None, compare=False)
    records: Any = field(default=None, repr=False, compare=False)  # call it for the source's records, every column
    label_separator: str | None = None

    def columns_of(self, role: str) -> list[str]:
        """Return the columns that had a role, if any did."""
        names = self.columns.get(role, [])
        return [names] if isinstance(names, str) else names


class CaseBase:
    """Cases, each a problem with an id and perhaps a label.

    Parameters
    ----------
    data : sequence of str, data frame, array or sparse matrix
        One text or one row for each case. It is copied. Any other objects will do under a similarity function
        of your own, and a mapping gives its keys as the ids. A missing text counts as an empty one. A frame that is
        one column of strings holds texts.
    labels : sequence, mapping, str or function, optional
        One label for each case, or a list or set of them; None or NaN where a case has none. A mapping goes by id, and
        a pandas series by its index. For cases that are objects: the name of a field, or a function of the case.
    ids : sequence, optional
        Distinct names for the cases. The default is a pandas index, or else the row numbers.
    solutions : sequence of str, optional
        Texts in place of labels.
    splits, groups : sequence, optional
        Each case's part of a given split ("train" or "test"), and a group that no fold may part.

    Examples
    --------
    >>> CaseBase(["cheap pills", "lunch at one?", "see you there"], ["spam", "ham", "ham"])
    <CaseBase cases: 3 texts in 2 classes (the largest holds 67%)>
    """

    def __init__(
        self,
        data: Any,
        labels: Any = None,
        ids: Any = None,
        *,
        solutions: Any = None,
        splits: Any = None,
        groups: Any = None,
        source: Source | None = None,
    ) -> None:
        self.originals: Array | None = None  # a mapping's own values
        if is_mapping(data):
            ids, data = list(data) if ids is None else ids, list(data.values())
            self.originals = read_only(np.fromiter(data, dtype=object, count=len(data)))
        self.kind, self.data = as_problems(data) if self.originals is None else problems_of_mapping(data)
        index = row_names(data) or row_names(ids)
        ids = index_of(data) if ids is None else aligned(ids, index, "ids")
        self.id_levels: tuple[Hashable, ...] = ()  # the names of a MultiIndex's levels, for results to give back
        if hasattr(ids, "levels"):
            self.id_levels, ids = tuple(ids.names), ids.to_flat_index()
        self.ids = read_only(np.arange(len(self))) if ids is None else _as_ids(ids, len(self))
        if labels is not None and solutions is not None:
            raise DataError("Give labels or solutions, not both.")
        given, what = (labels, "labels") if solutions is None else (solutions, "solutions")
        self.labels = self._column(given, what, index)
        self.label_kind = _kind_of(self.labels, are_texts=solutions is not None)
        self.splits, self.groups = self._column(splits, "splits", index), self._column(groups, "groups", index)
        self.source = source or Source()
        self.rows = read_only(np.arange(len(self)))  # where the cases stand in the source's records

    def _column(self, values: Any, what: str, index: list[Any] | None = None) -> Array | None:
        if isinstance(values, Mapping):
            values = [values.get(name) for name in self.ids.tolist()]
        elif isinstance(values, str) and self.kind == "objects":
            values = [_field(case, name, values) for case, name in zip(self.data, self.ids.tolist(), strict=True)]
        elif callable(values) and (self.kind == "objects" or self.originals is not None):
            values = list(map(values, self.data if self.originals is None else self.originals))
        elif isinstance(values, str) and self.kind in ("text", "table"):
            raise DataError(
                f"{what} must be a sequence with one value for each case, not str. "
                "To name a frame's columns, call cbrtext.read(frame, label=...)."
            )
        else:
            values = aligned(values, index, what) if index else self.in_order(values, what)
        return None if values is None else as_labels(values, len(self), what)

    def in_order(self, values: Any, what: str) -> Any:
        """Return a pandas object that is indexed by the ids in the cases' order, and anything else as it is."""
        named = self.ids.dtype == object and hasattr(values, "iloc")  # default ids are row numbers, and name nothing
        return aligned(values, self.ids.tolist(), what, strict=False) if named else values

    def __len__(self) -> int:
        return int(self.data.shape[0] if self.kind == "sparse" else len(self.data))

    def __repr__(self) -> str:
        return f"<CaseBase {visible(self.describe())}>"

    def describe(self) -> str:
        """Return the name, the size and the classes in a line."""
        size = f"{self.source.name}: {len(self):,} {'text' if self.kind == 'text' else 'case'}{'s' * (len(self) > 1)}"
        if self.labels is None:
            return f"{size}, unlabelled"
        if self.label_kind == "text":
            return f"{size} with text solutions"
        if self.label_kind == "set":
            return f"{size} with sets of {len(self.classes):,} labels"
        if len(self.classes) == 1:
            return f"{size} in 1 class"
        largest = max(self.classes.values()) / sum(self.classes.values())
        return f"{size} in {len(self.classes):,} classes (the largest holds {largest:.0%})"

    def summary(self) -> dict[str, Any]:
        """Return the same as plain data, with which a result's JSON opens."""
        return {
            "name": self.source.name,
            "n_cases": len(self),
            "n_unlabelled": int((~self.labelled).sum()),
            "classes": by_written_name(self.classes),
            "columns": dict(self.source.columns),
        }

    @cached_property
    def classes(self) -> Mapping[Hashable, int]:
        """The size of each class, in the order of their names; a case with a set of labels counts in each."""
        sizes = Counter[Hashable]()
        for name, size in zip(self.class_names, np.bincount(self.codes[self.labelled]).tolist(), strict=True):
            sizes.update(dict.fromkeys(() if self.label_kind == "text" else members_of(name), size))
        return {name: sizes[name] for name in sorted(sizes, key=_numbers_then_names)}

    @property
    def class_names(self) -> tuple[Hashable, ...]:
        """The label, set of labels or solution that each class number stands for."""
        return self._numbered[0]

    @property
    def codes(self) -> Ints:
        """Each case's class number, which follows the class's content and not its name; -1 without a label."""
        return self._numbered[1]

    @property
    def labelled(self) -> Mask:
        """Whether each case has a label."""
        return self.codes >= 0

    @cached_property
    def content(self) -> Hashes:
        """A hash of each case's problem; duplicates share one."""
        return read_only(hash_problems(self.kind, self.data))

    def tie_order(self, seed: int = 0) -> Ints:
        """Return the row positions in an order that depends on what the cases contain and on the seed alone.

        Duplicates with different labels are ordered by their classes' contents, and the rest by id.
        """
        keys = mix(self.content ^ mix(np.array([seed], dtype=np.uint64)))
        order = np.argsort(keys)
        repeats = keys[order[1:]] == keys[order[:-1]]
        twinned = np.append(repeats, False) | np.append(False, repeats)
        twins = order[twinned]
        codes = self.codes[twins]
        by_class = mix(keys[twins] ^ np.append(self._numbered[2], np.uint64(0))[codes])
        ids = self.ids[twins].tolist()
        by_id = np.array(ids if set(map(type, ids)) == {int} else list(map(str, ids)))
        order[twinned] = twins[np.lexsort((by_id, codes, by_class, keys[twins]))]
        return read_only(order)

    def subset(self, rows: ArrayLike) -> CaseBase:
        """Return the cases at the given positions, or under the given mask, with their ids."""
        positions = np.arange(len(self))[np.asarray(rows)] if np.size(rows) else np.arange(0)
        if not len(positions) or np.bincount(positions).max() > 1:
            raise DataError("A subset needs at least one case, and none twice, since their ids would repeat.")
        part = self._without("classes", "_numbered")
        taken = self.take(positions)
        part.data = tuple(taken) if isinstance(taken, list) else read_only(taken) if self.kind == "dense" else taken
        for name in ("ids", "labels", "splits", "groups", "rows", "content", "originals"):
            if (column := vars(self).get(name)) is not None:
                setattr(part, name, read_only(column[positions]))
        if part.labels is not None and part.labels.dtype == object and all(label is None for label in part.labels):
            part.labels, part.label_kind = None, "single"
        return part

    def with_labels(self, labels: Any) -> CaseBase:
        """Return the same cases with other labels."""
        other = self._without("classes", "_numbered")
        other.labels = self._column(labels, "labels")
        other.label_kind = _kind_of(other.labels, are_texts=False)
        return other

    def with_data(self, data: Any) -> CaseBase:
        """Return the same labels and ids with other problems, such as vectors for the texts."""
        other = self._without("content", "_numbered")
        other.kind, other.data = as_problems(data)
        if len(other) != len(self):
            raise DataError(f"There are {len(self):,} cases but {len(other):,} rows of data.")
        other.source = replace(self.source, term_counts=False, representation=None)
        return other

    def in_columns_of(self, cases: CaseBase) -> CaseBase:
        """Return these queries with the cases' columns, if both come from sparse files, each as wide as it needs."""
        own, wanted = _sparse_names(self), _sparse_names(cases)
        if not own or not wanted or own == wanted:
            return self
        numbers = {name: number for number, name in enumerate(wanted)}
        entries = self.data.tocoo()
        columns = np.array([numbers.get(name, -1) for name in own])[entries.col]
        known = columns >= 0
        # A word that no case has is left out, as it is from a text; any other value counts in the similarity.
        if not known.all() and not cases.source.term_counts:
            extra = [own[column] for column in np.unique(entries.col[~known])]
            raise DataError(
                f"The queries have the features {listing(extra, 5)}, which the cases' file lacks. "
                f"Give those to one case with the value 0: in svmlight, add {extra[-1]}:0 to a line."
            )
        places = entries.row[known], columns[known]
        other = self.with_data(type(entries)((entries.data[known], places), shape=(len(self), len(wanted))))
        return other.with_source(replace(self.source, columns={**self.source.columns, "features": wanted}))

    def with_source(self, source: Source) -> CaseBase:
        """Return the same cases with another account of where they came from."""
        other = self._without()
        other.source = source
        return other

    def _without(self, *cached: str) -> CaseBase:
        other = copy.copy(self)
        for name in cached:
            vars(other).pop(name, None)
        return other

    def take(self, positions: Ints) -> Any:
        """Return the problems at the given positions: a list of texts, or rows."""
        return take_problems(self.kind, self.data, positions)

    @cached_property
    def _numbered(self) -> tuple[tuple[Hashable, ...], Ints, Hashes]:
        if self.labels is None:
            return (), read_only(np.full(len(self), -1)), np.zeros(0, dtype=np.uint64)
        return number_classes(self.labels, self.content, self.ids if self.ids.dtype == object else None)


def _sparse_names(cases: CaseBase) -> list[str]:
    names = list(cases.source.columns.get("features", ()))
    return names if cases.kind == "sparse" and len(names) == cases.data.shape[1] else []


def _kind_of(labels: Array | None, *, are_texts: bool) -> Literal["single", "set", "text"]:
    kinds = set() if labels is None or labels.dtype != object else set(map(type, labels)) - {type(None)}
    if are_texts and labels is not None and not (kinds and all(issubclass(kind, str) for kind in kinds)):
        raise DataError("Solutions must be texts; for classes, or sets of them, use labels.")
    return "text" if are_texts else "set" if frozenset in kinds else "single"


def _field(case: Any, case_id: Hashable, name: str) -> Any:
    try:
        return case[name] if hasattr(case, "keys") else getattr(case, name)
    except KeyError, AttributeError:
        raise DataError(f"The case {case_id!r} has no field {name!r}. Give it one; None means no value.") from None


def _as_ids(ids: Any, n_cases: int) -> Array:
    column = as_column(ids, n_cases, "ids")
    if not all(isinstance(name, Hashable) and name is not None for name in column):
        raise DataError("Every id must be a text or a number, and none may be missing.")
    if len(set(column)) < n_cases:
        repeated = [name for name, count in Counter(column).items() if count > 1]
        raise DataError(f"Ids must be distinct, but these repeat: {listing(repeated, 5)}.")
    return read_only(np.fromiter(column, dtype=object, count=n_cases))


def _numbers_then_names(label: Hashable) -> tuple[int, float, str]:
    return (0, label, "") if isinstance(label, int | float) else (1, 0, str(label))
