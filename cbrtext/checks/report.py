"""The result of `check_plugin`."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, Literal, NamedTuple

from cbrtext.display import Result, Table
from cbrtext.errors import PluginError

__all__ = ["CheckFailed", "CheckReport", "Verdict"]


class CheckFailed(PluginError, AssertionError):
    """A plugin failed some checks; the message lists the findings."""


class Verdict(NamedTuple):
    """The result of one check on one contribution."""

    id: str
    check: str
    status: Literal["passed", "failed", "not applicable"]
    detail: str = ""


class CheckReport(Result):
    """The verdicts on a plugin. Its tables are ``"summary"``, by contribution, and ``"checks"``."""

    def __init__(self, name: str, verdicts: Sequence[Verdict]) -> None:
        self.name, self.verdicts = name, tuple(verdicts)

    @property
    def failures(self) -> list[Verdict]:
        """The checks that failed."""
        return [verdict for verdict in self.verdicts if verdict.status == "failed"]

    def to_dict(self) -> dict[str, Any]:
        """Return every verdict as plain data."""
        return {"plugin": self.name, "passed": not self.failures, "checks": [v._asdict() for v in self.verdicts]}

    def _summary(self) -> Table:
        ids = list(dict.fromkeys(verdict.id for verdict in self.verdicts))
        each = [[verdict for verdict in self.verdicts if verdict.id == name] for name in ids]
        counts = {
            status: [sum(verdict.status == status for verdict in own) for own in each]
            for status in ("passed", "failed", "not applicable")
        }
        return Table(
            {"id": ids, **counts},
            title=f"{self.name}: {len(self.failures)} of {len(self.verdicts)} checks failed",
            row_notes=[[f"{v.check}, {v.status}: {v.detail}" for v in own if v.detail] for own in each],
        )

    def _checks(self) -> Table:
        return Table.from_rows(Verdict._fields, self.verdicts, title=self.name)

    _tables: ClassVar[Mapping[str, Callable[[Any], Table]]] = {"summary": _summary, "checks": _checks}
