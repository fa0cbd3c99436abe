"""What is kept of a source file. An index stores the fields by position, so add new ones at the end."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple


class Trait:
    """What the source of a module, class or function shows about it, as bits. `IntFlag` is far slower."""

    NONE = 0
    ALTERNATIVE = 1 << 0
    """It is bound under a condition, so the name's earlier bindings may hold instead."""
    TYPING_ONLY = 1 << 1
    """It is bound under `if TYPE_CHECKING`."""
    RE_EXPORTED = 1 << 2
    """It is imported as `x as x`."""
    OVERLOADS_ONLY = 1 << 3
    GENERATOR = 1 << 4
    DECORATOR = 1 << 5
    """Given a function, it returns one that takes the same arguments."""
    DECORATOR_FACTORY = 1 << 6
    """It returns such a decorator."""
    RETURNS_ARGUMENT = 1 << 7
    """As a decorator or a factory of one, it returns the very object that it was given."""
    MAKES_NAMES = 1 << 8
    """A module or class that gives itself or its instances names that are computed at run time."""
    STORES_DATA = 1 << 9
    """A class with a public method that sets attributes which the caller names."""
    SETS_ATTRIBUTES = 1 << 10
    """It sets attributes with computed names on other objects."""
    EDITS_MODULES = 1 << 11
    """It reaches into `sys.modules`, the import system or its caller's globals."""
    CHANGES_ALL = 1 << 12
    """A module whose functions change its `__all__`."""
    REPLACES_INIT = 1 << 13
    """A module that may give a class another `__init__`."""
    DEPRECATES = 1 << 14
    """It makes wrappers that always warn of a deprecation."""
    REFUSES_KEYWORDS = 1 << 15
    """It takes `**kwargs` only to raise an error if there are any."""
    SERVES_MODULES = 1 << 16
    """A module that installs an import hook, or adds to `sys.modules` or to a package's path."""
    CHOOSES_STARS = 1 << 17
    """A module that imports `*` from one module or another, by a condition."""


class Warned(NamedTuple):
    """A deprecation that a body warns of, or that a docstring announces."""

    argument: str
    """Empty if it concerns the whole object."""
    advice: str
    since: str = ""
    warns: bool = True
    is_removed: bool = False
    """The body raises an error for this argument."""
    is_omitted: bool = False
    """It is leaving the argument out that warns, as when its default is going to change."""


class Binding(NamedTuple):
    """One statement's giving a name its meaning."""

    kind: Literal["import", "value", "instance", "function", "class"]
    line: int
    text: str
    """`module` or `module:name` for an import, the header of a definition, or the assigned expression."""
    traits: int = 0
    annotation: str = ""
    """For a function without one, the expression that it always returns."""
    decorators: Sequence[str] = ()
    warned: Sequence[Warned] = ()
    body: str = ""
    """The whole source of a `__getattr__`, or of a function that may serve as one."""
    forwards_to: str = ""
    """The function to which it hands its `**kwargs`, or the namesake for which it is only a front."""
    doc: str = ""
    overloads: Sequence["Binding"] = ()
    members: Mapping[str, Sequence["Binding"]] = {}


Namespace = Mapping[str, Sequence[Binding]]


class LazyNamespace(Namespace):
    """Most names are never asked for, so each stays a draft until it is."""

    def __init__(self, drafts: Mapping[str, Any], finish: Callable[[Any], Sequence[Binding]]) -> None:
        self._drafts = drafts
        self._finish = finish
        self._finished: dict[str, Sequence[Binding]] = {}

    def __getitem__(self, name: str) -> Sequence[Binding]:
        if name not in self._finished:
            self._finished[name] = self._finish(self._drafts[name])
        return self._finished[name]

    def __contains__(self, name: object) -> bool:
        return name in self._drafts

    def __iter__(self) -> Iterator[str]:
        return iter(self._drafts)

    def __len__(self) -> int:
        return len(self._drafts)


class Summary(NamedTuple):
    module: str
    file: str
    problem: str = ""
    """Why the file could not be read. It completes a sentence that starts with the file's name."""
    traits: int = 0
    stars: Sequence[str] = ()
    """The modules that it imports `*` from."""
    deleted: Sequence[str] = ()
    calls: Sequence[Sequence[str]] = ()
    """The module's own calls and decorators: each function, with the arguments that are dotted names."""
    patched: Sequence[str] = ()
    """The names on which it sets computed attributes; `*` stands for any of its classes, and
    `module:` for a module that it takes from `sys.modules`."""
    assigned: Iterable[str] = ()
    """The attributes that it sets on objects other than `self`."""
    assigned_to_modules: Iterable[str] = ()
    warned: Sequence[Warned] = ()
    doc: str = ""
    attached_docs: Mapping[str, str] = {}
    """Docstrings that statements give to objects: each dotted name with an expression."""
    names: Mapping[str, Sequence[Binding]] = {}
    classes: Sequence[tuple[str, int, str]] = ()
    """The name, line and header of each class among `names`, which cost no reading of its methods."""

    @property
    def is_stub(self) -> bool:
        return self.file.endswith(".pyi")

    @property
    def package(self) -> str:
        """What its relative imports start from."""
        return self.module if "/__init__." in self.file else self.module.rpartition(".")[0]
