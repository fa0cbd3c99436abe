"""Where each name that a package imports is defined. With these, a look-up skips the modules between."""

from docs_index_builder._api.resolving.nodes import Node
from docs_index_builder._api.resolving.resolver import ApiResolver, is_foreign


def shortcuts(resolver: ApiResolver, package: Node) -> dict[str, str]:
    """Only those that lead plainly to a definition in another module of the same distribution."""
    paths: dict[str, str] = {}
    for name in resolver.global_names(package) if package.module.is_package else ():
        found = None if is_foreign(name, package) else resolver.global_name(package, name)
        if not isinstance(found, Node) or found.is_ambiguous or found.deprecation or found.kind == "module":
            continue
        if found.module is not package.module and found.module.distribution is package.module.distribution:
            direct = resolver.find(found.path)
            if isinstance(direct, Node) and direct.binding is found.binding:
                paths[name] = found.path
    return paths
