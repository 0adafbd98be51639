"""``cbrtext experiment``."""

import re
from pathlib import Path

import click

import cbrtext
from cbrtext.cli.options import FILE, Output, format_option, plugin_option, runs_cells
from cbrtext.cli.printing import note
from cbrtext.display import show_progress
from cbrtext.output import check_output

__all__ = ["experiment"]


@click.command()
@click.argument("spec", metavar="SPEC")
@click.option("-o", "--output", "folder", type=FILE, metavar="FOLDER", help="[default: NAME-results]")
@runs_cells
@format_option
@plugin_option
def experiment(
    spec: str, folder: Path | None, jobs: int | None, scheduler: str | None, format: str, plugins: tuple[str, ...]
) -> None:
    """Run measures, classifiers and editors over many case bases.

    SPEC is a YAML file, "paper" or "wide". The same command resumes a run that was stopped.
    """
    from cbrtext.evaluation.experiments import load_spec
    from cbrtext.reporting.experiments import TABLE_FILES, write_experiment

    loaded, start = load_spec(spec)
    folder = folder or Path(re.sub(r"[^\w-]+", "_", loaded.name) + "-results")
    for name in TABLE_FILES if folder.is_dir() else ():
        check_output(folder / name, [spec, *loaded.inputs(start)])
    try:
        with show_progress():
            result = cbrtext.experiment(spec, folder, jobs=jobs, scheduler=scheduler, plugins=plugins)
    except KeyboardInterrupt:
        note(f"\nStopped. The finished cells are in {folder}; the same command resumes.")
        raise click.exceptions.Exit(130) from None
    written = write_experiment(result, folder)
    Output(format, None).write(result)
    note(f"Wrote {len(written)} files to {folder}")
