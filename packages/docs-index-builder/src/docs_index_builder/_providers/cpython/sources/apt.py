"""Python's doc packages from the machine's apt mirror, without root and without touching apt's state."""

import re
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from docs_index_builder._errors import SourceError
from docs_index_builder._fetch.layout import docs_root
from docs_index_builder._fetch.process import run
from docs_index_builder._fetch.source import DiskFullError, DocsSource, Report, printable, work_folder
from docs_index_builder._providers.cpython.sources.apt_config import find_mirror, read_entries, sources_for

_PROGRAMS = ("apt-get", "apt-cache", "apt-config", "dpkg-deb")
_TIMEOUT = 600
_ENV = {"LC_ALL": "C", "LANGUAGE": None}  # The programs' messages are read below.

# Read after the machine's configuration, so its proxies, passwords and keys apply and its hooks do not.
_OVERRIDES = """\
#clear APT::Update;
#clear APT::Default-Release;
#clear AptCli::Hooks;
#clear DPkg;
#clear RootDir;
Acquire::AllowInsecureRepositories "false";
Acquire::AllowWeakRepositories "false";
APT::Get::AllowUnauthenticated "false";
Acquire::Languages "none";
Acquire::Retries "2";
Acquire::http::Timeout "15";
Acquire::https::Timeout "15";
"""
_PRIVATE_PATHS = {
    "Dir::Etc::sourcelist": "docs.sources",
    "Dir::Etc::sourceparts": "empty",
    "Dir::Etc::preferences": "nothing",
    "Dir::Etc::preferencesparts": "empty",
    "Dir::State": ".",
    "Dir::State::lists": "lists",
    "Dir::State::status": "nothing",
    "Dir::State::extended_states": "nothing",
    "Dir::Cache": ".",
    "Dir::Cache::archives": "archives",
    "Dir::Cache::pkgcache": "pkgcache.bin",
    "Dir::Cache::srcpkgcache": "srcpkgcache.bin",
    "Dir::Log": ".",
}
_FAILED_SUITE = re.compile(r"^Err:\d+ \S+ (?P<suite>[\w-]+).*\n\s+(?P<why>.+)", re.MULTILINE)


@dataclass(frozen=True)
class _Lists:
    """A private apt state after its one update."""

    folder: Path
    distribution: str
    failures: str


class AptMirror:
    """Updates its package lists at most once, on first use."""

    def __init__(self) -> None:
        self._lists: _Lists | SourceError | None = None

    def obtain(self, version: str, scratch: Path, report: Report) -> DocsSource:
        package = f"python{version}-doc"
        lists = self._updated_lists(scratch, report)
        error = SourceError(f"no suite has {package}{lists.failures}")
        # A mirror in the middle of a sync can list a file that it lacks; an older one then serves.
        for release, suite in _offers(lists, package).items():
            origin = f"{package} {release} from the apt mirror ({lists.distribution} {suite})"
            report(f"{version}: downloading {origin}")
            folder = work_folder(scratch, package)
            download = ["download", f"{package}={release}"]
            try:
                _apt("apt-get", download, f"download {package}", lists.folder, folder)
            except DiskFullError:
                raise
            except SourceError as failure:
                error = failure
                continue
            return DocsSource(_extract(package, folder), origin)
        raise error

    def _updated_lists(self, scratch: Path, report: Report) -> _Lists:
        if self._lists is None:
            try:
                self._lists = _update(scratch, report)
            except SourceError as error:
                self._lists = error
        if isinstance(self._lists, SourceError):
            raise self._lists
        return self._lists


def _update(scratch: Path, report: Report) -> _Lists:
    if not all(map(shutil.which, _PROGRAMS)):
        raise SourceError("this machine has no apt")
    folder = work_folder(scratch, "apt")
    main_list, parts, architecture = _machine_settings(folder)
    mirror = find_mirror(read_entries(Path(main_list), Path(parts)), architecture)
    if mirror is None:
        raise SourceError("apt's sources name no Debian or Ubuntu mirror")

    for name in ("empty", "lists/partial", "archives/partial"):
        (folder / name).mkdir(parents=True)
    (folder / "nothing").touch()
    (folder / "overrides.conf").write_text(_OVERRIDES, encoding="utf-8")
    (folder / "docs.sources").write_text(sources_for(mirror, architecture), encoding="utf-8")

    report(f"Reading the package lists of the {mirror.distribution} mirror")
    # apt fails when any suite does, but keeps the lists of those that it could verify.
    result = _apt("apt-get", ["update"], "update the package lists", folder, folder, check=False)
    return _Lists(folder, mirror.distribution, _failures(result))


def _machine_settings(cwd: Path) -> list[str]:
    keys = ("Dir::Etc::sourcelist/f", "Dir::Etc::sourceparts/d", "APT::Architecture")
    command = ["apt-config", "shell", *(word for key in keys for word in ("VALUE", key))]
    lines = shlex.split(run(command, "read apt's configuration", cwd=cwd, timeout=_TIMEOUT).stdout)
    if len(lines) != len(keys):
        raise SourceError("apt's configuration names no sources")
    return [line.removeprefix("VALUE=") for line in lines]


def _failures(update: subprocess.CompletedProcess[str]) -> str:
    """Which suites could not be read and why, as a remark to end a sentence with."""
    suites_by_reason: dict[str, list[str]] = {}
    for match in _FAILED_SUITE.finditer(printable(update.stdout)):
        suites = suites_by_reason.setdefault(match["why"].split(" [IP:")[0][:160], [])
        if match["suite"] not in suites:
            suites.append(match["suite"])
    remarks = [f"{', '.join(suites)}: {why}" for why, suites in suites_by_reason.items()]
    if not remarks and update.returncode:
        remarks = printable(update.stderr).strip().splitlines()[-1:]
    return f" (could not read {'; '.join(remarks)})" if remarks else ""


def _offers(lists: _Lists, package: str) -> dict[str, str]:
    """Each release of the package and a suite that has it, newest first."""
    table = _apt("apt-cache", ["madison", package], f"look for {package}", lists.folder, lists.folder).stdout
    # A row is "NAME | RELEASE | URI SUITE/main ARCH Packages". apt takes an unknown name as a pattern.
    rows = re.findall(rf"^ *{re.escape(package)} \| +(\S+) \| .* (\S+)/main ", table, re.MULTILINE)
    return dict(rows)


def _extract(package: str, folder: Path) -> Path:
    for deb in folder.glob("*.deb"):
        run(["dpkg-deb", "-x", deb, "tree"], f"unpack {package}", cwd=folder, timeout=_TIMEOUT, env=_ENV)
        deb.unlink()
    return docs_root(folder / "tree", package)


def _apt(
    program: str, arguments: list[str], doing: str, state: Path, cwd: Path, *, check: bool = True
) -> subprocess.CompletedProcess[str]:
    paths = [f"--option={key}={state / name}" for key, name in _PRIVATE_PATHS.items()]
    command = [program, "--config-file", state / "overrides.conf", "--quiet=1", *paths, *arguments]
    return run(command, doing, cwd=cwd, timeout=_TIMEOUT, env=_ENV, check=check)
