"""Finds what a name or a member stands for: in the code's own classes, the standard library or a package."""

import ast
from dataclasses import replace

from docs_index_core.api import ApiObject, Instance, Packages

from .. import guards
from ..flow import Flow
from ..records.project import ProjectFile
from ..records.uses import Failure
from ..records.values import (
    MAX_NAME,
    Condition,
    PackageValue,
    ProjectModule,
    StdlibValue,
    SystemInfo,
    UnknownImport,
    UserFunction,
    UserValue,
    Value,
    is_instance,
)
from .package_resolver import PackageResolver
from .stdlib_resolver import StdlibResolver, lenient

# Only a snippet comes with the whole table of aliases, which takes long to load.
_USUAL_NAMES = {"np": "numpy", "pd": "pandas"}
_ENTER_THEIR_ARGUMENT = ("contextlib.closing", "contextlib.aclosing", "contextlib.nullcontext")
# What a test reads from something that it has patched, often by a name in a string.
_MOCK_MEMBERS = frozenset({
    "assert_any_call", "assert_awaited", "assert_awaited_once", "assert_awaited_once_with", "assert_called",
    "assert_called_once", "assert_called_once_with", "assert_called_with", "assert_has_calls",
    "assert_not_called", "call_args", "call_args_list", "call_count", "called", "mock_calls", "reset_mock",
    "return_value", "side_effect",
})  # fmt: skip


