"""Turns reST's inline markup into Markdown's."""

import html
import re

from docs_index_builder._markup.knowledge import KNOWN
from docs_index_builder._text import clean, code

MARKUP = re.compile(
    r"``(?P<literal>.{1,400}?)``(?!`)"
    r"|(?::(?P<role>[\w:.+-]{1,40}):)?`(?P<text>[^`]{1,400})`(?P<link>__?(?!\w))?"
    r"|(?P<footnote>\[[\w#*]{1,30}\])_"
    r"|\\(?P<escaped>[* ])"
)
TITLED = re.compile(r"(.*\S)\s*<([^<>]+)>")
_TAG = re.compile(r"<(?:script|style)\b[^<]*|</?[a-z][^<>]*>|<!--[^<>]*-->")


def html_lines(text: str) -> list[str]:
    """The words of some HTML."""
    words = _TAG.sub("", re.sub(r"</?code>", "`", text))
    return [line.strip() for line in clean(html.unescape(words)).split("\n")]


def inline(text: str) -> str:
    return MARKUP.sub(as_markdown, text) if "`" in text or "]_" in text or "\\" in text else text


def as_markdown(found: re.Match[str]) -> str:
    if found["literal"]:
        return code(found["literal"].strip())
    if not (text := found["text"]):
        return found["footnote"] or found["escaped"].strip()
    role = (found["role"] or "").rpartition(":")[2]
    titled = TITLED.fullmatch(text) if text.endswith(">") and (role or found["link"]) else None
    if found["link"]:
        if titled and "://" in titled[2]:
            return f"[{titled[1]}]({titled[2].replace(' ', '')})"
        return titled[1] if titled else text.strip("<>")
    text = titled[1] if titled else text
    if (series := KNOWN["numbered_roles"].get(role)) and not titled:
        return f"{series} {text}"
    if role in KNOWN["roles"]["prose"]:
        return text
    if role and role != "math":
        # SQLAlchemy abbreviates its modules, as in :class:`_engine.Engine`.
        text = re.sub(r"^_[a-z]+\.(?=\w)", "", text).lstrip("!.")
    return code(text.lstrip("~.") if text.startswith("~") or re.match(r"\.[A-Z]\w+[a-z]", text) else text)
