"""The answers in plain words, with which the page opens."""

from typing import NamedTuple

from cbrtext.advice import Advice
from cbrtext.evaluation import Estimates
from cbrtext.maintenance import Audit, Maintenance
from cbrtext.reporting.page.analyses import Analyses, LeftOut, why_unclassified
from cbrtext.reporting.page.placing import Placing
from cbrtext.reporting.plots.look import label

__all__ = ["Reply", "replies", "verdict"]

_VERDICTS = ((0.8, "Easy"), (0.5, "Moderate"), (0.2, "Hard"))
_NAMED_PAIRS = 3


class Reply(NamedTuple):
    """A few words, the sentences behind them, and the command that goes further."""

    headline: str
    sentences: list[str]
    command: str
    options: str = ""


def replies(found: Analyses, placing: Placing | LeftOut) -> dict[str, Reply | LeftOut]:
    """Return each question with its reply."""
    audit, estimates, maintenance, advice = found.audit, found.estimates, found.maintenance, found.advice
    return {
        "How hard is it?": _hardness(found, placing),
        "What accuracy can I expect?": estimates if isinstance(estimates, LeftOut) else _accuracy(estimates),
        "Which classes collide?": why_unclassified(found.graph.cases)
        or (audit if isinstance(audit, LeftOut) else _collisions(audit)),
        "Which cases look wrong?": audit if isinstance(audit, LeftOut) else _faults(audit),
        "What can be deleted?": maintenance if isinstance(maintenance, LeftOut) else _deletion(maintenance),
        "What should I try next?": advice if isinstance(advice, LeftOut) else _next(advice, maintenance),
    }


def verdict(alignment: float, chance: float) -> str:
    """Name how far alignment has come on the way from chance to 1.

    >>> verdict(0.95, 0.5), verdict(0.95, 0.92)
    ('Easy', 'Hard')
    """
    return next((word for least, word in _VERDICTS if alignment - chance >= least * (1 - chance)), "Very hard")


def _hardness(found: Analyses, placing: Placing | LeftOut) -> Reply | LeftOut:
    local, cases = found.profile.findings["alignment.local"], found.graph.cases
    if local.value is None or local.chance is None:
        return LeftOut(local.undefined or "there is no chance level to compare with")
    what = "solution" if cases.label_kind == "text" else "label"
    sentences = [
        f"Cases agree {local.value:.0%} with their nearest neighbours' {what}s; chance would give {local.chance:.0%}."
    ]
    if isinstance(placing, Placing) and (place := placing.places.get("alignment.local")):
        size = len(placing.measured.cases)
        subject = f"In a sample of {size:,} it is {place.value:.0%}, which" if size < len(cases) else "That"
        sentences.append(
            f"{subject} is {place.in_words()} of {placing.n_meta_cases:,} known {placing.family} case bases."
        )
    if local.isolated:
        sentences.append(f"{_count(round(local.isolated * cases.labelled.sum()), 'case')} had no neighbour.")
    return Reply(verdict(local.value, local.chance), sentences, "profile", "--measures all")


def _accuracy(estimates: Estimates) -> Reply:
    name, best = max(estimates.items(), key=lambda pair: pair[1].accuracy)
    sentences = [
        f"The best classifier here is {name}, {best.method}; its 90% interval is {best.low:.1%} to {best.high:.1%}.",
        f"Always naming the largest class gives {estimates.baseline:.1%}.",
    ]
    return Reply(f"About {best.accuracy:.0%}", sentences, "estimate")


def _collisions(audit: Audit) -> Reply | LeftOut:
    if audit.unjudged:
        return LeftOut(audit.unjudged)
    if not audit.confusions:
        return Reply("None", ["No case looks like another class."], "audit")
    (names, size), *others = (
        (f"{label(pair.label)} and {label(pair.other)}", pair.as_other + pair.as_label)
        for pair in audit.confusions[:_NAMED_PAIRS]
    )
    sentences = [f"They have {_count(size, 'case')} that {'looks' if size == 1 else 'look'} like the other class."]
    if others:
        sentences.append(f"Next: {'; '.join(f'{names} ({size:,})' for names, size in others)}.")
    return Reply(names, sentences, "audit", "--show confusions")


def _faults(audit: Audit) -> Reply:
    groups, conflicts = _count(len(audit.duplicates), "group"), sum(group.conflicting for group in audit.duplicates)
    conflicting = f" ({conflicts:,} with conflicting labels)" if conflicts else ""
    rest = (
        f"Found: {groups} of duplicates or near-duplicates{conflicting}, and {_count(len(audit.outliers), 'outlier')}."
    )
    if (wrong := audit.estimated_wrong) is None:
        return Reply(f"{groups} of duplicates", [rest, f"Labels were not judged: {audit.unjudged}."], "audit")
    sentences = [
        f"That is {wrong / audit.cases.labelled.sum():.1%} of them, if labels go wrong at random;"
        " where classes overlap, right ones look wrong too.",
        rest,
    ]
    return Reply(f"About {_count(wrong, 'label')}" if wrong else "No labels", sentences, "audit", "--show suspects")


def _deletion(edit: Maintenance) -> Reply | LeftOut:
    if not (edit.before and edit.after):
        return LeftOut(" ".join(edit.notes))
    vote = f"the held-out accuracy of {edit.settings['k']}-NN"
    if not len(edit.removed):
        sentence = f"No deletion that was tried safely keeps {vote}, which is {edit.before.accuracy:.1%}."
        return Reply("Nothing", [sentence, *edit.notes], "maintain", "--show curve")
    sentence = (
        f"With {len(edit.kept):,} of the {len(edit.original):,} cases, {vote} goes from {edit.before.accuracy:.1%}"
        f" to {edit.after.accuracy:.1%}."
    )
    return Reply(f"{edit.deleted:.0%} of the cases", [sentence, *edit.notes], "maintain", "-o kept.csv")


def _next(advice: Advice, searched: Maintenance | LeftOut) -> Reply | LeftOut:
    editing, indexing = advice.answers["maintenance"], advice.answers["indexing"]
    if not (editing.ranking or indexing.ranking):
        return LeftOut("there is advice only for cases in two classes or more, and for texts")
    steps, sentences = [], []
    if advice.indexing != "none":
        steps.append(f"index with {advice.indexing}")
        sentences.append(
            f"On similar corpora, such indexing changed 3-NN accuracy by {_points(indexing.expected.change)}."
        )
    elif indexing.ranking:
        sentences.append("Semantic indexing is not expected to help.")
    if advice.maintenance != "none":
        steps.append(f"edit with {advice.maintenance}")
        sentences.append(
            f"On similar case bases {advice.maintenance} deleted {editing.expected.deleted or 0:.0%} of the cases,"
            f" and changed accuracy by {_points(editing.expected.change)}."
        )
        if isinstance(searched, Maintenance) and searched.curve and (editing.expected.deleted or 0) > searched.deleted:
            sentences.append(f"On these cases only {searched.deleted:.0%} proved safe to delete, so verify it first.")
    elif editing.ranking:
        sentences.append("No editor is expected to pay without a search.")
    if editing.unlike or indexing.unlike:
        sentences.append("These cases are unlike the known ones.")
    headline = "; ".join(steps) or "no change"
    further = "--verify" if editing.ranking else "--show reasons"  # verifying needs classes
    return Reply(headline[0].upper() + headline[1:], sentences, "advise", further)


def _points(change: float | None) -> str:
    return "an unknown amount" if change is None else f"{100 * change:+z.1f} points"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
