"""Reads from a note's words what it is about: a symbol itself, a parameter, or one use of it."""

import re
from collections.abc import Collection, Iterator

from docs_index_core import NoteKind, VersionNote, sentences, strip_markup

_MAX_READ = 1500
_CODE = re.compile(r"`@?([\w.-]+)(?:\([^`\n]*\))?`")
_STRESSED = re.compile(r"(?<![\w*])\*(\w+)\*(?!\*)")
_WORD = re.compile(r"[\w-]+")
_THING = (
    "function|method|class|module|package|constant|attribute|property|exception|ABC|API|macro|option|type"
)

# What follows "Added in version X:" where the note is still about the symbol itself.
_ABOUT_ITS_ORIGIN = re.compile(
    rf"\[\d+\]$|\(?See\b|Previous|Formerly|Before\b|Replaces|Added under|As a provisional|This (?:{_THING}|error)\b"
    r"|\S+ (?:is|was) renamed|Renamed"
)
_ABOUT_A_USE = re.compile(r"\b(?:now|can|may|support|spelling|argument|parameter)\b", re.IGNORECASE)
_ABOUT_ITSELF = re.compile(rf"Th(?:is|e) (?:{_THING}) (?:is|was|has|only|generates|does|used|should|will)\b")
_SUBJECT = re.compile(
    rf"(?:The |Old |Use of )?(?:(?:{_THING})(?:e?s)? )?\[?`@?([\w.-]+)(?:\(\))?`(?:\]\(\S*\))?(?: (?:{_THING}|alias))?"
    r"(?: of this module)?,? (?:is|was|has|and|are|will)\b"
)
_PARTIAL = re.compile(
    r"^(?!\w*(?:hing|tring)\b)\w+ing\b|^(?:When|If|On|For|All `|The use of|Use of|Support|It is deprecated to|Non-)"
    r"|[Dd]eprecation ?[Ww]arning|\b(?:arguments?|parameters?|keywords?|syntax|signature|without|raise)\b"
    r"|can no longer|\bif `|instead of `[\w.]+\([^)]"
)

_NOUN = r"(?:parameter|argument|keyword|option|flag)"
_CLAUSE_BREAK = re.compile(r"; |, (?=deprecated|added|removed)| and (?=deprecated|removed)")
_NAMES_ONLY = re.compile(rf"(?:The )?(?:\*\w+\*(?:,| and|, and)? ?)+(?:{_NOUN}s?)?\.?$")
_ADDS = re.compile(
    rf"\b(?:[Aa]dd(?:ed|s)?|[Nn]ew)\b(?! support)(?:(?! (?:to|for|of|in|when|if|as) )[^.])*"
    rf"|[Ss]upport for (?:the )?\*[^.]*?{_NOUN}s?\b|[^.]*\* (?:[\w -]*{_NOUN}s? )?(?:w(?:as|ere)|ha(?:s|ve) been|is|are)? ?added"
)
_DEPRECATES = re.compile(
    rf"\b[Dd]eprecated? (?:the )?\*[^.]*|^(?:The |Passing )?\*[^.]*?\* (?:[\w -]*{_NOUN}s? )?(?:is|are|ha(?:s|ve) been) (?:now )?deprecated"
)
_REMOVES = re.compile(
    r"\b[Rr]emoved? (?:the )?(?:deprecated )?\*[^.]*|^[^.]*\b(?:been|was|were|is|are) (?:\w+ )?removed"
)


def body(note: VersionNote) -> str:
    """The note without its label."""
    return note.text.partition(": ")[2][:_MAX_READ]


def is_upstream(note: VersionNote) -> bool:
    """Whether it is dated by a release, and not by a distributor's patch such as `3.11.2-6+deb12u5`."""
    return not re.search(r"[+~]|-\d", note.version)


def code_names(text: str) -> list[str]:
    return _CODE.findall(text)


def is_called(name: str, mention: str) -> bool:
    return name == mention or name.endswith(f".{mention}")


def named_in(note: VersionNote, names: Collection[str]) -> list[str]:
    """Those of `names` that the note adds, deprecates or removes by name."""
    first = sentences(body(note))[0]
    if note.kind == "added":
        mentions = [] if _ABOUT_A_USE.search(first) else code_names(first) or _WORD.findall(first)[:1]
    elif _SUBJECT.match(first) and not is_partial(first):
        mentions = code_names(re.split(r" (?:is|was|has|have|are|will) ", first)[0])
    else:
        mentions = []
    return [name for name in names if any(is_called(name, mention) for mention in mentions)]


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
    topic = re.split(r",? (?:in favou?r of|because|since|which|but|as it)\b|; |: ", sentence)[0]
    return bool(_PARTIAL.search(topic) or _STRESSED.search(topic))


def parameters_in(text: str, known: Collection[str]) -> tuple[str, ...]:
    """The parameters that a note mentions, by the docs' custom in italics."""
    found = [
        word
        for word in _STRESSED.findall(text)
        if word in known or re.search(rf"\*{word}\*[^.]{{0,60}}{_NOUN}", text)
    ]
    found += [word for word in re.findall(rf"`(\w+)` {_NOUN}", text) if word in known]
    return tuple(dict.fromkeys(found))


def parameter_events(note: VersionNote, parameters: Collection[str]) -> Iterator[tuple[NoteKind, str]]:
    """Each of `parameters` that the note adds, deprecates or removes. One note may do several."""
    text = re.sub(
        r"`(\w+)`", lambda found: f"*{found[1]}*" if found[1] in parameters else found[0], body(note)
    )
    for sentence in sentences(text):
        for clause in _CLAUSE_BREAK.split(sentence):
            for kind, words in _events(note.kind, clause):
                yield from ((kind, name) for name in _STRESSED.findall(words) if name in parameters)


def _events(kind: NoteKind, clause: str) -> Iterator[tuple[NoteKind, str]]:
    if kind != "changed" and _NAMES_ONLY.match(clause):
        yield kind, clause
    elif kind in ("changed", "removed") and (found := _REMOVES.search(clause)):
        yield "removed", found[0]
    elif found := _DEPRECATES.search(clause):
        yield "deprecated", found[0]
    elif kind in ("added", "changed"):
        yield from (("added", found[0]) for found in _ADDS.finditer(clause))


def plain(note: VersionNote) -> str:
    return strip_markup(body(note))
