import json

import msgspec
import numpy as np
import pytest
from click.testing import CliRunner

import cbrtext
from cbrtext import CaseBase, DataError, MetaCaseBase, SettingError, advise
from cbrtext.advice.advisers import Adviser
from cbrtext.advice.building import learned
from cbrtext.advice.metacases import Attribute, Head, MetaCase, Outcome
from cbrtext.advice.questions import QUESTIONS
from cbrtext.advice.retrieval import Retriever
from cbrtext.advice.validating import hold_out
from cbrtext.cli import cli
from cbrtext.evaluation.experiments import load_spec
from cbrtext.maintenance.algorithms import choose_algorithm
from cbrtext.measures.requests import resolve_measures
from cbrtext.registry import current_registry
from strategies import topic_texts


def meta_case(name, attributes, outcomes, kind="maintenance", source=None, family="text"):
    return MetaCase(
        kind=kind,
        name=name,
        source=source or name,
        family=family,
        n_cases=500,
        n_classes=2,
        accuracy=0.8,
        attributes={measure: Attribute(value, 1) for measure, value in attributes.items()},
        outcomes={option: Outcome(*outcome) for option, outcome in outcomes.items()},
    )


def planted(signal=True, n=240):
    """Meta-cases in which enn wins where N3 is high and cnn where it is low; or in which luck decides."""
    rng, cases = np.random.default_rng(0), []
    for number, (n3, f1, luck) in enumerate(rng.random((n, 3)).tolist()):
        edge = 0.1 * ((n3 if signal else luck) - 0.5)
        outcomes = {"none": (0, 0), "enn": (0.01 + edge, 0.2), "cnn": (0.01 - edge, 0.6)}
        cases.append(
            meta_case(f"m{number}", {"overlap.f1": f1, "separability.n3": n3}, outcomes, source=f"s{number % 6}")
        )
    return cases


@pytest.fixture(scope="module")
def corpus():
    return CaseBase(*topic_texts(300))


def test_the_objectives_by_hand():
    case = meta_case("m", {}, {"a": (-0.004, 0.5), "b": (-0.025, 0.9), "none": (0, 0)})
    scores = {
        name: QUESTIONS[name].scores([case], ["a", "b", "none"])[0] for name in ("deletion", "accuracy", "harmonic")
    }
    assert scores["deletion"] == pytest.approx([0.5, 0, 0])
    assert scores["accuracy"] == pytest.approx([-0.004, -0.025, 0])
    assert scores["harmonic"] == pytest.approx([2 * 0.796 * 0.5 / 1.296, 2 * 0.775 * 0.9 / 1.675, 0])


def test_retrieval_equals_a_sort_by_weighted_quantiles_within_a_family_and_outside_a_source():
    cases = [
        msgspec.structs.replace(case, family="table" if row % 5 == 0 else "text") for row, case in enumerate(planted())
    ]
    values = np.array([[a.value for a in case.attributes.values()] for case in cases])
    ranks = values.argsort(axis=0).argsort(axis=0) / 239
    found = Retriever(cases, list(cases[0].attributes)).retrieve({"overlap.f1": 1, "separability.n3": 3})
    for row, case in enumerate(cases):
        others = [at for at, other in enumerate(cases) if other.source != case.source and other.family == case.family]
        assert set(found.positions[row]) <= set(others)
        assert found.distances[row] == pytest.approx(np.sort(np.abs(ranks[others] - ranks[row]) @ [0.25, 0.75])[:30])


def test_learning_finds_the_attribute_that_matters_and_beats_the_baseline():
    held = hold_out(QUESTIONS["accuracy"], planted())
    assert set(Adviser(QUESTIONS["accuracy"], planted()).learn().weights) == {"separability.n3"}
    assert held.regret(held.chosen).mean() < 0.1 * held.regret(held.baseline).mean()


