import datetime as dt

import numpy as np
import pandas as pd
import polars as pl
import pytest

import cbrtext
from cbrtext import CaseBase, DataError
from strategies import topic_texts

FRAME = pd.DataFrame({"x": [0, 1, 2, 3, 20, 21, 22], "label": list("aababbb")}, index=list("pqrstuv"))
INDEXES = {
    "names": lambda n: pd.Index([f"t{at}" for at in range(n)]),
    "numbers": lambda n: pd.Index(range(n)[::-1]),
    "levels": lambda n: pd.MultiIndex.from_arrays([["x", "y"] * (n // 2), range(n)]),
    "dates": lambda n: pd.date_range("2020-01-01", periods=n),
}


@pytest.mark.parametrize("role", ["labels", "solutions", "groups", "splits"])
def test_a_series_in_another_order_is_aligned(role):
    cases = CaseBase(FRAME[["x"]], **{role: FRAME["label"].sort_values()})
    assert getattr(cases, role.replace("solutions", "labels")).tolist() == list("aababbb")


def test_ids_and_later_labels_are_aligned_too():
    turned = FRAME[::-1]
    assert CaseBase(FRAME[["x"]], ids=turned["x"]).ids.tolist() == FRAME["x"].tolist()
    assert CaseBase(FRAME[["x"]]).with_labels(turned["label"]).labels.tolist() == list("aababbb")
    assert CaseBase(FRAME[["x"]][:3], turned["label"]).labels.tolist() == list("aab")


@pytest.mark.parametrize(
    ("index", "of_labels"),
    [([2, 0, 1], [0, 1, 2]), ([0, 1, 2], [2, 0, 1]), (list("pqr"), list("pqz")), (list("ppq"), list("pqp"))],
)
def test_an_index_that_could_mean_two_things_is_refused(index, of_labels):
    with pytest.raises(DataError, match="index of the labels differs"):
        CaseBase(pd.Series(["fox", "hen", "owl"], index), pd.Series(list("aab"), of_labels))


@pytest.mark.parametrize("index", [list("ppq"), [1.5, np.nan, 3]])
def test_the_same_untidy_index_is_no_obstacle(index):
    frame = pd.DataFrame({"x": [1, 2, 3], "label": list("aab")}, index)
    assert CaseBase(frame[["x"]], frame["label"]).labels.tolist() == list("aab")


@pytest.mark.parametrize("library", [pd, pl])
def test_texts_are_never_a_nominal_feature(library):
    cases = CaseBase(library.DataFrame({"anything": ["red fox", None, "hen"]}))
    assert (cases.kind, cases.data) == ("text", ("red fox", "", "hen"))
    with pytest.raises(DataError, match=r"read\(frame, text='note'\)"):
        CaseBase(library.DataFrame({"note": topic_texts(12)[0], "age": range(12)}))
    assert CaseBase(pd.DataFrame({"colour": ["red", "blue"]}, dtype="category")).kind == "table"


@pytest.mark.parametrize("backend", ["numpy_nullable", "pyarrow"])
@pytest.mark.parametrize("load", [lambda f: CaseBase(f.drop(columns="label"), f["label"]), cbrtext.read])
def test_nullable_and_arrow_types_mean_what_plain_ones_do(backend, load):
    if backend == "pyarrow":
        pytest.importorskip("pyarrow")
    columns = {"n": [1, None, 5], "x": [None, 0.5, 1.5], "ok": [True, None, False], "colour": ["red", "blue", None]}
    cases = load(pd.DataFrame(columns | {"label": [1, None, 2]}).convert_dtypes(dtype_backend=backend))
    assert cases.data.nominal.tolist() == [False, False, True, True]
    np.testing.assert_array_equal(cases.data.values, [[1, np.nan, 1, 1], [np.nan, 0.5, np.nan, 0], [5, 1.5, 0, np.nan]])
    assert [label and int(label) for label in cases.labels] == [1, None, 2]


def test_arrow_times_count_in_seconds_and_dictionaries_are_nominal():
    pa = pytest.importorskip("pyarrow")
    day = dt.datetime(1970, 1, 2)
    columns = {
        "time": pa.array([day, None]),
        "zoned": pa.array([day, None], pa.timestamp("s", "Asia/Tokyo")),
        "date": pa.array([day.date(), None]),
        "span": pa.array([dt.timedelta(days=1), None]),
        "code": pa.array([7, 9]).dictionary_encode(),
    }
    table = CaseBase(pa.table(columns).to_pandas(types_mapper=pd.ArrowDtype)).data
    np.testing.assert_array_equal(table.values, [[86400] * 4 + [0], [np.nan] * 4 + [1]])
    assert table.nominal.tolist() == [False] * 4 + [True]


@pytest.mark.parametrize("index", INDEXES)
@pytest.mark.parametrize("load", [lambda frame: CaseBase(frame[["text"]], frame["label"]), cbrtext.read])
def test_the_index_comes_back_in_results(index, load):
    texts, labels = topic_texts(60, noise=0.3)
    labels[0] = next(label for label in labels if label != labels[0])
    frame = pd.DataFrame({"text": texts, "label": labels}, INDEXES[index](60))
    cases = load(frame)
    results = {"cases": cbrtext.profile(cases), "suspects": cbrtext.audit(cases)}
    results["removed"] = cbrtext.maintain(cases, "enn", evaluate=False)
    for table, result in results.items():
        found = result.to_pandas(table)
        assert frame.index[0] in list(found.index)
        assert frame.loc[list(found.index), "label"].tolist() == found["label"].tolist()
        assert result.to_polars(table)["id"].null_count() == 0
        assert len(set(map(str, result.to_polars(table)["id"].to_list()))) == len(found)


@pytest.mark.parametrize("question", ["profile", "audit", "maintain", "estimate", "compare"])
def test_every_table_of_every_result_is_a_frame_of_either_library(question):
    texts, labels = topic_texts(60)
    ask = getattr(cbrtext, question)
    result = ask(cbrtext.read(pd.DataFrame({"text": texts, "label": labels})))
    from_polars = ask(cbrtext.read(pl.DataFrame({"text": texts, "label": labels})))
    for name in result._tables:
        in_pandas, in_polars = result.to_pandas(name).reset_index(), from_polars.to_polars(name)
        assert list(in_pandas.columns) == in_polars.columns
        for column in set(in_polars.columns) - {"seconds"}:
            assert [None if pd.isna(v) else v for v in in_pandas[column]] == in_polars[column].to_list(), column


def test_the_survivors_of_a_frame_keep_its_types_and_index():
    frame = FRAME.astype({"x": "Int16", "label": "category"})
    edit = cbrtext.maintain(cbrtext.read(frame), "enn", evaluate=False)
    pd.testing.assert_frame_equal(edit.select(frame), frame.drop("r"))
    pd.testing.assert_frame_equal(edit.select(frame[::-1]), frame.drop("r"))
    in_polars = pl.DataFrame({"x": FRAME["x"].tolist()}, {"x": pl.Int8})
    assert edit.select(in_polars).equals(in_polars.filter(pl.col("x") != 2))
    with pytest.raises(DataError, match="7 cases, but the data has 6"):
        edit.select(frame[1:])
    with pytest.raises(cbrtext.SettingError, match="select"):
        edit.to_mapping()


@pytest.mark.parametrize("names", [None, ["shop", "number"]])
@pytest.mark.parametrize("load", [lambda frame: CaseBase(frame[["x"]], frame["label"]), cbrtext.read])
def test_results_join_a_frame_with_a_multi_index(names, load):
    frame = FRAME.set_axis(pd.MultiIndex.from_arrays([list("xyxyxyx"), range(7)], names=names))
    aligned = cbrtext.profile(load(frame), "alignment.local", k=1).to_pandas("cases").drop(columns="label")
    assert frame.join(aligned[::-1])["alignment.local"].tolist()[-3:] == [1, 1, 1]
    removed = cbrtext.maintain(load(frame), "enn", evaluate=False).to_pandas("removed").drop(columns="label")
    assert frame.join(removed)["reason"].notna().tolist() == [False, False, True, False, False, False, False]
    kept = cbrtext.maintain(load(frame), "none", evaluate=False).to_pandas("removed").drop(columns="label")
    assert frame.join(kept)["reason"].isna().all()


def test_the_scores_of_queries_take_the_queries_own_index():
    levels = FRAME.set_axis(pd.MultiIndex.from_arrays([list("xyxyxyx"), range(7)], names=["shop", "number"]))
    for known, asked in [(levels, FRAME), (FRAME, levels)]:
        cases, queries = CaseBase(known[["x"]], known["label"]), CaseBase(asked[["x"]], asked["label"])
        scores = cbrtext.profile(cases, "alignment.local", k=1, queries=queries).to_pandas("cases")
        # Each query finds its own copy, which has its label.
        assert asked.join(scores["alignment.local"])["alignment.local"].tolist() == [1] * 7


@pytest.mark.parametrize("library", [pd, pl])
@pytest.mark.parametrize("load", [CaseBase, cbrtext.read])
def test_dates_count_in_seconds_however_a_frame_is_loaded(library, load):
    days = [1, 3, 4, 7, 9]
    columns = {
        "opened": [*(dt.datetime(1970, 1, 1 + day) for day in days), None],
        "zoned": [*(dt.datetime(1970, 1, 1 + day, tzinfo=dt.UTC) for day in days), None],
        "took": [*(dt.timedelta(days=day) for day in days), None],
    }
    table = load(library.DataFrame(columns)).data
    np.testing.assert_array_equal(table.values.T, [[*(86400 * day for day in days), np.nan]] * 3)
    assert not table.nominal.any()


def test_a_date_that_is_named_nominal_stays_so():
    frame = pl.DataFrame({"day": [dt.date(2020, 1, 1), dt.date(2020, 1, 3)]})
    assert cbrtext.read(frame, nominal="day").data.categories == (("2020-01-01", "2020-01-03"),)
