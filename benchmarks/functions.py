"""The public functions that are no command, and each editor, on 200 to 200,000 cases: seconds and memory (Linux)."""

import copy
import gc
import json
import math
import re
import signal
import tempfile
import time
from itertools import product
from pathlib import Path

import cbrtext
from benchmarks.scale import FOLDER, SIZES
from benchmarks.scale_inputs import input_file
from benchmarks.timing import show
from cbrtext.registry import current_registry

KINDS = ["short-2", "numeric"]
_LIMIT = 180  # seconds
_K = 30  # the neighbours that are found beforehand

_OF_A_GRAPH = [
    *("vote", "case_complexity", "nearest_friends", "nearest_enemies", "friends_and_enemies", "local_set_sizes"),
    *("spanning_tree", "feature_view", "pairwise_svms"),
    *("plot_classes", "plot_complexity", "plot_map", "plot_orders", "plot_overlap"),
]
CALLS = {
    "build_graph": lambda graph: cbrtext.build_graph(graph.cases),
    "read": lambda graph: cbrtext.read(graph.cases.source.path),
    "write": lambda graph: cbrtext.write(graph.cases, FOLDER / "cases.csv"),
    "save": lambda graph: graph.save(FOLDER / "saved.cbrgraph"),
    "read_graph": lambda _: cbrtext.read_graph(FOLDER / "saved.cbrgraph"),
    "to_scipy": lambda graph: graph.to_scipy(),
    "to_networkx": lambda graph: graph.to_networkx(),
    "write_graphml": lambda graph: cbrtext.write_graphml(graph, FOLDER / "saved.graphml"),
    "query": lambda graph: graph.query(graph.cases.subset(range(len(graph) // 10))).neighbours,
    "competence_model": lambda graph: cbrtext.competence_model(graph).groups,
    "GraphTransformer": lambda graph: cbrtext.GraphTransformer().fit_transform(_problems(graph)),
    "Editor": lambda graph: cbrtext.Editor("enn").fit_resample(_problems(graph), graph.labels),
    "experiment": lambda graph: _in_new_folder(cbrtext.experiment, graph, classifiers=["knn"]),
    "build_meta": lambda graph: _in_new_folder(cbrtext.build_meta, graph, editors=["none", "enn"]),
    **{name: getattr(cbrtext, name) for name in _OF_A_GRAPH},
    **{
        editor: lambda graph, editor=editor: cbrtext.maintain(graph, editor, evaluate=False)
        for editor in current_registry().editors
    },
}


def _problems(graph):
    return graph.cases.data if graph.cases.kind == "text" else graph.cases.data.values


def _in_new_folder(function, graph, **spec):
    """Run five folds of one case base in this process, with no earlier results to resume from."""
    spec |= {"schema_version": 1, "casebases": [str(graph.cases.source.path)], "measures": ["alignment.prop"]}
    with tempfile.TemporaryDirectory() as folder:
        return function(spec, folder, jobs=1)


def _megabytes(field):
    return int(re.search(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def _stop(*_):
    raise KeyboardInterrupt


def _measured(call, graph):
    """Return the seconds, which are None past the limit, and the process's peak memory during the call."""
    fresh = cbrtext.CaseGraph(copy.copy(graph.index), 10)  # with the neighbours, and no other shared result
    gc.collect()
    Path("/proc/self/clear_refs").write_text("5")
    signal.signal(signal.SIGALRM, _stop)
    signal.alarm(_LIMIT)
    started = time.perf_counter()
    try:
        call(fresh)
    except KeyboardInterrupt:
        if time.perf_counter() - started < _LIMIT - 1:
            raise
        return None, _megabytes("VmHWM")
    finally:
        signal.alarm(0)
    return time.perf_counter() - started, _megabytes("VmHWM")


def measure(kind, n):
    """Return each call's figures, running those that are not saved."""
    path = FOLDER / f"{kind}-{n}.functions.json"
    found = json.loads(path.read_text()) if path.exists() else {}
    if missing := [name for name in CALLS if name not in found]:
        small, graph = (cbrtext.build_graph(input_file(kind, size, FOLDER), _K) for size in (SIZES[0], n))
        for name in missing:
            if name != "read_graph":
                CALLS[name](small)  # to load its libraries and kernels
            found[name] = _measured(CALLS[name], graph)
            path.write_text(json.dumps(found))
    return found


def _columns(kind, figures):
    (before, _), (last, peak) = figures[-2:]
    return {
        kind: " / ".join(f"over {_LIMIT}" if seconds is None else f"{seconds:.2f}" for seconds, _ in figures),
        f"Exponent, {kind}": last and before and f"{math.log10(last / before):z.1f}",
        f"MB, {kind}": f"{figures[-2][1]:,.0f} / {peak:,.0f}",
    }


def run():
    FOLDER.mkdir(parents=True, exist_ok=True)
    found = {(kind, n): measure(kind, n) for n, kind in product(SIZES, KINDS)}
    rows = [{"Call": name} for name in CALLS]
    for (row, name), kind in product(zip(rows, CALLS, strict=True), KINDS):
        row |= _columns(kind, [found[kind, n][name] for n in SIZES])
    show(rows)
