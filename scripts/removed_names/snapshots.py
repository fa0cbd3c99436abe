"""What each release of a package has, from `probe.py`. It is kept on disk, as probing takes long."""

import json
import os
import re
import subprocess
import sys
import tomllib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from releases import PACKAGES, Release, interpreter_for, read_package

from docs_index_core import Version, package_key

HERE = Path(__file__).resolve().parent
SETTINGS = tomllib.loads((HERE / "packages.toml").read_text("utf-8"))
SECONDS_FOR_A_RELEASE = 900
_HOUSEKEEPING = ("TYPE_CHECKING", "logger", "log")
_SHIMS = re.compile(r"\._?(compat|fixes)$")
"""Modules that are there to hand on what they import."""

Facts = dict[str, Any]
"""What the probe says of one object."""


@dataclass
class Snapshot:
    version: str
    modules: dict[str, Facts | None]
    """None for one that was not imported, so that nothing is known of its names."""
    objects: list[Facts]
    import_warnings: dict[str, str]
    _members: dict[str, dict[str, int | None]] = field(default_factory=dict)

    def has(self, name: str) -> bool | None:
        """Of a module or a module's attribute. None if that is unknown."""
        owner, _, last = name.rpartition(".")
        if name in self.modules:
            return True
        if owner not in self.modules:
            # A module may be another under a second name, as `requests.packages.urllib3` is.
            return None if owner and self.has(owner) is not False else False
        return (module := self.modules[owner]) and last in module["names"]

    def reaches(self, name: str) -> bool:
        """Of any dotted name."""
        owner, _, last = name.rpartition(".")
        return name in self.modules or last in self.members(owner)

    def number(self, name: str) -> int | None:
        """Which object a module's attribute or a class's member is."""
        owner, _, last = name.rpartition(".")
        return self.members(owner).get(last) if owner else None

    def facts(self, name: str) -> Facts:
        return {} if (number := self.number(name)) is None else self.objects[number]

    def members(self, owner: str) -> dict[str, int | None]:
        """Of a module, or of a class with its bases. An attribute that only instances have has no number."""
        if module := self.modules.get(owner):
            return module["names"]
        if owner not in self._members:
            facts = self.facts(owner)
            family = [facts, *(self.objects[each] for each in facts.get("bases", ()))]
            found = self._members[owner] = {}
            for each in reversed(family):
                found.update(each.get("members", {}))
        return self._members[owner]

    def warning(self, name: str) -> str:
        """What importing it warns of."""
        owner, _, last = name.rpartition(".")
        module = self.modules.get(owner)
        return self.import_warnings.get(name) or (module["warns"].get(last, "") if module else "")

    @cached_property
    def names(self) -> dict[int, list[str]]:
        """All that modules call each object."""
        found = defaultdict(list)
        for owner, module in self.modules.items():
            for name, number in module["names"].items() if module else ():
                found[number].append(f"{owner}.{name}")
        return found

    @cached_property
    def subclasses(self) -> dict[int | None, list[Facts]]:
        found = defaultdict(list)
        for facts in self.objects:
            for base in facts.get("bases", ()):
                found[base].append(facts)
        return found

    @cached_property
    def offered(self) -> set[str]:
        """The modules' attributes, without those that a module imports only for its own use."""
        return {name for names in self.names.values() for name in names if self._is_offered(name)}

    def _is_offered(self, name: str) -> bool:
        owner, _, last = name.rpartition(".")
        module, facts = self.modules[owner] or {}, self.facts(name)
        home = facts.get("home") or facts.get("type") or owner
        top = home.partition(".")[0]
        if last in module["exported"] or last == "__version__":
            return True
        if facts["kind"] == "module" or last.endswith("__"):
            return False
        if facts["kind"] not in ("class", "function"):
            is_everywhere = last in _HOUSEKEEPING or top in ("typing", "__future__", "types")
            return not is_everywhere and (module["is_package"] or "._" not in name)
        if home.rpartition(".")[0] == owner or "<locals>" in home:
            return True
        if top in self.modules:
            return module["is_package"] or bool(_SHIMS.search(owner))
        return top not in sys.stdlib_module_names and ("." not in owner or bool(_SHIMS.search(owner)))


def minor(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")[:2]))


def releases_of(module: str) -> list[Release]:
    """One for each minor version, oldest first."""
    listed = read_package(module).releases if (PACKAGES / f"{module}.toml").exists() else []
    for python, pins, *others in map(str.split, SETTINGS[module].get("releases", ())):
        name, _, versions = pins.partition("==")
        listed += (Release(each, python, (f"{name}=={each}", *others)) for each in versions.split(","))
    listed.sort(key=lambda release: Version(release.version))
    return list({minor(release.version): release for release in listed}.values())


class Prober:
    def __init__(self, module: str, environments: Path, cache: Path) -> None:
        self._module = module
        self._environments = environments.absolute()
        self._cache = cache.absolute()
        self._settings = SETTINGS[module]
        self._releases = releases_of(module)
        self.distribution = package_key(self._releases[-1].requirements[0].partition("==")[0])
        self.tops = [module, *self._settings.get("also", ())]

    def snapshots(self) -> list[Snapshot]:
        """A module's `__getattr__` does not list what it serves, so it is asked for all that it ever had."""
        found: list[Snapshot] = []
        former: dict[str, set[str]] = defaultdict(set)
        for release in self._releases:
            path = self._cache / f"{self._module}-{release.version}.json"
            snapshot = Snapshot(release.version, **json.loads(path.read_bytes())) if path.exists() else None
            if not snapshot or not _was_asked(snapshot, former):
                request = {"tops": self.tops, "skip": self._settings.get("skip", [])}
                request["former_names"] = {name: sorted(names) for name, names in former.items()}
                snapshot = Snapshot(release.version, **self._run(release, request, path))
            for name, since in self._settings.get("refused", {}).items():
                if minor(release.version) >= minor(since):
                    cls, _, member = name.rpartition(".")
                    snapshot.facts(cls)["members"].pop(member, None)
            found.append(snapshot)
            for name, module in snapshot.modules.items():
                former[name].update(module["names"] if module else ())
        return found

    def usable(self, names: Iterable[str]) -> set[str]:
        """Those that the newest release's environment has, and does not warn of."""
        path = self._cache / f"{self._module}-usable.json"
        return set(self._run(self._releases[-1], {"names": sorted(names)}, path))

    def _run(self, release: Release, request: dict[str, Any], path: Path) -> Any:
        python = interpreter_for(release, self._environments)
        self._cache.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(".part")
        done = subprocess.run(
            [python, "-I", "-X", f"pycache_prefix={self._cache / 'pyc'}", HERE / "probe.py", unfinished],
            input=json.dumps({**request, "setup": self._settings.get("setup", "")}).encode(),
            capture_output=True,
            cwd=self._cache,
            env={"PATH": os.defpath, "HOME": str(self._cache), "OPENBLAS_NUM_THREADS": "1"},
            timeout=SECONDS_FOR_A_RELEASE,
        )
        if done.returncode:
            raise SystemExit(
                f"{release.requirements[0]} could not be probed:\n{done.stderr.decode()[-2000:]}"
            )
        return json.loads(unfinished.replace(path).read_bytes())


def _was_asked(snapshot: Snapshot, former: dict[str, set[str]]) -> bool:
    return all(
        former[name] <= {*module["names"], *module["refused"]}
        for name, module in snapshot.modules.items()
        if module and module["refused"] is not None
    )
