import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer

from cbrtext.parallel import using_threads
from cbrtext.representation import TermVectors
from strategies import topic_texts


def counted(texts, **options):
    counts = TermVectors(**options).prepare(texts)
    matrix, terms = counts.matrix, counts.terms.to_list()
    return [
        {
            terms[term]: count
            for term, count in zip(*(getattr(matrix[[row]], a) for a in ("indices", "data")), strict=True)
        }
        for row in range(len(texts))
    ]


@given(st.lists(st.text("abAB01 .,_'\n\x00éÉßж—“", max_size=60), min_size=1, max_size=8))
def test_counts_equal_a_regular_expression(texts):
    assert counted(texts, stem=False) == [Counter(re.findall(r"[^\W_]+", text.lower())) for text in texts]


def test_many_long_words_across_threads():
    rng = np.random.default_rng(0)
    texts = [" ".join(f"Word{number:06}" for number in rng.integers(0, 40_000, 2000)) for _ in range(30)]
    with using_threads(3):
        assert counted(texts, stem=False) == [Counter(text.lower().split()) for text in texts]


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("cafe\u0301 Café ＣＡＦÉ", {"café": 3}),
        ("हिन्दी भाषा", {"हिन्दी": 1, "भाषा": 1}),
        ("好吃的iPhone，好", {"好": 2, "吃": 1, "的": 1, "iphone": 1}),
        ("お茶 ชา", {"お": 1, "茶": 1, "お茶": 1, "ช": 1, "า": 1, "ชา": 1}),
        ("Sil\u00adben ok😀", {"silben": 1, "ok": 1, "😀": 1}),
        ("half \ud800 pair", {"half": 1, "pair": 1}),
    ],
)
def test_scripts(text, terms):
    assert counted([text], stem=False) == [terms]


def test_stop_words_go_before_stemming():
    assert counted(["The becoming foxes"], stop_words=True) == [{"fox": 1}]
    assert counted(["Die Häuser und das Haus"], stop_words=True, language="de") == [{"haus": 2}]
    assert counted(["The foxes"], stop_words=["Foxes"]) == [{"the": 1}]


@pytest.mark.parametrize("options", [{"min_df": 1, "sublinear": True}, {"min_df": 3, "sublinear": False}])
def test_weights_equal_scikit_learns(options):
    texts, unseen = topic_texts(80)[0], [*topic_texts(9, seed=1)[0], "", "nothing known"]
    ours = clone(TermVectors(**options))
    theirs = TfidfVectorizer(min_df=options["min_df"], sublinear_tf=options["sublinear"])
    assert np.allclose(ours.fit_transform(texts).toarray(), theirs.fit_transform(texts).toarray())
    assert np.allclose(ours.transform(unseen).toarray(), theirs.transform(unseen).toarray())
    assert ours.get_feature_names_out().tolist() == theirs.get_feature_names_out().tolist()
