import itertools

import numpy as np
import pytest

from cbrtext import CaseBase, SettingError, audit, build_graph, maintain, profile, progress
from cbrtext.parallel import using_threads
from cbrtext.progress import track
from strategies import topic_texts


@pytest.fixture
def pace(monkeypatch):
    """Make every step seem to take so many seconds."""
    return lambda seconds: monkeypatch.setattr(progress, "monotonic", itertools.count(0, seconds).__next__)


@pytest.mark.parametrize(
    ("total", "time"), [(62, None), (122, "20 more minutes"), (1082, "3 more hours"), (25_922, "3 more days")]
)
def test_long_work_is_announced_once_after_its_second_step(pace, caplog, total, time):
    pace(10)
    steps = track(range(total), "Counting", total)
    assert list(itertools.islice(steps, 3)) == [0, 1, 2]
    early = list(caplog.messages)
    assert len(list(steps)) == total - 3
    assert caplog.messages == early
    assert [line.partition(" at this pace")[0] for line in early] == [f"Counting will take about {time}"] * bool(time)


def test_uneven_steps_foretell_nothing(pace, caplog):
    pace(1000)
    assert len(list(track(range(50), "Counting", 50, even=False))) == 50
    assert not caplog.messages


def test_a_slow_similarity_function_is_announced(pace, caplog):
    pace(600)
    build_graph(CaseBase(np.arange(300.0)[:, None]), metric=lambda case, query: 0.5, jobs=1)
    assert "Finding neighbours will take about" in caplog.text


@pytest.mark.parametrize(
    ("work", "first"),
    [(lambda cases: profile(cases, "all"), ["Measuring"]), (maintain, ["Maintenance"]), (profile, [])],
)
def test_many_searches_are_announced_during_the_first(pace, caplog, work, first):
    pace(50)  # a search of these cases has a few steps, so it is short by itself
    with using_threads(1):
        work(CaseBase(*topic_texts(400)))
    assert [line.split()[0] for line in caplog.messages if "will take" in line][:1] == first


@pytest.mark.parametrize(
    "work",
    [
        lambda cases: profile(cases, k=150),
        lambda cases: audit(cases, k=150),
        maintain,
        lambda cases: maintain(cases, "renn", k=50, evaluate=False),
    ],
)
def test_work_that_cannot_fit_in_memory_is_refused(monkeypatch, work):
    monkeypatch.setattr(progress, "_installed_memory", lambda: 1_000_000)
    cases = CaseBase(*topic_texts(200))
    profile(cases)
    with pytest.raises(SettingError, match=r"200 cases.* needs about .* GB of memory"):
        work(cases)
