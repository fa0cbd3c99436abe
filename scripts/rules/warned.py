"""Lists the places where a package's source warns that something is deprecated or will change."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from docs_index_core.api import ApiObject, Packages
from docs_index_core.syntax import Definition, last_name, parse, statements

_WARNS = re.compile(r"(?i)deprecat|^warn|_warn(ing)?$|renam\w+_param|delete_param|make_keyword_only")
_OF_A_CHANGE = re.compile(
    r"(?i)deprecat|Future\w*Warning|Removed\w*Warning|Pandas\w+Warning|Legacy\w*Warning"
)
_SHARED_WARNING = re.compile(r"deprecated import ([A-Z_]{4,})\n")
"""A warning that is kept as a constant, in a module of all the package's deprecations."""
_MAY_WARN = re.compile(r"(?i)deprecat|warn")
_NOT_THE_PACKAGE = {"tests", "conftest", "_vendor", "externals"}


@dataclass(frozen=True, slots=True)
class Place:
    """A function, a class's body or a module's."""

    module: str
    qualified_name: str
    warnings: list[str]
    """Their source."""

    @property
    def key(self) -> str:
        return f"source {self.module}:{self.qualified_name}"

    def is_seen_by(self, reader: Packages) -> bool:
        """Whether the reader knows of a deprecation here. Of several warnings, it may know only one."""
        found = reader.find(
            ".".join(filter(None, (self.module, self.qualified_name.removesuffix(".__init__"))))
        )
        if not isinstance(found, ApiObject):
            return False
        call = reader.call(found)
        return bool(found.deprecation or (call and (call.deprecated_arguments or call.deprecated_ways)))


def list_places(site_packages: Path, package: str) -> list[Place]:
    places: dict[str, Place] = {}
    folders = (site_packages / package, site_packages / f"_{package}")
    for path in sorted(path for folder in folders for path in folder.rglob("*.py")):
        parts = path.relative_to(site_packages).with_suffix("").parts
        if _NOT_THE_PACKAGE.isdisjoint(parts) and _MAY_WARN.search(
            source := path.read_text(encoding="utf-8")
        ):
            module = ".".join(parts).removesuffix(".__init__")
            shared = _SHARED_WARNING.findall(source)
            for name, call in _warnings(parse(source, is_snippet=False).tree, ""):
                warning = ast.unparse(call)
                is_plain = last_name(call).lstrip("_").startswith("warn")
                if is_plain and not _OF_A_CHANGE.search(warning) and not any(map(warning.count, shared)):
                    continue
                place = Place(module, name, [])
                places.setdefault(place.key, place).warnings.append(warning)
    return list(places.values())


def _warnings(scope: ast.Module | Definition, name: str) -> Iterator[tuple[str, ast.AST]]:
    """A function's inner definitions count as part of it."""
    candidates: list[ast.AST] = list(getattr(scope, "decorator_list", ()))
    for statement in statements(
        scope.body, enters_definitions=not isinstance(scope, ast.Module | ast.ClassDef)
    ):
        if isinstance(statement, Definition) and isinstance(scope, ast.Module | ast.ClassDef):
            yield from _warnings(statement, f"{name}.{statement.name}".lstrip("."))
        elif isinstance(call := getattr(statement, "value", None), ast.Call):
            candidates.append(call)
    yield from ((name, node) for node in candidates if _WARNS.search(last_name(node)))
