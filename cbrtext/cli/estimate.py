"""``cbrtext estimate``."""

import click

import cbrtext
from cbrtext.cli.options import Data, Output, prints_result, reads_data
from cbrtext.cli.printing import note

__all__ = ["estimate"]


@click.command()
@click.argument("source", metavar="DATA")
@click.option(
    "--classifiers", multiple=True, metavar="A,B", help="Those to score.  [default: svm,nb,knn,crn,randforest]"
)
@click.option("--folds", type=int, metavar="N", help="Measure every classifier on N folds, whatever that costs.")
@prints_result
@reads_data
def estimate(source: str, classifiers: tuple[str, ...], folds: int | None, data: Data, output: Output) -> None:
    """Give the accuracy to expect of each classifier on new cases."""
    output.check(source)
    result = cbrtext.estimate(data.graph(source), classifiers or None, cv=folds)
    output.write(result)
    if output.format == "csv":  # which has no room for them
        for line in result.notes:
            note(line)
