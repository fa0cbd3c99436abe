"""The job that makes an overlay: it chooses releases, downloads their wheels, and lays them in order."""

import json
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

from filelock import FileLock
from packaging.requirements import Requirement
from packaging.utils import canonicalize_version
from packaging.version import Version

import pypi_meta
from docs_index_builder import Distribution, Environment, SourceError
from docs_index_core import package_key
from python_docs_mcp_server._errors import UserError

from ..jobs import report
from ..packages.indexing import evict
from ..packages.package_index import PackageIndex
from .naming import is_exact, spelt
from .overlay import Overlay, Plan, digest, write_json
from .resolving import NoWheelsError, Resolver
from .wheels import Releases, Wheels, best_wheel, matching_versions, supports

_AT_ONCE = 6
_MAX_NEEDED_BYTES = 150_000_000
"""A larger wheel that was not asked for holds libraries for a GPU or the like, and next to no Python."""
_REPORT_SECONDS = 1


def fetch(folder: str, root: str | None, is_serving: bool, refusal: str | None) -> str | None:
    """With a `refusal`, or if the index cannot be reached, only earlier downloads serve."""
    place = Path(folder)
    try:
        with FileLock(place / "lock"):
            plan = Plan(**json.loads((place / "plan.json").read_text("utf-8")))
            indexes = PackageIndex(Path(root) if root else None, is_serving=is_serving).indexes
            try:
                overlay = _Fetch(place, plan, None if refusal else indexes, refusal).run()
            except pypi_meta.UnavailableError as error:
                overlay = _Fetch(place, plan, None, str(error)).run()
            write_json(place / "overlay.json", asdict(overlay))
    except (UserError, SourceError, pypi_meta.PyPIMetaError) as error:
        return str(error)
    except OSError as error:
        return f"The releases could not be fetched: {error.strerror or error}."
    except subprocess.TimeoutExpired:
        return "The releases could not be fetched: resolving took too long."
    evict(place.parent, keep={Path(each).name for each in (folder, *overlay.wheels)})
    return None


