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


def data_folder() -> Path:
    if "CBRTEXT_DATA" not in os.environ:
        sys.exit("Set CBRTEXT_DATA to the folder of corpora; docs/benchmarks.md lists them.")
    return Path(os.environ["CBRTEXT_DATA"])


def corpus_path(name: str) -> Path:
    return data_folder() / "text" / f"{name}.jsonl.xz"


def corpus(name: str, most: int | None = None, seed: int = 0) -> CaseBase:
    """Return a corpus, or a seeded sample of it in random order."""
    cases = read(corpus_path(name))
    return cases if most is None else cases.subset(np.random.default_rng(seed).permutation(len(cases))[:most])
