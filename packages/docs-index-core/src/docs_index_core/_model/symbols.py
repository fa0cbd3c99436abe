"""What is known of a name in each version, as a builder writes it and as `History` gives it back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from docs_index_core._model.docs import NoteKind
from docs_index_core._model.version import Version

SymbolKind = Literal["module", "class", "function", "method", "attribute", "data", "other"]
MissKind = Literal["added-later", "removed", "undocumented", "misspelt", "foreign"]
WhatsNewKind = Literal[
    "new_module", "new_feature", "deprecation", "removal", "performance", "syntax", "fix", "other"
]
Versions = frozenset[str]
"""Feature releases, such as `3.12`."""

PYTHON = "py"
"""The domain of Python objects."""


@dataclass(frozen=True, slots=True)
class Lifespan:
    """The versions that have a symbol or a parameter, and its dates. A version in neither set is unknown."""

    present: Versions = frozenset()
    absent: Versions = frozenset()
    added: str | None = None
    removed: str | None = None
    deprecated: str | None = None
    soft_deprecated: str | None = None
    removal: str | None = None
    """The release for which removal is planned. A plan proves nothing."""
    undeprecated: str | None = None
    """The first version known to have withdrawn the deprecation."""
    backports: tuple[str, ...] = ()
    """The micro releases that brought it to their branches, such as `3.13.10`, or `3.11.x` if unknown."""

    def exists(self, version: str) -> bool | None:
        """Whether the latest micro release of `version` has it; `None` if that is unknown."""
        return True if version in self.present else False if version in self.absent else None

    def is_deprecated(self, version: str) -> bool:
        return Version(version).includes(self.deprecated) and not Version(version).includes(self.undeprecated)

    def backport(self, version: str) -> str | None:
        """The micro release that brought it to `version`, if that branch began without it."""
        return next((release for release in self.backports if release.startswith(f"{version}.")), None)


@dataclass(frozen=True, slots=True)
class Place:
    """Where one version's docs say something."""

    version: str
    slug: str
    anchor: str


@dataclass(frozen=True, slots=True)
class Replacement:
    """What to write instead."""

    text: str
    """One line of plain text."""
    source: Place | None = None
    """Where the docs say it or, if it is not quoted, say more."""
    also_in: tuple[str, ...] = ()
    """The newer docs that say the same at the same place, oldest first."""
    is_quoted: bool = True
    """Whether the words are the docs' own."""

    def cited_for(self, version: str) -> "Replacement":
        """With its source in the docs of `version`, else in the next newer that give it, or the newest."""
        if self.source is None:
            return self
        versions = (self.source.version, *self.also_in)
        chosen = next((each for each in versions if Version(each).includes(version)), versions[-1])
        place = Place(chosen, self.source.slug, self.source.anchor)
        return Replacement(self.text, place, is_quoted=self.is_quoted)


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    life: Lifespan
    positional_only: Versions = frozenset()
    """The versions in which it exists but cannot be given as a keyword."""
    replacement: Replacement | None = None
    fallback: str | None = None
    """What to write on the versions from before it was added."""

    def advice(self, version: str) -> Replacement | None:
        """What to write on a version for which it is too new, or that has deprecated or removed it."""
        return _advice(self, version)


@dataclass(frozen=True, slots=True)
class Change:
    """A version note, as one line of plain text."""

    kind: NoteKind
    version: str
    text: str
    parameters: tuple[str, ...] = ()
    """The parameters that it concerns."""
    whole: bool = False
    """Whether it adds, deprecates or removes the symbol itself, and not a parameter or one use of it."""


@dataclass(frozen=True, slots=True)
class Relation:
    """An alias, a base class or a signature, and the versions in which it holds."""

    name: str
    versions: Versions


