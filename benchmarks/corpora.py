"""The public corpora, from the folder that ``CBRTEXT_DATA`` names."""

import os
import sys
from pathlib import Path

import numpy as np

from cbrtext.cases import CaseBase, read

SINGLE_LABEL = [
    "20newsgroups",
    "ag_news_test",
    "banking77",
    "de_10kgnad_test",
    "imdb_50k",
    "lingspam",
    "movie_reviews",
    "ohsumed",
    "reuters_r52",
    "reuters_r8",
    "sms_spam",
    "trec_questions",
    "tweeteval_emoji_100k",
    "webkb",
    "zh_online_shopping",
]

# Whatever is tuned is tuned on these, and reported for the others apart.
TUNING = [
    "20newsgroups",
    "banking77",
    "imdb_50k",
    "movie_reviews",
    "reuters_r52",
    "sms_spam",
    "tweeteval_emoji_100k",
    "zh_online_shopping",
]
HELD_OUT = [name for name in SINGLE_LABEL if name not in TUNING]


def data_folder() -> Path:
    if "CBRTEXT_DATA" not in os.environ:
        sys.exit("Set CBRTEXT_DATA to the folder of corpora; docs/benchmarks.md lists them.")
    return Path(os.environ["CBRTEXT_DATA"])


def corpus_path(name: str) -> Path:
    return data_folder() / "text" / f"{name}.jsonl.xz"


def corpus(name: str, most: int | None = None, seed: int = 0) -> CaseBase:
    """Return a corpus, or a seeded sample of it in random order."""
    cases = read(corpus_path(name))
    return cases if most is None else _sample(cases, most, seed)


def tables(most: int) -> list[CaseBase]:
    paths = sorted((data_folder() / "tabular").iterdir())
    return [_sample(read(path, label="religion" if path.stem == "flags" else None), most, 0) for path in paths]


def _sample(cases: CaseBase, most: int, seed: int) -> CaseBase:
    return cases.subset(np.random.default_rng(seed).permutation(len(cases))[:most])
