"""Reads what a release said against a name that later went, for the name that it points to."""

import builtins
import re
from collections.abc import Iterator, Sequence

from removals import Removal
from snapshots import Snapshot

_ALIASES = {"np": "numpy", "pd": "pandas", "pl": "polars", "mpl": "matplotlib", "plt": "matplotlib.pyplot"}
_MARKUP = re.compile(r""":(?:\w+:)?\w+:(?=`)|[`'"*~]|\(\)|\(\.\.\.\)""")
_NOUN = r"(?: (?:method|function|attribute|property|class|parameter|argument|keyword|module|namespace))*"
_TARGET = rf"(?:the )?(?:builtin |new )?\.?(?P<name>[A-Za-z_][\w.]*\w|[a-z])=?{_NOUN}"
_POINTER = re.compile(
    rf"(?:\b[Uu]se|in favou?r of|(?:renamed|moved)(?: to| as)?"
    rf"|(?:replaced|superseded) (?:by|with)|is now|alias (?:for|of)) {_TARGET}"
    r"(?: directly)?(?: instead\b(?! of)|\.(?: |$)|$| and will | in (?:version |v)?\d)"
)
_QUALIFIES = re.compile(r"(?i)\b(?:if|for|to|when|or|otherwise|either)\b")


def notices(removal: Removal, snapshots: Sequence[Snapshot]) -> Iterator[tuple[Snapshot, str]]:
    """From its warnings and docstring, latest first."""
    mentions = re.compile(rf"(?<!\w){re.escape(removal.name)}\b")
    for snapshot in reversed(snapshots[: removal.went]):
        facts = snapshot.facts(removal.owner if removal.kind == "keyword" else removal.key)
        if removal.kind == "keyword":
            texts = [facts.get("keyword_notices", {}).get(removal.name, "")]
        else:
            texts = [snapshot.warning(removal.key), facts.get("notice", "")]
        texts += filter(mentions.search, facts.get("warnings", ()))
        yield from ((snapshot, text) for text in texts if text)


def pointer(text: str) -> str | None:
    """The one name that a notice says to write, with no condition or argument."""
    text = _MARKUP.sub("", text)
    found = list(_POINTER.finditer(text))
    if len({each["name"] for each in found}) != 1 or len(re.findall(r"\b[Uu]se\b", text)) > len(found):
        return None
    clause = re.split(r"\. |; |deprecated|removed", text[: found[0].start()])[-1]
    return None if _QUALIFIES.search(clause) else found[0]["name"]


def full_name(word: str, removal: Removal, snapshot: Snapshot) -> str | None:
    """What a notice means by `word`. A name of another package is taken as it is written."""
    first, dot, rest = word.partition(".")
    word = _ALIASES.get(first, first) + dot + rest
    parts = removal.owner.split(".")
    choices = [word] * bool(dot) + [".".join([*parts[:end], word]) for end in range(len(parts), 0, -1)]
    if removal.kind == "member" and first in ("self", "X", parts[-1]):
        choices.insert(0, f"{removal.owner}.{rest}")
    name = next((each for each in choices if snapshot.reaches(each) and each != removal.key), None)
    if name in snapshot.modules and removal.kind != "module":
        return f"{name}.{removal.name}"
    is_foreign = word.partition(".")[0] not in snapshot.modules and (dot or hasattr(builtins, word))
    return name or (word if is_foreign else None)
