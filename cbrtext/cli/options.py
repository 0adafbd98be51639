"""Options that mean the same in every command, and the context in which a command runs."""

import contextlib
import functools
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cbrtext.cli.printing import emit, note
from cbrtext.cli.warm_up import starting_numba
from cbrtext.display import FORMATS, Result, Table, show_progress, to_json
from cbrtext.errors import SettingError, listing
from cbrtext.output import check_output

if TYPE_CHECKING:
    from cbrtext import CaseBase, CaseGraph

__all__ = [
    "FILE",
    "Data",
    "Output",
    "as_number",
    "folds_option",
    "format_option",
    "k_option",
    "ks_option",
    "plugin_option",
    "prints_result",
    "reads_data",
    "runs_cells",
    "scheduler_option",
    "tolerance_option",
]

type Command = Callable[..., None]

_FORMAT_OF_SUFFIX = {
    ".json": "json",
    ".jsonl": "json",
    ".ndjson": "json",
    ".csv": "csv",
    ".md": "markdown",
    ".tex": "latex",
}
# Under these names a table would be taken for a broken file of another kind.
_OTHER_FORMATS = (
    *(".xlsx", ".xls", ".ods", ".docx", ".pdf", ".png", ".svg", ".html", ".xml", ".yaml", ".yml"),
    *(".tsv", ".parquet", ".arff", ".cbrgraph", ".graphml", ".gz", ".xz", ".bz2", ".zip"),
)


FILE = click.Path(path_type=Path)

scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
plugin_option = click.option("--plugin", "plugins", multiple=True, metavar="FOLDER", help="Load a plugin. Repeatable.")
folds_option = click.option("--folds", type=int, metavar="N", help="Folds for the held-out scores.  [default: 5]")
# For commands whose -o is something other than what they print.
format_option = click.option(
    "--format", type=click.Choice(FORMATS), default="table", help="Of what is printed.  [default: table]"
)


def k_option(default: str) -> Callable[[Command], Command]:
    """Return ``-k``, with the words in which its help gives the command's default."""
    return click.option("-k", type=int, metavar="N", help=f"Number of neighbours.  [default: {default}]")


def _as_ks(context: click.Context, option: click.Parameter, text: str | None) -> int | list[int] | None:
    try:
        return None if text is None else [int(k) for k in text.split(",")] if "," in text else int(text)
    except ValueError:
        raise click.BadParameter(f"{text!r} is not a whole number, or several with commas between.") from None


ks_option = click.option("-k", metavar="K,...", callback=_as_ks, help="Number of neighbours, or several: 1,3,10.")


def as_number(context: click.Context, option: click.Parameter, text: str | None) -> int | float | None:
    """Read a whole number, a share or a percentage."""
    try:
        if text is None:
            return None
        return float(text[:-1]) / 100 if text.endswith("%") else int(text) if text.isdecimal() else float(text)
    except ValueError:
        raise click.BadParameter(f"{text!r} is neither a number nor a percentage.") from None


tolerance_option = click.option(
    "--tolerance", metavar="T", callback=as_number, help="Accuracy that may be lost.  [default: 0.005, or 0.5%]"
)


def _as_weights(context: click.Context, option: click.Parameter, text: str | None) -> dict[str, float] | None:
    try:
        pairs = [pair.rsplit("=", 1) for pair in text.split(",")] if text else []
        return {name.strip(): float(weight) for name, weight in pairs} or None
    except ValueError:
        raise click.BadParameter("write each as FEATURE=NUMBER, with commas between.") from None


_READING = {
    "text": click.option("--text", multiple=True, metavar="COLUMN", help="The text. Repeat to join several columns."),
    "label": click.option("--label", metavar="COLUMN", help="The label."),
    "label_separator": click.option("--label-separator", metavar="MARK", help="Parts several labels in one cell."),
    "solution": click.option("--solution", metavar="COLUMN", help="A text solution, in place of a label."),
    "split": click.option("--split", metavar="COLUMN", help="A given split into train and test."),
    "group": click.option("--group", metavar="COLUMN", help="Groups of cases that no fold may part."),
    "id": click.option("--id", metavar="COLUMN", help="The cases' ids."),
    "ignore": click.option("--ignore", multiple=True, metavar="A,B", help="Columns to leave out. Repeatable."),
    "nominal": click.option(
        "--nominal", multiple=True, metavar="A,B", help="Features that are categories. Repeatable."
    ),
    "sheet": click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
    "encoding": click.option("--encoding", metavar="NAME", help="For files not in UTF-8, UTF-16 or Windows-1252."),
}
_COMPARING = {
    "representation": click.option("--representation", metavar="NAME", help='For example "tfidf(min_df=2)".'),
    "metric": click.option(
        "--metric",
        metavar="NAME",
        help="cosine, gower, euclidean, jaccard or precomputed.  [default: cosine; for tables, gower]",
    ),
    "language": click.option("--language", metavar="NAME", help="For stems and stop words.  [default: english]"),
    "stop_words": click.option(
        "--drop-stop-words/--keep-stop-words", "stop_words", default=None, help="[default: keep]"
    ),
    "stem": click.option("--stem/--no-stem", default=None, help="Reduce words to stems.  [default: stem]"),
    "strip": click.option("--strip", flag_value=True, default=None, help="Drop mail headers, quotes and signatures."),
    "min_df": click.option("--min-df", type=int, metavar="N", help="Keep terms that N texts have.  [default: 1]"),
    "weights": click.option(
        "--weights", metavar="A=2,B=0.5", callback=_as_weights, help="Weights of a table's features."
    ),
    "seed": click.option("--seed", type=int, metavar="N", help="Decides ties and samples.  [default: 0]"),
}
_jobs_option = click.option("--jobs", type=int, metavar="N", help="Number of threads.  [default: every core]")


