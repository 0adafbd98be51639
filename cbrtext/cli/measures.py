"""``cbrtext profile`` and ``cbrtext measures``."""

import click

import cbrtext
from cbrtext.cli.options import Data, Output, ks_option, plugin_option, prints_result, reads_data
from cbrtext.cli.printing import emit
from cbrtext.display import to_json

__all__ = ["measures", "profile"]


@click.command()
@click.argument("sources", metavar="DATA...", nargs=-1, required=True)
@click.option("--measures", "names", multiple=True, metavar="A,B", help='Ids, groups, published names or "all".')
@ks_option
@click.option("--intervals", is_flag=True, help="Add 90% intervals, from random halves of the cases.")
@click.option("--baseline", is_flag=True, help="Add the mean and spread that shuffled labels give.")
@click.option("--match-size", is_flag=True, help="Cut each case base to the size of the smallest, by class.")
@click.option("--queries", metavar="DATA", help="Score these outside cases, which need no labels, against DATA.")
@click.option("--show", type=click.Choice(["classes", "cases"]), help="Print this table instead.")
@prints_result
@reads_data
def profile(
    sources: tuple[str, ...],
    names: tuple[str, ...],
    k: int | list[int] | None,
    intervals: bool,
    baseline: bool,
    match_size: bool,
    queries: str | None,
    show: str | None,
    data: Data,
    output: Output,
) -> None:
    """Measure how hard a case base is, and why.

    Several are set side by side. Options go in brackets: --measures "alignment.prop(order=3, k=5),tightness"
    """
    if show and len(sources) > 1:
        raise click.UsageError("--show takes one case base at a time.")
    if show and (intervals or baseline):
        raise click.UsageError("--intervals and --baseline describe the whole case base; leave out --show.")
    if match_size and len(sources) < 2:
        raise click.UsageError("--match-size needs two or more case bases.")
    output.check(*sources, queries)
    read = [data.graph(source) for source in sources] if match_size else []
    size = min(map(len, read), default=None)
    results = []
    for graph in read or map(data.graph, sources):
        outside = data.queries(queries, graph.cases) if queries else None
        results.append(
            cbrtext.profile(graph, names or None, k, queries=outside, intervals=intervals, baseline=baseline, size=size)
        )
    if show:
        output.write(results[0].table(show))
    elif output.format == "json":
        emit([to_json(result.to_dict()) for result in results], output.path)
    else:
        output.write(results[0] if len(results) == 1 else cbrtext.side_by_side(results))


@click.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option(
    "--kind",
    type=click.Choice(["measures", "representations", "editors", "classifiers"]),
    default="measures",
    help="What to list.  [default: measures]",
)
@plugin_option
@prints_result
def measures(names: tuple[str, ...], kind: str, plugins: tuple[str, ...], output: Output) -> None:
    """List the measures, representations, editors or classifiers.

    NAME is a group, an id or a published name, and gives those in full.
    """
    from cbrtext.registry import current_registry, using_plugins
    from cbrtext.reporting.catalogue import contributions

    output.check()
    with using_plugins(plugins):
        known = getattr(current_registry(), kind)
    groups = [
        [e for e in known.values() if e.group == name] or known.matches(name) or [known.find(name)] for name in names
    ]
    entries = [entry for group in groups for entry in group] if names else known.values()
    output.write(contributions(kind, entries, brief=output.format == "table" and not names))
