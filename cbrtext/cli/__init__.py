"""The command line: parse, call, print. Commands import the library only when they run, so help is instant."""

from cbrtext.cli.app import cli, main

__all__ = ["cli", "main"]
