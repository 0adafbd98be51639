"""Two editors beside imbalanced-learn's, from vectors; then each editor as a whole process on 20 Newsgroups."""

from imblearn.under_sampling import CondensedNearestNeighbour, EditedNearestNeighbours
from scipy import sparse

import cbrtext
from benchmarks.corpora import corpus, corpus_path
from benchmarks.timing import CBRTEXT, process, race, show, yardstick
from cbrtext.registry import current_registry
from cbrtext.representation import TermVectors


def beside(name, source, size, peer):
    cases = corpus(source, size)
    vectors = sparse.csr_matrix(TermVectors(stop_words=True, min_df=2).fit_transform(cases.data))

    def ours(algorithm=name):
        return cbrtext.maintain(cbrtext.CaseBase(vectors, cases.codes), algorithm, evaluate=False).kept

    ours()
    times, _ = race({"cbrtext": ours, "imbalanced-learn": lambda: peer.fit_resample(vectors, cases.codes)}, rounds=2)
    # The peer edits class by class and votes without weights, so only the tests compare answers.
    return {
        "editor": name,
        "corpus": source,
        "cases": size,
        **times,
        "ratio": f"{times['imbalanced-learn'] / times['cbrtext']:.0f}x",
    }


def run():
    enn = EditedNearestNeighbours(sampling_strategy="all", kind_sel="mode", n_jobs=-1)
    cnn = CondensedNearestNeighbour(random_state=0)
    rows = [beside("enn", name, 10_000, enn) for name in ("20newsgroups", "banking77")]
    show(rows + [beside("cnn", name, 2000, cnn) for name in ("20newsgroups", "ag_news_test")])
    path = corpus_path("20newsgroups")
    calls = {
        name: process(*CBRTEXT, "maintain", path, "--algorithm", name) for name in [*current_registry().editors, "auto"]
    }
    unit = race({"yardstick": yardstick(path)}, rounds=2)[0]["yardstick"]
    times, peaks = race(calls, rounds=1)
    show(
        [{"editor": n, "seconds": t, "yardsticks": f"{t / unit:.1f}", "MB": round(peaks[n])} for n, t in times.items()]
    )
