"""``cbrtext compare``."""

import click

import cbrtext
from cbrtext.cli.options import Data, Output, folds_option, ks_option, prints_result, reads_data
from cbrtext.cli.printing import note

__all__ = ["compare"]


@click.command()
@click.argument("source", metavar="DATA")
@click.option("--representations", multiple=True, metavar="A,B", help="Those to rank.  [default: a list for the data]")
@click.option("--metrics", multiple=True, metavar="A,B", help="Those to rank.  [default: a list for the data]")
@ks_option
@folds_option
@click.option("--sample", type=int, metavar="N", help="Test on at most this many cases.  [default: 5,000]")
@click.option("--show", type=click.Choice(["ranking", "representations"]), help="Print every row, or the best of each.")
@prints_result
@reads_data
def compare(
    source: str,
    representations: tuple[str, ...],
    metrics: tuple[str, ...],
    k: int | list[int] | None,
    folds: int | None,
    sample: int | None,
    show: str | None,
    data: Data,
    output: Output,
) -> None:
    """Rank representations, metrics and k by held-out kNN accuracy.

    k is 1, 3, 10 and 30 unless you name others. What --representation and --metric name joins the others.
    """
    from cbrtext.evaluation.comparing import MOST_TESTED

    output.check(source)
    sample = MOST_TESTED if sample is None else sample
    cases = data.cases_or_saved(source)
    result = cbrtext.compare(cases, representations, metrics, k, cv=folds, sample=sample, **data.comparing)
    output.write(result.table(show) if show else result)
    if output.path or output.format in ("csv", "json"):  # other tables carry these beneath them
        for line in result.remarks():
            note(line)
