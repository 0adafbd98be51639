import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import cbrtext
from cbrtext.representation import MinMaxScaling, StandardScaling

COLUMNS = np.array([[2.0, -10, 5], [6, 30, 5]])


def test_by_hand():
    assert StandardScaling().fit_transform(COLUMNS).tolist() == [[-1, -1, 0], [1, 1, 0]]
    assert MinMaxScaling().fit(COLUMNS).transform([[4, 70, 5]]).tolist() == [[0.5, 2, 0]]


@pytest.mark.parametrize(("kind", "difference"), [(StandardScaling, 2), (MinMaxScaling, 1)])
def test_sparse_columns_are_scaled_and_stay_sparse(kind, difference):
    first, second = kind().fit_transform(sparse.csr_array(COLUMNS)).toarray()
    assert second - first == pytest.approx([difference, difference, 0])


@pytest.mark.parametrize("name", ["standard", "minmax"])
@pytest.mark.parametrize("form", [np.asarray, lambda rows: pd.DataFrame(rows, columns=["telling", "noise"])])
def test_a_wide_column_no_longer_drowns_a_telling_one(name, form):
    rng = np.random.default_rng(0)
    labels = rng.integers(0, 2, 600)
    rows = np.column_stack([labels + rng.normal(0, 0.05, 600), rng.normal(0, 1e4, 600)])
    queries = cbrtext.CaseBase(form(rows[500:]), labels[500:])

    def aligned(labels, **more):
        cases = cbrtext.CaseBase(form(rows[:500]), labels[:500])
        return cbrtext.profile(cases, "alignment.local", metric="euclidean", **more)["alignment.local"]

    assert aligned(labels) < 0.6
    assert aligned(labels, representation=name) > 0.95
    assert aligned(labels, representation=name, queries=queries) > 0.95
    assert aligned(rng.permutation(labels), representation=name) == pytest.approx(0.5, abs=0.06)
