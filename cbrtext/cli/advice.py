"""``cbrtext advise`` and ``cbrtext meta``."""

from pathlib import Path

import click

import cbrtext
from cbrtext.cli.options import (
    FILE,
    Data,
    Output,
    format_option,
    plugin_option,
    prints_result,
    reads_data,
    runs_cells,
    tolerance_option,
)
from cbrtext.cli.printing import note
from cbrtext.display import show_progress
from cbrtext.output import check_output

__all__ = ["advise", "meta"]


@click.command()
@click.argument("source", metavar="DATA")
@click.option(
    "--objective",
    type=click.Choice(["deletion", "accuracy", "harmonic"]),
    default="deletion",
    help="What maintenance is for.  [default: deletion]",
)
@tolerance_option
@click.option("--verify", is_flag=True, help="Cross-validate the leading options on DATA.")
@click.option("--retain", type=FILE, metavar="FILE", help="Verify, and add the outcome to your own meta case base.")
@click.option("--meta", "own", type=FILE, metavar="FILE", help="Consult your own meta case base.")
@click.option("--show", type=click.Choice(["options", "reasons"]), help="Print this table instead.")
@prints_result
@reads_data
def advise(
    source: str,
    objective: str,
    tolerance: float | None,
    verify: bool,
    retain: Path | None,
    own: Path | None,
    show: str | None,
    data: Data,
    output: Output,
) -> None:
    """Say which maintenance to run, and whether indexing will help."""
    from cbrtext.maintenance.maintaining import TOLERANCE

    output.check(source, own, retain)
    if retain:
        check_output(retain, [source])
    tolerance = TOLERANCE if tolerance is None else tolerance
    advice = cbrtext.advise(data.graph(source), objective, tolerance=tolerance, verify=verify, retain=retain, meta=own)
    if show or output.format in ("json", "csv"):
        output.write(advice.table(show) if show else advice)
    else:
        output.write_tables([advice.table("summary"), advice.table("reasons")])
    if retain:
        note(f"Retained in {retain}")


@click.group()
def meta() -> None:
    """Build a meta case base, or measure how well one advises."""


@meta.command()
@click.argument("spec", metavar="SPEC")
@click.option("-o", "--output", type=FILE, required=True, metavar="FILE", help="The meta case base, in JSON Lines.")
@click.option("--results", type=FILE, metavar="FOLDER", help="Where cells are saved.  [default: beside FILE]")
@runs_cells
@format_option
@plugin_option
def build(
    spec: str,
    output: Path,
    results: Path | None,
    jobs: int | None,
    scheduler: str | None,
    format: str,
    plugins: tuple[str, ...],
) -> None:
    """Run an experiment, and learn a meta case base from it.

    SPEC is a YAML file, or "maintenance" or "indexing". The same command resumes a run that was stopped.
    """
    check_output(output, [spec])
    folder = results or output.with_name(f"{output.stem}-results")
    with show_progress():
        base, table = cbrtext.build_meta(spec, folder, jobs=jobs, scheduler=scheduler, plugins=plugins)
    base.save(output)
    Output(format, None).write(table)
    note(f"Wrote {len(base.cases):,} meta-cases to {output}")


@meta.command()
@click.argument("path", metavar="[FILE]", type=FILE, required=False)
@prints_result
def check(path: Path | None, output: Output) -> None:
    """Score a meta case base's advice on sources that are held out.

    Without FILE, the two that come with cbrtext are scored.
    """
    from cbrtext.advice import MetaCaseBase
    from cbrtext.advice.validating import validate

    output.check(path)
    base = (
        MetaCaseBase.load(path)
        if path
        else MetaCaseBase.shipped("maintenance").with_cases(MetaCaseBase.shipped("indexing").cases)
    )
    with show_progress():
        output.write(validate(base)[1])
