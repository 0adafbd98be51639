import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.stats import chi2_contingency
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline

import cbrtext
from cbrtext.errors import DataError, SettingError
from cbrtext.parallel import using_threads
from cbrtext.representation import BM25, ChiSquared, TermCounts, TermPresence, TermVectors
from strategies import labelled_counts, topic_texts

WEIGHTINGS = [TermPresence, TermCounts, TermVectors, BM25]
TEXTS = st.lists(st.text("abé  ", max_size=30), max_size=6).map(lambda texts: [*texts, "a bb"])


def terms_of(text, **options):
    return set(TermCounts(**{"stem": False} | options).fit([text]).get_feature_names_out())


def assert_same(ours, theirs, texts, unseen):
    assert np.array_equal(ours.fit_transform(texts).toarray(), theirs.fit_transform(texts).toarray())
    assert ours.get_feature_names_out().tolist() == theirs.get_feature_names_out().tolist()
    assert np.array_equal(ours.transform(unseen).toarray(), theirs.transform(unseen).toarray())


@given(TEXTS, TEXTS, st.integers(1, 4), st.booleans())
def test_word_ngrams_equal_scikit_learns(texts, unseen, n, binary):
    theirs = CountVectorizer(ngram_range=(1, n), token_pattern=r"\w+", binary=binary)
    assert_same((TermPresence if binary else TermCounts)(ngrams=n, stem=False), theirs, texts, unseen)


@given(TEXTS, TEXTS, st.sampled_from([(1, 2), (3, 5), (5, 6)]))
def test_character_ngrams_equal_scikit_learns(texts, unseen, sizes):
    assert_same(TermCounts(characters=sizes), CountVectorizer(analyzer="char_wb", ngram_range=sizes), texts, unseen)


@pytest.mark.parametrize("options", [{}, {"ngrams": 2}, {"characters": (3, 5)}, {"stop_words": True}])
@pytest.mark.parametrize("weighting", WEIGHTINGS)
def test_texts_without_words_have_no_terms(weighting, options):
    assert weighting(**options).fit_transform(["", "..."]).shape == (2, 0)


@pytest.mark.parametrize("options", [{"ngrams": 3}, {"characters": (3, 4)}, {"max_terms": 300}])
def test_row_order_and_threads_play_no_part(options):
    texts = topic_texts(300, words=250)[0]
    with using_threads(1):
        forward = BM25(**options).fit_transform(texts)
    with using_threads(3):
        assert (BM25(**options).fit_transform(texts[::-1])[::-1] != forward).nnz == 0


def test_max_terms_goes_by_texts_and_then_by_term():
    assert TermCounts(max_terms=2).fit(["z z z y", "y c b"]).get_feature_names_out().tolist() == ["b", "y"]


def test_bm25_by_hand():
    # Lengths 3 and 1 damp by 1.2 * (0.25 + 0.75 * length / 2): 1.65 and 0.75. The idfs are ln 2 and ln 1.2.
    expected = [[np.log(2) * 4.4 / 3.65, np.log(1.2) * 2.2 / 2.65], [0, np.log(1.2) * 2.2 / 1.75]]
    assert np.allclose(BM25().fit_transform(["a a b", "b"]).toarray(), expected)
    assert np.allclose(BM25().fit(["a a b", "b"]).transform(["b new new"]).toarray(), [[0, expected[0][1]]])


@pytest.mark.parametrize("weighting", WEIGHTINGS)
def test_a_matrix_of_counts_serves_as_texts_do(weighting):
    untidy = sparse.csr_array(([1, 1, 1, 0, 1], [0, 1, 0, 0, 1], [0, 3, 5]))  # a repeated entry and a stored zero
    assert (weighting().fit_transform(untidy) != weighting().fit_transform(["a a b", "b"])).nnz == 0
    assert untidy.nnz == 5
    with pytest.raises(DataError, match="not negative"):
        weighting().fit(-untidy)


@given(labelled_counts())
def test_chi_squared_equals_scipys(drawn):
    matrix, labels = drawn
    for score, has in zip(ChiSquared().fit(matrix, labels).scores_, matrix.T > 0, strict=True):
        table = [[sum(has[labels == label]), sum(~has[labels == label])] for label in set(labels)]
        expected = chi2_contingency(table, correction=False).statistic if 0 < has.sum() < len(has) else 0
        assert score == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("name", ["binary", "counts", "tfidf", "bm25", "ngrams", "characters", "bm25>chi2(terms=40)"])
