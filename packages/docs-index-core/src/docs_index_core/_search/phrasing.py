"""Reads the turns of phrase that tell what an asker wants, and which of their words are their own."""

import re

from docs_index_core._search.words import VAGUE_WORDS, whole_words

_MAX_CHARS = 300
"""A turn of phrase that comes later is in a detail, and not in the question."""
_MAX_WORDS_AROUND_OR = 7

# "does wait cancel the tasks", but not "how does one cancel a task"
_ABOUT_FACT = re.compile(
    r"(?<!how )\b(?:why|does|doesn|what|which|when|should|will|vs|versus|difference)\b"
    r"|(?:^|, )(?:is|are|can|do)\b",
    re.IGNORECASE,
)
_ABOUT_CHANGE = re.compile(
    r"""\b(?: (?<!\bI\ )changed | changes\ in | changelog | release\ notes | new\ in | what.?s\ new | added
    | removed | deprecat | replace[dm] | renamed | upgrad | migrat\w+\ (?:from|to) | since
    | no\ longer | any\ ?more | gone | moved | broke\b | stopped | now\b | FutureWarning
    | (?:which|what)\ (?:\w+\ )?(?:version|release) | when\ (?:did|was) | v\d
    | cannot\ import | unexpected\ keyword | no\ attribute | no\ module\ named )""",
    re.IGNORECASE | re.VERBOSE,
)
# "without using os.system", "os.system output"
_GIVEN = re.compile(
    r"\b(?:without|instead of|alternative to|than|opposite of|(?:output|result)s? (?:of|from))"
    r" (?:using )?([\w.]*\w)"
    r"|(?<![\w.])([\w.]+) (?:output|result|alternative|replacement)\b"
)
# "send vs sendall", "between append and extend"
_ALTERNATIVES = re.compile(
    r"(?<![\w.])([\w.]+) (?:or|vs\.?|versus) ([\w.]*\w)|\bbetween ([\w.]+) and ([\w.]*\w)", re.IGNORECASE
)
_QUOTED_VALUE = re.compile(r"""(?<!\w)(?:'[^'\n]{1,60}'|"[^"\n]{1,60}")(?!\w)""")
_QUOTED_VARIABLE = re.compile(r"`(?:\w{1,60}|[\w/-]{1,60}\.[a-z]{2,4})`")
# The numbers and letters of "UTF-8", "64-bit", "f-string" and "C" are not the asker's own.
_TECHNICAL_TERM = re.compile(r"(?i)\b(?:(?:utf|base|pep|errno)[ -]?\d+|\d+[ -]bit|[a-z][ -]strings?|c)\b")


def is_about_fact(text: str) -> bool:
    return bool(_ABOUT_FACT.search(text[:_MAX_CHARS]))


def is_about_change(text: str) -> bool:
    return bool(_ABOUT_CHANGE.search(text[:_MAX_CHARS]))


def given_names(text: str) -> set[str]:
    """The names of what the asker has already."""
    return {after or before for after, before in _GIVEN.findall(_bare(text))}


def alternatives(text: str) -> tuple[str, ...]:
    """The two sides of "X or Y", if that is the question."""
    found = _ALTERNATIVES.search(_bare(text))
    # In a long question, "or" joins details and not the things to choose between.
    if not found or (" or " in found[0] and text.count(" ") > _MAX_WORDS_AROUND_OR):
        return ()
    return tuple(filter(None, found.groups()))


def incidental_words(text: str, words: list[str], *, is_translated: bool) -> frozenset[str]:
    """The words that say little: quoted values, given names, letters, small numbers and vague words.

    In English, back quotes set off the docs' names. Amid another script those stand out anyway, and back
    quotes mark the asker's variables.
    """
    quoted = _QUOTED_VALUE.findall(text) + (_QUOTED_VARIABLE.findall(text) if is_translated else [])
    found = {word for value in quoted if value.count(" ") < 2 for word in whole_words(value)}
    found.update(word for word in words if len(word) == 1 or (len(word) == 2 and word.isdigit()))
    found.update(VAGUE_WORDS.intersection(words))
    found.update(word for name in given_names(text) if "." in name for word in whole_words(name))
    return frozenset(found.difference(whole_words(" ".join(_TECHNICAL_TERM.findall(text)))))


def _bare(text: str) -> str:
    return text[:_MAX_CHARS].replace("()", "").replace("`", "")
