"""Findings about Python's syntax and its standard library."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from docs_index_core import Version
from docs_index_core.history import Place, Replacement, Symbol
from docs_index_core.syntax import Feature, RetiredFeature

from ..analysis.records.stdlib import Availability, Stdlib
from ..analysis.records.uses import NeverExisted, PythonProblem, Use, WrongArguments
from ..analysis.records.versions import ALL_VERSIONS, KNOWN_PLATFORM, NO_VERSIONS, SOME_VERSION, VersionSet
from ..findings import Finding, Severity, Targets, span
from .wording import MAX_SUGGESTIONS, complaint, did_you_mean, quoted

_MAX_ADVISED_MEMBERS = 3
_RECENT_VERSIONS = 3
# How code uses a special method.
_SPECIAL_USES = {
    "__class_getitem__": "{}[...]",
    "__getitem__": "{}()[...]",
    "__iter__": "iterating over {}",
    "__hash__": "hashing {}",
    "__enter__": "with {}()",
    "__aenter__": "async with {}()",
}
# What is deprecated in the docs, but draws no warning at run time. A module or class stands for its members.
_STYLE_ONLY = frozenset({
    "typing", "ast", "dis.hasjabs", "dis.hasjrel", "fileinput.hook_encoded", "inspect.getcallargs",
    "http.client.HTTPResponse", "urllib.response.addinfourl", "ipaddress.IPv4Network.compare_networks",
    "shutil.rmtree", "ssl.SSLSocket.read", "ssl.SSLSocket.write", "tempfile.mktemp", "zipfile.BadZipfile",
})  # fmt: skip


class PythonJudge:
    """Judges one piece of code."""

    def __init__(
        self,
        stdlib: Stdlib,
        targets: Targets,
        used_members: Mapping[str, Mapping[str, Symbol]] | None = None,
        releases: Iterable[str] = (),
    ) -> None:
        """`used_members` are those that the code takes from each module that some version lacks."""
        self._releases = {release.rpartition(".")[0]: release for release in releases}
        self._stdlib = stdlib
        self._used_members = used_members or {}
        self._targets = stdlib.where(targets.__contains__)
        self._too_old: VersionSet = NO_VERSIONS
        self._verdicts: dict[tuple[object, ...], Finding | None] = {}
        self._suggestions_left = MAX_SUGGESTIONS

    @property
    def min_version(self) -> str | None:
        known, too_old = self._stdlib.versions, self._stdlib.versions_in(self._too_old)
        return known[known.index(too_old[-1]) + 1] if too_old and too_old[-1] != known[-1] else None

    def is_reached(self, versions: VersionSet) -> bool:
        return bool(versions & self._targets)

    def syntax(self, feature: Feature | RetiredFeature, reachable: VersionSet) -> Finding | None:
        if isinstance(feature, Feature):
            since, failing = feature.added, reachable & self._stdlib.before(feature.added)
            self._too_old |= failing
            severity, message = "error", f"Syntax new in {since}: {feature.name}"
        else:
            since, failing = feature.since, reachable & ~self._stdlib.before(feature.since)
            severity, message = "warning" if feature.only_warns else "error", feature.message
            if not reachable & KNOWN_PLATFORM:
                return None
        if not self.is_reached(failing):
            return None
        message += self._fails_on(failing) if severity == "error" else "."
        docs = self._stdlib.history.indexed
        is_documented = docs and Version(docs[-1]).includes(since)
        place = Place(docs[-1], feature.slug, feature.anchor) if is_documented else None
        return _finding(feature.name, severity, message, feature.replacement, place)

    def use(self, use: Use, problem: PythonProblem) -> Finding | None:
        key = use.name, problem, use.reachable, use.warned
        if key not in self._verdicts:
            self._verdicts[key] = self._judge(use, problem)
        return self._verdicts[key]

    def _judge(self, use: Use, problem: PythonProblem) -> Finding | None:
        match problem:
            case NeverExisted():
                return self._made_up(use)
            case WrongArguments():
                return self._wrong_arguments(use, problem)
            case Availability():
                return self._known(use, problem)

    def _made_up(self, use: Use) -> Finding | None:
        reachable = ALL_VERSIONS if use.reachable & SOME_VERSION else use.reachable
        if not self.is_reached(reachable):
            return None
        self._suggestions_left -= 1
        version = self._reached(reachable)[-1]
        near = self._stdlib.history.near(use.name, version) if self._suggestions_left >= 0 else ()
        nearest = self._stdlib.lookup(near[0] if near else use.name.rpartition(".")[0])
        place = nearest and nearest.symbol.place(version)
        known = self._stdlib.versions
        message = f"{use.name} does not exist in any version from {known[0]} to {known[-1]}."
        return _finding(use.name, "error", message, did_you_mean(near), place)

    def _wrong_arguments(self, use: Use, problem: WrongArguments) -> Finding | None:
        failing = use.reachable & self._stdlib.where(problem.mismatches.__contains__)
        accepting = [each for each in self._stdlib.versions if each not in problem.mismatches]
        self._too_old |= failing & self._stdlib.before(accepting[0])
        if not self.is_reached(failing):
            return None
        version = self._reached(failing)[-1]
        later = next((each for each in accepting if not Version(version).includes(each)), None)
        what, remedy = complaint(problem.mismatches[version])
        when = f"before {later}" if later else f"since {min(problem.mismatches, key=Version)}"
        message = f"{use.name}() {what} {when}{self._fails_on(failing)}"
        return _finding(f"{use.name}()", "error", message, remedy, problem.symbol.place(version))

    def _known(self, use: Use, found: Availability) -> Finding | None:
        reached, subject = use.reachable & self._targets, _subject(use, found)
        may_exist = self._stdlib.where(lambda version: found.symbol.exists(version) is not False)
        having = self._stdlib.versions_in(may_exist & ~found.absent)
        if having:
            self._too_old |= use.reachable & found.absent & self._stdlib.before(having[0])
        if reached & found.absent:
            return self._absent(use, found, having)
        if warned := reached & found.deprecated & ~use.warned:
            return self._deprecated(subject, found, self._reached(warned)[-1])
        if backported := self._reached(reached & found.backported):
            # Any test of the version or the machine may be one of the micro release.
            if ~use.reachable & (KNOWN_PLATFORM | self._stdlib.where(lambda _: True)):
                return None
            return self._backported(subject, found, backported)
        return None

    def _backported(self, subject: str, found: Availability, versions: Sequence[str]) -> Finding | None:
        # Unless the project names an older micro release, it surely has what came years ago.
        is_recent = found.life.backports[-1].rpartition(".")[0] in self._stdlib.versions[-_RECENT_VERSIONS:]
        came_in, too_old = [], []
        for version in versions:
            release, own = found.life.backport(version), self._releases.get(version)
            # Without the release, as in `3.11.x`, a user cannot tell whether the warning is about them.
            if release and release[-1].isdigit() and (Version(own) < Version(release) if own else is_recent):
                came_in.append(release)
                too_old += filter(None, [own])
        if not came_in:
            return None
        message = f"{subject} came in a micro release, and fails on those before: {', '.join(came_in)}."
        if too_old:
            message += f" The project uses or allows {' or '.join(too_old)}."
        return _finding(subject, "warning", message, None, found.symbol.place(versions[-1]))

    def _deprecated(self, subject: str, found: Availability, version: str) -> Finding | None:
        life, advice = found.life, _advice(found, version)
        end = life.removed or life.removal
        if not end and _is_only_style(found):
            return None
        plan = f" and {'removed' if life.removed else 'due to be removed'} in {end}" if end else ""
        message = f"{subject} is deprecated since {life.deprecated}{plan}."
        place = found.symbol.place(version) or (advice and advice.source)
        return _finding(subject, "warning", message, self._remedy(subject, advice, version), place)

    def _absent(self, use: Use, found: Availability, having: Sequence[str]) -> Finding:
        symbol, life, keyword, subject = found.symbol, found.life, found.keyword, _subject(use, found)
        failing = use.reachable & found.absent
        version = self._reached(failing)[0]
        parameter = symbol.parameter(keyword) if keyword else None
        later = next((each for each in having if not Version(version).includes(each)), None)
        advice = _advice(found, version)
        replacement, place = self._remedy(use.name, advice, version), symbol.place(later or version)
        if parameter and version in parameter.positional_only:
            history = "cannot be given as a keyword" + (f" before {later}" if later else "")
            replacement = "Pass it by position."
        elif later:
            is_dated = life.added and not Version(version).includes(life.added)
            history = f"was added in {life.added if is_dated else later}"
        elif keyword and not life.present and not life.removed:
            keywords = [each.name for each in symbol.parameters if symbol.accepts(each.name, version)]
            where = self._fails_on(failing) if self.is_reached(use.reachable & ~failing) else "."
            message = f"{symbol.name}() takes no keyword argument {keyword}{where}"
            hint = quoted(f"Its keywords are {', '.join(keywords)}.") if keywords else None
            return _finding(subject, "error", message, hint, place)
        else:
            history = f"was removed in {life.removed}" if life.removed else "is no longer there"
            history = "exists only in Python 2" if found.is_python2 else history
            place = (advice and advice.source) or place
        return _finding(subject, "error", f"{subject} {history}{self._fails_on(failing)}", replacement, place)

    def _remedy(self, name: str, advice: Replacement | None, version: str) -> str | None:
        """For a module, advice on the members that the code uses is worth more than advice on the whole."""
        members = self._used_members.get(name, {})
        by_member = [
            f"{member}: {quoted(own.text)}"
            for member, symbol in members.items()
            if (own := symbol.advice(version)) and not (advice and own.text == advice.text)
        ][:_MAX_ADVISED_MEMBERS]
        is_covered = by_member and len(by_member) == len(members)
        return " ".join(by_member if is_covered or not advice else [quoted(advice.text), *by_member]) or None

    def _reached(self, versions: VersionSet) -> Sequence[str]:
        return self._stdlib.versions_in(versions & self._targets)

    def _fails_on(self, versions: VersionSet) -> str:
        return f"; fails on {span(self._reached(versions), self._stdlib.versions)}."


def _is_only_style(found: Availability) -> bool:
    names = (found.symbol.name, *found.symbol.documented_as)
    return any(f"{name}.".startswith(f"{each}.") for name in names for each in _STYLE_ONLY)


def _subject(use: Use, found: Availability) -> str:
    if found.keyword:
        return f"{use.name}({found.keyword}=)"
    owner, _, member = use.name.rpartition(".")
    return _SPECIAL_USES[member].format(owner) if member in _SPECIAL_USES else use.name


def _advice(found: Availability, version: str) -> Replacement | None:
    described = found.symbol.parameter(found.keyword) if found.keyword else found.symbol
    return described and described.advice(version)


def _finding(
    symbol: str, severity: Severity, message: str, replacement: str | None, place: Place | None
) -> Finding:
    finding = Finding(0, 0, symbol, severity, message, replacement)
    if place is None:
        return finding
    return replace(finding, slug=place.slug, anchor=place.anchor, docs_version=place.version)
