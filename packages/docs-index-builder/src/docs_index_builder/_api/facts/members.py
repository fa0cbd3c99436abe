"""Which classes of a distribution seem to have a member, by its text. Parsing it takes far longer."""

import re
from collections.abc import Iterator

from docs_index_builder._api.resolving.modules import Modules
from docs_index_builder._distributions.distribution import Distribution

_MEMBER = re.compile(
    rb"\n(?:    |  |\t)(?:(?:async |c|cp)?def (\w+)\(|(\w+)(?::[^\n=]+)? = |(\w+): \S+\n)|self\.(\w+) = "
)
_CLASS = re.compile(rb"\n(?:cdef )?class (\w+)")


def all_members(modules: Modules, distribution: Distribution) -> set[str]:
    """The names of all its classes' members, and a few more."""
    return {name for text in modules.texts(distribution).values() for name in _members_in(text)}


def classes_with(modules: Modules, distribution: Distribution, name: str) -> Iterator[str]:
    """The dotted names of the classes that define a member."""
    word = name.encode()
    for module, text in modules.texts(distribution).items():
        parts = _CLASS.split(text)[1:] if word in text else []
        for class_name, body in zip(parts[::2], parts[1::2], strict=True):
            if word in body and name in _members_in(body):
                yield f"{module}.{class_name.decode()}"


def _members_in(text: bytes) -> set[str]:
    return {b"".join(groups).decode() for groups in _MEMBER.findall(text)}
