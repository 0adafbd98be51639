"""How results show themselves: as tables, in any format, with users' text kept as text."""

from cbrtext.display.progress_bar import show_progress
from cbrtext.display.result import Result
from cbrtext.display.table import FORMATS, Table, to_json

__all__ = ["FORMATS", "Result", "Table", "show_progress", "to_json"]
