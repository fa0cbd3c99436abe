"""Reads from a note's words what it is about: a symbol itself, a parameter, or one use of it."""

import re
from collections.abc import Collection, Iterator

from docs_index_core.history import NoteKind, VersionNote, sentences

_MAX_READ = 1500
# Matches: Call `boil()` or `@kitchen.timer`.
_CODE = re.compile(r"`@?([\w.-]+)(?:\([^`\n]*\))?`")
# Matches: The *lid* is optional.
_STRESSED = re.compile(r"(?<![\w*])\*(\w+)\*(?!\*)")
_WORD = re.compile(r"[\w-]+")
_THING = (
    r"(?i:function|method|class|module|package|constant|attribute|property|exception|error|ABC|API|macro"
    r"|option|type|alias|decorator)"
)
# Matches: It will be removed in version 4.0.
_PLAN = re.compile(r"(?:will be removed|for removal) in (?:Python |version )?(\d+\.\d+)")

# What follows "Added in version X:" where the note is still about the symbol itself.
# Matches: Formerly called `simmer()`.
_ABOUT_ITS_ORIGIN = re.compile(
    rf"\[\d+\]$|\(?See\b|Previous|Formerly|Before\b|Replaces|Added under|As a provisional|This {_THING}\b"
    r"|\S+ (?:is|was) renamed|Renamed"
)
# Matches: Soup can now be boiled too.
_ABOUT_A_USE = re.compile(r"\b(?:now|can|may|support|spelling|argument|parameter)\b", re.IGNORECASE)
# Matches: This function is of no use with induction hobs.
_ABOUT_ITSELF = re.compile(rf"Th(?:is|e) {_THING} (?:is|was|has|only|generates|does|used|should|will)\b")
# Matches: The `boil()` function is deprecated.
_SUBJECT = re.compile(
    rf"(?:The |Old )?(?:undocumented )?(?:{_THING}(?:e?s)? )?\[?`[^`]+`(?:\]\(\S*\))?"
    r"(?: \w+)??(?: of this module)?"
    r"(?:\.$|, \[?`| (?:is(?! recommended| preferred)|was|has|and|are|will)\b)"
)
# Matches: Passing an empty pot is deprecated.
_PARTIAL = re.compile(
    r"^(?!\w*(?:hing|tring)\b)\w+ing\b"
    r"|^(?:When|If|On|For|All `|The use of|Use of|Support|Ability|It is deprecated to|Non-)"
    rf"|^The (?:[^\s`]+ )*?(?!{_THING} )[^\s`]+ (?:is|are) (?:now )?deprecated"
    r"|[Dd]eprecation ?[Ww]arning"
    r"|\b(?:arguments?|parameters?|keywords?|syntax|signature|without|raise[ds]?)\b"
    r"|can no longer|\bif `|instead of `[\w.]+\([^)]"
)
# Matches: It is deprecated because it burns the soup.
_END_OF_TOPIC = re.compile(r",? (?:in favou?r of|because|since|which|but|as it)\b|; |: ")

_NOUN = r"(?:parameter|argument|keyword|option|flag)"
# Matches: Added *lid* and deprecated *cover*.
_CLAUSE_BREAK = re.compile(
    r"; |, (?=deprecated |added|removed)(?!deprecated (?:in|since))| and (?=deprecated|removed)"
)
# Matches: The *lid* and *salt* parameters.
_NAMES_ONLY = re.compile(rf"(?:The )?(?:\*\w+\*(?:,| and|, and)? ?)+(?:{_NOUN}s?)?\.?$")
_SUBJECT_NAMES = rf"\*\w+\*(?:(?:,| and|, and) \*\w+\*)*(?: (?!as )(?:[\w-]+ ){{0,2}}{_NOUN}s?)?"
# Matches: Added the *lid* parameter.
_ADDS = re.compile(
    r"\b(?:[Aa]dd(?:ed|s)?|[Nn]ew)\b(?! support)(?:(?! (?:to|for|of|in|when|if|as) )[^.])*"
    rf"|(?:[Ss]upport for|now (?:accepts|supports|takes)) (?:an? |the |optional )*\*[^.]{{0,80}}?{_NOUN}s?\b"
    rf"|{_SUBJECT_NAMES} (?:(?:was|were|has been|have been|is|are) )?added"
)
# Matches: The *cover* argument is deprecated.
_DEPRECATES = re.compile(
    rf"\b[Dd]eprecated? (?:the )?{_SUBJECT_NAMES}"
    rf"|^(?:The )?{_SUBJECT_NAMES} (?:is|are|has been|have been) (?:now )?deprecated"
)
# Matches: The *cover* parameter has been removed.
_REMOVES = re.compile(
    rf"\b[Rr]emoved? (?:the )?(?:deprecated )?{_SUBJECT_NAMES}"
    rf"|^(?:The )?(?:\w+ |keyword argument )?{_SUBJECT_NAMES}(?:, .{{0,80}},)?"
    r" (?:has been|have been|was|were|is|are) (?:\w+ )?removed"
)


