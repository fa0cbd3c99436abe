"""Finds the change behind an error that someone has pasted."""

import re

from python_docs_mcp_server._check.rules import WILDCARD, Rule, load_rules

_EXCEPTION = re.compile(r"\b(\w*(?:error|warning|exception))(?::|$)", re.MULTILINE)
_MIN_BARE_MESSAGE = 24
"""Without its class, a shorter message could be ordinary words."""


def rules_for_error(text: str) -> list[Rule]:
    """The rules whose error `text` holds, best first.

    A rule whose subject the text names too, as a traceback does, comes before one whose wording alone fits.
    """
    text = " ".join(text.lower().split())
    ranks: dict[Rule, tuple[bool, int]] = {}
    for rule in load_rules():
        for error in rule.errors:
            if known_length := _fit(error, text):
                is_named = _names_subject(rule, text, error)
                if is_named or not rule.error_is_common:
                    ranks[rule] = max(ranks.get(rule, (False, 0)), (is_named, known_length))
    best = max(ranks.values(), default=None)
    return [rule for rule, rank in ranks.items() if rank == best]


def _fit(error: str, text: str) -> int:
    """How many characters of an error's message the text repeats, or 0 if it is another error."""
    exception, _, message = error.lower().partition(": ")
    parts = message.split(WILDCARD)
    place = 0
    for part in parts:
        place = text.find(part, place)
        if place < 0:
            return 0
        place += len(part)
    known_length = sum(map(len, parts))
    if exception.rpartition(".")[2] in text:
        return known_length + 1
    return known_length if known_length >= _MIN_BARE_MESSAGE and not _EXCEPTION.search(text) else 0


def _names_subject(rule: Rule, text: str, error: str) -> bool:
    """Whether the text uses a subject as code does, `.randint` or `randint(`, and not just in the error."""
    names = {subject.lower().rpartition(".")[2] for subjects in rule.on.values() for subject in subjects}
    uses = [
        re.compile(rf"\.{name}\b|(?<![\w.]){name}\(")
        for name in names
        if name.isidentifier() and name in text
    ]
    return any(len(use.findall(text)) > len(use.findall(error.lower())) for use in uses)
