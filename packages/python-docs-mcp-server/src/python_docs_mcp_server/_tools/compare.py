"""The compare_versions tool."""

from typing import Any

from docs_index_core import Comparison, NotFoundError, bare_name
from docs_index_core.history import Change, Replacement, SignatureDelta, compare
from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._session import Session
from python_docs_mcp_server._tools.base import Reply, present

_MAX_NOTE = 400


def compare_versions(session: Session, *, symbol: str, v1: str, v2: str) -> Reply:
    _refuse_package_name(session, symbol)
    versions = session.version_named(v1, "v1"), session.version_named(v2, "v2")
    index = session.index_if_any
    try:
        found = index.compare(symbol, *versions) if index else compare(session.history, symbol, *versions)
    except NotFoundError as error:
        raise UserError(
            f"{error} Find a name with search_docs; for a third-party package, use lookup_package_docs."
        ) from error
    return Reply(_data(found), _text(found))


def _refuse_package_name(session: Session, symbol: str) -> None:
    """Raises UserError, with the entry's version notes, if `symbol` is an installed package's."""
    name = bare_name(symbol)
    if not session.project.environment or "/" in name or session.is_standard_library(name.partition(".")[0]):
        return
    name = session.packages.without_alias(name)
    if not (distribution := session.packages.distribution(name)):
        return
    try:
        notes = session.packages.entry(name).notes
    except NotFoundError as error:
        found = str(error)
    else:
        found = "".join(f"\n- {note.kind} in {note.version}: {note.text}"[:400] for note in notes[:20])
        found = f"Its version notes:{found}" if found else "Its docstring has no version notes."
    raise UserError(
        f"{name[:200]} belongs to {distribution.name}, and only the installed version, "
        f"{distribution.version}, is known; compare_versions compares versions of Python. {found}"
    )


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


def _text(found: Comparison) -> str:
    when = found.new_in or found.removed_in or found.changed_in
    verdict = f"{found.change} in {when}" if when else found.change
    if found.change == "removed" and found.deprecated_in:
        verdict += f", deprecated in {found.deprecated_in}"
    lines = [f"`{found.symbol}`, {found.old} to {found.new}: **{verdict}**.", found.note]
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
