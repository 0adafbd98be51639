"""Running an experiment: on this machine's cores, or on a Dask cluster."""

import contextlib
import contextvars
import os
import threading
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from cbrtext.evaluation.experiments.cells import Cell, Figures, run_cell
from cbrtext.evaluation.experiments.items import items_of, representation_key, with_full_names
from cbrtext.evaluation.experiments.result import Experiment, Row
from cbrtext.evaluation.experiments.spec import Spec, load_spec
from cbrtext.evaluation.experiments.store import Store, cell_name, fingerprint
from cbrtext.evaluation.experiments.tasks import Task, tasks_of
from cbrtext.graph.cluster import dask_client
from cbrtext.parallel import thread_count, using_threads
from cbrtext.progress import track
from cbrtext.registry import Plugins, current_registry, using_plugins

__all__ = ["experiment"]


def experiment(
    spec: str | os.PathLike[str] | Mapping[str, Any] | Spec | tuple[Spec, Path],
    folder: str | os.PathLike[str] | None = None,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    plugins: Plugins = None,
) -> Experiment:
    """Run case bases x representations x trials, each with the spec's measures, classifiers and editors.

    Parameters
    ----------
    spec : path, name or mapping
        A YAML file, the name of one that comes with cbrtext, such as ``"paper"``, or the same as plain data.
    folder : path, optional
        Where each finished cell is saved. Run again with it, and only what is missing or has changed is computed.
    jobs : int, optional
        The number of worker processes, which never changes a result. The default is one for each core.
    scheduler : str, optional
        The address of a Dask scheduler, whose workers have cbrtext installed.
    """
    loaded, start = load_spec(spec)
    with using_threads(jobs), using_plugins(loaded.plugin_folders(start)), using_plugins(plugins):
        # Workers are told of every plugin folder in force, however it was given.
        folders = tuple(str(place.path.parent) for place in current_registry().manifests if not place.installed)
        loaded = with_full_names(msgspec.structs.replace(loaded, plugins=folders), start)
        plan = _Plan(loaded, tasks_of(loaded, start), None if folder is None else Path(folder), loaded.inputs(start))
        with _workers(scheduler) as run:
            for number, figures in track(run(plan.jobs()), "Running cells", plan.n_cells):
                plan.finish(number, figures)
    return Experiment(loaded, tuple(plan.rows()))


class _Plan:
    """The cells in a fixed order, and what is known of each."""

    def __init__(self, spec: Spec, tasks: list[Task], folder: Path | None, inputs: list[Path]) -> None:
        self._spec, self._tasks, self._items = spec, tasks, items_of(spec)
        self._store = Store(folder, inputs)
        self.n_cells = len(tasks) * len(spec.representations) * spec.trials
        self._cells: list[tuple[Row, str, dict[str, Figures]]] = []

    def jobs(self) -> Iterator[tuple[int, Cell | None]]:
        """Yield each cell's number, with the work that it still needs."""
        spec = self._spec
        for task in self._tasks:
            cases = task.cut()
            cases = cases.with_source(replace(cases.source, records=None))
            data = fingerprint(cases)
            for representation in spec.representations:
                steps = representation_key(cases, representation, spec.metric)
                for trial in range(spec.trials):
                    described = msgspec.json.encode([data, steps, spec.metric, spec.split, spec.seed + trial]).decode()
                    known = self._store.load(described)
                    row = Row(task.name, task.source, len(cases), len(cases.classes), representation, trial)
                    self._cells.append((row._replace(cell=cell_name(described)), described, known))
                    missing = tuple(item for item in self._items if item.key not in known)
                    yield (
                        len(self._cells) - 1,
                        Cell(spec, cases, representation, trial, missing, 1) if missing else None,
                    )

    def finish(self, number: int, figures: dict[str, Figures]) -> None:
        """Record and save what a worker found."""
        _, described, known = self._cells[number]
        if figures:
            known |= figures
            self._store.save(described, figures)

    def rows(self) -> Iterator[Row]:
        """Yield the tidy table."""
        for row, _, known in self._cells:
            for item in self._items:
                for quantity, value in known[item.key].items():
                    outcome: dict[str, Any] = {"undefined": value} if isinstance(value, str) else {"value": value}
                    yield row._replace(editor=item.editor, name=item.name, quantity=quantity, **outcome)


def _run(number: int, cell: Cell | None) -> tuple[int, dict[str, Figures]]:
    return number, run_cell(cell) if cell else {}


@contextlib.contextmanager
def _workers(scheduler: str | None) -> Iterator[Any]:
    """Yield a function that runs jobs, and gives their results as they finish."""
    import joblib

    with contextlib.ExitStack() as stack:
        # joblib replaces a worker that has grown by 300 MB, as compiling makes it, and loses no cell by that.
        stack.enter_context(warnings.catch_warnings())
        warnings.filterwarnings("ignore", "A worker stopped while some jobs")
        if scheduler:
            stack.enter_context(dask_client(scheduler))
            stack.enter_context(joblib.parallel_config(backend="dask"))
        # One cell to a batch, or a batch that grew on saved cells would delay the saving of new ones.
        run = joblib.Parallel(-1 if scheduler else thread_count(), return_as="generator_unordered", batch_size=1)
        earlier = set(threading.enumerate())
        try:
            yield lambda jobs: run(joblib.delayed(_run)(*job) for job in _in_this_context(jobs))
        except BaseException:
            # joblib does not wait for the thread that frees its semaphores, and warns of a leak if Python exits first.
            for thread in set(threading.enumerate()) - earlier:
                if thread.name == "QueueFeederThread":
                    thread.join(1)
            raise


def _in_this_context(jobs: Iterator[Any]) -> Iterator[Any]:
    """Keep the plugins in force, though joblib draws later jobs on a thread of its own."""
    context = contextvars.copy_context()
    return iter(lambda: context.run(next, jobs, None), None)
