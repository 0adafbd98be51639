"""Every analysis that applies to a case base, from one graph."""

from collections.abc import Callable
from dataclasses import dataclass

from cbrtext.advice import Advice, advise
from cbrtext.cases import CaseBase
from cbrtext.errors import DataError, Undefined
from cbrtext.evaluation import Estimates, estimate
from cbrtext.graph import CaseGraph
from cbrtext.maintenance import Audit, Maintenance, audit, maintain
from cbrtext.measures import Profile, profile

__all__ = ["Analyses", "LeftOut", "analyse", "attempt", "why_unclassified"]


@dataclass(frozen=True)
class LeftOut:
    """A part that does not apply to these cases."""

    reason: str

    def __str__(self) -> str:
        return f"Left out: {self.reason.rstrip('.')}."


@dataclass(frozen=True)
class Analyses:
    """What the page is written from."""

    graph: CaseGraph
    profile: Profile
    audit: Audit | LeftOut
    estimates: Estimates | LeftOut
    maintenance: Maintenance | LeftOut
    advice: Advice | LeftOut


def analyse(graph: CaseGraph) -> Analyses:
    """Run each analysis as its own command would."""
    unclassified = why_unclassified(graph.cases)
    # These two first, since their searches are the widest and serve the others.
    maintenance: Maintenance | LeftOut = unclassified or attempt(lambda: maintain(graph))
    audited = attempt(lambda: audit(graph))
    return Analyses(
        graph,
        profile(graph),
        audited,
        unclassified or attempt(lambda: estimate(graph)),
        maintenance,
        attempt(lambda: advise(graph)),
    )


def attempt[T](work: Callable[[], T]) -> T | LeftOut:
    """Return the result, or the reason why these cases have none. A wrong setting still raises."""
    try:
        return work()
    except (DataError, Undefined) as reason:
        return LeftOut(str(reason))


def why_unclassified(cases: CaseBase) -> LeftOut | None:
    """Return why the parts about classes do not apply, if they do not."""
    if not cases.labelled.any():
        return LeftOut("the cases have no labels")
    if cases.label_kind != "single":
        held = "sets of labels" if cases.label_kind == "set" else "text solutions"
        return LeftOut(f"this needs one label for each case, and these have {held}")
    return LeftOut("there is only one class") if len(cases.classes) < 2 else None
