"""Follows names through imports, aliases and base classes, reading only the modules on the way."""

from docs_index_builder._api.resolving.constants import exports_of
from docs_index_builder._api.resolving.hooks import served_by_module
from docs_index_builder._api.resolving.modules import Modules
from docs_index_builder._api.resolving.resolver import ApiResolver


def make_resolver(modules: Modules) -> ApiResolver:
    """Resolving a name can take evaluating an expression, which takes resolving names."""
    resolver = ApiResolver(
        modules,
        exports=lambda module: exports_of(resolver, module),
        served=lambda module, name: served_by_module(resolver, module, name),
    )
    return resolver