def body(note: VersionNote) -> str:
    """The note without its label."""
    return note.text.partition(": ")[2][:_MAX_READ]


def is_upstream(note: VersionNote) -> bool:
    """Whether it is dated by a release, and not by a distributor's patch such as `3.11.2-6+deb12u5`."""
    return not re.search(r"[+~]|-\d", note.version)


def planned_removal(text: str) -> str | None:
    found = _PLAN.search(text)
    return found[1] if found else None


def code_names(text: str) -> list[str]:
    return _CODE.findall(text)


def is_called(name: str, mention: str) -> bool:
    return name == mention or name.endswith(f".{mention}")


def subjects(note: VersionNote) -> list[str]:
    """The names that a note adds, deprecates or removes, as it writes them."""
    first = sentences(body(note))[0]
    if note.kind == "added":
        return [] if _ABOUT_A_USE.search(first) else code_names(first) or _WORD.findall(first)[:1]
    if note.kind != "changed" and _SUBJECT.match(first) and not is_partial(first):
        return code_names(re.split(r" (?:is|was|has|have|are|will) ", first)[0])
    return []


def is_whole(note: VersionNote) -> bool:
    """Whether a note that names no symbol is about all of the entry that it stands in."""
    text = body(note)
    if note.kind == "changed" or note.position == "inside":
        return False
    if note.kind == "added":
        return not text or bool(_ABOUT_ITS_ORIGIN.match(text))
    first = sentences(text)[0]
    return bool(_ABOUT_ITSELF.match(first)) or not (is_partial(first) or _SUBJECT.match(first))


def is_partial(sentence: str) -> bool:
    """Whether a sentence deprecates or removes one way of using something."""
    topic = _END_OF_TOPIC.split(sentence[:_MAX_READ])[0]
    return bool(_PARTIAL.search(topic) or _STRESSED.search(topic))


def parameters_in(text: str, known: Collection[str]) -> tuple[str, ...]:
    """The parameters that a note mentions, by the docs' custom in italics."""
    found = [
        word[1]
        for word in _STRESSED.finditer(text)
        if word[1] in known
        or text.endswith("keyword argument ", 0, word.start())
        or (re.search(_NOUN, text[word.end() : word.end() + 50]) and word[1].islower())
    ]
    found += [word for word in re.findall(rf"`(\w+)` {_NOUN}", text) if word in known]
    return tuple(dict.fromkeys(found))


def parameter_events(note: VersionNote, parameters: Collection[str]) -> Iterator[tuple[NoteKind, str]]:
    """Each of `parameters` that the note adds, deprecates or removes. One note may do several."""
    text = re.sub(r"`(\w+)`", lambda code: f"*{code[1]}*" if code[1] in parameters else code[0], body(note))
    for clause in (clause for sentence in sentences(text) for clause in _CLAUSE_BREAK.split(sentence)):
        for kind, words in _events(note.kind, clause):
            for name in _STRESSED.findall(words):
                if name in parameters:
                    yield kind, name


def _events(kind: NoteKind, clause: str) -> Iterator[tuple[NoteKind, str]]:
    if kind != "changed" and _NAMES_ONLY.match(clause):
        yield kind, clause
    elif kind in ("changed", "removed") and (found := _REMOVES.search(clause)):
        yield "removed", found[0]
    elif found := _DEPRECATES.search(clause):
        yield "deprecated", found[0]
    elif kind in ("added", "changed"):
        for words in _ADDS.findall(clause):
            yield "added", words
