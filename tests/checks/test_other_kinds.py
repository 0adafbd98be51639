import pytest
import yaml

import cbrtext

EDITOR = "import numpy as np\ndef f(graph):\n    good = graph.agreement.any(axis=1)\n    {}\n"
REPRESENTATION = """
import numpy as np
SEEN = {{}}
class f:
    def fit_transform(self, texts, y=None):
        SEEN.update(zip(texts, () if y is None else y))
        self.size = len(texts)
        return self.transform(texts)
    def transform(self, texts):
        good = np.array([[text.count(letter) for letter in "aeiou"] for text in texts], dtype=float)
        {}
"""
FAULTS = [
    ("editors", "runs", "return 1 / 0"),
    ("editors", "positions", "return [len(graph)]"),
    ("editors", "repeatable", "return np.random.default_rng().random(len(graph)) < 0.5"),
    ("editors", "row_order", "return np.arange(0, len(graph), 2)"),
    ("editors", "label_names", "return graph.labels == min(graph.labels)"),
    ("editors", "sparse_input", "np.linalg.norm(graph.features, axis=1); return good"),
    ("editors", "nominal_and_missing", "graph.cases.kind == 'table' and graph.cases.data.sum(); return good"),
    ("editors", "degenerate_input", "graph.neighbours[:, 2]; return good"),
    ("editors", "unchanged_arguments", "(s := graph.similarities).setflags(write=True); s /= 2; return good"),
    ("representations", "runs", "return 1 / 0"),
    ("representations", "shape", "return good[1:]"),
    ("representations", "finite", "return good * np.nan"),
    ("representations", "transform", "return good - good.mean(axis=0)"),
    ("representations", "repeatable", "return good + np.random.default_rng().random()"),
    ("representations", "no_leak", "return np.eye(3)[[SEEN.get(text, 0) for text in texts]]"),
]


def failures(folder, kind, body, **declared):
    entry = {"id": "f", "version": 1, "summary": "", **(declared or {"function": "code:f"})}
    entry |= {"takes": "texts", "supervised": "SEEN" in body} if kind == "representations" else {}
    (folder / "plugin.yaml").write_text(yaml.safe_dump({"schema_version": 1, "name": "mine", kind: [entry]}))
    (folder / "code.py").write_text((EDITOR if kind == "editors" else REPRESENTATION).format(body))
    return [verdict.check for verdict in cbrtext.check_plugin(folder, strict=False).failures]


@pytest.mark.parametrize(("kind", "check", "body"), FAULTS)
def test_a_fault_is_found(tmp_path, kind, check, body):
    assert check in failures(tmp_path, kind, body)


@pytest.mark.parametrize("kind", ["editors", "representations"])
def test_sound_code_passes(tmp_path, kind):
    assert failures(tmp_path, kind, "return good") == []


@pytest.mark.parametrize(("algorithm", "failed"), [("none>none", []), ("none>absent", ["loads"])])
def test_an_algorithm_must_parse(tmp_path, algorithm, failed):
    assert failures(tmp_path, "editors", "", algorithm=algorithm) == failed


@pytest.mark.parametrize("group", ["terms", "scaling", "semantic"])
def test_built_in_representations_pass(group):
    assert cbrtext.check_plugin(group).failures == []


def test_embeddings_are_not_fetched():
    assert [verdict.status for verdict in cbrtext.check_plugin("embeddings").verdicts] == ["passed", "not applicable"]
