"""``cbrtext plugin new`` and ``cbrtext plugin check``."""

import shlex

import click

from cbrtext.cli.options import Output, plugin_option, prints_result
from cbrtext.cli.printing import note

__all__ = ["plugin"]


@click.group()
def plugin() -> None:
    """Write a plugin, or check one."""


@plugin.command()
@click.argument("folder")
def new(folder: str) -> None:
    """Write a working plugin, with a test, in FOLDER."""
    from cbrtext.checks import write_plugin

    for path in write_plugin(folder):
        note(f"Wrote {path}")
    note(f"Try it with: cbrtext profile demo --plugin {shlex.quote(folder)}")


@plugin.command()
@click.argument("folder")
@plugin_option
@prints_result
def check(folder: str, plugins: tuple[str, ...], output: Output) -> None:
    """Try a plugin against what its manifest declares.

    FOLDER may also be the name of an installed plugin or a built-in group. The exit status is 1 if a check fails.
    """
    from cbrtext.checks import check_plugin
    from cbrtext.registry import using_plugins

    output.check(folder)
    with using_plugins(plugins):
        report = check_plugin(folder, strict=False)
    output.write(report)
    if report.failures:
        raise click.exceptions.Exit(1)
