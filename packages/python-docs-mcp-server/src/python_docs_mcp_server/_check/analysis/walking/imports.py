"""Import statements."""

import __future__

import ast

from docs_index_core.syntax import features

from ..flow import Flow
from ..resolving.resolver import Resolver


class Imports:
    def __init__(self, flow: Flow, resolver: Resolver) -> None:
        self._flow = flow
        self._resolver = resolver

    def import_(self, node: ast.Import) -> None:
        self._check_laziness(node)
        for alias in node.names:
            top = alias.name.partition(".")[0]
            module = self._resolver.module(alias, alias.name)
            if not alias.asname and top != alias.name:
                module = self._resolver.top_level_module(top)
            self._flow.bind(alias.asname or top, module)

    def import_from(self, node: ast.ImportFrom) -> None:
        flow = self._flow
        self._check_laziness(node)
        name = "." * node.level + (node.module or "")
        if name == "__future__":
            return self._future(node)
        module = self._resolver.module(node, name)
        for alias in node.names:
            if alias.name == "*":
                if flow.scope.kind != "module":
                    flow.reject(alias, "import * only allowed at module level")
                self._resolver.import_all(module)
                continue
            value = self._resolver.member(alias, module, alias.name, "ImportError")
            flow.notify_member("read", alias, module, alias.name, member=value)
            flow.bind(alias.asname or alias.name, value)
        return None

    def _future(self, node: ast.ImportFrom) -> None:
        flow = self._flow
        flow.seen.needs_compiler |= not comes_first(node, flow.parsed.tree.body)
        for alias in node.names:
            flow.bind(alias.asname or alias.name, None)
            if alias.name == "annotations":
                flow.seen.postpones_annotations = True
            elif alias.name not in __future__.all_feature_names:
                flow.reject(alias, f"future feature {alias.name} is not defined")

    def _check_laziness(self, node: ast.Import | ast.ImportFrom) -> None:
        flow = self._flow
        if not flow.parsed.has_feature(features.LAZY_IMPORT, node):
            return
        if flow.scope.kind != "module" or flow.scope.open_tries or node.names[0].name == "*":
            flow.reject(node, "lazy import not allowed in a function, a class or a try block, or with *")
        elif getattr(node, "module", None) == "__future__":
            flow.reject(node, "lazy from __future__ import is not allowed")


def comes_first(statement: ast.stmt, body: list[ast.stmt]) -> bool:
    """Whether nothing but a docstring stands before it."""
    match body:
        case [ast.Expr(ast.Constant(str())), second, *_]:
            return second is statement
        case _:
            return body[:1] == [statement]
