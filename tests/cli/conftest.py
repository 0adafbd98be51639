import json

import pytest
from click.testing import CliRunner

from cbrtext.cli import cli
from strategies import topic_texts


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a command in an empty folder; it must end with the given status and without a traceback."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def corpus(tmp_path):
    rows = [{"id": f"d{at}", "text": t, "label": c} for at, (t, c) in enumerate(zip(*topic_texts(150), strict=True))]
    path = tmp_path / "corpus.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
