"""Notices changes to the files of the distributions that have been read."""

import os
from collections.abc import Iterator

from docs_index_builder._distributions.distribution import Distribution
from docs_index_builder._distributions.environment import Environment
from docs_index_core.disk_cache import files_stamp

Sources = dict[str, tuple[list[str], int]]
"""Groups of files by a name, each with its `files_stamp`."""


class Watch:
    def __init__(self, environment: Environment) -> None:
        self._environment = environment
        self._read: dict[Distribution, tuple[list[str], int]] = {}
        self._looked_at: set[Distribution] = set()
        # These decide what is installed, and under which names.
        paths = [*map(str, environment.site_folders), str(environment.folder / "pyvenv.cfg")]
        editable = (each for each in environment.distributions() if each.is_editable)
        paths += sorted({folder for each in editable for folder in _folders(each)})
        self._installed = paths, files_stamp(paths)

    def add(self, distribution: Distribution) -> None:
        """Call it before reading from a distribution or its index."""
        if distribution not in self._read:
            files = distribution.files
            paths = [str(distribution.readme_path), *map(files.path, files.names)]
            self._read[distribution] = paths, files_stamp(paths)
            self._looked_at.add(distribution)
            distribution.forget()

    def look_again(self) -> None:
        """Until this is called, each distribution's files are looked at only once."""
        self._looked_at.clear()

    def has_changed(self, module: str) -> bool:
        """Of the distributions with its top-level name, and what those require. All would take too long."""
        if self._looked_at.issuperset(self._read):
            return False
        concerned = list(self._environment.sharing(module.partition(".")[0]))
        for each in concerned:
            required = (other for other in self._read if other.key in each.required_keys)
            concerned += [other for other in required if other not in concerned]
        due = [each for each in concerned if each in self._read and each not in self._looked_at]
        self._looked_at.update(due)
        return any(files_stamp(paths) != stamp for paths, stamp in map(self._read.__getitem__, due))

    def sources(self) -> Sources:
        return {"": self._installed} | {each.label: files for each, files in self._read.items()}


def _folders(distribution: Distribution) -> Iterator[str]:
    """Those that a file's name leads through, wherever it lies."""
    for name in distribution.files.names:
        path = distribution.files.path(name)
        for _ in name.split("/"):
            path = os.path.dirname(path)  # noqa: PTH120 (far quicker)
            yield path + os.sep
