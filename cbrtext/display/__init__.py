"""How results show themselves: as tables, in any format, with users' text kept as text."""

from cbrtext.display.result import Result
from cbrtext.display.table import FORMATS, Table, to_json

__all__ = ["FORMATS", "Result", "Table", "to_json"]
