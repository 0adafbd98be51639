import json

import cbrkit
import numpy as np
import pandas as pd
import polars as pl
import pydantic
import pytest

import cbrtext
from cbrtext import CaseBase

PRICES = [0, 10, 21, 33, 200, 214, 229]
ROWS = [
    {"price": price, "fuel": "gas" if price < 100 else "diesel", "size": size}
    for price, size in zip(PRICES, "aababbb", strict=True)
]
PRICE = cbrkit.sim.numbers.linear(max=300)
BOTH = cbrkit.sim.attribute_value({"price": PRICE, "fuel": cbrkit.sim.generic.equality()})


class Car(pydantic.BaseModel):
    price: int
    fuel: str
    size: str


@pytest.fixture(params=["csv", "json", "polars", "pandas", "pydantic"])
def casebase(request, tmp_path):
    pl.DataFrame(ROWS).write_csv(tmp_path / "cars.csv")
    (tmp_path / "cars.json").write_text(json.dumps({f"car{at}": row for at, row in enumerate(ROWS)}))
    return {
        "csv": lambda: cbrkit.loaders.file(tmp_path / "cars.csv"),
        "json": lambda: cbrkit.loaders.file(tmp_path / "cars.json"),
        "polars": lambda: cbrkit.loaders.polars(pl.DataFrame(ROWS)),
        "pandas": lambda: cbrkit.loaders.pandas(pd.DataFrame(ROWS)),
        "pydantic": lambda: cbrkit.loaders.validate(dict(enumerate(ROWS)), Car),
    }[request.param]()


def retrieved(casebase, query, similarity):
    return cbrkit.retrieval.apply_query(casebase, query, cbrkit.retrieval.build(similarity))


def test_neighbours_are_what_cbrkit_retrieves(casebase):
    graph = cbrtext.build_graph(CaseBase(casebase, "size"), 3, BOTH)
    assert graph.labels.tolist() == list("aababbb")
    for row, key in enumerate(casebase):
        theirs = retrieved(casebase, casebase[key], BOTH)
        assert graph.ids[graph.neighbours[row]].tolist() == list(theirs.ranking[1:4])
        assert graph.similarities[row] == pytest.approx([theirs.similarities[k].value for k in theirs.ranking[1:4]])


def test_an_edited_case_base_goes_back_to_cbrkit(casebase):
    keys = list(casebase)
    cases = CaseBase(casebase, lambda case: cbrkit.helpers.getitem_or_getattr(case, "size"))
    edited = cbrtext.maintain(cases, "enn", metric=BOTH).to_mapping()
    assert list(edited) == keys[:2] + keys[3:]
    assert retrieved(edited, casebase[keys[2]], BOTH).ranking[0] == keys[1]
    if isinstance(casebase, dict):  # the other loaders make a new object at every look-up
        assert all(edited[key] is casebase[key] for key in edited)


def declared(pairs) -> cbrkit.typing.SimSeq[float]:
    return [PRICE(*pair) for pair in pairs]


class Subclass(cbrkit.typing.BatchSimFunc):
    def __call__(self, pairs):
        return declared(pairs)


@pytest.mark.parametrize(
    "similarity",
    [
        PRICE,
        declared,
        Subclass(),
        cbrtext.Batched(lambda pairs: declared(pairs)),
        cbrkit.helpers.batchify_sim(PRICE),
        cbrkit.helpers.unbatchify_sim(declared),
        cbrkit.sim.cache(PRICE),
        cbrkit.sim.combine([PRICE, PRICE]),
        cbrkit.sim.transpose(PRICE, lambda price: price),
        lambda x, y: cbrkit.typing.StructuredValue(cbrkit.typing.StructuredValue(PRICE(x, y))),
    ],
)
def test_every_form_of_similarity_function(similarity):
    graph = cbrtext.build_graph(dict(enumerate(PRICES)), 1, similarity)
    assert graph.similarities.ravel() == pytest.approx(1 - np.array([10, 10, 11, 12, 14, 14, 15]) / 300)


def test_case_and_query_are_passed_as_cbrkit_passes_them():
    table = cbrkit.sim.generic.static_table([("fox", "hen", 0.9), ("hen", "fox", 0.2)], symmetric=False, default=0)
    casebase = {"f": "fox", "h": "hen"}
    expected = [
        retrieved(casebase, "fox", table).similarities["h"],
        retrieved(casebase, "hen", table).similarities["f"],
    ]
    assert cbrtext.build_graph(casebase, 1, table).similarities.ravel().tolist() == expected == [0.2, 0.9]


def test_a_profile_and_an_audit(casebase):
    cases = CaseBase(casebase, "size")
    # The cases at 21 and 33 have an enemy as their nearest neighbour.
    assert cbrtext.profile(cases, "N3", metric=BOTH)["N3"] == pytest.approx(2 / 7)
    assert cbrtext.audit(cases, metric=BOTH).cases.ids.tolist() == list(casebase)
