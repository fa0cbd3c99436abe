"""Puts a query into English, word for word, with the glossaries in `languages/`."""

import re
import unicodedata
from functools import cache
from typing import NamedTuple

from docs_index_core._search.languages import glossary_lines, query_languages

_LATIN_WORD = re.compile(r"[A-Za-z0-9_\u00c0-\u024f]+")
_FOREIGN_WORD = re.compile(r"[^\W\x00-\u024f]+")
_GREEK_LETTER = re.compile(r"(?<!\S)[\u03b1-\u03c9](?!\S)")
"""Alone, it stands for its name: `math.tau`."""
_MAX_UNKNOWN_SHARE, _MAX_UNKNOWN_PARTS = 0.25, 2
_QUOTED = re.compile(r"""`[^`\n]{1,80}`|"[^"\n]{1,80}"|(?<![A-Za-z])'[^'\n]{1,80}'""")


class Translation(NamedTuple):
    text: str
    language: str | None = None
    """None if no glossary had any of it."""
    unknown: tuple[str, ...] = ()
    """The parts that no glossary has."""
    latin_words: tuple[str, ...] = ()
    """The words in Latin letters that stood, unquoted, amid those that were translated."""


def translate(text: str) -> Translation:
    """By the glossary that leaves least of it unknown. Quoted text stays as it is."""
    text = _GREEK_LETTER.sub(lambda letter: unicodedata.name(letter[0]).split()[-1].lower(), text)
    if _QUOTED.sub("", text).isascii():
        return Translation(text)
    text = unicodedata.normalize("NFKC", text)
    translations = (_glossary(language).translate(text) for language in query_languages()[1:])
    best = min(translations, key=lambda each: len("".join(each.unknown)))
    # A language that shares its script with another is misread by that one's glossary.
    foreign = _FOREIGN_WORD.findall(_QUOTED.sub(" ", text))
    share = len("".join(best.unknown)) / (len("".join(foreign)) or 1)
    if len(best.unknown) > _MAX_UNKNOWN_PARTS and share > _MAX_UNKNOWN_SHARE:
        return Translation(_FOREIGN_WORD.sub(" ", text), None, tuple(foreign))
    return best


class _Glossary:
    def __init__(self, language: str, lines: list[str]) -> None:
        self._language = language
        self._english = {term.lower(): words for term, _, words in (line.partition("\t") for line in lines)}
        self._longest: dict[str, int] = {}
        for term in self._english:
            self._longest[term[:1]] = max(len(term), self._longest.get(term[:1], 0))

    def translate(self, text: str) -> Translation:
        parts: list[str] = []
        unknown: list[str] = []
        latin: list[str] = []
        position = phrase_start = unknown_end = 0
        is_understood = False
        while position < len(text):
            if term := self._term_at(text, position):
                english = self._english[term.lower()]
                if "{}" in english:
                    english = english.replace("{}", "".join(parts[phrase_start:]))
                    del parts[phrase_start:]
                parts.append(f" {english} ")
                phrase_start = phrase_start if english else len(parts)
                is_understood = is_understood or term.isalnum()
            elif quoted := _QUOTED.match(text, position):
                parts.append(term := quoted[0])
            elif word := _LATIN_WORD.match(text, position):
                parts.append(term := word[0])
                latin.append(term)
            elif _FOREIGN_WORD.match(term := text[position]):
                unknown.append(unknown.pop() + term if unknown and unknown_end == position else term)
                unknown_end = position + 1
                parts.append(" ")
            else:
                parts.append(term)
            position += len(term)
        if not is_understood:
            return Translation("".join(parts), None, tuple(unknown))
        return Translation("".join(parts), self._language, tuple(unknown), tuple(latin))

    def _term_at(self, text: str, start: int) -> str:
        """The longest term that starts here, unless it is only part of a word."""
        for end in range(min(start + self._longest.get(text[start].lower(), 0), len(text)), start, -1):
            if text[start:end].lower() in self._english and not _is_inside_word(text, end):
                return text[start:end]
        return ""


def _is_inside_word(text: str, position: int) -> bool:
    """Scripts of wide characters have no spaces, so there a word may end anywhere."""
    pair = text[position - 1 : position + 1]
    return len(pair) == 2 and pair.isalnum() and "W" not in map(unicodedata.east_asian_width, pair)


@cache
def _glossary(language: str) -> _Glossary:
    return _Glossary(language, glossary_lines(language))