def test_shuffled_labels_align_at_chance(name):
    texts, labels = topic_texts(600, classes=2, words=20)

    def alignment(labels):
        cases = cbrtext.CaseBase(texts, labels)
        return cbrtext.profile(cases, measures=["alignment.prop"], representation=name)["alignment.prop"]

    assert alignment(labels) > 0.6
    shuffled = [alignment(np.random.default_rng(seed).permutation(labels)) for seed in range(4)]
    assert np.mean(shuffled) == pytest.approx(0.5, abs=0.025)


@pytest.mark.parametrize("weighting", WEIGHTINGS)
def test_grid_search(weighting):
    texts, labels = topic_texts(150, noise=0.2)
    knn = KNeighborsClassifier(3, metric="cosine")
    pipeline = Pipeline([("terms", weighting()), ("chi2", ChiSquared()), ("knn", knn)])
    grid = {"terms__ngrams": [1, 2], "chi2__terms": np.array([1, 100])}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(texts, labels)
    assert search.best_score_ > 0.9
    assert len(search.best_estimator_[:-1].get_feature_names_out()) == 100


@pytest.mark.parametrize("transformer", [*WEIGHTINGS, ChiSquared])
def test_a_clone_is_not_fitted(transformer):
    matrix = sparse.csr_array(np.eye(2))
    with pytest.raises(SettingError, match="not fitted"):
        clone(transformer().fit(matrix, [0, 1])).transform(matrix)


@pytest.mark.parametrize(
    ("transformer", "data", "message"),
    [
        (TermVectors(), "one text", "list of one or more texts"),
        (TermVectors(), ["a", None], "none missing"),
        (TermVectors(ngrams=0), ["a"], "ngrams=0"),
        (TermVectors(strip=["footers"]), ["a"], "footers"),
        (TermVectors(characters=(5, 3)), ["a"], "shortest, longest"),
        (TermVectors(ngrams=2), sparse.eye_array(2), "needs texts"),
        (TermVectors(language="et", stop_words=True), ["a"], "no list of stop words for estonian"),
        (ChiSquared(), np.eye(2), "one label"),
        (ChiSquared(), ["a", "b"], "turn texts"),
    ],
)
def test_refusals(transformer, data, message):
    with pytest.raises(cbrtext.CbrtextError, match=message):
        transformer.fit(data)


@pytest.mark.parametrize(
    ("text", "options", "terms"),
    [
        ("İzmir izmir", {}, "izmir"),
        ("IŞIK ışık İzmir I\u0307ZMİR", {"language": "tr"}, "ışık izmir"),
        ("Onların evi", {"language": "tr", "stop_words": True}, "evi"),
        ("qu'il pleut", {"language": "fr", "stop_words": True}, "pleut"),
        ("绿的茶", {"language": "zh", "stop_words": True, "pairs": True}, "绿 茶 绿的 的茶"),
        ("绿茶 tea", {"pairs": True}, "绿 茶 绿茶 tea"),
    ],
)
def test_languages(text, options, terms):
    assert terms_of(text, **options) == set(terms.split())


MAIL = "From: ann\nSubject: Re: tea\n time\nX-Id: 7\n\nBob wrote:\n\n> milk\n|> sugar\nnever\n-- \nsig\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "strip", "terms"),
    [
        (MAIL, True, "tea time never"),
        (MAIL, "headers", "tea time bob wrote milk sugar never sig"),
        (MAIL, ["headers", "subjects", "quotes"], "never sig"),
        (MAIL, ["signatures"], "from ann subject re tea time x id 7 bob wrote milk sugar never"),
        ("Subject: re : tea\n\nnever", True, "tea never"),
        ("Note: hot\n\ntea", True, "note hot tea"),
        ("Date: today\nFault: leak\n\npump", True, "date today fault leak pump"),
        ("Darwin wrote:\nfinches\n---\nvary", True, "darwin wrote finches vary"),
    ],
)
def test_strip(text, strip, terms, newline):
    assert terms_of(text.replace("\n", newline), strip=strip) == set(terms.split())
