"""Every command on 200 to 200,000 cases of seven kinds: seconds and peak memory."""

import json
import math
import os
import sys
from itertools import pairwise, product
from pathlib import Path

from benchmarks.scale_inputs import KINDS, input_file
from benchmarks.timing import process, show

SIZES = [200, 2_000, 20_000, 200_000]
COMMANDS = {
    "graph": "build_graph",
    "profile": "profile",
    "profile --measures all": "profile",
    "estimate": "estimate",
    "compare": "compare",
    "audit": "audit",
    "maintain": "maintain",
    "advise": "advise",
    "report": "report",
}
# Inputs and results are kept here, so that a run can resume. Delete a result to measure it again.
FOLDER = Path(os.environ.get("CBRTEXT_SCALE", "build/scale"))


def saved(kind: str, command: str, n: int) -> Path:
    return FOLDER / f"{kind}-{n}.{command.replace(' --measures ', '-')}.json"


def measure(kind: str, command: str, n: int, limit: int = 900) -> None:
    """Run one command, for at most ``limit`` seconds, unless its figures are saved."""
    if (path := saved(kind, command, n)).exists():
        return
    FOLDER.mkdir(parents=True, exist_ok=True)
    options = ["--metric", "cosine"] * (kind == "embeddings") + ["-o", FOLDER / "page.html"] * (command == "report")
    probe = [sys.executable, Path(__file__).with_name("scale_probe.py"), path, str(limit), COMMANDS[command]]
    process(*probe, *command.split(), input_file(kind, n, FOLDER), *options)()


def _figures(kind: str, command: str) -> dict[int, dict]:
    return {n: json.loads(path.read_text()) for n in SIZES if (path := saved(kind, command, n)).exists()}


def _row(kind: str, command: str) -> dict:
    found, graphs = _figures(kind, command), _figures(kind, "graph")
    done = {n: figures for n, figures in found.items() if "call" in figures}
    steps = [(done[a], done[b]) for a, b in pairwise(SIZES) if {a, b} <= done.keys()]
    largest = max(done.keys() & graphs.keys(), default=None)
    return {
        "Kind": kind,
        "Command": command.replace("--measures ", ""),
        **{f"{n:,}": _cell(found.get(n)) for n in SIZES},
        "Graphs": largest and f"{done[largest]['call'] / graphs[largest]['call']:.1f}",
        "Exponent": (steps or None) and f"{math.log10(steps[-1][1]['call'] / steps[-1][0]['call']):z.1f}",
        "Memory": (steps or None) and f"{max(b['MB'] / a['MB'] for a, b in steps):.1f}",
    }


def _cell(figures: dict | None) -> str:
    if figures is None:
        return "-"
    if "call" not in figures:
        return f"over {figures['process']:.0f}"
    return f"{figures['process']:.1f} / {figures['call']:.1f} / {figures['MB']:,.0f}"


def tabulate() -> None:
    show([_row(kind, command) for kind, command in product(KINDS, COMMANDS)])


def run():
    for n, kind, command in product(SIZES, KINDS, COMMANDS):
        measure(kind, command, n)
    tabulate()
