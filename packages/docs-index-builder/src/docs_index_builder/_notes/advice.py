"""Picks out the sentences that say what to use instead."""

import re
from collections.abc import Sequence

from docs_index_core.history import Place, Replacement, sentences, strip_markup

# Matches: Call `steam()` instead.
_ADVISES = re.compile(
    r"\b(?:instead\b(?! of)|in favou?r of|superseded by|replace[ds]? (?:it |them )?(?:with|by)"
    r"|replacements?\b|alternatives?\b(?![.)])|is recommended|recommended API|preferr?(?:ed)?\b"
    r"|migrat(?:e|ing)\b|merged into|(?:can|should|may) (?:be )?(?:use|used|installed|imported)\b"
    r"|now supports? (?:subscripting|`)|continue with|now possible to use|(?:was|been) renamed to)"
    r"|(?:^|[:;,.] |just |please )use (?!of\b)",
    re.IGNORECASE,
)
# Matches: It has no direct replacement.
_DENIES = re.compile(
    r"\bno (?:\w+ )?(?:replacement|alternative)|(?:not|no longer) be used|preferred to", re.IGNORECASE
)
# Matches: Deprecated and soon to go: use `steam()`.
_LEAD_IN = re.compile(
    r"^.*(?:deprecated|removed?)\b.*?[:;,] (?:just )?(?=(?:please )?use |instead, )"
    r"|^(?:`[^`]+`(?:, | and )?)+(?:: |, (?=use ))",
    re.IGNORECASE,
)
# Matches: It is gone. (Contributed by the cook.)
_CREDIT = re.compile(r" ?\((?:Contributed|Originally|Removed|Patch|See )[^()]*\)\.?")
_MAX_READ = 2000
_MAX_SENTENCES = 2
_MAX_LENGTH = 320


def advice_start(text: str) -> int | None:
    """Where the advice in a sentence begins."""
    found = _ADVISES.search(text)
    return found.start() if found and not _DENIES.search(text) else None


def newest_advice(given: Sequence[Replacement]) -> Replacement | None:
    """The newest advice, with all the docs that give it at the same place. `given` comes oldest first."""
    cited = [(each.text, each.source) for each in given if each.source]
    keys = [(text, place.slug, place.anchor) for text, place in cited]
    same = [place for (_, place), key in zip(cited, keys, strict=True) if key == keys[-1]]
    return Replacement(keys[-1][0], same[0], tuple(place.version for place in same[1:])) if same else None


def advice_in(text: str, source: Place) -> Replacement | None:
    chosen: list[str] = []
    for sentence in sentences(_CREDIT.sub("", text[:_MAX_READ])):
        if advice_start(sentence) is not None:
            words = strip_markup(_LEAD_IN.sub("", sentence)).strip().rstrip(":")
            if not chosen or len(" ".join(chosen)) + len(words) < _MAX_LENGTH:
                chosen.append(
                    words[0].upper() + words[1:] if words.startswith(("use ", "instead")) else words
                )
    return Replacement(" ".join(chosen[:_MAX_SENTENCES]), source) if chosen else None
