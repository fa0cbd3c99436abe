"""Turns reST's inline markup into Markdown's."""

import re

_MARKUP = re.compile(
    r"``(?P<literal>.{1,400}?)``(?!`)"
    r"|(?::(?P<role>[\w:.+-]{1,40}):)?`(?P<text>[^`]{1,400})`(?P<link>__?(?!\w))?"
    r"|(?P<footnote>\[[\w#]{1,30}\])_"
    r"|\\(?P<escaped>[* ])"
)
_TITLED = re.compile(r"(.*\S)\s+<([^<>]+)>")
_PROSE_ROLES = {"ref", "doc", "term", "abbr", "dfn", "guilabel", "sup", "sub"}
_NUMBERED_ROLES = {"pep": "PEP", "rfc": "RFC", "issue": "issue", "ticket": "ticket", "doi": "DOI"}


def inline(text: str) -> str:
    return _MARKUP.sub(_markdown, text) if "`" in text or "]_" in text or "\\" in text else text


def code(text: str) -> str:
    return f"`` {text} ``" if "`" in text else f"`{text}`"


def fenced(lines: list[str], language: str = "") -> str:
    text = "\n".join(lines).strip("\n")
    longest = max(map(len, re.findall("`{3,}", text)), default=2)
    fence = "`" * (longest + 1)
    return f"{fence}{language}\n{text}\n{fence}"


def _markdown(found: re.Match[str]) -> str:
    if found["literal"]:
        return code(found["literal"].strip())
    if not (text := found["text"]):
        return found["footnote"] or found["escaped"].strip()
    role = (found["role"] or "").rpartition(":")[2]
    titled = _TITLED.fullmatch(text) if text.endswith(">") and (role or found["link"]) else None
    if found["link"]:
        if titled and "://" in titled[2]:
            return f"[{titled[1]}]({titled[2].replace(' ', '')})"
        return titled[1] if titled else text.strip("<>")
    text = titled[1] if titled else text
    if role in _NUMBERED_ROLES and not titled:
        return f"{_NUMBERED_ROLES[role]} {text}"
    if role in _PROSE_ROLES:
        return text
    if role and role != "math":
        # SQLAlchemy abbreviates its modules, as in :class:`_engine.Engine`.
        text = re.sub(r"^_[a-z]+\.(?=\w)", "", text).lstrip("!.")
    return code(text.lstrip("~.") if text.startswith("~") or re.match(r"\.[A-Z]\w+[a-z]", text) else text)
