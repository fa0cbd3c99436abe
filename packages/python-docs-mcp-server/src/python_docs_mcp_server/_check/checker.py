"""Connects the stages: parse, observe, judge."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterator
from dataclasses import replace

from docs_index_core import Version
from docs_index_core.api import Packages
from docs_index_core.history import History
from docs_index_core.syntax import TOO_DEEP, Parsed, RefusedError, features, parse, python2_advice

from .analysis import Libraries, Observations, Options, Stdlib, Watchlist, observe
from .analysis.records.uses import PackageProblem, position_of
from .analysis.records.versions import ALL_VERSIONS
from .findings import Finding, Report, Targets
from .rules import Match, Rules
from .verdicts import PackageJudge, PythonJudge

# With such a comment the author says that a name is missing on purpose, for a reason that we cannot see.
_KNOWN_TO_LACK = re.compile(r"# ?type: ?ignore(?!\[)|# ?type: ?ignore\[[\w, -]*(-defined|import|call-arg)")
# What the compiler has against a fragment only because the rest is not there.
_NEEDS_SURROUNDINGS = re.compile(r"outside|not properly in loop|nonlocal|must occur at the beginning")

_Placed = tuple[Finding | None, tuple[int, int]]
"""A verdict, with the user's line and column."""


class Checker:
    """Checks code without running it. It remembers what it has looked up, so one serves many files."""

    def __init__(self, history: History, packages: Packages | None = None) -> None:
        stdlib = Stdlib(history)
        self._rules = Rules(history, packages)
        self._libraries = Libraries(stdlib, packages, Watchlist(self._rules.watched, stdlib, packages))

    def check(
        self,
        source: str,
        targets: Targets,
        *,
        is_snippet: bool = False,
        is_stub: bool = False,
        is_notebook: bool = False,
        own_modules: Container[str] = (),
        checkpoint: Callable[[], None] = lambda: None,
    ) -> Report:
        """Raises RefusedError past the limit of depth.

        A snippet may be fenced or indented, and may lack its imports and the function around it. A stub is
        never run, so it only has to parse. A notebook may await at its top level. `own_modules` hide the
        libraries' modules of the same name. `checkpoint` is called often, and may raise to stop the check.
        """
        options = Options(is_snippet, is_notebook, own_modules, checkpoint)
        try:
            parsed = parse(source, is_snippet=is_snippet)
            if is_stub:
                return Report(())
            seen = observe(parsed, self._libraries, options)
            compiler_error = _compiler_error(parsed, seen, options)
        except SyntaxError as error:
            return Report((replace(_from_exception(error), replacement=python2_advice(error.text or "")),))
        except RecursionError:  # Deep blocks and deep expressions together can be within both limits.
            raise RefusedError(TOO_DEEP) from None

        judge = PythonJudge(self._libraries.stdlib, targets)
        accepted_lines = _accepted_lines(parsed.text)
        matches = list(self._rules.matches(seen, parsed.text, targets, accepted_lines))
        uses = _unless_explained(self._uses(parsed, seen, judge, accepted_lines), matches)
        verdicts = [*_syntax(parsed, seen, judge), *uses]
        verdicts += ((match.finding, parsed.position(*position_of(match.node))) for match in matches)
        findings = [
            replace(finding, line=line, column=column) for finding, (line, column) in verdicts if finding
        ]
        findings += filter(None, [compiler_error])
        findings.sort(key=lambda finding: (finding.line, finding.column))
        not_checked = (name for name, versions in seen.unknown_imports.items() if judge.is_reached(versions))
        needed = filter(None, [judge.min_version, *(match.min_version for match in matches)])
        return Report(
            tuple(dict.fromkeys(findings)), max(needed, key=Version, default=None), tuple(not_checked)
        )

    def _uses(
        self, parsed: Parsed, seen: Observations, judge: PythonJudge, accepted_lines: set[int]
    ) -> Iterator[_Placed]:
        packages = self._libraries.packages
        package_judge = PackageJudge(packages) if packages else None
        for use in sorted(seen.uses, key=lambda use: use.position):
            if not seen.provided.isdisjoint(use.unless):
                continue
            if use.position[0] in accepted_lines:
                use.excuse = "A type: ignore comment accepts this."
            if not isinstance(use.problem, PackageProblem):
                yield judge.use(use, use.problem), parsed.position(*use.position)
            elif package_judge and judge.is_reached(use.reachable) and use.is_as_installed:
                yield package_judge.use(use, use.problem), parsed.position(*use.position)


def _syntax(parsed: Parsed, seen: Observations, judge: PythonJudge) -> Iterator[_Placed]:
    noted = [(use.feature, use.reachable, parsed.position(*use.position)) for use in seen.syntax]
    python2_handlers = {place for feature, _, place in noted if feature is features.EXCEPT_COMMA_TARGET}
    for feature, line, column in parsed.features:
        if (line, column) not in python2_handlers:
            yield judge.syntax(feature, ALL_VERSIONS), (line, column)
    yield from ((judge.syntax(feature, reachable), place) for feature, reachable, place in noted)
    yield from ((syntax_error(message), parsed.position(*at)) for message, at in seen.syntax_errors)


def _unless_explained(uses: Iterator[_Placed], matches: list[Match]) -> Iterator[_Placed]:
    """Where a rule and the table of names find the same failure, the rule says more about it."""
    failing: defaultdict[int, list[str]] = defaultdict(list)
    for match in matches:
        for line in match.failing_lines:
            failing[line].append(match.finding.symbol)
    for finding, place in uses:
        if finding and not any(f"{symbol}(" in finding.symbol for symbol in failing.get(place[0], ())):
            yield finding, place


def _compiler_error(parsed: Parsed, seen: Observations, options: Options) -> Finding | None:
    """Compiling takes as long as parsing, so it is kept for code that the walk cannot vouch for."""
    if not seen.needs_compiler or seen.syntax_errors:
        return None
    is_fragment = options.is_snippet or options.is_notebook
    error = parsed.compiler_error(allows_top_level_await=is_fragment)
    if error is None or (is_fragment and _NEEDS_SURROUNDINGS.search(error.msg)):
        return None
    # Only some versions' compilers mind these, and the walk has reported them for those versions.
    if "within an annotation" in error.msg and not seen.postpones_annotations:
        return None
    if "global declaration" in error.msg and any(
        use.feature is features.GLOBAL_IN_HANDLER for use in seen.syntax
    ):
        return None
    return _from_exception(error)


def _accepted_lines(text: str) -> set[int]:
    lines = text.split("\n") if "ignore" in text else []
    return {
        number for number, line in enumerate(lines, 1) if "ignore" in line and _KNOWN_TO_LACK.search(line)
    }


def _from_exception(error: SyntaxError) -> Finding:
    return syntax_error(error.msg, error.lineno or 1, max(error.offset or 1, 1))


def syntax_error(message: str, line: int = 1, column: int = 1) -> Finding:
    return Finding(line, column, "SyntaxError", "error", f"SyntaxError: {message}")
