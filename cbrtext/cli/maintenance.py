"""``cbrtext maintain``."""

from pathlib import Path

import click

import cbrtext
from cbrtext.cli.options import (
    FILE,
    Data,
    Output,
    as_number,
    folds_option,
    format_option,
    k_option,
    reads_data,
    tolerance_option,
)
from cbrtext.cli.printing import note
from cbrtext.output import check_output

__all__ = ["maintain"]


@click.command()
@click.argument("source", metavar="DATA")
@click.option(
    "--algorithm", default="auto", metavar="NAME", help='auto (the default), an editor, "a>b" or a YAML file.'
)
@tolerance_option
@click.option("--size", metavar="N", callback=as_number, help="Cases for auto to keep: a number, or a share (25%).")
@k_option("3")
@folds_option
@click.option("--evaluate/--no-evaluate", default=True, help="Score the edit on held-out cases.  [default: evaluate]")
@click.option("-o", "--output", type=FILE, metavar="FILE", help="The survivors: .csv, .tsv, .jsonl, .parquet, .arff.")
@click.option("--removed", type=FILE, metavar="FILE", help="The removed cases.  [default: NAME.removed.csv beside -o]")
@click.option("--show", type=click.Choice(["classes", "removed", "curve"]), help="Print this table instead.")
@format_option
@reads_data
def maintain(
    source: str,
    algorithm: str,
    tolerance: float | None,
    size: float | None,
    k: int | None,
    folds: int | None,
    evaluate: bool,
    output: Path | None,
    removed: Path | None,
    show: str | None,
    format: str,
    data: Data,
) -> None:
    """Find the cases that can go, and what that costs.

    -o FILE writes the survivors; the input is never changed. To list the editors: cbrtext measures --kind editors
    """
    from cbrtext.cases.files.writer import split_name
    from cbrtext.maintenance.maintaining import TOLERANCE
    from cbrtext.maintenance.result import check_outputs

    searching = algorithm == "auto" and size is None
    if not searching and (tolerance is not None or show == "curve"):
        raise click.UsageError("--tolerance and --show curve are for the algorithm auto, without --size.")
    if output:
        beside = output.with_name(f"{split_name(output)[0]}.removed.csv")
        removed = removed or beside
    for path in filter(None, [output, removed]):
        check_output(path, filter(None, [source]))
    graph = data.graph(source)
    check_outputs(graph.cases, output, removed)
    tolerance = TOLERANCE if tolerance is None else tolerance
    result = cbrtext.maintain(graph, algorithm, tolerance=tolerance, size=size, k=k, cv=folds, evaluate=evaluate)
    _print(result, show, format)
    result.write(output, removed)
    for path in filter(None, [output, removed]):
        note(f"Wrote {path}")
    if not output:
        note(f"To write the {len(result.kept):,} survivors, add -o FILE (.csv, .tsv, .jsonl, .parquet or .arff).")


def _print(result: cbrtext.Maintenance, show: str | None, format: str) -> None:
    screen = Output(format, None)
    if format == "json" and not show:
        screen.write(result)
    else:
        # A CSV holds one table.
        names = [show] if show else ["summary"] if format == "csv" else ["summary", "classes"]
        tables = [result.table(name) for name in names]
        if format == "table":  # the terminal gets these notes below
            tables[0].notes = tuple(line for line in tables[0].notes if line not in result.notes)
        screen.write_tables(tables)
    for line in result.notes:
        note(line)
