"""``cbrtext profile`` and ``cbrtext measures``."""

import click

import cbrtext
from cbrtext.cli.options import Data, Output, k_option, plugin_option, prints_result, reads_data
from cbrtext.cli.printing import emit
from cbrtext.display import to_json

__all__ = ["measures", "profile"]


@click.command()
@click.argument("sources", metavar="DATA...", nargs=-1, required=True)
@click.option("--measures", "names", multiple=True, metavar="A,B", help='Ids, groups, published names or "all".')
@k_option
@click.option("--queries", metavar="DATA", help="Score these outside cases, which need no labels, against DATA.")
@click.option("--per", type=click.Choice(["class", "case"]), help="Give a row for each class or case.")
@prints_result
@reads_data
def profile(
    sources: tuple[str, ...],
    names: tuple[str, ...],
    k: int | None,
    queries: str | None,
    per: str | None,
    data: Data,
    output: Output,
) -> None:
    """Measure how hard a case base is, and why.

    Several are set side by side. Options go in brackets: --measures "alignment.prop(order=3, k=5),tightness"
    """
    if per and len(sources) > 1:
        raise click.UsageError("--per takes one case base at a time.")
    output.check(*sources, queries)
    outside = data.queries(queries) if queries else None
    results = [cbrtext.profile(graph, names or None, k, queries=outside) for graph in map(data.graph, sources)]
    if per:
        output.write(results[0].table({"class": "classes", "case": "cases"}[per]))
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
    """List the measures or other contributions, or those of some groups or names."""
    from cbrtext.registry import current_registry, using_plugins
    from cbrtext.reporting.catalogue import contributions

    with using_plugins(plugins):
        known = getattr(current_registry(), kind)
    groups = [
        [e for e in known.values() if e.group == name] or known.matches(name) or [known.find(name)] for name in names
    ]
    entries = [entry for group in groups for entry in group] if names else known.values()
    output.write(contributions(kind, entries, brief=output.format == "table" and not names))
