"""What a search of a distribution's source shows. That is far quicker than parsing all of it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from docs_index_builder._distributions.distribution import Distribution
from docs_index_builder._distributions.files import BINARY_SUFFIXES, SOURCE_SUFFIXES, UnreadableError

_MEMBER = re.compile(
    r"\n    (?:(?:async |c|cp)?def (\w+)\(|(\w+)(?::[^\n=]+)? = |(\w+): \S+\n)|self\.(\w+) = "
)
_CLASS = re.compile(r"\n(?:cdef )?class (\w+)")


def module_text(distribution: Distribution, module: str) -> str:
    texts: list[bytes] = []
    for file in distribution.files.modules.get(module, ()):
        with suppress(UnreadableError):
            texts += [distribution.files.read(file)] if file.endswith(SOURCE_SUFFIXES) else []
    return "\n" + b"\n".join(texts).decode(errors="replace").replace("\r\n", "\n")


def is_compiled(distribution: Distribution, module: str) -> bool:
    return any(file.endswith(BINARY_SUFFIXES) for file in distribution.files.modules.get(module, ()))


def mentions(text: str, name: str) -> bool:
    """Whether code could bind or serve the name. After a dot or a back quote, it is only used or cited.

    A method with parameters is neither, since it is not what a `__getattr__` would call a property.
    """
    return name in text and bool(re.search(rf"(?<![.\w`]){re.escape(name)}\b(?!\(self, )", text))


def spells(text: str, name: str) -> bool:
    """Whether code could give a class that member: it assigns it, or has the name as a string."""
    return name in text and bool(
        re.search(rf"""["']{re.escape(name)}["']|(?:\n    |\.){re.escape(name)} = """, text)
    )


def looks_up(text: str, keyword: str) -> bool:
    """Whether code takes a keyword out of a dictionary of them."""
    return keyword in text and bool(
        re.search(rf"""\b(?:kw|opt)\w*\.(?:pop|get)\(\s*["']{keyword}["']""", text)
    )


def takes(text: str, keyword: str) -> bool:
    """Whether code has a keyword as a string, or as what may be a parameter."""
    return bool(re.search(rf"""["']{keyword}["']|(?:\n +|\(|, ){keyword}[:=,)]""", text))


def modules_with(distribution: Distribution, name: str) -> Iterator[tuple[str, str]]:
    """Each module whose text has the name anywhere, with that text."""
    texts = ((module, module_text(distribution, module)) for module in distribution.files.modules)
    return ((module, text) for module, text in texts if name in text)


def classes_with(distribution: Distribution, name: str) -> Iterator[str]:
    """The dotted names of the classes that seem to define a member."""
    for module, text in modules_with(distribution, name):
        for class_name, body in zip(*[iter(_CLASS.split(text)[1:])] * 2, strict=True):
            if name in body and name in _members_in(body):
                yield f"{module}.{class_name}"


def member_names(distribution: Distribution, folder: Path | None) -> frozenset[str]:
    """The names of all its classes' members, and a few more. `folder` keeps them for the next process."""
    file = folder / f"{distribution.label}.members" if folder and not distribution.is_editable else None
    with suppress(OSError):
        if file and (kept := file.read_text("utf-8")).endswith("\n"):
            return frozenset(kept.split())
    modules = distribution.files.modules
    names = frozenset(name for each in modules for name in _members_in(module_text(distribution, each)))
    with suppress(OSError):
        if file:
            file.write_text(" ".join(names) + "\n", "utf-8")
    return names


def _members_in(text: str) -> set[str]:
    return {"".join(groups) for groups in _MEMBER.findall(text)}
