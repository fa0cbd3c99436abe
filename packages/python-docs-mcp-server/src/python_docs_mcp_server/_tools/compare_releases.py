"""`compare_versions` for a package: one of its names, or all of them, in two of its releases."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from textwrap import shorten

from packaging.requirements import Requirement

from docs_index_builder import ApiUpgrade, member_changes
from docs_index_core import Comparison, NotFoundError, Version, listed, package_key
from docs_index_core.api import ApiObject, Missing
from docs_index_core.history import Change, Place, Replacement, SignatureDelta
from python_docs_mcp_server._check import PackageJudge, Removals
from python_docs_mcp_server._docsets.packages.docsets import PackageDocsets
from python_docs_mcp_server._docsets.releases.changes import package_changes
from python_docs_mcp_server._docsets.releases.naming import named_release, release_of
from python_docs_mcp_server._docsets.releases.notes import Notes
from python_docs_mcp_server._docsets.releases.overlay import lay_over
from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._session import Session
from python_docs_mcp_server._tools.base import Reply, joined

_KINDS = ("removed", "deprecated", "changed", "added")
_MAX_OF_A_KIND = 25
_MAX_DETAIL = 120
_MAX_NOTES = 8
_NOTE_KINDS = {"removal": "removed", "deprecation": "deprecated", "new_feature": "added"}


class Pair:
    """Two releases of one package, the older first, each laid over the project's environment."""

    def __init__(self, session: Session, name: str, versions: Sequence[str]) -> None:
        """Each of `versions` is a version of the distribution `name`, or a requirement."""
        written = [named_release(each) if is_requirement(each) else None for each in versions]
        name = next((each.name for each in written if each), name)
        wanted = [one or release_of(name, text) for one, text in zip(written, versions, strict=True)]
        if len({package_key(each.name) for each in wanted}) > 1:
            raise UserError("v1 and v2 must be releases of one package.")
        if not any(written):
            _refuse_private_name(session.packages, wanted[0])
        overlays = [lay_over(session.packages, [each], session.newest_python, "newest") for each in wanted]
        self.key = next(iter(overlays[0].wanted))
        overlays.sort(key=lambda each: Version(each.wanted[self.key]))
        self.versions = overlays[0].wanted[self.key], overlays[1].wanted[self.key]
        self.old, self.new = (session.packages_of(each.over(session.project)) for each in overlays)

    def whole(self) -> Reply:
        changes = package_changes(self.old, self.new, self.key)
        old, new = self.versions
        by_kind = {kind: [each for each in changes if each[0] == kind] for kind in _KINDS}
        counts = ", ".join(f"{len(by_kind[kind]):,} {kind}" for kind in _KINDS)
        note = joined(
            f"Of each kind, the {_MAX_OF_A_KIND} most used are listed."
            if len(changes) > _MAX_OF_A_KIND
            else None,
            "For changes of behaviour, call",
            f'whatsnew_for_version(version="{new}", package="{self.key}", since="{old}");',
            f'to test code, check_code(packages="{self.key}=={new}").',
        )
        shown = {kind: _lines(each[:_MAX_OF_A_KIND]) for kind, each in by_kind.items()}
        data = {"symbol": self.key, "package": self.key, "v1": old, "v2": new}
        data |= {"change": "changed" if changes else "unchanged", "counts": counts, **shown, "note": note}
        parts = ["\n- ".join([f"## {kind.title()}", *lines]) for kind, lines in shown.items() if lines]
        return Reply(data, "\n".join([f"`{self.key}`, {old} to {new}: {counts}.", note, *parts]))

    def of_name(self, name: str) -> Comparison:
        notes = Notes(self.old, self.new)
        assert self.old.api and self.new.api
        upgrade = ApiUpgrade(self.old.api, self.new.api, notes.advice)
        was, now = upgrade.before.find(name), upgrade.after.find(name)
        if not isinstance(known := now if isinstance(now, ApiObject) else was, ApiObject):
            try:
                self.new.entry(name)
            except NotFoundError as error:
                raise UserError(
                    f"Neither {self.key} {' nor '.join(self.versions)} has {name[:200]}. {error}"
                ) from None
            return Comparison(name, *self.versions, "unknown", note="The source does not show what it is.")
        entry = (self.new if known is now else self.old).entry(name)
        changes = [
            Change(each.kind, each.version, each.text) for each in entry.notes if self._spans(each.version)
        ]
        lost = [each.name for each in upgrade.parameter_changes(known, None) if each.kind == "removed"]
        said = chain(notes.mentions(known), *(notes.mentions(known, each, True) for each in lost))
        mentions = sorted(dict.fromkeys(said), key=lambda each: each.kind not in ("removal", "deprecation"))
        changes += (
            Change(_NOTE_KINDS.get(each.kind, "changed"), each.release, each.text)  # pyright: ignore[reportArgumentType]
            for each in mentions[:_MAX_NOTES]
        )
        changes.sort(key=lambda each: Version(each.version))
        found = Comparison(
            name,
            *self.versions,
            "unchanged",
            Place(entry.package.version, entry.slug, entry.name),
            deprecated_in=known.deprecation and known.deprecation.since,
            changes=tuple(changes),
        )
        if isinstance(was, ApiObject) and isinstance(now, ApiObject):
            return _changed(found, upgrade, was, now)
        if known is now:
            added = next((each.version for each in changes if each.kind == "added"), None)
            return replace(found, change="added", new_in=added)
        return _removed(found, upgrade, now if isinstance(now, Missing) else None)

    def _spans(self, release: str) -> bool:
        return Version(self.versions[0]) < Version(release) <= Version(self.versions[1])


