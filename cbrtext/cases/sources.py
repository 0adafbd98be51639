"""Finding what a name stands for, and reading the source of a recipe."""

import os
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from cbrtext.cases.casebase import CaseBase
from cbrtext.cases.files.content import PACKED
from cbrtext.cases.files.formats import FORMATS
from cbrtext.cases.files.reader import RECIPE_SUFFIXES, naming, read
from cbrtext.cases.files.records import Options, Records, fold
from cbrtext.cases.files.roles import build_cases
from cbrtext.cases.publishers import DOWNLOADS, FETCHERS
from cbrtext.cases.recipes import Reading, Recipe, apply_recipe, load_recipe
from cbrtext.cases.shipped import shipped_path
from cbrtext.errors import DataError, did_you_mean, listing

__all__ = ["read_name", "read_recipe", "read_source", "shipped_recipes"]

MOST_RECIPES = 32  # that build on one another
type _Chain = tuple[Path, ...]  # the recipe files that are being read, outermost first


def shipped_recipes() -> dict[str, Path]:
    """Return the file of each recipe that comes with cbrtext."""
    return {path.stem: path.resolve() for path in sorted(shipped_path().glob("*.yaml"))}


def read_recipe(path: Path, given: Reading, chain: _Chain = ()) -> CaseBase:
    """Return the case base that a recipe file describes."""
    chain = (*chain, path.resolve())
    if chain[-1] in chain[:-1]:
        raise DataError(f"The recipes form a cycle: {' -> '.join(link.name for link in chain)}.")
    if len(chain) > MOST_RECIPES:
        raise DataError(f"More than the limit of {MOST_RECIPES} recipes build on one another.")
    recipe = load_recipe(path)
    try:
        return apply_recipe(recipe, read_source(recipe, path.parent, given, chain))
    except DataError as error:
        raise DataError(f"{path.stem if chain[-1] in shipped_recipes().values() else path}: {error}") from None


def read_source(recipe: Recipe, folder: Path, given: Reading | None = None, chain: _Chain = ()) -> CaseBase:
    """Return a recipe's source, uncut. A path starts from ``folder``, and ``given`` outranks the recipe's options."""
    if not recipe.source:
        raise DataError("The recipe names no source.")
    reading = _merged(recipe.read, given or Reading())
    path = folder / os.path.expanduser(recipe.source)  # noqa: PTH111 - Path.expanduser raises on "~data.csv"
    if os.path.exists(path) or path.name != recipe.source:  # noqa: PTH110 - Path.exists raises on a long name
        return _read_path(path, reading, chain)
    return read_name(recipe.source, reading, chain, folder, recipe.published)


def read_name(
    name: str, reading: Reading, chain: _Chain = (), folder: Path = Path(), published: str | None = None
) -> CaseBase:
    """Return the shipped recipe of that name, or else what ``CBRTEXT_DATA`` holds under it."""
    if name == "demo":
        return read(name, **structs.asdict(reading))
    shipped = shipped_recipes()
    # A recipe whose source has its own name means the data.
    if name in shipped and shipped[name] not in chain[-1:]:
        return read_recipe(shipped[name], reading, chain)
    root = os.environ.get("CBRTEXT_DATA")
    if root and not (data := Path(root).expanduser()).is_dir():
        raise DataError(f"{name}: There is no such file, and CBRTEXT_DATA ({root}) is not a folder.")
    entries = [entry for entry in _entries(data) if entry.resolve() not in chain[-1:]] if root else []
    downloads = DOWNLOADS[name][0] if name in DOWNLOADS else set()
    found = _matches(entries, name, downloads)
    if len(found) > 1:
        paths = listing(map(str, found))
        raise DataError(f"CBRTEXT_DATA holds {name!r} more than once: {paths}. Keep one there, or give its path.")
    if found:
        cases = _read_download(name, found[0], reading) if _stem(found[0]) in downloads else None
        cases = cases or _read_path(found[0], reading, chain)
        source = cases.source
        return cases.with_source(replace(source, name=name, notes=(f"Read from {found[0]}.", *source.notes)))
    where = f"the folder CBRTEXT_DATA ({root or 'which is not set'})"
    advice = f"It is published as {published} - put it in {where}."
    if name in FETCHERS:
        try:
            records = FETCHERS[name]()
        except DataError as error:
            raise DataError(f"{error} {advice}") from None
        return _cases_of(records, reading)
    if published:
        raise DataError(f"No copy of {name!r} was found. {advice}")
    known = [*(entry.name for entry in folder.glob("*")), "demo", *shipped, *map(_stem, entries)]
    nor = f", and nothing of that name in {where}" if root else ""
    raise DataError(f"{name}: There is no such file or folder{nor}.{did_you_mean(name, known)}")


def _merged(own: Reading, given: Reading) -> Reading:
    """Let the given options outrank a recipe's own, even those that they only contradict."""
    chosen = {option: value for option, value in structs.asdict(given).items() if value is not None}
    if given.solution:
        own = structs.replace(own, label=None, label_separator=None)
    if given.label:
        own = structs.replace(own, solution=None)
    if own.ignore:
        used = _options(structs.replace(given, ignore=None)).names
        ignored = [own.ignore] if isinstance(own.ignore, str) else own.ignore
        own = structs.replace(own, ignore=tuple(name for name in ignored if fold(name) not in used))
    return structs.replace(own, **chosen)


def _read_path(path: Path, reading: Reading, chain: _Chain) -> CaseBase:
    if path.suffix.lower() in RECIPE_SUFFIXES and path.is_file():
        return read_recipe(path, reading, chain)
    return read(path, **structs.asdict(reading))


def _read_download(name: str, path: Path, reading: Reading) -> CaseBase | None:
    """Read a publisher's download; or nothing, if the file is in some other format and has only kept the name."""
    if path.is_file() and set(map(str.lower, path.suffixes)) & set(FORMATS) - {".txt"}:
        return None
    with naming(path):
        cases = _cases_of(DOWNLOADS[name][1](path, _options(reading)), reading)
    return cases.with_source(replace(cases.source, path=path.absolute()))


def _cases_of(records: Records, reading: Reading) -> CaseBase:
    return build_cases(records, _options(reading))


def _options(reading: Reading) -> Options:
    return Options.checked(**structs.asdict(reading))


def _entries(data: Path) -> list[Path]:
    """Return what lies in the data folder and in its sub-folders."""
    return sorted([*data.glob("[!.]*"), *data.glob("[!.]*/[!.]*")])


def _matches(entries: list[Path], name: str, downloads: Collection[str]) -> list[Path]:
    """Return the entries that go by the name; of a folder that only wraps such an entry, that entry."""
    named = [entry for entry in entries if _stem(entry) in (name.lower(), *downloads)]
    found = []
    for entry in named:
        if entry.parent not in named:
            # A class folder may share its corpus's name.
            inside = [part for part in sorted(entry.glob("[!.]*")) if part.is_file() or _stem(part) in downloads]
            found += _matches(inside, name, downloads) or [entry]
    return found


def _stem(path: Path) -> str:
    """Return a name in lower case, without the suffixes of its packing and its format."""
    name = path.name.lower()
    for suffixes in (PACKED, (*FORMATS, *RECIPE_SUFFIXES, ".tar")):
        if (suffix := os.path.splitext(name)[1]) in suffixes:  # noqa: PTH122 - quicker over many files
            name = name.removesuffix(suffix)
    return name
