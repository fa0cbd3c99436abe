"""Finds what a name or a member stands for: in the code's own classes, the standard library or a package."""

import ast
from dataclasses import replace

from docs_index_core.api import ApiObject, Instance, Packages

from .. import guards
from ..flow import Flow
from ..records.uses import Failure
from ..records.values import (
    MAX_NAME,
    Condition,
    PackageValue,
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
        if not is_own and self._is_standard(top):
            module = self.stdlib.module(node, name)
        else:
            is_installed = not is_own and self.packages and self.packages.top_level_module(top)
            module = self.packages.module(node, name) if self.packages and is_installed else None
            if block := flow.block_expecting("ModuleNotFoundError"):
                block.imports_package |= bool(is_installed)
                block.imports_unknown |= not is_installed
            if not is_own and not is_installed:
                flow.seen.unknown_imports[top] = flow.seen.unknown_imports.get(top, 0) | flow.reachable
                module = UnknownImport(name)
        flow.notify("import", node, module)
        return module

    def top_level_module(self, name: str) -> Value:
        """What `import a.b` binds to `a`."""
        if name in self._flow.options.own_modules:
            return None
        if self._is_standard(name):
            return self.stdlib.top_level_module(name)
        return (self.packages and self.packages.top_level_module(name)) or UnknownImport(name)

    def _is_standard(self, module: str) -> bool:
        found = self._flow.stdlib.lookup(module)
        if found is None or found.symbol.kind != "module":
            return False
        # A package may have taken a name that Python 2 once had.
        return not (found.is_python2 and self.packages and self.packages.top_level_module(module))

    @property
    def has_star_imports(self) -> bool:
        return bool(self._star_imports)

    def import_all(self, module: Value) -> None:
        # One that we know nothing of hides the earlier ones, and a repeat adds nothing.
        if not isinstance(module, StdlibValue):
            self._star_imports = [None]
        elif module not in self._star_imports:
            self._star_imports.append(module)

    def unbound(self, node: ast.Name) -> Value:
        """A name that no scope has: one from a star import, a built-in, or a snippet's unimported module."""
        name, stdlib = node.id, self._flow.stdlib
        for module in reversed(self._star_imports):
            if not isinstance(module, StdlibValue):
                return None
            if stdlib.lookup(f"{module.name}.{name}"):
                # Whether it hides a built-in of the same name depends on the module's `__all__`.
                builtin = stdlib.lookup(name)
                return None if builtin else self.member(node, module, name, "NameError")
        options = self._flow.options
        if stdlib.lookup(name):
            is_own = options.is_snippet and name in options.own_modules and stdlib.is_module(name)
            return None if is_own else self.stdlib.builtin(node)
        if not (options.is_snippet and self.packages) or name in options.own_modules:
            return None
        alias = self._flow.aliases.get(name)
        return self.packages.top_level_module(alias or name, is_guessed=not alias)

    def member(
        self, node: ast.AST, owner: Value, name: str, failure: Failure, *, is_called: bool = False
    ) -> Value:
        if isinstance(owner, StdlibValue):
            value = self.stdlib.member(node, owner, name, failure)
        elif isinstance(owner, UserValue):
            value = self._member_of_user_class(node, owner, name, is_called=is_called)
        elif isinstance(owner, PackageValue) and self.packages:
            value = self.packages.member(node, owner, name, failure, is_called=is_called)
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
                return function.result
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
        match class_.of.foreign_bases:
            case [PackageValue(ApiObject(kind="class") as base)] if self.packages and class_.is_exact:
                if class_.of.is_plain and not class_.of.defines("__init__"):
                    self.packages.check_inherited_constructor(node, base)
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
        if isinstance(manager, StdlibValue) and manager.is_instance:
            if entered := self.stdlib.special_method(node, manager, method):
                return entered
            # An iterator that is a context manager gives itself.
            if manager.item:
                return manager
        elif isinstance(manager, PackageValue) and isinstance(manager.target, Instance) and self.packages:
            return self.packages.special_method(manager, method)
        return self.stdlib.entered_by(function) if isinstance(function, StdlibValue) else None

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
