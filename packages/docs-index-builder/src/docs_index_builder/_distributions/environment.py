"""The distributions that one Python would import from."""

import os
import re
import sys
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from docs_index_builder._distributions.distribution import Distribution
from docs_index_builder._distributions.sites import read_text, site_folders
from docs_index_builder._errors import SourceError
from docs_index_core import package_key

_BACKPORTED = frozenset(
    {
        "aifc",
        "asynchat",
        "asyncore",
        "audioop",
        "cgi",
        "cgitb",
        "chunk",
        "crypt",
        "distutils",
        "imghdr",
        "imp",
    }
    | {"lib2to3", "mailcap", "nntplib", "pipes", "smtpd", "sndhdr", "sunau", "telnetlib", "uu", "xdrlib"}
    | {"annotationlib", "compression", "tomllib"}
)
"""Modules that only some supported Pythons have. A distribution that supplies one is there to be used."""
_LAYERS = "package-layers.txt"


class Environment:
    """A virtual or conda environment, a system prefix, or a folder of packages, as it was when first read.

    `python`, such as `3.12`, chooses among several Pythons under one prefix. The folder may also be one that
    `write_layers` made.
    """

    def __init__(self, folder: str | os.PathLike[str], python: str | None = None) -> None:
        self.folder = Path(folder).absolute()
        layers = read_text(self.folder / _LAYERS).splitlines()
        self.site_folders = tuple(map(Path, layers)) or site_folders(self.folder, python)
        if not self.site_folders:
            raise SourceError(
                f"{self.folder} has no site-packages folder. Name a virtual environment, such as .venv."
            )

    @staticmethod
    def write_layers(folder: Path, layers: Sequence[Path]) -> None:
        """Makes `folder` an environment of these folders of packages, the first with a name hiding others."""
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _LAYERS).write_text("\n".join(map(str, layers)), "utf-8")

    def stamp(self) -> tuple[int, ...]:
        """Changes when a distribution is installed, upgraded or removed. Then make a new `Environment`."""
        return tuple(site.stat().st_mtime_ns if site.exists() else 0 for site in self.site_folders)

    def distributions(self) -> list[Distribution]:
        return list(self._by_key.values())

    def distribution(self, name: str) -> Distribution | None:
        """By its own name in any spelling, or else by a name that it is imported as."""
        return self._by_key.get(package_key(name)) or self.owner(name)

    def owner(self, module: str) -> Distribution | None:
        """The distribution that has a module, or else the nearest package around it."""
        while module:
            if found := self.providers(module):
                return found[0]
            module = module.rpartition(".")[0]
        return None

    def providers(self, module: str) -> list[Distribution]:
        """Those with files for a module: the source first, then stubs, then mere folders."""
        top = module.partition(".")[0]
        found = [each for each in self.sharing(top) if module in each.files.modules]
        return sorted(found, key=lambda each: (_is_stubs(each), not each.files.modules[module]))

    def is_standard(self, name: str) -> bool:
        """Whether a dotted name is in the standard library, which comes first on the import path."""
        top = name.partition(".")[0]
        return top in sys.stdlib_module_names and not (top in _BACKPORTED and self.sharing(top))

    def sharing(self, top: str) -> list[Distribution]:
        """Those that put anything under a top-level name."""
        return self._by_import_name.get(top, [])

    def dependents(self, distribution: Distribution) -> list[Distribution]:
        """Those that require it, perhaps only with an extra."""
        return [each for each in self._by_key.values() if distribution.key in _words(each.requirements)]

    def forget_import_names(self) -> None:
        """An edit to an editable install can add or remove one."""
        vars(self).pop("_by_import_name", None)

    @cached_property
    def _by_import_name(self) -> dict[str, list[Distribution]]:
        found: dict[str, list[Distribution]] = {}
        for distribution in self._by_key.values():
            for name in distribution.import_names:
                found.setdefault(name, []).append(distribution)
        return found

    @cached_property
    def _by_key(self) -> dict[str, Distribution]:
        found: list[Distribution] = []
        for site in self.site_folders:
            for pattern in ("*.dist-info", "*.egg-info"):
                found += [Distribution(path, self._companions) for path in sorted(site.glob(pattern))]
            for link in sorted(site.glob("*.egg-link")):
                project = site / read_text(link).partition("\n")[0].strip()
                folders = sorted(project.glob("*.egg-info"))
                found += [Distribution(path, self._companions, is_linked=True) for path in folders]
        by_key: dict[str, Distribution] = {}
        # pip leaves `~ame-1.0.dist-info` behind when it is interrupted.
        for each in found:
            if each.key and not each.label.startswith("~"):
                by_key.setdefault(each.key, each)
        return by_key

    def _companions(self, distribution: Distribution) -> list[str]:
        """The releases whose text can appear in a distribution's docs: its stubs, and what it requires."""
        key = distribution.key
        required = _words(each for each in distribution.requirements if "extra" not in each)
        keys = sorted({f"{key}-stubs", f"types-{key}", *required})
        return [self._by_key[each].label for each in keys if each in self._by_key]


def _words(requirements: Iterable[str]) -> set[str]:
    """The keys that they mention. In a look-up or a check, a word too many costs less than a parser."""
    return set(map(package_key, set(re.findall(r"[A-Za-z][\w.-]*", " ".join(requirements)))))


def _is_stubs(distribution: Distribution) -> bool:
    return distribution.key.endswith("-stubs") or distribution.key.startswith("types-")
