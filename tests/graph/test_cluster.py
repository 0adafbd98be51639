"""A graph built by a Dask cluster's workers is, bit for bit, the one built here."""

import contextlib

import numpy as np
import pytest
from click.testing import CliRunner
from scipy import sparse

import cbrtext
from cbrtext import CaseBase, build_graph
from cbrtext.cli import cli
from cbrtext.progress import listening
from processes import end
from strategies import topic_texts

N = 900  # four blocks


def numbers(width):
    return np.random.default_rng(0).normal(size=(N, width))


def mixed():
    rows = numbers(4).round(1).tolist()
    return CaseBase([[a, None if b > 1 else b, "xyz"[int(c * 10) % 3], d] for a, b, c, d in rows])


KINDS = {
    "texts": lambda: (CaseBase(*topic_texts(N)), {}),
    "cross-fitted": lambda: (CaseBase(*topic_texts(N)), {"representation": "chi2"}),
    "jaccard": lambda: (CaseBase(*topic_texts(N)), {"metric": "jaccard"}),
    "sparse euclidean": lambda: (sparse.csr_array(numbers(30) * (numbers(30) > 1)), {"metric": "euclidean"}),
    "embeddings": lambda: (numbers(48).astype(np.float32), {"metric": "cosine"}),
    "mixed table": lambda: (mixed(), {"weights": [1, 2, 0.5, 1]}),
    "points with ties": lambda: (numbers(3).round(1), {"metric": "euclidean", "seed": 3}),
    "a function": lambda: (numbers(1)[:40], {"metric": lambda case, query: 1 / (1 + abs(case[0] - query[0]))}),
    "one case": lambda: (["red fox"], {}),
}


def bits(graph):
    return [array.tobytes() for array in (graph.neighbours, graph.similarities, graph.distances, graph.tied)]


def after_each_block(act):
    @contextlib.contextmanager
    def listener(description, total):
        yield act if "cluster" in description else lambda: None

    return listening(listener)


@pytest.mark.parametrize("kind", KINDS)
def test_the_cluster_finds_the_same_graph(cluster, kind):
    cases, options = KINDS[kind]()
    blocks = []
    with after_each_block(lambda: blocks.append(1)):
        graph = build_graph(cases, 7, scheduler=cluster.address, **options)
    assert len(blocks) == -(-len(graph) // 256)
    assert bits(graph) == bits(build_graph(cases, 7, **options))


def test_the_command_saves_what_the_cluster_found(cluster, tmp_path):
    for name, extra in {"here": [], "there": ["--scheduler", cluster.address]}.items():
        result = CliRunner().invoke(cli, ["graph", "demo", "-o", str(tmp_path / f"{name}.cbrgraph"), *extra])
        assert result.exit_code == 0, result.output
    assert (tmp_path / "there.cbrgraph").read_bytes() == (tmp_path / "here.cbrgraph").read_bytes()


def test_nothing_is_lost_when_every_worker_that_held_the_space_is_killed(cluster):
    cases, first_workers = CaseBase(*topic_texts(5000)), cluster.workers

    def replace_the_workers():
        if cluster.workers is first_workers:  # 19 of the 20 blocks are still to be fetched
            for worker in first_workers:
                end(worker)
            cluster.start_workers()

    with after_each_block(replace_the_workers):
        graph = build_graph(cases, scheduler=cluster.address)
    assert [worker.returncode for worker in first_workers] == [-9, -9]
    assert bits(graph) == bits(build_graph(cases))


def test_a_fault_on_a_worker_comes_back_as_it_would_here(cluster):
    with pytest.raises(cbrtext.DataError, match="a similarity is a number of at most 1"):
        build_graph(numbers(1)[:5], metric=lambda case, query: 2, scheduler=cluster.address)


def test_a_scheduler_that_does_not_answer_is_named(silent_address):
    with pytest.raises(cbrtext.SettingError, match=f"No Dask scheduler answers at {silent_address}"):
        build_graph(["red fox", "red hen"], scheduler=silent_address)
