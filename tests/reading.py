"""Reading a file that a test spells out."""

import tempfile
from pathlib import Path

from cbrtext.cases import read


def load(name, content, **options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read(path, **options)


def pairs(cases):
    return list(zip(cases.data, cases.labels.tolist(), strict=True))
