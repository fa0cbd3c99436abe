"""Connects the stages: parse, observe, judge."""

import re
from collections.abc import Container
from dataclasses import replace

from docs_index_core.api import Packages
from docs_index_core.history import History
from docs_index_core.syntax import TOO_DEEP, RefusedError, parse

from .analysis import ALL_VERSIONS, Stdlib, Use, observe
from .findings import Finding, Report, Targets
from .verdicts import Judge

# With such a comment the author says that a name is missing on purpose, for a reason that we cannot see.
_KNOWN_TO_LACK = re.compile(r"# ?type: ?ignore(?!\[)|# ?type: ?ignore\[[\w, -]*(-defined|import|call-arg)")


class Checker:
    """Checks code without running it. It remembers what it has looked up, so one serves many files."""

    def __init__(self, history: History, packages: Packages | None = None) -> None:
        self._library = Stdlib(history)
        self._packages = packages

    def check(
        self, source: str, targets: Targets, *, is_snippet: bool = False, own_modules: Container[str] = ()
    ) -> Report:
        """Raises RefusedError past the limit of depth.

        A snippet may be fenced or indented, and may lack its imports and the function around it.
        `own_modules` are the project's own modules, which hide the library's of the same name.
        """
        try:
            parsed = parse(source, is_snippet=is_snippet)
            seen = observe(parsed, self._library, is_snippet=is_snippet, local_modules=own_modules)
        except SyntaxError as error:
            return Report((syntax_error(error.msg, error.lineno or 1, max(error.offset or 1, 1)),))
        except RecursionError:  # Deep blocks and deep expressions together can be within both limits.
            raise RefusedError(TOO_DEEP) from None

        judge = Judge(self._library, targets)
        marked_lines = _marked_lines(parsed.text) if seen.uses else set[int]()
        verdicts = [
            *(
                (judge.syntax(feature, ALL_VERSIONS), (line, column))
                for feature, line, column in parsed.features
            ),
            *((judge.syntax(feature, reach), parsed.position(*at)) for feature, at, reach in seen.features),
            *((syntax_error(message), parsed.position(*at)) for message, at in seen.syntax_errors),
            *(
                (judge.use(_with_excuse(use, marked_lines)), parsed.position(*use.position))
                for use in sorted(seen.uses, key=lambda use: use.position)
                if use.unless not in seen.provided
            ),
        ]
        findings = dict.fromkeys(
            replace(finding, line=line, column=column)
            for finding, (line, column) in sorted(verdicts, key=lambda verdict: verdict[1])
            if finding
        )
        return Report(tuple(findings), judge.min_version)


def _marked_lines(text: str) -> set[int]:
    lines = text.split("\n") if "ignore" in text else []
    return {number for number, line in enumerate(lines, 1) if _KNOWN_TO_LACK.search(line)}


def _with_excuse(use: Use, marked_lines: set[int]) -> Use:
    is_marked = use.position[0] in marked_lines
    return replace(use, excuse="A type: ignore comment accepts this.") if is_marked else use


def syntax_error(message: str, line: int = 1, column: int = 1) -> Finding:
    return Finding(line, column, "SyntaxError", "error", f"SyntaxError: {message}")
