from typing import Any

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cbrtext import CbrtextError, ManifestError
from cbrtext.registry import Manifest, load_document, parse_call

VALID = """schema_version: 1
name: boundary
measures:
  - id: enemy_share
    version: 1
    function: measures:enemy_share
    summary: Share of a case's neighbours that carry another label.
    needs: [graph, labels]
    range: [0, 1]
    higher_is: harder
"""


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("yaml") / "plugin.yaml"

    def load(text, schema=Manifest):
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_document(path, schema, ManifestError)

    return load


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_least_manifest_however_it_is_saved(load, encoding):
    assert load(VALID.replace("\n", "\r\n").encode(encoding)).measures[0].needs == ("graph", "labels")


def test_words_stay_words(load):
    assert load("[no, on, 007, 1:30, 2020-01-01, 1e-3, true, ~]", list[Any]) == [
        *("no", "on", "007", "1:30", "2020-01-01", 0.001, True, None)
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "labels]",
            "lables]",
            r"plugin.yaml, measures\[0\].needs\[1\]: .*'lables'. Did you mean 'labels'\? .*features",
        ),
        ("higher_is", "higher", r"measures\[0\]: unknown key 'higher'. Did you mean 'higher_is'"),
        ("    version: 1\n", "", "missing required field `version`"),
        ("    version: 1\n", "    version: 1\n    version: 2\n", "line 6: the key 'version' is repeated"),
        ("[0, 1]", "[1, 0]", "range must run"),
        ("schema_version: 1", "schema_version: 2", "schema_version"),
        ("measures:enemy_share", "../up:f", r"measures\[0\].function"),
        ("boundary", "!!python/object/apply:os.getcwd []", "line 2: could not determine a constructor"),
        ("boundary", "[" * 40 + "]" * 40, "deeper than the limit"),
        ("boundary", "x" * 2**20, "over the limit of 1,048,576 bytes"),
        ("boundary", "&a [*a]", "aliases"),
        ("boundary", "[&a0 x, " + ", ".join(f"&a{i + 1} [*a{i}, *a{i}]" for i in range(40)) + "]", "aliases"),
    ],
    ids=lambda value: value[:20],
)
def test_each_fault_is_placed(load, old, new, message):
    with pytest.raises(ManifestError, match=message):
        load(VALID.replace(old, new))


@given(st.integers(0, len(VALID)), st.integers(0, 9), st.text("[]{}:&*!|>'\"#-?, \n\t0aé\x00", max_size=6))
def test_a_damaged_manifest_loads_or_says_why(load, start, length, inserted):
    try:
        outcome = load(VALID[:start] + inserted + VALID[start + length :])
    except ManifestError as error:
        outcome = error
    assert isinstance(outcome, Manifest) or "plugin.yaml" in str(outcome)


@given(st.text("ab1(),=[]'-*. \x00", max_size=15))
def test_a_call_parses_to_itself_or_says_why(text):
    try:
        call = parse_call(f"name({text})")
    except CbrtextError:
        return
    assert parse_call(str(call)) == call
