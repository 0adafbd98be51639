"""The public checks that any plugin should pass, and a first plugin that passes them."""

from cbrtext.checks.checking import check_plugin
from cbrtext.checks.report import CheckFailed, CheckReport
from cbrtext.checks.scaffold import write_plugin

__all__ = ["CheckFailed", "CheckReport", "check_plugin", "write_plugin"]
