"""`\\N{...}` escapes whose names came with a newer Unicode than 3.10's. This Python may not know them."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from pytokens import TokenType

from docs_index_core._syntax import features
from docs_index_core._syntax.tokens import LITERAL_TEXT, Token, TokenizedSource

_ESCAPE = re.compile(r"\\(?:\\|N\{([\w -]{1,100})\})")
_PREFIX = re.compile(r"[a-z]*", re.IGNORECASE)


def has_new_character_names(text: str) -> bool:
    return any(name.upper() in _first_versions() for name in _ESCAPE.findall(text))


def respell_character_names(source: TokenizedSource, tokens: Sequence[Token]) -> None:
    """Blanks each of them in the strings among `tokens`."""
    for string in tokens:
        if string.kind is TokenType.string:
            texts = [string]
        else:
            texts = [part for part in string.inside if part.kind in LITERAL_TEXT]
        prefix = _PREFIX.match(string.text)
        if not texts or (prefix and set(prefix[0].lower()) & {"r", "b"}):
            continue
        for escape in (
            each for text in texts for each in _ESCAPE.finditer(source.original, text.start, text.end)
        ):
            if escape[1] and (version := _first_versions().get(escape[1].upper())):
                source.note(features.character_name(escape[0], version), escape.start())
                source.blank(*escape.span())


@cache
def _first_versions() -> dict[str, str]:
    """scripts/record_character_names.py writes the table: the names, under the version that brought them."""
    versions: dict[str, str] = {}
    version = ""
    for line in Path(__file__).with_name("character_names.txt").read_text(encoding="ascii").splitlines():
        if line.startswith("#"):
            version = line.removeprefix("# ")
        else:
            versions[line] = version
    return versions
