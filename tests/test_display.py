import contextlib

import pytest

from cbrtext import CaseBase, build_graph, show_progress
from cbrtext.display import Table, progress_bar
from cbrtext.output import replacing
from cbrtext.progress import listening
from strategies import topic_texts


@pytest.mark.parametrize(
    ("format", "text", "written"),
    [
        ("table", "[bold]x :smile:", "[bold]x :smile:"),
        ("table", "\x1b[2J\u202e", r"\x1b[2J\u202e"),
        ("csv", "=1+1", "'=1+1"),
        ("csv", "-1", "\n-1,"),
        ("json", "\x9b", r"\u009b"),
        ("markdown", "a|b <i> *c* _d_ e_f", r"a\|b \<i\> \*c\* \_d\_ e_f"),
        ("latex", r"50% & $x_1$ \a", r"50\% \& \$x\_1\$ \textbackslash{}a"),
        ("html", "</script><img src=x>", "&lt;/script&gt;&lt;img src=x&gt;"),
    ],
)
def test_text_stays_text(format, text, written):
    rendered = Table({"label": [text], "value": [0.5]}, title="title").render(format)
    assert written in rendered
    assert format == "csv" or text == written or text not in rendered


def test_a_failed_write_leaves_the_old_file_and_no_scraps(tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("old")

    def write():
        with replacing(path) as scratch:
            scratch.write_text("half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write()
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out.csv", "old")]


@pytest.mark.parametrize("terminal", [True, False])
def test_long_work_shows_progress(monkeypatch, capsys, terminal):
    monkeypatch.setattr(progress_bar, "_PATIENCE", 0)
    monkeypatch.setattr(progress_bar, "_LOG_INTERVAL", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: terminal)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("TTY_INTERACTIVE", "1")
    with show_progress():
        build_graph(CaseBase(*topic_texts(1000)), jobs=2)
    assert "Finding neighbours" in capsys.readouterr().err


def test_an_interrupt_between_tasks_ends_the_search():
    steps = []

    def interrupt():
        steps.append(1)
        raise KeyboardInterrupt

    def listener(description, total):
        return contextlib.nullcontext(interrupt if description == "Finding neighbours" else lambda: None)

    with listening(listener), pytest.raises(KeyboardInterrupt):
        build_graph(topic_texts(3000)[0], jobs=2)
    assert steps == [1]


def test_latex_keeps_quotes_and_dashes_as_they_were_typed():
    assert r"\texttt{\char34}a-{}-{}-b'{}' \\" in Table({"text": ["\"a---b''"]}).render("latex")
