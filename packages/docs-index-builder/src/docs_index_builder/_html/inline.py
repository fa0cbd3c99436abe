"""Inline HTML to Markdown, and the choice of which link targets are worth their tokens."""

import posixpath
import re
from urllib.parse import unquote

from docs_index_builder._html.dom import Element, plain_text, raw_text, squeeze
from docs_index_builder._text import code

COUNTER_ID = re.compile(r"(?:index-|id)\d+")
"""Ids that docutils numbers in page order, so that they shift from one release to the next."""

INVISIBLE = frozenset({"script", "style", "template", "button"})

_CODE = frozenset({"code", "kbd", "samp", "tt"})
_EMPHASIS = {"em": "*", "i": "*", "cite": "*", "strong": "**", "b": "**"}
_EXTERNAL = re.compile(r"[a-zA-Z][\w+.-]*:|//")
# The text of these links is all that a reader needs to find the target.
_SELF_NAMING = re.compile(r"\**(?:PEP |RFC |bpo-|gh-|CVE|CWE|https?:|\w+\(\d\w*\)|Lib/)", re.IGNORECASE)


def split_target(href: str, folder: str = "") -> tuple[str, str]:
    """The slug and anchor of a relative address. The slug is empty for the same page."""
    path, _, anchor = href.partition("#")
    if path:
        path = f"{path}index" if path.endswith("/") else path.removesuffix(".html")
        path = posixpath.normpath(posixpath.join(folder, unquote(path)))
    return path, unquote(anchor)


class InlineWriter:
    """Writes the running text of one page, and records the places that it links to."""

    def __init__(self, slug: str) -> None:
        self.links: set[tuple[str, str]] = set()
        self.keeps_every_link = False
        self._slug = slug
        self._folder = posixpath.dirname(slug)
        self._targets: dict[str, tuple[str, str]] = {}

    def line(self, element: Element) -> str:
        """The element's content on one line."""
        return squeeze(self._content(element))

    def element(self, element: Element) -> str:
        """The element itself, without its tail."""
        tag = str(element.tag)
        if tag in _CODE:
            return code(plain_text(element))
        if tag == "a":
            return self._link(element)
        if tag in _EMPHASIS:
            text = self._content(element)
            words, mark = text.strip(), _EMPHASIS[tag]
            return text.replace(words, f"{mark}{words}{mark}") if words else text
        if tag == "span":
            return self._content(element)
        if tag == "sup":
            return f"^{self._content(element)}"
        if tag == "img":
            return f" [image: {alt}] " if (alt := element.get("alt")) else ""
        if tag == "svg":
            return f" {' '.join(element.itertext())} "
        if tag in ("br", "p", "div", "li"):
            return f" {self._content(element)} "
        return "" if tag in INVISIBLE else self._content(element)

    def _content(self, element: Element) -> str:
        text = element.text or ""
        for child in element:
            text += self.element(child)
            if tail := child.tail:
                text += tail
        return text

    def _link(self, link: Element) -> str:
        style, href = link.get("class", ""), link.get("href")
        if "headerlink" in style:
            return ""
        if "footnote-reference" in style:
            return f"[{raw_text(link).strip('[]')}]"
        text = self._content(link)
        if not href or href == "#" or not text.strip():
            return text
        if _EXTERNAL.match(href):
            names_itself = text == href or (_SELF_NAMING.match(text) and not self.keeps_every_link)
            return text if names_itself or href.startswith("mailto:") else f"[{text}]({href})"
        if href not in self._targets:
            self._targets[href] = split_target(href, self._folder)
        slug, anchor = target = self._targets[href]
        if slug:
            self.links.add(target)
        if not self.keeps_every_link and _text_is_enough(text, slug, anchor):
            return text
        if not anchor or COUNTER_ID.fullmatch(anchor):
            return f"[{text}]({slug})" if slug else text
        return f"[{text}]({slug or self._slug}#{anchor})"


def _text_is_enough(text: str, slug: str, anchor: str) -> bool:
    """Whether the reader can find an internal link's target from its text alone."""
    if anchor.startswith(("term-", "envvar-", "cmdoption-", "grammar-token-")):
        return True
    if not text.startswith("`"):
        return text.strip("*").lower() == anchor.removeprefix("c.").lower()
    # `close()` that leads to another page's io.IOBase.close says too little; `json.dump()` says it all.
    return not slug or "." in text or "." not in anchor.removeprefix("c.") or text.startswith("`__")