def is_requirement(version: str) -> bool:
    return bool({*"<>=@"} & {*version})


def _refuse_private_name(packages: PackageDocsets, wanted: Requirement) -> None:
    index, installed = packages.package_index, packages.distribution(wanted.name)
    key = package_key(wanted.name)
    is_public = index.is_public(key, installed.version if installed else "")
    if not (index.refusal(key) or is_public) and index.indexes.is_pypi:
        raise UserError(
            f"{key} is not known to be public, so PyPI was not asked for it. "
            f'To have it asked, write the versions as requirements: v1="{wanted}".'
        )


def _removed(found: Comparison, upgrade: ApiUpgrade, missing: Missing | None) -> Comparison:
    is_noted = any(each.kind == "removed" for each in found.changes)
    if missing is None or (missing.completeness == "open" and not (missing.explanation or is_noted)):
        return replace(
            found, change="unknown", note=f"The source of {found.new} lacks it, but may make it at run time."
        )
    advice = upgrade.advice(missing.owner, missing.name, False)
    known = Removals(upgrade.after).of_member(missing.owner, missing.name)
    finding = PackageJudge(upgrade.after).missing(missing, missing.owner, [found.symbol])
    text = finding.replacement if known.fix else missing.explanation or advice.text or finding.replacement
    source = Place(found.new, advice.slug, advice.anchor) if advice.slug else None
    replacement = Replacement(text, source, is_quoted=False) if text else None
    return replace(
        found, change="removed", removed_in=known.release or advice.release or None, replacement=replacement
    )


def _changed(found: Comparison, upgrade: ApiUpgrade, was: ApiObject, now: ApiObject) -> Comparison:
    parameters = upgrade.parameter_changes(now, None)
    added, removed = (
        tuple(each.name for each in parameters if each.kind == kind) for kind in ("added", "removed")
    )
    others = [str(each) for each in parameters if each.kind in ("default", "keyword-only")]
    members = sorted(member_changes(upgrade, was, now), key=lambda each: _KINDS.index(each.kind))
    others += (f"{each.kind} {line}" for each, line in zip(members, _lines(members), strict=True))
    removals = Removals(upgrade.after)
    advice = [
        (name, removals.of_keyword(now, name).fix or upgrade.advice(now, name, True).text)
        for name in removed[:_MAX_NOTES]
    ]
    remedy = joined(
        now.deprecation and now.deprecation.advice, *(f"{name}: {text}" for name, text in advice if text)
    )
    is_deprecated = bool(now.deprecation and not was.deprecation)
    if not (added or removed or others or found.changes or is_deprecated):
        return found
    return replace(
        found,
        change="changed",
        changed_in=found.changes[-1].version if found.changes and not (added or removed or others) else None,
        signature_delta=SignatureDelta((), (), added, removed) if added or removed else None,
        replacement=Replacement(remedy) if remedy else None,
        note=joined(
            "It is now deprecated." if is_deprecated else None,
            f"Changes: {listed(others, _MAX_OF_A_KIND, '; ')}." if others else None,
        ),
    )


def _lines(changes: Iterable[Sequence[str]]) -> list[str]:
    return [
        f"{name}: {shorten(detail, _MAX_DETAIL, placeholder=' …')}" if detail else name
        for _, name, detail in changes
    ]
