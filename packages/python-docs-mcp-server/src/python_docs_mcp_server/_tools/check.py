"""`check_code`: what in some code will not run on the target versions."""

from python_docs_mcp_server._check import Finding, RefusedError, listed_names, span, tally
from python_docs_mcp_server._check.edge.project_checker import ProjectChecker, not_checked
from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._session import Session
from python_docs_mcp_server._settings import PROGRAM
from python_docs_mcp_server._tools.base import Reply, joined, present

MAX_CODE_CHARS = 250_000
"""Parsing holds the interpreter's lock, and with it every other call."""
MAX_NAMES = 1000
MAX_FINDINGS = 100


def check_code(session: Session, *, code: str, version: str | None = None) -> Reply:
    if len(code) > MAX_CODE_CHARS:
        raise UserError(
            f"code has {len(code):,} characters, and the limit is {MAX_CODE_CHARS:,}. "
            f"Send a part of it, or run `{PROGRAM} check FILE`."
        )
    checker = ProjectChecker(session, version)
    project = checker.project_of(session.project, code, "snippet")
    targets, left_out, notes = checker.targets(project)
    note = joined(*notes)

    availability: dict[str, str] = {}
    if names := listed_names(code):
        if len(names) > MAX_NAMES:
            raise UserError(f"code lists {len(names):,} names, and the limit is {MAX_NAMES:,}. Send fewer.")
        report, availability = checker.check_names(project, names, targets)
    else:
        try:
            report = checker.check(project, code, targets, "snippet")
        except RefusedError as error:
            raise UserError(f"Not checked: {error}.") from None

    shown = _most_important(report.findings)
    if omitted := len(report.findings) - len(shown):
        note = joined(note, f"{omitted} repeated or lesser findings are left out.")
    checked_for = span(targets, checker.history.versions)
    unjudged, unjudged_sentence = not_checked([left_out], report.not_checked)
    errors = sum(finding.severity == "error" for finding in report.findings)
    summary = joined(
        f"{tally(errors, len(report.findings) - errors)} for Python {checked_for}.",
        report.min_version and f"Needs {report.min_version} or later.",
        unjudged_sentence,
        note,
    )
    lines = [
        *(f"{name}: {where}" for name, where in availability.items()),
        *(joined(f"{f.line}:{f.column} {f.severity}:", f.advice, f.reference) for f in shown),
    ]
    data = {
        "findings": [finding.as_json() for finding in shown],
        "checked_for": checked_for,
        **present(min_version=report.min_version, availability=availability, not_checked=unjudged, note=note),
    }
    return Reply(data, "\n".join([summary, *lines]))


def _most_important(findings: tuple[Finding, ...]) -> list[Finding]:
    """Past the limit, warnings go before errors do, and repeats before first mentions."""
    first = {finding.message: finding for finding in reversed(findings)}
    ranked = sorted(findings, key=lambda f: (f.severity != "error", first[f.message] is not f))
    return sorted(ranked[:MAX_FINDINGS], key=lambda finding: (finding.line, finding.column))