@dataclass(frozen=True)
class Data:
    """How to read case bases and compare their cases."""

    reading: dict[str, Any]
    comparing: dict[str, Any]

    def cases(self, source: str) -> CaseBase:
        """Read a case base, and say what reading it involved."""
        from cbrtext.cases import read

        cases = read(source, **self.reading)
        _note_reading(cases)
        return cases

    def cases_or_saved(self, source: str) -> CaseBase | CaseGraph:
        """Open a saved graph with the settings that it has, or else read a case base."""
        from cbrtext.cases.files.parts import is_saved_graph

        if not is_saved_graph(source):
            return self.cases(source)
        from cbrtext.cases.files.reader import naming
        from cbrtext.cases.files.records import Options
        from cbrtext.cases.files.saved_cases import check_reading
        from cbrtext.graph import read_graph

        graph = read_graph(source)
        with naming(Path(source)):
            check_reading(graph.cases, Options.checked(**self.reading))
        _note_reading(graph.cases)
        return graph

    def queries(self, source: str, like: CaseBase) -> CaseBase:
        """Read outside cases as a case base was read, and say what that involved."""
        from cbrtext.cases.files.reader import read_queries

        queries = read_queries(source, like, **self.reading)
        _note_reading(queries)
        return queries

    def graph(self, source: str) -> CaseGraph:
        """Open a saved graph, or read a case base and return its graph before any search."""
        with starting_numba() if source.endswith((".xz", ".gz", ".bz2")) else contextlib.nullcontext():
            cases = self.cases_or_saved(source)
        from cbrtext.graph import as_graph

        return as_graph(cases, **self.comparing)


def _note_reading(cases: CaseBase) -> None:
    used = [f"{role} {listing(cases.source.columns_of(role))}" for role in cases.source.columns]
    for line in [f"Columns used: {'; '.join(used)}."] * bool(used) + list(cases.source.notes):
        note(f"{cases.source.name}: {line}")


def reads_data(command: Command) -> Command:
    """Add the options for reading and comparing cases, which the command receives as ``data``."""

    @functools.wraps(command)
    def run(*, plugins: tuple[str, ...], jobs: int | None, **arguments: Any) -> None:
        from cbrtext.parallel import using_threads
        from cbrtext.registry import using_plugins

        reading = {name: arguments.pop(name) or None for name in _READING}
        data = Data(reading, {name: arguments.pop(name) for name in _COMPARING})
        with using_threads(jobs), using_plugins(plugins), show_progress():
            command(data=data, **arguments)

    return _with_options(run, *_READING.values(), *_COMPARING.values(), plugin_option, _jobs_option)


@dataclass(frozen=True)
class Output:
    """Where a result goes, and in what format."""

    format: str
    path: Path | None

    def check(self, *inputs: str | Path | None, also: Collection[str] = ()) -> None:
        """Refuse an output that cannot or must not be written; ``also`` are endings that the command writes itself."""
        if not self.path:
            return
        check_output(self.path, filter(None, inputs))
        if self.path.suffix.lower() in set(_OTHER_FORMATS) - set(also):
            endings = ", ".join(_FORMAT_OF_SUFFIX)
            raise SettingError(f"Cannot write {self.path}: end its name in one of {endings} or .txt.")

    def write(self, result: Result | Table) -> None:
        """Write a result as one JSON object or as its main table."""
        if isinstance(result, Result) and self.format == "json":
            emit([to_json(result.to_dict())], self.path)
        else:
            emit([(result.table() if isinstance(result, Result) else result).render(self.format)], self.path)

    def write_tables(self, tables: Iterable[Table]) -> None:
        """Write tables with a blank line between them."""
        emit(["\n\n".join(table.render(self.format) for table in tables)], self.path)


def prints_result(command: Command) -> Command:
    """Add ``--format`` and ``-o``, which the command receives as ``output``."""

    @functools.wraps(command)
    def run(*, format: str | None, output: Path | None, **arguments: Any) -> None:
        implied = _FORMAT_OF_SUFFIX.get(output.suffix.lower()) if output else None
        command(output=Output(format or implied or "table", output), **arguments)

    return _with_options(
        run,
        click.option("--format", type=click.Choice(FORMATS), help="[default: by the name of -o, or else table]"),
        click.option("-o", "--output", type=FILE, metavar="FILE", help="Write to a file."),
    )


def runs_cells(command: Command) -> Command:
    """Give a command the options that say where an experiment's cells are run."""
    return _with_options(
        command,
        click.option("--jobs", type=int, metavar="N", help="Number of worker processes.  [default: every core]"),
        scheduler_option,
    )


def _with_options(command: Command, *options: Callable[[Command], Command]) -> Command:
    return functools.reduce(lambda decorated, option: option(decorated), reversed(options), command)
