"""The result of `advise`."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from types import MappingProxyType
from typing import Any, NamedTuple

from cbrtext.cases import CaseBase
from cbrtext.display import Result, Table

__all__ = ["Advice", "Answer", "Expectation", "Precedent"]


class Expectation(NamedTuple):
    """What an option is expected to do, and what it did if it was verified."""

    option: str
    change: float | None  # in 3-NN accuracy
    deleted: float | None
    measured_change: float | None = None
    measured_deleted: float | None = None


class Precedent(NamedTuple):
    """A similar meta-case, and what happened to it."""

    name: str
    distance: float
    n_cases: int
    n_classes: int
    best: str
    change: float | None  # under the advised option; for "none" of indexing, under the best other
    deleted: float | None


@dataclass(frozen=True)
class Answer:
    """The advice on one question."""

    choice: str
    ranking: tuple[Expectation, ...] = ()  # the best first
    precedents: tuple[Precedent, ...] = ()
    attributes: Mapping[str, float | None] = field(default_factory=dict)  # those by which they were retrieved
    reference: Expectation | None = None
    unlike: bool = False  # whether the case base is unlike all the meta-cases
    notes: tuple[str, ...] = ()

    @property
    def expected(self) -> Expectation:
        """What the choice is expected to do."""
        return next(
            (found for found in self.ranking if found.option == self.choice), Expectation(self.choice, None, None)
        )


@dataclass(frozen=True, eq=False, repr=False)
class Advice(Result):
    """Which maintenance to run, and whether to index. Its tables are ``"summary"``, ``"options"`` and ``"reasons"``.

    Attributes
    ----------
    maintenance : str
        A name that `maintain` takes.
    indexing : str
        A representation, or ``"none"``.
    answers : mapping
        ``"maintenance"`` and ``"indexing"`` -> the `Answer`, with its expectations and reasons.
    """

    cases: CaseBase
    maintenance: str
    indexing: str
    answers: Mapping[str, Answer]
    settings: Mapping[str, Any]

    def to_dict(self) -> dict[str, Any]:
        """Return the result as plain data."""
        details = {
            kind: asdict(answer)
            | {part: [row._asdict() for row in getattr(answer, part)] for part in ("ranking", "precedents")}
            | {"reference": answer.reference and answer.reference._asdict()}
            for kind, answer in self.answers.items()
        }
        return {
            **self.cases.summary(),
            "settings": dict(self.settings),
            "maintenance": self.maintenance,
            "indexing": self.indexing,
            "answers": details,
        }

    def _summary_table(self) -> Table:
        rows = [(kind, *answer.expected) for kind, answer in self.answers.items()]
        rows += [("for reference", *answer.reference) for answer in self.answers.values() if answer.reference]
        notes = [f"{kind.capitalize()}: {note}" for kind, answer in self.answers.items() for note in answer.notes]
        return self._table(("question", "advice", *Expectation._fields[1:]), rows, [_LEGEND, *notes])

    def _options_table(self) -> Table:
        rows = [(kind, *row) for kind, answer in self.answers.items() for row in answer.ranking]
        return self._table(("question", *Expectation._fields), rows, [_LEGEND])

    def _reasons_table(self) -> Table:
        rows = [(kind, *row) for kind, answer in self.answers.items() for row in answer.precedents]
        notes = [
            f"For {kind} they were retrieved by {', '.join(a.attributes)}."
            for kind, a in self.answers.items()
            if a.attributes
        ]
        legend = "change and deleted are what the advised option did there; where that is no indexing, the best method."
        return self._table(("question", "similar case base", *Precedent._fields[1:]), rows, [legend, *notes])

    def _table(self, names: tuple[str, ...], rows: list[tuple[Any, ...]], notes: list[str]) -> Table:
        title = f"{self.cases.describe()}; objective: {self.settings['objective']}"
        return Table.from_rows(names, rows, title=title, notes=notes, optional=names[2:])

    _tables = MappingProxyType({"summary": _summary_table, "options": _options_table, "reasons": _reasons_table})


_LEGEND = "change is that expected in 3-NN accuracy, and deleted the expected share of the cases."
