"""The compare_versions tool."""

from contextlib import suppress
from typing import Any

from docs_index_core import Comparison, NotFoundError, bare_name, package_key
from docs_index_core.history import Change, Replacement, SignatureDelta, compare
from python_docs_mcp_server._errors import PendingError, UserError
from python_docs_mcp_server._project import parse_version
from python_docs_mcp_server._session import Session
from python_docs_mcp_server._tools.base import Reply, joined, present

_MAX_NOTE = 400
_HOW_TO_NAME_A_PACKAGE = 'For a package that is not installed, write v1 and v2 as "NAME==VERSION".'


def compare_versions(session: Session, *, symbol: str, v1: str, v2: str) -> Reply:
    if reply := _compare_releases(session, symbol, v1, v2):
        return reply
    versions = session.version_named(v1, "v1"), session.version_named(v2, "v2")
    index = session.index_if_any
    try:
        found = index.compare(symbol, *versions) if index else compare(session.history, symbol, *versions)
    except NotFoundError as error:
        raise UserError(f"{error} Find a name with search_docs. {_HOW_TO_NAME_A_PACKAGE}") from error
    return Reply(_data(found), _text(found))


def _compare_releases(session: Session, symbol: str, *versions: str) -> Reply | None:
    """None if `symbol` is no package's."""
    name = bare_name(symbol).partition("(")[0]
    is_written_out = any({*"<>=@"} & {*each} for each in versions)
    if not is_written_out and ("/" in name or session.is_standard_library(name.partition(".")[0])):
        return None
    # Imported late: a comparison of Python's versions should not pay for these.
    from python_docs_mcp_server._known_packages import known_packages
    from python_docs_mcp_server._tools.compare_releases import Pair

    name = session.packages.without_alias(name)
    first = name.partition(".")[0]
    installed, declared = session.packages.distribution(name), session.packages.declared(first)
    known = known_packages().distribution_of(first)
    package = installed.key if installed else declared.name if declared else known
    has_other_version = any(each[:1].isdecimal() and not parse_version(each) for each in versions)
    if not (installed or is_written_out) and (session.symbol(first) or not (package or has_other_version)):
        return None
    try:
        pair = Pair(session, package or first, versions)
    except PendingError:
        raise
    except UserError as error:
        raise UserError(joined(str(error), installed and _version_notes(session, name))) from None
    if "." not in name or package_key(name) == pair.key:
        return pair.whole()
    found = pair.of_name(name)
    return Reply({"package": pair.key, **_data(found)}, _text(found, pair.key))


def _version_notes(session: Session, name: str) -> str | None:
    """What the installed copy can tell, where the releases cannot be had."""
    with suppress(NotFoundError):
        entry = session.packages.entry(name)
        notes = "".join(
            f"\n- {each.kind} in {each.version}: {each.text}"[:_MAX_NOTE] for each in entry.notes[:20]
        )
        return notes and f"Its version notes in the installed {entry.package.version}:{notes}"
    return None


def _data(found: Comparison) -> dict[str, Any]:
    delta = found.signature_delta
    return {
        "symbol": found.symbol,
        "v1": found.old,
        "v2": found.new,
        "change": found.change,
        **present(
            new_in=found.new_in,
            removed_in=found.removed_in,
            deprecated_in=found.deprecated_in,
            changed_in=found.changed_in,
            signature_delta=delta and "; ".join(_signature_lines(delta)),
            changes=[_change(change) for change in found.changes],
            replacement=found.replacement and _replacement(found.replacement),
            section_diff=found.section_diff,
            see_also_added=list(found.see_also_added),
            see_also_removed=list(found.see_also_removed),
            note=found.note,
            slug=found.place and found.place.slug,
            anchor=found.place and found.place.anchor,
        ),
    }


def _change(change: Change) -> dict[str, str]:
    text = change.text
    if len(text) > _MAX_NOTE:
        text = f"{text[:_MAX_NOTE].rpartition(' ')[0]} …"
    return {"version": change.version, "kind": change.kind} | present(
        parameter=", ".join(change.parameters), text=text
    )


def _replacement(replacement: Replacement) -> str:
    if (source := replacement.source) is None:
        return replacement.text
    label = "Source:" if replacement.is_quoted else "See"
    return f"{replacement.text} ({label} {source.slug}#{source.anchor}, {source.version} docs)"


def _signature_lines(delta: SignatureDelta) -> list[str]:
    moves = {
        "added": delta.added,
        "removed": delta.removed,
        "now accepted as a keyword": delta.now_keyword,
        "now positional-only": delta.now_positional_only,
    }
    lines = [f"{label}: {', '.join(names)}" for label, names in moves.items() if names]
    if delta.old:
        lines += [f"was: {' | '.join(delta.old)}", f"now: {' | '.join(delta.new)}"]
    return lines


def _text(found: Comparison, package: str = "") -> str:
    when = found.new_in or found.removed_in or found.changed_in
    verdict = f"{found.change} in {when}" if when else found.change
    if found.change == "removed" and found.deprecated_in:
        verdict += f", deprecated in {found.deprecated_in}"
    lines = [f"`{found.symbol}`, {joined(package, found.old)} to {found.new}: **{verdict}**.", found.note]
    if found.signature_delta:
        lines += ["Signature:", *(f"- {line}" for line in _signature_lines(found.signature_delta))]
    if notes := [_change(change) for change in found.changes if change.text]:
        lines += [
            "Version notes:",
            *(f"- {each['version']}, {each['kind']}: {each['text']}" for each in notes),
        ]
    if found.replacement:
        lines.append(f"Replacement: {_replacement(found.replacement)}")
    for label, links in (("now has", found.see_also_added), ("no longer has", found.see_also_removed)):
        lines.append(f"See also {label}: {', '.join(links)}" if links else None)
    if found.section_diff:
        lines.append(f"```diff\n{found.section_diff}\n```")
    if place := found.place:
        lines.append(f"Docs: {place.slug}#{place.anchor} ({place.version})")
    return "\n".join(filter(None, lines))
