"""Where cbrtext keeps what it can build again."""

import os
from pathlib import Path

import platformdirs

__all__ = ["cache_folder"]


def cache_folder() -> Path:
    """Return ``$CBRTEXT_CACHE`` or else the user's cache folder. It may not exist yet."""
    return Path(os.environ.get("CBRTEXT_CACHE") or platformdirs.user_cache_dir("cbrtext", appauthor=False)).expanduser()
