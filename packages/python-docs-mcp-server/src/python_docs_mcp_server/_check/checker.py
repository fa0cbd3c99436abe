"""Connects the stages: parse, observe, judge."""

from collections.abc import Container
from dataclasses import replace

from docs_index_core import Index

from .analysis import EVERYWHERE, Library, observe
from .findings import Finding, RefusedError, Report
from .syntax import TOO_DEEP, parse
from .targets import Targets
from .verdicts import Judge


class Checker:
    """Checks code without running it. It remembers what it has looked up, so one serves many files."""

    def __init__(self, index: Index) -> None:
        self._library = Library(index.history)
        self._newest_docs = index.versions[-1]

    def check(
        self, source: str, targets: Targets, *, is_snippet: bool, local_modules: Container[str] = ()
    ) -> Report:
        """Raises RefusedError past the limit of depth.

        A snippet may be fenced or indented, and may lack its imports and the function around it.
        `local_modules` are the project's own modules, which hide the library's of the same name.
        """
        try:
            parsed = parse(source, is_snippet=is_snippet)
            seen = observe(parsed, self._library, is_snippet=is_snippet, local_modules=local_modules)
        except SyntaxError as error:
            return Report((syntax_error(error.msg, error.lineno or 1, max(error.offset or 1, 1)),))
        except RecursionError:  # Deep blocks and deep expressions together can be within both limits.
            raise RefusedError(TOO_DEEP) from None

        judge = Judge(self._library, targets, self._newest_docs)
        verdicts = [
            *(
                (judge.syntax(feature, EVERYWHERE), (line, column))
                for feature, line, column in parsed.features
            ),
            *((judge.syntax(feature, reach), parsed.position(*at)) for feature, at, reach in seen.features),
            *((syntax_error(message), parsed.position(*at)) for message, at in seen.syntax_errors),
            *(
                (judge.use(use), parsed.position(*use.position))
                for use in seen.uses
                if use.unless not in seen.provided
            ),
        ]
        findings = dict.fromkeys(
            replace(finding, line=line, column=column)
            for finding, (line, column) in sorted(verdicts, key=lambda verdict: verdict[1])
            if finding
        )
        return Report(tuple(findings), judge.min_version)


def syntax_error(message: str, line: int = 1, column: int = 1) -> Finding:
    return Finding(line, column, "SyntaxError", "error", f"SyntaxError: {message}")
