"""Connects the stages: parse, observe, judge."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Mapping

from docs_index_core import Version
from docs_index_core.api import Packages, Upgrade
from docs_index_core.history import History
from docs_index_core.syntax import TOO_DEEP, RefusedError, parse

from .analysis import (
    Libraries,
    Observations,
    Options,
    OutlinedNames,
    ProjectFile,
    Stdlib,
    Watchlist,
    observe,
    position_of,
)
from .analysis.records.uses import PackageProblem, Use
from .analysis.records.versions import is_as_installed
from .findings import Finding, Report, Targets
from .names import ListedName, judge_names
from .removals import with_proof
from .rules import Match, Rules
from .upgrades import UpgradeJudge
from .verdicts import PackageJudge, Provided, PythonJudge, rejected, softened, syntax_findings

# With such a comment the author says that a name is missing on purpose, for a reason that we cannot see.
_KNOWN_TO_LACK = re.compile(
    r"# ?(type|pyright|ty): ?ignore(?!\[)"
    r"|: ?ignore\[[\w, -]*(-defined|import|call-arg|misc|union-attr|Attribute|unresolved-)"
    r"|# ?pylint: ?disable=[\w, -]*(no-member|no-name-in-module|unexpected-keyword-arg)"
    r"|# ?noqa: ?[\w, ]*F821"
)


class Checker:
    """Checks code without running it. It remembers what it has looked up, so one serves many files."""

    def __init__(
        self,
        history: History,
        packages: Packages | None = None,
        aliases: Mapping[str, str] | None = None,
        upgrade: Upgrade | None = None,
    ) -> None:
        """`aliases` give the modules that a snippet without its imports means: `numpy` for `np`.

        With `upgrade`, its `after` takes the place of `packages`, and what stood before counts as evidence.
        """
        self._upgrade = upgrade
        packages = upgrade.after if upgrade else packages
        packages = packages and with_proof(packages)
        stdlib = Stdlib(history)
        self._rules = Rules(history, packages, upgrade.before if upgrade else None)
        watchlist = Watchlist(self._rules.watched, stdlib, packages)
        self._libraries = Libraries(stdlib, packages, aliases or {}, watchlist)
        self.forget_files()

    def forget_files(self) -> None:
        """To be called when one of the project's files has changed."""
        self._project_names = OutlinedNames(self._libraries)

    def check(
        self,
        source: str,
        targets: Targets,
        *,
        is_snippet: bool = False,
        is_stub: bool = False,
        is_notebook: bool = False,
        own_modules: Container[str] = (),
        micro_releases: tuple[str, ...] = (),
        file: ProjectFile | None = None,
        checkpoint: Callable[[], None] = lambda: None,
    ) -> Report:
        """Raises RefusedError past the limit of depth.

        A snippet may be fenced or indented, and may lack its imports and the function around it. A stub is
        never run, so it only has to parse. A notebook may await at its top level. `own_modules` hide the
        libraries' modules of the same name. `file` is the code's place among its project's files.
        `checkpoint` is called often, and may raise to stop the check.
        `micro_releases`, such as 3.11.2, are the oldest of their versions that the code must run on.
        """
        options = Options(
            is_snippet,
            is_notebook,
            own_modules,
            checkpoint,
            self._project_names,
            file,
            records_all=bool(self._upgrade),
        )
        try:
            parsed = parse(source, is_snippet=is_snippet)
            if is_stub:
                return Report(())
            seen = observe(parsed, self._libraries, options)
        except SyntaxError as error:
            return Report((rejected(error),))
        except RecursionError:  # Deep blocks and deep expressions together can be within both limits.
            raise RefusedError(TOO_DEEP) from None

        judge = PythonJudge(self._libraries.stdlib, targets, seen.members_of_absent, micro_releases)
        accepted_lines = _accepted_lines(parsed.text)
        matches = list(self._rules.matches(seen, parsed.text, targets, accepted_lines))
        findings = list(syntax_findings(parsed, seen, judge, is_fragment=is_snippet or is_notebook))
        matches_on = _by_line(matches)
        provided = Provided(parsed.tree, file)
        upgrade = UpgradeJudge(self._upgrade, seen, provided, judge.is_reached) if self._upgrade else None
        for use, finding in self._judged_uses(seen, judge, provided, accepted_lines):
            if not any(each.explains(use.name, finding.severity) for each in matches_on[use.position[0]]):
                finding = upgrade.advised(use, finding) if upgrade else finding
                findings.append(finding.at(*parsed.position(*use.position)))
        errors = {_place_and_name(each) for each in findings if each.severity == "error"}
        matched = (match.finding.at(*parsed.position(*position_of(match.node))) for match in matches)
        findings += (
            each for each in matched if each.severity == "error" or _place_and_name(each) not in errors
        )
        findings += upgrade.further(findings, parsed.position, accepted_lines) if upgrade else ()
        findings.sort(key=lambda finding: (finding.line, finding.column))
        needed = filter(None, [judge.min_version, *(match.min_version for match in matches)])
        not_checked = (name for name, versions in seen.unknown_imports.items() if judge.is_reached(versions))
        return Report(
            tuple(dict.fromkeys(findings)),
            max(needed, key=Version, default=None),
            tuple(not_checked),
            tuple(test for test, versions in seen.passed_over.items() if judge.is_reached(versions)),
            self._project_names.files_behind(file),
            frozenset(provided.searched),
        )

    def check_names(self, names: list[ListedName], targets: Targets) -> tuple[Report, dict[str, str]]:
        """The findings for bare names, and each name's availability."""
        return judge_names(names, targets, self._libraries)

    def _judged_uses(
        self, seen: Observations, judge: PythonJudge, provided: Provided, accepted_lines: set[int]
    ) -> Iterator[tuple[Use, Finding]]:
        packages = self._libraries.packages
        package_judge = PackageJudge(packages, seen.tree) if packages else None
        for use in sorted(seen.uses, key=lambda use: use.position):
            if not seen.provided.isdisjoint(use.unless):
                continue
            finding = None
            if not isinstance(use.problem, PackageProblem):
                finding = judge.use(use, use.problem)
            elif package_judge and judge.is_reached(use.reachable) and is_as_installed(use.reachable):
                finding = package_judge.use(use.problem, use.position)
            if finding and finding.severity == "error":
                if provided.covers(use):
                    continue
                if use.position[0] in accepted_lines:
                    use.excuse = "A comment accepts this."
                elif not use.excuse and provided.may_cover(use):
                    use.excuse = "The project may add it with setattr()."
            if finding:
                yield use, softened(finding, use)


def _place_and_name(finding: Finding) -> tuple[int, str]:
    """A rule's "may fail" adds nothing to an error about the same name."""
    return finding.line, finding.symbol.rpartition(".")[2]


def _by_line(matches: list[Match]) -> defaultdict[int, list[Match]]:
    by_line: defaultdict[int, list[Match]] = defaultdict(list)
    for match in matches:
        for line in match.lines:
            by_line[line].append(match)
    return by_line


def _accepted_lines(text: str) -> set[int]:
    lines = enumerate(text.split("\n"), 1) if _KNOWN_TO_LACK.search(text) else ()
    return {number for number, line in lines if "#" in line and _KNOWN_TO_LACK.search(line)}
