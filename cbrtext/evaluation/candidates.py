"""The representations and metrics that `compare` tries."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from cbrtext.cases import CaseBase
from cbrtext.graph.index import Index, Settings
from cbrtext.graph.spaces.choice import WIDEST_TABLE
from cbrtext.representation import TermCounts

__all__ = ["Indexer", "Pair", "left_out", "pairs_to_try"]

type Pair = tuple[Any, Any]  # a representation and a metric

MOST_CHARACTERS = 20_000_000  # above this, runs of characters take gigabytes

# Those that count the same terms stand together, and so share one count.
_FOR_COUNTS = ("tfidf", "bm25", "binary", "tfidf>chi2(terms=500)", "tfidf>lsa")
_FOR_TEXTS = (*_FOR_COUNTS, "tfidf(stop_words=true)", "ngrams", "characters")
_FOR_TABLES = (
    ("as given", "gower"),
    ("as given", "euclidean"),
    ("minmax", "euclidean"),
    ("standard", "euclidean"),
    ("standard", "cosine"),
)
_FOR_EMBEDDINGS = tuple((name, metric) for name in ("as given", "standard") for metric in ("cosine", "euclidean"))
_TOKEN_OPTIONS = ("language", "stop_words", "stem", "strip", "ngrams", "characters", "pairs")


def pairs_to_try(index: Index, representations: Sequence[Any], metrics: Sequence[Any]) -> list[Pair]:
    """Cross what was named, with the usual ones for what was not. The index's own settings join them."""
    cases, own = index.cases, index.settings
    usual, in_use = list(_usual(cases)), [] if own.representation is None else [own.representation]
    if own.representation is not None or own.metric is not None or cases.source.representation:
        mine = (own.representation, own.metric or usual[0][1])
        usual = [mine] if callable(own.metric) else [mine, *usual]
    if metrics and own.metric is not None:
        metrics = [*metrics, own.metric]
    if representations:
        metrics = metrics or _distinct(metric for _, metric in usual)
        return [(name, m) for name in [*representations, *in_use] for m in metrics]
    if metrics:
        names = _distinct(name for name, _ in usual)
        # A function is written for one form of case.
        return [(name, m) for m in metrics for name in ([own.representation] if callable(m) else names)]
    return usual


def left_out(cases: CaseBase) -> dict[str, str]:
    """Return the usual representations that these cases are too large for, with the reason."""
    if cases.kind == "text" and sum(map(len, cases.data)) > MOST_CHARACTERS:
        return {"characters": f"Above {MOST_CHARACTERS:,} characters of text it is tried only when named."}
    return {}


def _usual(cases: CaseBase) -> Iterator[Pair]:
    if cases.kind == "text":
        too_large = left_out(cases)
        yield from ((name, "cosine") for name in _FOR_TEXTS if name not in too_large)
    elif cases.kind == "sparse" and cases.data.data.min(initial=0) >= 0:
        yield from ((name, "cosine") for name in (*_FOR_COUNTS, "as given"))
    elif cases.kind == "sparse" or (cases.kind == "dense" and cases.data.shape[1] > WIDEST_TABLE):
        yield from _FOR_EMBEDDINGS
    elif cases.kind in ("table", "dense"):
        yield from _FOR_TABLES
        yield from [("as given", "cosine")] * (cases.kind == "dense")  # it may hold short embeddings
    else:
        yield None, "precomputed" if cases.kind == "unseen" else None


def _distinct(values: Iterator[Any]) -> list[Any]:
    return list({value if isinstance(value, str) else id(value): value for value in values}.values())


class Indexer:
    """Makes each candidate's index, with the counts of the one before where their tokens are the same."""

    def __init__(self, cases: CaseBase, settings: Settings) -> None:
        self._cases, self._settings = cases, settings
        self._tokens: object = None
        self._prepared: Any = None

    def index(self, representation: Any, metric: Any) -> Index:
        """Return the index of a candidate. Text options go to the representations that have them."""
        bare = replace(self._settings, representation=representation, metric=metric, text_options={})
        steps = Index(self._cases, bare).representation.steps
        first = steps[0].transformer if steps and isinstance(representation, str | None) else None
        options = {name: value for name, value in self._settings.text_options.items() if hasattr(first, name)}
        index = Index(self._cases, replace(bare, text_options=options))
        if first is not None:
            step = index.representation.steps[0]
            counts_terms = getattr(type(first), "prepare", None) is TermCounts.prepare
            tokens = [getattr(step.transformer, name) for name in _TOKEN_OPTIONS] if counts_terms else step.name
            if tokens != self._tokens:
                self._tokens = self._prepared = None  # free the old counts first
                self._tokens, self._prepared = tokens, index.prepared
            index.prepared = self._prepared
        return index
