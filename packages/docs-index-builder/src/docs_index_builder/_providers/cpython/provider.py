"""The provider for Python's own docs, which brings a vocabulary and the table of names."""

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from docs_index_builder._notes import KnownNames, derive_symbols, whats_new_headings
from docs_index_builder._providers.common_hints import common_hints
from docs_index_builder._providers.cpython.error_messages import missing_name_messages
from docs_index_builder._providers.cpython.standard_library import (
    NAME_SYNONYMS,
    SUBJECT,
    TOP_LEVEL_MODULE,
    StandardLibrary,
)
from docs_index_core import Docs, Hints, IndexWriter, Release, Version
from docs_index_core.history import Symbol

_DATA = Path(__file__).parent
# The docs describe these classes' members under a variable's name.
_REAL_OWNERS = {
    "_thread.lock": "_thread.LockType",
    "agen": "types.AsyncGeneratorType",
    "asyncio.loop": "asyncio.BaseEventLoop",
    "codeobject": "types.CodeType",
    "coroutine": "types.CoroutineType",
    "frame": "types.FrameType",
    "function": "types.FunctionType",
    "generator": "types.GeneratorType",
    "genericalias": "types.GenericAlias",
    "method": "types.MethodType",
    "traceback": "types.TracebackType",
    "xml.parsers.expat.xmlparser": "xml.parsers.expat.XMLParserType",
}


def is_python(release: Release) -> bool:
    """Whether it is a release of Python's own docs."""
    return release.project == "Python"


def as_published(release: Release) -> Release:
    """Under the version and at the address that its readers know."""
    version = ".".join(map(str, Version(release.version).numbers[:2])) or release.version
    language = "" if release.language == "en" else f"{release.language.lower().replace('_', '-')}/"
    return replace(release, version=version, base_url=f"https://docs.python.org/{language}{version}/")


def write_python(newest_first: Iterable[Docs], output: Path, labels: Mapping[str, str]) -> None:
    """The docs may still be being parsed."""
    # Loaded while the workers are busy: what follows the last page has only one core.
    library = StandardLibrary()
    # Which names are documented is for these docs to say.
    names = (replace(each, documented_as=()) if each.documented_as else each for each in library.names)
    known = known_names(library.settings.versions, names)
    all_docs: list[Docs] = []
    with IndexWriter(output, load_hints(), labels=labels) as writer:
        for docs in newest_first:
            writer.add_docs(docs)
            all_docs.insert(0, docs)
        symbols = derive_symbols(all_docs, known)
        if all(docs.release.version in known.versions for docs in all_docs):
            symbols = (_with_known_dates(each, known) for each in symbols)
        writer.add_symbols(library.with_advice(symbols))
        writer.add_whats_new(whats_new_headings(all_docs))


def _with_known_dates(symbol: Symbol, names: KnownNames) -> Symbol:
    """The table was dated from several versions' docs. So it decides, whichever of those are indexed."""
    known = names.symbols.get(symbol.name, symbol) if symbol.domain == "py" else symbol
    if (known.life, known.parameters) == (symbol.life, symbol.parameters):
        return symbol
    advice = {each.name: each.replacement for each in symbol.parameters}
    parameters = tuple(replace(each, replacement=advice.get(each.name)) for each in known.parameters)
    return replace(symbol, life=known.life, parameters=parameters)


def known_names(versions: Sequence[str], symbols: Iterable[Symbol]) -> KnownNames:
    by_name = {symbol.name: symbol for symbol in symbols}
    return KnownNames(tuple(versions), by_name, _REAL_OWNERS, shared_entries={"frozenset": "set"})


def load_hints() -> Hints:
    return replace(
        common_hints(),
        subject=SUBJECT,
        top_level_module=TOP_LEVEL_MODULE,
        name_synonyms=NAME_SYNONYMS,
        phrases=_vocabulary(),
        error_patterns={
            each: r"\g<owner>.\g<name>" if "<owner>" in each else r"\g<name>"
            for each in missing_name_messages()
        },
        **tomllib.loads((_DATA / "hints.toml").read_text("utf-8")),
    )


def _vocabulary() -> dict[str, list[str]]:
    """Each file is named for a page. A key is a Python name, or `#anchor` on that page."""
    folder = _DATA / "vocabulary"
    phrases: dict[str, list[str]] = {}
    for file in sorted(folder.rglob("*.tsv"), key=Path.as_posix):
        slug = file.relative_to(folder).as_posix().removesuffix(".tsv")
        for line in file.read_text("utf-8").splitlines():
            key, _, text = line.partition("\t")
            phrases.setdefault(slug + key if key.startswith("#") else key, []).extend(text.split("; "))
    return phrases