def test_holding_out_gives_no_credit_for_what_only_a_source_itself_could_tell():
    # Each source has its own place and its own winner, which alternates along the attribute.
    cases = [
        meta_case(
            f"m{n}",
            {"overlap.f1": n // 40 + n % 40 / 100},
            {"enn": (n // 40 % 2 / 10, 0), "cnn": (0.05, 0)},
            source=f"s{n // 40}",
        )
        for n in range(240)
    ]
    held = hold_out(QUESTIONS["accuracy"], cases)
    assert held.regret(held.chosen).mean() == pytest.approx(0.05)


def test_own_meta_cases_decide_and_give_the_reasons(corpus, tmp_path):
    learned(MetaCaseBase(Head(schema_version=1), tuple(planted())))[0].save(tmp_path / "own.jsonl")
    shuffled = corpus.with_labels(np.random.default_rng(0).permutation(corpus.labels))
    easy, hard = (advise(cases, "accuracy", meta=tmp_path / "own.jsonl") for cases in (corpus, shuffled))
    assert (easy.maintenance, hard.maintenance) == ("cnn", "enn")
    answer = hard.answers["maintenance"]
    n3 = answer.attributes["separability.n3"]
    assert answer.expected[1:3] == pytest.approx((0.01 + 0.1 * (n3 - 0.5), 0.2), abs=0.004)
    assert {precedent.best for precedent in answer.precedents} == {"enn"}


def test_an_adviser_that_does_not_beat_its_baseline_answers_with_it(corpus, tmp_path):
    cases = [
        msgspec.structs.replace(c, outcomes=c.outcomes | {"crr": Outcome(0.2, 0.3)}) for c in planted(signal=False)
    ]
    learned(MetaCaseBase(Head(schema_version=1), tuple(cases)))[0].save(tmp_path / "own.jsonl")
    advice = advise(corpus, "accuracy", meta=tmp_path / "own.jsonl")
    assert advice.maintenance == "crr"
    assert "no better than always" in str(advice)


def test_it_says_when_it_knows_nothing_like_the_cases(corpus, tmp_path):
    learned(MetaCaseBase(Head(schema_version=1), tuple(planted())))[0].save(tmp_path / "texts.jsonl")
    table = CaseBase(np.random.default_rng(0).random((60, 3)), [0, 1] * 30)
    assert advise(table, "accuracy", meta=tmp_path / "texts.jsonl").answers["maintenance"].unlike
    assert advise(corpus.subset(range(8))).answers["maintenance"].unlike
    assert not advise(corpus, "accuracy", meta=tmp_path / "texts.jsonl").answers["maintenance"].unlike


def test_advice_can_be_followed_and_ignores_row_order(corpus):
    advice = advise(corpus)
    assert len(cbrtext.maintain(corpus, advice.maintenance, evaluate=False).kept) < 300
    assert advice.answers["maintenance"].reference.option == "auto"
    backwards = CaseBase(corpus.data[::-1], [f"renamed {label[::-1]}" for label in corpus.labels[::-1]])
    assert advise(backwards, jobs=1).answers == advice.answers
    unlabelled = advise(CaseBase(corpus.data))
    assert unlabelled.maintenance == "none"
    assert all(name.startswith(("tightness", "vocabulary")) for name in unlabelled.answers["indexing"].attributes)


def test_verifying_measures_and_retaining_adds_one_meta_case_of_each_kind(corpus, tmp_path):
    path = tmp_path / "mine.jsonl"
    advice = advise(corpus, retain=path)
    measured = cbrtext.maintain(corpus, advice.maintenance)
    assert advice.answers["maintenance"].expected.measured_change == measured.after.accuracy - measured.before.accuracy
    again = advise(corpus, retain=path)
    assert [case.kind for case in MetaCaseBase.load(path).cases] == ["maintenance", "indexing"]
    assert again.answers["maintenance"].precedents[0][:2] == ("cases", 0)


def test_a_file_that_is_no_meta_case_base_is_refused_and_left_alone(corpus, tmp_path):
    path = tmp_path / "data.jsonl"
    for content in ('{"text": "mine"}\n', '{"schema_version": 2}\n', '{"schema_version": 1}\n[1]\n'):
        path.write_text(content)
        with pytest.raises(DataError, match=rf"line {content.count(chr(10))}"):
            advise(corpus, retain=path)
        assert path.read_text() == content
    with pytest.raises(SettingError, match="deletion, accuracy, harmonic"):
        advise(corpus, "speed")


def test_one_command_builds_a_meta_case_base_with_a_plugins_measure(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for number in range(3):
        rows = zip(*topic_texts(60, seed=number, noise=0.6 + number / 10), strict=True)
        (tmp_path / f"c{number}.csv").write_text("text,label\n" + "".join(f"{text},{label}\n" for text, label in rows))
    assert CliRunner().invoke(cli, ["plugin", "new", "mine"]).exit_code == 0
    spec = "schema_version: 1\ncasebases: [c0.csv, c1.csv, c2.csv]\nplugins: [mine]\nmeasures: [mine]\n"
    (tmp_path / "spec.yaml").write_text(spec + "editors: [none, enn]\nsplit: 2\n")
    built = CliRunner().invoke(
        cli, ["meta", "build", "spec.yaml", "-o", "own.jsonl", "--jobs", "1"], catch_exceptions=False
    )
    assert "regret" in built.stdout
    case = MetaCaseBase.load("own.jsonl").cases[1]
    direct = cbrtext.maintain("c1.csv", "enn", cv=2)
    assert case.outcomes["enn"].change == pytest.approx(direct.after.accuracy - direct.before.accuracy, abs=1e-5)
    arguments = ["advise", "c1.csv", "--meta", "own.jsonl", "--plugin", "mine", "--format", "json"]
    printed = json.loads(CliRunner().invoke(cli, arguments, catch_exceptions=False).stdout)
    assert printed["answers"]["maintenance"]["precedents"][0]["name"] == "c1"


def test_a_spec_may_name_a_plugin_in_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert CliRunner().invoke(cli, ["plugin", "new", "~/mine"]).exit_code == 0
    (tmp_path / "a.csv").write_text("text,label\n" + "".join(f"red w{x},{'ab'[x // 3]}\n" for x in range(6)))
    spec = "schema_version: 1\ncasebases: [a.csv]\nplugins: [~/mine]\nmeasures: [mine]\n"
    (tmp_path / "spec.yaml").write_text(spec + "editors: [none, auto]\nsplit: 2\n")
    base, _ = cbrtext.build_meta(tmp_path / "spec.yaml", jobs=1)
    # A case's five neighbours are all the others: two friends and three enemies.
    assert base.cases[0].attributes["mine.enemy_share"].value == 0.6


@pytest.mark.parametrize("kind", ["maintenance", "indexing"])
def test_the_shipped_meta_cases_agree_with_the_code_and_their_spec(kind):
    base, (spec, _) = MetaCaseBase.shipped(kind), load_spec(kind)
    versions = {request.id: request.declared.version for request in resolve_measures(spec.measures, current_registry())}
    assert all({name: a.version for name, a in case.attributes.items()} == versions for case in base.cases)
    assert sum(case.family != "table" for case in base.cases) >= 300
    assert base.head.credit == spec.credit != ""
    if kind == "maintenance":
        assert all(choose_algorithm(option).name for option in base.cases[0].outcomes.keys() - {"auto"})


def test_the_trial_measures_by_hand():
    # In either half, deleting all but one case of each class leaves those two to classify the other half.
    cases = CaseBase([[x] for x in (*range(8), *range(100, 108))], ["a"] * 8 + ["b"] * 8)
    result = cbrtext.profile(cases, ["trial.edit(algorithm=cnn)", "trial.lead(of='probe.majority')"])
    assert list(result.values()) == [0, pytest.approx(0.5 - 1, abs=0.04)]


def test_indexing_is_verified_under_the_users_metric(corpus):
    def accuracy(representation):
        comparing = {"metric": "jaccard", "representation": representation}
        return cbrtext.maintain(corpus, "none", **comparing).before.accuracy

    tried = advise(corpus, verify=True, metric="jaccard").answers["indexing"].ranking[:2]
    changes = {row.option: row.measured_change for row in tried if row.option != "none"}
    assert changes == pytest.approx({option: accuracy(option) - accuracy("tfidf") for option in changes})
    assert changes