class Resolver:
    def __init__(self, flow: Flow, packages: Packages | None) -> None:
        self._flow = flow
        self.stdlib = StdlibResolver(flow)
        self.packages = PackageResolver(flow, packages, self.stdlib) if packages else None
        self._star_imports: list[Value] = []
        self.narrowed_attributes: set[str] = set()
        """Those whose class the code has tested, and whose declaration may so be too wide."""

    def module(self, node: ast.AST, name: str) -> Value:
        """What `import name` gives."""
        flow, top = self._flow, name.partition(".")[0]
        is_own = not top or top in flow.options.own_modules
        if is_own:
            module = self._project_module(flow.options.file, name)
            if block := flow.block_expecting("ModuleNotFoundError"):
                block.imports_unknown = True
        elif self._is_standard(top):
            module = self.stdlib.module(node, name)
        else:
            module = self._third_party_module(node, name, top)
        flow.notify("import", node, module)
        return module

    def _third_party_module(self, node: ast.AST, name: str, top: str) -> Value:
        flow = self._flow
        block = flow.block_expecting("ModuleNotFoundError")
        if self.packages and self.packages.top_level_module(top):
            flow.seen.imported.add(top)
            if block:
                block.imports_package = True
            return self.packages.module(node, name)
        if block:
            block.imports_unknown = True
            block.fails_in_package |= bool(self.packages)
        flow.seen.unknown_imports[top] = flow.seen.unknown_imports.get(top, 0) | flow.reachable
        return UnknownImport(name)

    def _project_module(self, importer: ProjectFile | None, name: str) -> Value:
        relative = name.lstrip(".")
        file = importer and len(name) < MAX_NAME and importer.imported(relative, len(name) - len(relative))
        return ProjectModule(file, importer, name) if file and importer else None

    def _member_of_project_module(self, module: ProjectModule, name: str) -> Value:
        options = self._flow.options
        if self._flow.attribute_assignments[name]:
            return None
        # `from . import tools` in a package's own `__init__.py` defines the name, and means the submodule.
        is_defined = name in module.file.outline.definitions and module.file != options.file
        submodule = (
            None
            if is_defined
            else self._project_module(module.importer, f"{module.name.removesuffix('.')}.{name}")
        )
        return submodule or options.project_names.value(module.file, name, options)

    def top_level_module(self, name: str) -> Value:
        """What `import a.b` binds to `a`."""
        if name in self._flow.options.own_modules:
            return self._project_module(self._flow.options.file, name)
        if self._is_standard(name):
            return self.stdlib.top_level_module(name)
        return (self.packages and self.packages.top_level_module(name)) or UnknownImport(name)

    def _is_standard(self, module: str) -> bool:
        found = self._flow.stdlib.lookup(module)
        if found is None or found.symbol.kind != "module":
            return False
        # A package may supply a module that some Python lacks, or have taken a name that Python 2 once had.
        return not (
            (found.is_python2 or found.absent) and self.packages and self.packages.top_level_module(module)
        )

    @property
    def has_star_imports(self) -> bool:
        return bool(self._star_imports)

    def import_all(self, module: Value) -> None:
        # One that we know nothing of hides the earlier ones, and a repeat adds nothing.
        if not isinstance(module, StdlibValue | ProjectModule):
            self._star_imports = [None]
        elif module not in self._star_imports:
            self._star_imports.append(module)

    def unbound(self, node: ast.Name) -> Value:
        """A name that no scope has: one from a star import, a built-in, or a snippet's unimported module."""
        name, stdlib, options = node.id, self._flow.stdlib, self._flow.options
        if options.is_outline and options.file and name in options.file.outline.definitions:
            return options.project_names.value(options.file, name, options)
        for module in reversed(self._star_imports):
            if not isinstance(module, StdlibValue):
                return self._from_project_stars(name)
            if stdlib.lookup(f"{module.name}.{name}"):
                # Whether it hides a built-in of the same name depends on the module's `__all__`.
                builtin = stdlib.lookup(name)
                return None if builtin else self.member(node, module, name, "NameError")
        if stdlib.lookup(name):
            is_own = options.is_snippet and name in options.own_modules and stdlib.is_module(name)
            return None if is_own else self.stdlib.builtin(node)
        if not (options.is_snippet and self.packages) or name in options.own_modules:
            return None
        alias = self._flow.aliases.get(name)
        return self.packages.top_level_module(alias or name, is_guessed=not alias)

    def _from_project_stars(self, name: str) -> Value:
        options = self._flow.options
        for module in reversed(self._star_imports):
            if isinstance(module, ProjectModule):
                value = options.project_names.value(module.file, name, options)
                if value or name in module.file.outline.definitions:
                    return value
        return None

    def by_usual_name(self, name: str) -> Value:
        """What `helpers.np` or `self.pd` most likely is."""
        module = self._flow.aliases.get(name) or _USUAL_NAMES.get(name)
        return self.packages.top_level_module(module, is_guessed=True) if module and self.packages else None

    def member(
        self, node: ast.AST, owner: Value, name: str, failure: Failure, *, is_called: bool = False
    ) -> Value:
        if name in _MOCK_MEMBERS and not getattr(owner, "name", "").startswith("unittest."):
            return None
        if isinstance(owner, StdlibValue):
            value = self.stdlib.member(node, owner, name, failure)
        elif isinstance(owner, UserValue):
            value = self._member_of_user_class(node, owner, name, is_called=is_called)
        elif isinstance(owner, PackageValue) and self.packages:
            value = self.packages.member(node, owner, name, failure, is_called=is_called)
        elif isinstance(owner, ProjectModule):
            value = self._member_of_project_module(owner, name)
        elif isinstance(owner, SystemInfo):
            return guards.attribute(owner, name)
        elif isinstance(owner, UnknownImport) and len(owner.name) < MAX_NAME:
            return UnknownImport(f"{owner.name}.{name}")
        else:
            return None
        return None if name in self.narrowed_attributes and is_instance(value) else value

    def _stdlib_base(self, owner: UserValue, name: str) -> StdlibValue | None:
        """The standard class from which the code's own would inherit `name`."""
        if owner.own_member(name):
            return None
        for base in owner.of.foreign_bases:
            if not isinstance(base, StdlibValue):
                return None
            if self._flow.stdlib.lookup(f"{base.name}.{name}"):
                return replace(base, is_exact=False, is_open=True)
        return None

    def _member_of_user_class(self, node: ast.AST, owner: UserValue, name: str, *, is_called: bool) -> Value:
        if variable := owner.own_member(name):
            if variable.origin and not self._flow.attribute_assignments[name]:
                self._flow.seen.origins[node] = variable.origin
            # An annotation says what instances hold. The class may hold a descriptor.
            return None if is_instance(variable.value) and not owner.is_instance else variable.value
        if base := self._stdlib_base(owner, name):
            return self.stdlib.member(node, base, name, "AttributeError")
        if self.packages and any(isinstance(base, PackageValue) for base in owner.of.foreign_bases):
            return self.packages.inherited(node, owner, name, is_called=is_called)
        return None

    def call(self, node: ast.Call, function: Value) -> Value:
        """Checks the arguments of a call, and gives its result."""
        match function:
            case StdlibValue():
                receiver = self._flow.seen.values.get(getattr(node.func, "value", node))
                is_bound = isinstance(receiver, StdlibValue | UserValue) and receiver.is_instance
                return self.stdlib.call(node, function, is_bound=is_bound)
            case PackageValue() if self.packages:
                return self.packages.call(node, function)
            case UserValue(class_, is_instance=False):
                self._construct(node, function)
                return UserValue(class_, is_instance=True, is_exact=function.is_exact)
            case UserFunction():
                return None if node is self._flow.unused else function.result()
            case Condition():
                return function
            case _:
                return None

    def awaited(self, call: ast.Call) -> Value:
        function = self._flow.seen.values.get(call.func)
        if self.packages and isinstance(function, PackageValue) and function.definition.kind != "class":
            return self.packages.result(None, function, awaited=True)
        return None

    def warn_of_call(self, node: ast.expr, value: Value) -> None:
        """For a decorator or a base class, which Python calls."""
        if isinstance(value, PackageValue) and self.packages:
            self.packages.warn_of_call(node, value)

    def _construct(self, node: ast.Call, class_: UserValue) -> None:
        """A subclass with no constructor of its own is called as its base is."""
        constructor = class_.own_member("__init__")
        if constructor and isinstance(constructor.value, UserFunction):
            constructor.value.result()  # Reading it tells what the instance's attributes hold.
        match class_.of.foreign_bases:
            case [PackageValue(ApiObject(kind="class") as base)] if self.packages and class_.is_exact:
                if class_.of.is_plain and not class_.of.defines("__init__"):
                    self.packages.arguments.check(node, PackageValue(base))
            case _:
                pass

    def has_member(self, owner: Value, name: str) -> Value:
        """The result of `hasattr`."""
        if isinstance(owner, UserValue):
            bases = owner.of.foreign_bases
            is_from_package = any(isinstance(base, PackageValue) for base in bases)
            owner = guards.ANY_PACKAGES if is_from_package else self._stdlib_base(owner, name)
        if isinstance(owner, StdlibValue):
            return guards.probed(self._flow.stdlib, owner, name)
        if isinstance(owner, PackageValue) and self.packages:
            return self.packages.probed(owner, name)
        self._flow.probed_members.add(name)
        return owner if owner is guards.ANY_PACKAGES else None

    def has_module(self, name: str) -> Value:
        """The result of `find_spec`."""
        if self._flow.stdlib.lookup(name.partition(".")[0]):
            return guards.probed(self._flow.stdlib, None, name)
        return self.packages and self.packages.probed(None, name)

    def entered(self, node: ast.expr, manager: Value, *, is_async: bool) -> Value:
        """What `with` binds."""
        method = "__aenter__" if is_async else "__enter__"
        function = self._flow.seen.values.get(getattr(node, "func", node))
        if (
            isinstance(node, ast.Call)
            and node.args
            and getattr(function, "name", "") in _ENTER_THEIR_ARGUMENT
        ):
            return self._flow.seen.values.get(node.args[0])
        if isinstance(manager, StdlibValue) and manager.is_instance:
            if entered := self.stdlib.special_method(node, manager, method):
                return entered
            # An iterator that is a context manager gives itself.
            if manager.item:
                return manager
        elif isinstance(manager, PackageValue) and isinstance(manager.target, Instance) and self.packages:
            return self.packages.special_method(manager, method)
        elif isinstance(function, PackageValue) and isinstance(node, ast.Call) and self.packages:
            return self.packages.result(None, function, entered=True)
        return self.stdlib.entered_by(function) if isinstance(function, StdlibValue) else None

    def subscripted(self, node: ast.Subscript, owner: Value) -> Value:
        if isinstance(owner, SystemInfo):
            return guards.subscripted(owner, node.slice)
        if isinstance(owner, PackageValue) and self.packages and node is not self._flow.unused:
            return self.packages.item(node, owner)
        return self.stdlib.subscripted(node, owner) if isinstance(owner, StdlibValue) else None

    def item_of(self, node: ast.expr, iterable: Value) -> Value:
        """What a loop over it gives."""
        self._flow.notify("iterate", node, iterable)
        if isinstance(iterable, StdlibValue) and iterable.is_instance:
            return self.stdlib.item_of(node, iterable)
        return None

    def hashed(self, node: ast.AST, value: Value) -> None:
        if isinstance(value, StdlibValue) and value.is_instance:
            self.stdlib.hashed(node, value)

    def declared(self, class_: Value) -> Value:
        """A value that is said to be of `class_`."""
        match class_:
            case StdlibValue():
                return self.stdlib.declared(class_)
            case PackageValue() if self.packages:
                return self.packages.declared(class_)
            case UserValue(is_instance=False):
                return UserValue(class_.of, is_instance=True, is_exact=False)
            case _:
                return None

    def tested_as(self, class_: Value) -> Value:
        """A value for which `isinstance` holds. Such tests often stand before the use of a subclass."""
        return lenient(self.declared(class_))
