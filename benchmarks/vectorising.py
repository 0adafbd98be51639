"""Reading and vectorising 20 Newsgroups, beside scikit-learn's TfidfVectorizer on texts already in memory."""

from sklearn.feature_extraction.text import TfidfVectorizer

import cbrtext
from benchmarks.corpora import corpus_path
from benchmarks.timing import race, show
from cbrtext.representation import TermVectors


def run():
    path = corpus_path("20newsgroups")
    texts = list(cbrtext.read(path).data)
    TermVectors().fit(texts[:10])
    contenders = {
        "read and tf-idf": lambda: TermVectors().fit_transform(cbrtext.read(path).data),
        "tf-idf alone": lambda: TermVectors().fit_transform(texts),
    }
    times, answers = race(contenders, rounds=5)
    # A race of its own, since a contender that is far behind runs only once.
    peer, _ = race({"TfidfVectorizer": lambda: TfidfVectorizer().fit_transform(texts)}, rounds=5)
    assert answers["read and tf-idf"].shape[0] == len(texts)
    show([{**times, **peer, "ratio": f"{peer['TfidfVectorizer'] / times['read and tf-idf']:.1f}x"}])
