"""Works out what the names of a project's other files hold, from their outlines. Nothing is run."""

import ast
from collections import defaultdict
from dataclasses import replace

from docs_index_core.syntax import RefusedError, parse

from .flow import Libraries, Options
from .records.project import ALL_NAMES, ProjectFile
from .records.values import Flag, Value, shared
from .walking.statements import value_after

_MAX_NESTING = 12


class OutlinedNames:
    """Each name is worked out once, when a file first imports it, by walking the statements that bind it."""

    def __init__(self, libraries: Libraries) -> None:
        self._libraries = libraries
        self._values: dict[tuple[ProjectFile, str], Value] = {}
        self._read_by: defaultdict[ProjectFile | None, set[ProjectFile]] = defaultdict(set)
        self._star_imports: dict[ProjectFile, dict[str, ProjectFile]] = {}
        self.room = _MAX_NESTING

    def value(self, file: ProjectFile, name: str, asking: Options) -> Value:
        self._read_by[asking.file].add(file)
        if (file, name) not in self._values and self.room:
            self._values[file, name] = None  # What a circular import finds.
            self.room -= 1
            try:
                self._values[file, name] = self._work_out(file, name, asking)
            except BaseException:  # A check that was stopped must leave no wrong answer behind.
                del self._values[file, name]
                raise
            finally:
                self.room += 1
        return self._values.get((file, name))

    def files_behind(self, file: ProjectFile | None) -> frozenset[ProjectFile]:
        """Those whose outlines have gone into what was found in `file`."""
        found, waiting = set[ProjectFile](), [file]
        while waiting:
            new = self._read_by[waiting.pop()] - found
            found |= new
            waiting += new
        return frozenset(found)

    def _starred(self, file: ProjectFile, asking: Options) -> dict[str, ProjectFile]:
        """For each name that a file's star imports bring from the project, the file that defines it."""
        if file not in self._star_imports:
            definers = self._star_imports[file] = {}
            for statement in file.outline.definitions.get("*", ()):
                spelt = statement.split()[1]
                module = spelt.lstrip(".")
                is_own = module != spelt or module.partition(".")[0] in asking.own_modules
                if is_own and (source := file.imported(module, len(spelt) - len(module))):
                    self._read_by[file].add(source)
                    definers |= self._starred(source, asking)
                    definers |= dict.fromkeys(source.outline.definitions.get(ALL_NAMES, ()), source)
        return self._star_imports[file]

    def _work_out(self, file: ProjectFile, name: str, asking: Options) -> Value:
        if name not in file.outline.definitions:
            definer = self._starred(file, asking).get(name)
            return self.value(definer, name, asking) if definer else None
        if not (texts := file.outline.definitions.get(name)):
            return None
        options = replace(
            asking, is_snippet=False, is_notebook=False, records_all=False, file=file, is_outline=True
        )
        try:
            parsed = parse("\n".join(texts), is_snippet=False)
            value = value_after(parsed, ast.Name(name), self._libraries, options)
        except (SyntaxError, RefusedError):
            return None
        # A setting such as `DEBUG = False` is there to be changed.
        return None if isinstance(value, Flag) else shared(value)
