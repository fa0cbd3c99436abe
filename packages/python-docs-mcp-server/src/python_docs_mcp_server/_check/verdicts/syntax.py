"""Findings about syntax, from the parser, the walk and the compiler."""

import re
from collections.abc import Iterator
from dataclasses import replace

from docs_index_core.syntax import Parsed, features, python2_advice

from ..analysis import Observations
from ..analysis.records.versions import ALL_VERSIONS
from ..findings import Finding
from .python import PythonJudge

# What the compiler has against a fragment only because the rest is not there.
_NEEDS_SURROUNDINGS = re.compile(r"outside|not properly in loop|nonlocal|must occur at the beginning")


def syntax_findings(
    parsed: Parsed, seen: Observations, judge: PythonJudge, *, is_fragment: bool
) -> Iterator[Finding]:
    noted = [(use.feature, use.reachable, parsed.position(*use.position)) for use in seen.syntax]
    # The parser takes Python 2's `except A, e` for the syntax of 3.14.
    python2_handlers = {
        place for feature, _, place in noted if feature.name == features.EXCEPT_COMMA_TARGET.name
    }
    respelled = [
        (feature, ALL_VERSIONS, (line, column))
        for feature, line, column in parsed.features
        if (line, column) not in python2_handlers
    ]
    for feature, reachable, place in (*respelled, *noted):
        if finding := judge.syntax(feature, reachable):
            yield finding.at(*place)
    for message, position in seen.syntax_errors:
        yield syntax_error(message, *parsed.position(*position))
    # Compiling takes as long as parsing, so it is kept for code that the walk cannot vouch for.
    if seen.needs_compiler and not seen.syntax_errors:
        error = parsed.compiler_error(allows_top_level_await=is_fragment)
        if error and _holds_everywhere(error.msg, seen, is_fragment=is_fragment):
            yield rejected(error)


def _holds_everywhere(message: str, seen: Observations, *, is_fragment: bool) -> bool:
    """What only some versions' compilers mind, the walk has reported for those versions."""
    if "within an annotation" in message:
        return seen.postpones_annotations
    if "global declaration" in message:
        return all(use.feature is not features.GLOBAL_IN_HANDLER for use in seen.syntax)
    return not (is_fragment and _NEEDS_SURROUNDINGS.search(message))


def rejected(error: SyntaxError) -> Finding:
    finding = syntax_error(error.msg, error.lineno or 1, max(error.offset or 1, 1))
    return replace(finding, replacement=python2_advice(error.text or ""))


def syntax_error(message: str, line: int = 1, column: int = 1) -> Finding:
    return Finding(line, column, "SyntaxError", "error", f"SyntaxError: {message}")