@dataclass(frozen=True, slots=True)
class Symbol:
    """A name through all versions. Built-ins have no prefix: `list.append`."""

    name: str
    kind: SymbolKind
    life: Lifespan
    domain: str = PYTHON
    """`py`, `c`, or the role of anything else: `envvar`, `cmdoption`, `term`, `label`, `encoding`."""
    parameters: tuple[Parameter, ...] = ()
    """A class has its constructor's. `self`, `*args` and `**kwargs` are left out."""
    keywords_known: Versions = frozenset()
    """The versions in which it takes no keyword but those in `parameters`."""
    changes: tuple[Change, ...] = ()
    replacement: Replacement | None = None
    places: tuple[Place, ...] = ()
    """Its entry in each indexed version that has one, oldest first."""
    documented_as: tuple[str, ...] = ()
    """The names under which the docs describe it, best first."""
    platforms: tuple[str, ...] = ()
    """Values of `sys.platform`, if only some of `linux`, `darwin` and `win32` have it."""
    returns: str | None = None
    """The class that a call of a function or method gives, or that an attribute or constant holds."""
    closed: bool = False
    """For a module or class: every public member is known, so an unlisted one never existed."""
    aliases: tuple[Relation, ...] = ()
    """The symbols for which this is another name."""
    bases: tuple[Relation, ...] = ()
    verified: bool = False
    """Whether it was seen in the software itself, and not only in the docs."""
    signatures: tuple[Relation, ...] = ()
    """Those that calls are held to, written as `a b= / c *args d= **`. `enforced_signature` reads them."""
    yields: str | None = None
    """The class of the items of what `returns` describes or, for a class, of an instance."""
    enters: str | None = None
    """For a function, the class that `with` gives for its result, if `returns` does not tell."""
    unhashable: Versions = frozenset()
    """For a class, the versions in which its instances cannot be hashed."""
    fallback: str | None = None
    """What to write on the versions from before it was added."""

    def advice(self, version: str) -> Replacement | None:
        """What to write on a version for which it is too new, or that has deprecated or removed it."""
        return _advice(self, version)

    def exists(self, version: str) -> bool | None:
        return self.life.exists(version)

    def parameter(self, name: str) -> Parameter | None:
        return next((parameter for parameter in self.parameters if parameter.name == name), None)

    def accepts(self, keyword: str, version: str) -> bool | None:
        """Whether a call in `version` may pass `keyword`; `None` if that is unknown."""
        parameter = self.parameter(keyword)
        exists = parameter.life.exists(version) if parameter else None
        if parameter and exists and version not in parameter.positional_only:
            return True
        return False if exists is False or version in self.keywords_known else None

    def place(self, version: str) -> Place | None:
        """Where to read: in `version`, else in the next newer docs that have it, else in the newest."""
        later = (place for place in self.places if Version(place.version).includes(version))
        return next(later, self.places[-1] if self.places else None)


def _advice(subject: Symbol | Parameter, version: str) -> Replacement | None:
    life = subject.life
    is_too_new = life.exists(version) is False and not all(map(Version(version).includes, life.present))
    if is_too_new:
        return Replacement(subject.fallback, is_quoted=False) if subject.fallback else None
    return subject.replacement.cited_for(version) if subject.replacement else None


class Member(NamedTuple):
    """A name in the list of its module or class."""

    name: str
    is_documented: bool
    present: Versions
    absent: Versions


@dataclass(frozen=True, slots=True)
class HistorySettings:
    """The versions that a history covers, oldest first, and the `Hints` of the same names."""

    versions: Sequence[str]
    indexed: Sequence[str] = ()
    subject: str = "these docs"
    top_level_module: str = ""
    name_synonyms: Mapping[str, Sequence[str]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Miss:
    """Why a version's docs have no entry for a name."""

    kind: MissKind
    name: str
    message: str
    """One line, which names the `near` ones too."""
    near: tuple[str, ...] = ()
    symbol: Symbol | None = None


@dataclass(frozen=True, slots=True)
class WhatsNewHeading:
    """A section of the page that tells what a release brought."""

    release: str
    title: str
    kind: WhatsNewKind
    place: Place
    under: str = ""
    """The heading above its own, unless that is the page's."""
