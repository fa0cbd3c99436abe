"""A distribution's README and the other guides that it ships, as pages of sections."""

import re
from collections.abc import Iterator

from docs_index_builder._api.rendering.entries import summary_of
from docs_index_builder._distributions.distribution import Distribution
from docs_index_builder._distributions.environment import Environment
from docs_index_builder._distributions.files import GUIDE_SUFFIXES, UnreadableError
from docs_index_builder._markup.blocks import guide_markdown
from docs_index_builder._text import clean, one_line
from docs_index_core import CHILD_MARK, Entry, Page
from docs_index_core.history import strip_markup

MAX_GUIDES = 500
_NOT_A_GUIDE = re.compile(
    r"licen[sc]e|copying|authors|(?:^|/)(?:tests?|_?vendor(?:ed)?|externals|static|templates)/", re.IGNORECASE
)
_HEADING_OR_FENCE = re.compile(r"^(?:(#{1,6}) +(.+)| *(```+|~~~+).*)$", re.MULTILINE)
_DECORATION = re.compile(
    r"\[!\[[^\]\n]*\][(\[][^)\]\n]*[)\]]\][(\[][^)\]\n]*[)\]]|!\[[^\]\n]*\]\([^)\n]*\)"
    r"|</?(?:a|p|div|img|picture|source|br|h\d|em|b|strong|span|details|summary|sub|sup|center)\b[^<>]*>"
    r"|^(?:\|[\w -]+\|_? *)+$",
    re.MULTILINE,
)
"""Badges, pictures and the HTML that lays them out."""


def readme(distribution: Distribution) -> str:
    text, is_markdown = distribution.readme()
    return _tidied(text if is_markdown else guide_markdown(text)) or distribution.summary


def guide_pages(environment: Environment, distribution: Distribution) -> Iterator[Page]:
    """A slug starts with a name that leads back to the distribution: an import name that it shares with no
    other, or else its key."""
    own_names = [
        name
        for name in distribution.import_names
        if environment.distribution(name) is distribution
        and (len(environment.sharing(name)) == 1 or name == distribution.key)
    ]
    home = next(iter(own_names), distribution.key)
    yield _page(f"{home}/README", distribution.name, readme(distribution) or distribution.name)
    slugs = {f"{home}/README"}
    files = [
        name
        for name in distribution.files.names
        if name.endswith(GUIDE_SUFFIXES) and not _NOT_A_GUIDE.search(name)
    ]
    for file in sorted(files)[:MAX_GUIDES]:
        slug = one_line(file.rpartition(".")[0])
        slug = slug if slug.partition("/")[0] in own_names and "/" in slug else f"{home}/{slug}"
        try:
            text = clean(distribution.files.read(file).decode("utf-8-sig", "replace"))
        except UnreadableError:
            continue
        if slug not in slugs and (text := _tidied(text if file.endswith(".md") else guide_markdown(text))):
            slugs.add(slug)
            yield _page(slug, slug.rpartition("/")[2], text)


def _tidied(markdown: str) -> str:
    markdown = re.sub(r"\A---\n(?:[\w -].*\n){1,40}?---\n", "", markdown)  # Front matter.
    markdown = re.sub(r"(?ms)^ *<!--.{0,3000}?-->", "", markdown)
    # Every second part is code.
    parts = re.split(r"(?ms)(^ *```.*?(?:^ *```|\Z)|`[^`\n]+`)", markdown)
    parts[::2] = [re.sub(r"\n(?:[ \t]*\n){2,}", "\n\n", _DECORATION.sub("", part)) for part in parts[::2]]
    return "".join(parts).strip()


def _page(slug: str, title: str, markdown: str) -> Page:
    headings = list(_headings(markdown))
    if not headings or headings[0][0]:
        headings.insert(0, (0, 0, title))
    ends = [start for start, _, _ in headings[1:]] + [len(markdown)]
    texts = [markdown[start:end].strip() for (start, _, _), end in zip(headings, ends, strict=True)]
    summaries = list(map(summary_of, texts))
    parents: list[int | None] = [None]
    around = [0]
    for place, (_, level, _) in enumerate(headings[1:], 1):
        while len(around) > 1 and headings[around[-1]][1] >= level:
            around.pop()
        parents.append(around[-1])
        texts[around[-1]] += f"\n\n{CHILD_MARK}"
        around.append(place)
    anchors: dict[str, None] = {}
    for place, (_, _, heading) in enumerate(headings):
        anchor = re.sub(r"\W+", "-", heading.lower()).strip("-")[:80] or "section"
        anchors[f"{anchor}--{place}" if anchor in anchors else anchor] = None
    rows = zip(anchors, headings, texts, parents, summaries, strict=False)
    return Page(
        slug,
        tuple(
            Entry(anchor, "section", heading[2], text, parent, summary=summary)
            for anchor, heading, text, parent, summary in rows
        ),
    )


def _headings(markdown: str) -> Iterator[tuple[int, int, str]]:
    """The offset, level and title of each heading outside code."""
    fence = ""
    for found in _HEADING_OR_FENCE.finditer(markdown):
        if found[3]:
            fence = found[3] if not fence else "" if found[3].startswith(fence) else fence
        elif not fence:
            yield found.start(), len(found[1]), one_line(strip_markup(found[2].strip("# ")))
