"""Gathers the notes of several releases: of a series, or of all that came after some release."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import cast

from docs_index_core._changes.whats_new import (
    WhatsNew,
    WhatsNewSection,
    of_kind,
    whats_new,
    whats_new_releases,
)
from docs_index_core._errors import NotFoundError
from docs_index_core._model.symbols import WhatsNewKind
from docs_index_core._model.version import Version
from docs_index_core._storage.store import Store

_URGENCY = ("removal", "deprecation", "other", "syntax", "new_module", "new_feature", "performance", "fix")
_ITEM_OR_PARAGRAPH = re.compile(r"\n+(?=- )|\n\n(?=\S)")
_MAX_LEAD_IN = 60
_CODE = re.compile(r"`[^`]*`|\]\([^()]*\)")
# Each group is named for a kind.
_KIND = re.compile(
    r"""\b(?:
      (?P<deprecation> deprecat | (?:pending|future|planned)\ removal | will\ be\ removed )
    | (?P<removal> remov(?:e[ds]?|als?)\b | breaking | incompatib | expired | drop(?:ped|s)?\ support
        | no\ longer\ (?:support|accept|available) | compatibility\ notes | (?:api|behavio\w+)\ changes )
    | (?P<fix> (?:bug)?fix | bugs?\b | regression | security )
    | (?P<performance> performance | efficiency | speed.?up | faster )
    | (?P<new_feature> (?:new|features?)\b(?!\ (?:deprecat|remov)) | add(?:s|ed|itions)?\b
        | enhancement | improvement | usecase | highlights )
    )""",
    re.VERBOSE | re.IGNORECASE,
)


def kind_of_change(text: str) -> WhatsNewKind:
    """What a heading or an item of a changelog tells of, by the first of its words that says."""
    found = _KIND.search(_CODE.sub("", text[:400]))
    return cast("WhatsNewKind", found.lastgroup) if found else "other"


def release_notes(
    store: Store, version: str, since: str | None, kind: str | None, start_index: int
) -> WhatsNew:
    known = whats_new_releases(store)
    releases = _after(since, version, known) if since else _series(version, known)
    if not releases:
        asked = f"after {since[:40]} and up to {version[:40]}" if since else version[:40]
        others = f" They cover {known[0]} to {known[-1]}." if known else ""
        raise NotFoundError(f"These docs have no notes of a release {asked}.{others}")
    pages = [whats_new(store, release, None, 0) for release in releases]
    sections = [section for page in pages for section in page.sections]
    if since or kind:
        sections = [part for section in sections for part in _parts(section)]
    if since:
        sections.sort(key=lambda section: (_URGENCY.index(section.kind), section.is_part))
    chosen = of_kind(sections, kind, start_index)
    kinds: tuple[WhatsNewKind, ...] = tuple(dict.fromkeys(section.kind for section in sections))
    return replace(
        pages[0], release=version, total=len(chosen), kinds=kinds, sections=iter(chosen[start_index:])
    )


def _series(version: str, known: list[str]) -> list[str]:
    """Each release comes before its own pre-releases, whose notes it often only adds to."""
    wanted = Version(version).numbers
    numbers = {release: (*Version(release).numbers, 0, 0, 0) for release in reversed(known)}
    found = [release for release in numbers if wanted and numbers[release][: len(wanted)] == wanted]
    return sorted(found, key=lambda release: numbers[release][:4])


def _after(since: str, version: str, known: list[str]) -> list[str]:
    """`2.0` stands for the last of its patches."""
    start = Version(since)
    later = (
        each for each in known if Version(each) > start and (start.numbers[2:] or not start.includes(each))
    )
    return list(filter(Version(version).includes, later))


def _parts(section: WhatsNewSection) -> list[WhatsNewSection]:
    """A list that mixes all kinds of change, as one section for each kind."""
    heading, _, body = section.text.partition("\n")
    if section.kind != "other" or "\n- " not in body or "\n```" in body:
        return [section]
    blocks: dict[WhatsNewKind, list[str]] = defaultdict(list)
    introduced: WhatsNewKind = "other"
    for block in _ITEM_OR_PARAGRAPH.split(body.strip()):
        is_item = block.startswith("- ")
        if not is_item:  # A line such as "Bug fixes:" speaks for the items under it.
            introduced = kind_of_change(block) if len(block) <= _MAX_LEAD_IN else "other"
        kind = kind_of_change(block) if is_item and introduced == "other" else introduced
        blocks[kind].append(block if is_item else f"\n{block}\n")
    texts = {kind: "\n".join(each).strip() for kind, each in blocks.items()}
    # What is left over may be only the release's date.
    texts = {kind: text for kind, text in texts.items() if "- " in text or len(text) > _MAX_LEAD_IN}
    return [
        replace(section, kind=kind, text=f"{heading}\n\n{text}", is_part=True) for kind, text in texts.items()
    ]
