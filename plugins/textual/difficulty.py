"""D2: the difficulty of a corpus, from its words and class sizes alone."""

import math
from typing import Literal

import numpy as np
import polars as pl
from scipy import sparse
from scipy.special import entr

from cbrtext import CaseGraph, Undefined

type Term = Literal["all", "distinct_words", "imbalance", "class_entropy", "similarity", "top_words"]

_TOP = 10


def d2(graph: CaseGraph, *, term: Term = "all") -> float:
    """Return the sum of D2's five terms, or one of them."""
    terms = graph.cached(_terms)
    return math.fsum(terms.values()) if term == "all" else terms[term]


def _terms(graph: CaseGraph) -> dict[str, float]:
    if graph.cases.kind != "text":
        raise Undefined("it needs the texts")
    shares = np.bincount(graph.codes) / len(graph)
    counts = _count_words(graph)
    if counts["code"].n_unique() < len(shares):
        raise Undefined("a class has no words")
    return {
        "distinct_words": counts["word"].n_unique() / int(counts["count"].sum()),
        "imbalance": math.fsum(np.abs(1 / len(shares) - shares)),
        "class_entropy": math.fsum(entr(shares)),
        "similarity": 1 - _least_hellinger(counts),
        "top_words": _top_word_information(counts, len(shares)),
    }


def _count_words(graph: CaseGraph) -> pl.DataFrame:
    """Return the count of each word in each class, commonest first and then alphabetically."""
    texts = pl.Series("text", list(graph.cases.data), dtype=pl.String)
    foreign = int(texts.str.count_matches(r"[\p{L}--a-zA-Z]").sum())
    if foreign and foreign > int(texts.str.count_matches("[a-zA-Z]").sum()):
        raise Undefined("it reads only ASCII words, and most letters here are not ASCII")
    words = pl.col("text").str.replace_all(r"[^a-zA-Z0-9\s]+", "").str.to_lowercase().str.extract_all(r"\S+")
    return (
        pl.LazyFrame({"text": texts, "code": graph.codes})
        .select("code", word=words)
        .explode("word")
        .drop_nulls()
        .group_by("code", "word")
        .agg(count=pl.len().cast(pl.Int64))
        .sort("count", "word", "code", descending=[True, False, False])
        .collect(engine="streaming")
    )


def _least_hellinger(counts: pl.DataFrame) -> float:
    codes, sizes = counts["code"].to_numpy(), counts["count"].to_numpy()
    columns = counts["word"].rank("dense").to_numpy()
    roots = sparse.csr_array((np.sqrt(sizes / np.bincount(codes, sizes)[codes]), (codes, columns)))
    overlap = sparse.triu(roots @ roots.T, k=1).data.max(initial=0)
    return math.sqrt(max(0, round(1 - overlap, 12)))


def _top_word_information(counts: pl.DataFrame, n_classes: int) -> float:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    top = (
        counts.filter(~pl.col("word").is_in(sorted(ENGLISH_STOP_WORDS)))
        .group_by("code")
        .head(_TOP)
        .with_columns(total=pl.col("count").sum().over("code"))
    )
    if top["code"].n_unique() < n_classes:
        raise Undefined("a class has only stop words")
    pairs = top.join(top, on="word").filter(pl.col("code") != pl.col("code_right"))
    c1, t1, c2, t2 = pairs.select("count", "total", "count_right", "total_right").to_numpy().T
    joint = (c1 + c2) / (t1 + t2)
    shared = math.fsum(joint * np.log(joint / (c1 / t1 * c2 / t2)))
    return (math.fsum(entr((top["count"] / top["total"]).to_numpy())) + shared) / n_classes**2