class _Fetch:
    def __init__(
        self, folder: Path, plan: Plan, indexes: pypi_meta.Indexes | None, refusal: str | None
    ) -> None:
        self._folder = folder
        self._plan = plan
        self._indexes = indexes
        self._refusal = refusal
        self._wheels = Wheels(folder.parent, plan.source)
        self._wanted = [Requirement(each) for each in plan.requirements]
        self._keys = list(dict.fromkeys(package_key(each.name) for each in self._wanted))
        base = Environment(plan.environment, plan.environment_python) if plan.environment else None
        self._sites = base.site_folders if base else ()
        self._installed = {each.key: each for each in base.distributions()} if base else {}
        self._listed: dict[str, Releases] = {}
        self._notes: list[str] = []
        self._bytes: dict[str, int] = {}
        self._reported_at = 0.0

    def run(self) -> Overlay:
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            chosen = list(pool.map(self._fetch_wanted, self._wanted))
            pins = self._as_installed() or self._resolve([each for found in chosen for each in found])
            new = {key: version for key, version in pins.items() if not self._is_installed(key, version)}
            found = dict(zip(new, pool.map(self._fetch, new, new.values()), strict=True))
        new = {key: version for key, version in new.items() if found[key]}
        for release in filter(None, map(found.get, self._keys)):
            _refuse_urls(release)
        wheels = [self._wheels.path(*each) for each in new.items()]
        # Named by its content, since what has been read of an environment is kept under its folder's name.
        environment = self._folder / digest(repr(wheels))
        Environment.write_layers(environment, [*wheels, *self._sites])
        changes = {
            key: [self._installed[key].version if key in self._installed else "", str(version)]
            for key, version in new.items()
        }
        notes = [*dict.fromkeys(self._notes), *self._held_back(pins)]
        wanted = {key: str(pins[key]) for key in self._keys}
        return Overlay(
            str(environment),
            wanted,
            changes,
            notes,
            self._clashes(pins),
            list(map(str, wheels)),
            bool(self._indexes),
        )

    def _fetch_wanted(self, requirement: Requirement) -> list[Distribution]:
        """The releases of a wanted package that uv is offered, whichever Pythons their wheels are for."""
        key = package_key(requirement.name)
        at_hand = [*filter(None, [self._installed.get(key)]), *self._wheels.downloaded(key)]
        at_hand = [each for each in at_hand if requirement.specifier.contains(each.version, prereleases=True)]
        if at_hand and (is_exact(requirement) or not self._indexes):
            if not is_exact(requirement):
                self._notes.append(
                    f"{self._refusal} So only what is installed or was downloaded before is chosen from."
                )
            return at_hand
        releases = self._releases(key, spelt(requirement))
        versions = matching_versions(requirement, releases)
        if self._plan.choice == "newest for Python" and not is_exact(requirement):
            versions = [each for each in versions if supports(releases[each], self._plan.python)] or versions
        version = versions[0] if self._plan.choice == "oldest" else versions[-1]
        found = self._installed[key] if self._is_installed(key, version) else self._fetch(key, version)
        if not supports(releases[version], self._plan.python):
            self._notes.append(f"{key} {version} does not support Python {self._plan.python}.")
        return [found] if found else []

    def _as_installed(self) -> dict[str, Version]:
        """Empty unless every wanted release is the very one that is installed."""
        pins: dict[str, Version] = {}
        for each in self._wanted:
            copy = self._installed.get(package_key(each.name))
            if not (copy and is_exact(each) and each.specifier.contains(copy.version, prereleases=True)):
                return {}
            pins[copy.key] = Version(copy.version)
        return pins

    def _resolve(self, chosen: list[Distribution]) -> dict[str, Version]:
        report("Resolving what the releases need")
        kept = [each for key, each in self._installed.items() if key not in self._keys]
        options = ["--resolution=lowest-direct"] if self._plan.choice == "oldest" else []
        with tempfile.TemporaryDirectory(prefix=".resolving-", dir=self._folder.parent) as scratch:
            resolver = Resolver(Path(scratch), self._indexes)
            for each in (*([] if self._indexes else self._wheels.downloaded("*")), *kept, *chosen):
                resolver.offer(each)
            try:
                return resolver.resolve(self._wanted, kept, self._plan.python, *options)
            except UserError as error:
                # A release can be read though something that it needs cannot be had.
                if self._indexes and not isinstance(error, NoWheelsError):
                    raise
                pins = resolver.resolve(self._wanted, kept, self._plan.python, *options, "--no-deps")
                self._notes.append(f"What the releases need is left as installed. {self._refusal or error}")
                return pins

    def _releases(self, key: str, wanted: str) -> Releases:
        if not self._indexes:
            raise UserError(f"{wanted} has not been downloaded. {self._refusal}")
        if key not in self._listed:
            self._listed[key] = pypi_meta.releases(key, self._indexes)
        return self._listed[key]

    def _fetch(self, key: str, version: Version) -> Distribution | None:
        if found := self._wheels.distribution(key, version):
            return found
        wheel = best_wheel(self._releases(key, f"{key} {version}").get(version, ()), self._plan.python)
        if not wheel:
            raise UserError(f"{key} {version} has no wheel for any Python 3, and nothing is built here.")
        if key not in self._keys and (wheel.size or 0) > _MAX_NEEDED_BYTES:
            self._notes.append(
                f"Wheels over {_MAX_NEEDED_BYTES // 10**6} MB are read only when they are named."
            )
            return None

        def progress(done: int, total: int | None) -> None:
            self._bytes[key] = done
            if time.monotonic() > self._reported_at + _REPORT_SECONDS:
                part = f"{done * 100 // total}% of " if total else ""
                sizes = list(self._bytes.values())
                self._reported_at = time.monotonic()
                report(f"Downloading {part}{key} {version}; {sum(sizes) / 1e6:.0f} MB in all so far")

        self._wheels.add(key, version, wheel, progress)
        return self._wheels.distribution(key, version)

    def _is_installed(self, key: str, version: Version) -> bool:
        copy = self._installed.get(key)
        return copy is not None and canonicalize_version(copy.version) == canonicalize_version(version)

    def _held_back(self, pins: dict[str, Version]) -> list[str]:
        held: list[str] = []
        for requirement in self._wanted if self._plan.choice == "newest for Python" else ():
            if (key := package_key(requirement.name)) in self._listed and not is_exact(requirement):
                newest = matching_versions(requirement, self._listed[key])[-1]
                held += [f"{key} {pins[key]} (not {newest})"] if pins[key] < newest else []
        cause = f"Held back by Python {self._plan.python} or by another release"
        return [f"{cause}: {', '.join(held)}."] if held else []

    def _clashes(self, pins: dict[str, Version]) -> list[str]:
        return [
            f"{distribution.name} {distribution.version} requires {spelt(each)}"
            for distribution in self._installed.values()
            if distribution.key not in pins and not distribution.is_editable
            for each in distribution.parsed_requirements
            if (key := package_key(each.name)) in pins
            and not (each.marker or self._is_installed(key, pins[key]))
            and not each.specifier.contains(pins[key], prereleases=True)
        ]


def _refuse_urls(release: Distribution) -> None:
    for each in release.parsed_requirements:
        if each.url and "extra" not in str(each.marker):
            raise UserError(
                f"{release.name} {release.version} requires {each.name} from a URL, which is never fetched."
            )
