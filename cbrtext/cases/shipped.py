"""Where the recipes, specs, calibration and meta case bases that come with cbrtext lie."""

from importlib import resources
from pathlib import Path

__all__ = ["shipped_path"]


def shipped_path(*parts: str) -> Path:
    """Return the folder of the shipped case bases, or a path inside it."""
    return Path(str(resources.files("cbrtext.casebases")), *parts)
