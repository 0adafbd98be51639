"""Whole processes: the default profile beside the yardstick script, the first run, and ``--help``."""

import tempfile

from benchmarks.corpora import corpus_path
from benchmarks.timing import CBRTEXT, process, race, show, yardstick


def run():
    rows = []
    for name in ("20newsgroups", "sms_spam", "tweeteval_emoji_100k"):
        path = corpus_path(name)
        times, peaks = race({"profile": process(*CBRTEXT, "profile", path), "yardstick": yardstick(path)}, rounds=5)
        share = f"{times['profile'] / times['yardstick']:.2f}"
        rows.append({"corpus": name, **times, "share": share, "profile's MB": round(peaks["profile"])})
    show(rows)
    with tempfile.TemporaryDirectory() as empty:
        first = process(*CBRTEXT, "profile", corpus_path("20newsgroups"), NUMBA_CACHE_DIR=empty)
        times = race({"first run, which compiles": first}, rounds=1)[0]
    show([times | race({"--help": process(*CBRTEXT, "--help")})[0]])
