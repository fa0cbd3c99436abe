"""The history of the standard library, in the form that the analysis asks for it."""

from collections.abc import Callable
from dataclasses import dataclass
from encodings import normalize_encoding

from docs_index_core import Version
from docs_index_core.api import Signature
from docs_index_core.history import History, Lifespan, Symbol, enforced_signature

from .versions import NO_VERSIONS, VersionSet, version_bit

_MAX_ENCODING_NAME = 64


@dataclass(frozen=True, slots=True, eq=False)
class Availability:
    """Where a name, or one keyword of a call, gives trouble."""

    symbol: Symbol
    keyword: str | None
    life: Lifespan
    absent: VersionSet
    deprecated: VersionSet = NO_VERSIONS
    backported: VersionSet = NO_VERSIONS
    """The versions whose first micro releases lack it."""
    signatures: tuple[tuple[VersionSet, Signature], ...] = ()
    """Its signatures, if versions differ in them."""

    @property
    def is_python2(self) -> bool:
        return self.life.removed == "3.0"

    @property
    def is_notable(self) -> bool:
        return bool(self.absent or self.deprecated or self.backported)


class Stdlib:
    def __init__(self, history: History) -> None:
        self.history = history
        self.versions = history.versions
        self._found: dict[tuple[str, str | None], Availability | None] = {}

    def where(self, holds: Callable[[str], object]) -> VersionSet:
        return sum(version_bit(place) for place, version in enumerate(self.versions) if holds(version))

    def before(self, release: str) -> VersionSet:
        return self.where(lambda version: not Version(version).includes(release))

    def versions_in(self, versions: VersionSet) -> tuple[str, ...]:
        return tuple(each for place, each in enumerate(self.versions) if versions & version_bit(place))

    def lookup(self, name: str, keyword: str | None = None) -> Availability | None:
        key = name, keyword
        if key not in self._found:
            symbol = self.history.symbol(name)
            self._found[key] = symbol and self._read(symbol, keyword)
        return self._found[key]

    def encoding(self, name: str) -> Availability | None:
        """None for a name that no version has, since code may register it."""
        normal = normalize_encoding(name[:_MAX_ENCODING_NAME].lower())
        found = (self.history.symbol(each, "encoding") for each in (normal, normal.replace(".", "_")))
        symbol = next(filter(None, found), None)
        return symbol and self._read(symbol, None)

    def hashing(self, class_name: str) -> Availability | None:
        """Where a class's instances can be hashed, if that is so in only some versions."""
        found = self.lookup(class_name)
        if not (found and found.symbol.unhashable):
            return None
        life = Lifespan(found.life.present - found.symbol.unhashable, found.symbol.unhashable)
        absent = self.where(life.absent.__contains__)
        return (
            Availability(Symbol(class_name, "method", life, places=found.symbol.places), None, life, absent)
            if life.present
            else None
        )

    def is_module(self, name: str) -> bool:
        found = self.lookup(name)
        return found is not None and found.symbol.kind == "module"

    def may_have(self, class_name: str, member: str) -> bool:
        is_marker = class_name in ("object", "abc.ABC", "typing.Generic", "typing.Protocol")
        return not is_marker and not self.history.never_existed(f"{class_name}.{member}")

    def other_names(self, name: str) -> list[str]:
        """The names that it is an alias of or is documented under, and a class's ancestors."""
        if not (found := self.lookup(name)):
            return []
        symbol = found.symbol
        return [*symbol.documented_as, *(related.name for related in (*symbol.aliases, *symbol.bases))]

    def _read(self, symbol: Symbol, keyword: str | None) -> Availability:
        if keyword is None:
            life = symbol.life
            absent = self.where(lambda version: symbol.exists(version) is False)
        else:
            parameter = symbol.parameter(keyword)
            life = parameter.life if parameter else Lifespan()
            absent = self.where(lambda version: symbol.accepts(keyword, version) is False)
        is_deprecated = life.deprecated and not life.undeprecated
        deprecated = self.where(life.is_deprecated) if is_deprecated else NO_VERSIONS
        backported = self.where(life.backport) if life.backports else NO_VERSIONS
        signatures = self._signatures(symbol) if keyword is None and len(symbol.signatures) > 1 else ()
        return Availability(
            symbol, keyword, life, absent, deprecated & ~absent, backported & ~absent, signatures
        )

    def _signatures(self, symbol: Symbol) -> tuple[tuple[VersionSet, Signature], ...]:
        return tuple(
            (self.where(each.versions.__contains__), signature)
            for each in symbol.signatures
            if each.versions and (signature := enforced_signature(symbol, min(each.versions)))
        )
