"""The public face of an environment's packages: their entries, and the facts that a checker asks for."""

import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial, wraps
from typing import Any, Self, TypeVar, cast

from docs_index_builder._api.facts import completeness, members
from docs_index_builder._api.facts.calls import call_of, with_replacements
from docs_index_builder._api.facts.decorators import kind_of
from docs_index_builder._api.facts.deprecations import deprecation_of
from docs_index_builder._api.facts.overview import definers, subclasses
from docs_index_builder._api.facts.signatures import is_bound, signature
from docs_index_builder._api.facts.types import Result, Typed, Types, overloads_of
from docs_index_builder._api.naming import is_sure_to_exist, offered_names
from docs_index_builder._api.outline import member_names
from docs_index_builder._api.reading import EntryReader, PackageEntry, unread_files
from docs_index_builder._api.resolving import make_resolver
from docs_index_builder._api.resolving.modules import IndexPath, Modules
from docs_index_builder._api.resolving.nodes import Node
from docs_index_builder._api.unions import Union
from docs_index_builder._distributions.distribution import Distribution
from docs_index_builder._distributions.environment import Environment
from docs_index_builder._distributions.watch import Sources, Watch
from docs_index_core import LruCache, NotFoundError
from docs_index_core.api import ApiObject, Call, Instance, Missing, Package, Returned, Signature

_MAX_KEPT_ENTRIES = 32
_MAX_KEPT_ANSWERS = 4000

Owner = ApiObject | Instance
Method = TypeVar("Method", bound=Callable[..., object])


def _remembered(method: Method) -> Method:
    """Answers are small and code asks for the same ones again, so they outlast what was read for them."""

    @wraps(method)
    def ask(self: "InstalledPackages", *args: Any, **kwargs: object) -> object:
        with self._lock:
            self.notice_edits(args[0] if isinstance(args[0], str) else _holder(args[0]).path)
            question = (method, *args, *kwargs.items())
            return self._answers.get(question, lambda: method(self, *args, **kwargs))

    return cast(Method, ask)


class InstalledPackages:
    """Implements `docs_index_core.api.Packages` by reading source. Threads may share it.

    `index_path` says where a distribution's index is, if it has one. That makes answers quicker.
    `refresh` drops what has been read once that takes about `max_memory` bytes.
    """

    def __init__(
        self,
        environment: Environment,
        index_path: IndexPath | None = None,
        *,
        max_memory: int = 32 << 20,
    ) -> None:
        self._max_memory = max_memory
        self.environment = environment
        self._index_path = index_path
        self._lock = threading.RLock()
        self._fingerprints: dict[str, str] | None = None
        self._start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _start(self) -> None:
        self._watch = Watch(self.environment)
        self._watched_names: set[str] = set()
        make_modules = partial(Modules, self.environment, watch=self._watch)
        self._from_source = make_resolver(make_modules())
        self._resolver = make_resolver(make_modules(self._index_path, self._from_source.modules))
        self._reader = EntryReader(self._resolver, self._from_source)
        self._nodes: dict[str, Node] = {}
        self._entries = LruCache[str, PackageEntry](_MAX_KEPT_ENTRIES)
        self._answers = LruCache[tuple[object, ...], object](_MAX_KEPT_ANSWERS)

    def refresh(self) -> None:
        """Takes in new indexes and edits, and frees memory. Call it before each job."""
        with self._lock:
            editable = [each for each in self.environment.distributions() if each.is_editable]
            fingerprints = {each.key: each.fingerprint() for each in editable}
            if editable and fingerprints != self._fingerprints:
                self.close()
                self.environment.forget_import_names()
                self._start()
            self._fingerprints = fingerprints
            self._watch.look_again()
            self._watched_names.clear()
            has_new_indexes = self._resolver.modules.has_new_indexes()
            if has_new_indexes:
                self._entries.clear()
                self._answers.clear()
            if has_new_indexes or self._resolver.memory + self._from_source.memory > self._max_memory:
                self._resolver.forget()
                self._from_source.forget()
                self._nodes.clear()

    def notice_edits(self, name: str) -> None:
        """Starts afresh if the package of a dotted name was edited before the last `refresh`."""
        top_level = name.partition(".")[0].partition(":")[0]
        with self._lock:
            if top_level in self._watched_names:
                return
            if self._watch.has_changed(top_level):
                self.close()
                self._start()
            self._watched_names.add(top_level)
            for each in self.environment.sharing(top_level):
                self._watch.add(each)

    def sources(self) -> Sources:
        """The files that the answers so far rest on. They hold for as long as each stamp does."""
        with self._lock:
            return self._watch.sources()

    def close(self) -> None:
        """Closes the indexes. They are opened again when needed."""
        with self._lock:
            self._resolver.modules.close()

    def read(self, name: str) -> PackageEntry:
        """The entry of any dotted name, or of a distribution's name. Raises `NotFoundError`."""
        with self._lock:
            self.notice_edits(name)
            return self._entries.get(name, lambda: self._reader.read(name))

    def unread_files(self, distribution: Distribution) -> dict[str, str]:
        """Each file that a distribution's index lacks, with the words that complete a sentence about it."""
        with self._lock:
            return unread_files(self._resolver, distribution)

    @_remembered
    def package(self, module: str) -> Package | None:
        is_installed = self._resolver.modules.providers(module.partition(".")[0])
        owner = self.environment.owner(module) if is_installed else None
        return owner and owner.package

    def find(self, name: str, *, is_thorough: bool = True) -> ApiObject | Missing | None:
        first, *rest = name.split(".")
        found = self.module(first)
        for part in rest:
            if isinstance(found, ApiObject):
                found = self.member(self.value(found) or found, part, is_thorough=is_thorough)
        return found

    @_remembered
    def module(self, name: str) -> ApiObject | Missing | None:
        if node := self._resolver.module(name):
            return self._object(name, node)
        parent_name, _, last = name.rpartition(".")
        parent = self.module(parent_name) if parent_name and name.count(".") < 50 else None
        if not isinstance(parent, ApiObject) or not (node := self._resolver.module(parent_name)):
            return parent if isinstance(parent, Missing) else None
        return Missing(parent, last, *completeness.absence_of_submodule(self._resolver, node, last))

    @_remembered
    def member(self, owner: Owner, name: str, *, is_thorough: bool = True) -> ApiObject | Missing | None:
        if union := self._union(owner):
            return union.member(name, is_thorough=is_thorough)
        holder = _holder(owner)
        node = self._node(holder)
        if node is None or node.kind not in ("module", "class"):
            return None
        if found := self._resolver.attribute(node, name):
            return self._object(f"{holder.name}.{name}", found) if isinstance(found, Node) else None
        if node.kind == "module":
            absence = completeness.absence_in_module(self._resolver, node, name, is_thorough=is_thorough)
        else:
            instance = owner if isinstance(owner, Instance) else None
            absence = completeness.absence_in_class(
                self._resolver,
                node,
                name,
                is_instance=bool(instance),
                is_exact=bool(instance and instance.is_exact),
                is_thorough=is_thorough,
            )
        return Missing(holder, name, *absence)

    @_remembered
    def member_names(self, owner: Owner) -> Sequence[str]:
        resolver, node = self._resolver, self._node(_holder(owner))
        if node and node.kind == "module":
            # Finding out which of these are deprecated would take reading every module that they are from.
            submodules = [name for name in resolver.modules.children(node.path) if name[0] != "_"]
            names = (name for name in offered_names(resolver, node) if is_sure_to_exist(resolver, node, name))
            return list(dict.fromkeys([*names, *submodules]))
        names = member_names(resolver.lineage(node)) if node and node.kind == "class" else []
        held = ((name, resolver.attribute(node, name)) for name in names if name[0] != "_")
        return [
            name for name, each in held if not (isinstance(each, Node) and deprecation_of(resolver, each))
        ]

    @_remembered
    def all_member_names(self, owner: Owner) -> Sequence[str]:
        """With the deprecated ones."""
        node = self._node(_holder(owner))
        is_class = node and node.kind == "class"
        return member_names(self._resolver.lineage(node)) if node and is_class else self.member_names(owner)

    @_remembered
    def lineage(self, cls: ApiObject) -> Sequence[ApiObject]:
        node = self._node(cls)
        classes = self._resolver.lineage(node) if node and node.kind == "class" else ()
        return [self._object(each.dotted, each) for each in classes]

    @_remembered
    def namesakes(self, found: ApiObject, name: str) -> Sequence[ApiObject]:
        node = self._node(found)
        modules = definers(self._resolver, node.module.distribution, name) if node else ()
        held = ((f"{each.path}.{name}", self._resolver.attribute(each, name)) for each in modules)
        return [self._object(dotted, each) for dotted, each in held if isinstance(each, Node)]

    @_remembered
    def call(
        self, callee: ApiObject, receiver: Owner | None = None, *, is_thorough: bool = False
    ) -> Call | None:
        if union := self._union(receiver):
            return union.call(callee, is_thorough=is_thorough)
        node = self._node(callee)
        call = node and call_of(self._resolver, node, on_instance=isinstance(receiver, Instance))
        if not (node and call and is_thorough):
            return call
        cls = self._node(receiver.of) if isinstance(receiver, Instance) and not receiver.is_exact else None
        return with_replacements(self._resolver, node, call, cls)

    @_remembered
    def result(
        self,
        callee: ApiObject,
        receiver: Owner | None = None,
        *,
        awaited: bool = False,
        entered: bool = False,
    ) -> Returned:
        if union := self._union(receiver):
            return union.result(callee, awaited=awaited, entered=entered)
        node, types = self._node(callee), self._types(receiver)
        if node is None or (node.is_ambiguous and node.kind != "class") or callee.kind == "property":
            return None
        result = types.entered(node) if entered else types.result(node, awaited=awaited)
        if node.kind == "class":
            return Instance(callee, result.is_exact) if isinstance(result, Typed) else None
        return self._result(result)

    @_remembered
    def overloads(
        self, callee: ApiObject, receiver: Owner | None = None
    ) -> Sequence[tuple[Signature, Returned]]:
        node = self._node(callee)
        if node is None or node.kind != "function" or node.is_ambiguous or self._union(receiver):
            return ()
        types, bound = self._types(receiver), is_bound(node, on_instance=isinstance(receiver, Instance))
        return [
            (signature(each.text, is_bound=bound), self._result(types.returned(node, each)))
            for each in overloads_of(node)
        ]

    @_remembered
    def value(self, held: ApiObject, receiver: Owner | None = None) -> Instance | None:
        if union := self._union(receiver):
            return union.value(held)
        node = self._node(held)
        is_on_class = isinstance(receiver, ApiObject) and receiver.kind == "class"
        if node is None or (held.kind == "property" and is_on_class):
            return None
        return self._instance(self._types(receiver).value(node))

    @_remembered
    def public_name(self, found: ApiObject) -> str:
        node = self._node(found)
        return found.name if node is None or node.deprecation else self._reader.place(node, found.name)[1]

    # What comparing two releases asks besides.

    @_remembered
    def is_compiled(self, found: ApiObject) -> bool:
        """Whether its module has a compiled file."""
        return (node := self._node(found)) is None or node.module.is_compiled

    @_remembered
    def search(self, found: ApiObject, word: str, pattern: str, *, is_everywhere: bool = False) -> str:
        """The first match in the source of its module, or of its whole distribution. `{0}` is the word."""
        if not (node := self._node(found)):
            return ""
        if is_everywhere:
            matches = (
                match for _, match in self._resolver.modules.search(node.module.distribution, word, [pattern])
            )
        else:
            text = node.module.distribution.files.source(node.module.name)
            matches = (
                re.finditer(pattern.format(re.escape(word)).encode(), text) if word.encode() in text else ()
            )
        return next((match[0].decode(errors="replace") for match in matches), "")

    @_remembered
    def all_members(self, module: str) -> frozenset[str]:
        """The names that any class of a top-level module may have."""
        sharing = self.environment.sharing(module)
        return frozenset(
            name for each in sharing for name in members.all_members(self._resolver.modules, each)
        )

    @_remembered
    def classes_with(self, module: str, name: str) -> Sequence[str]:
        """The dotted names of the classes of a top-level module that seem to define a member."""
        sharing = self.environment.sharing(module)
        return [cls for each in sharing for cls in members.classes_with(self._resolver.modules, each, name)]

    @_remembered
    def subclass_has(self, cls: ApiObject, name: str) -> bool:
        """True as well if not all its subclasses are read."""
        heirs = (node := self._node(cls)) and subclasses(self._resolver, node)
        return heirs is None or any(self._resolver.member(each, name) for each in heirs)

    @_remembered
    def version_notes(self, found: ApiObject) -> Sequence[tuple[str, str, str]]:
        """The kind, version and text of each in its docstring."""
        try:
            return [(each.kind, each.version, each.text) for each in self.read(found.name).notes]
        except NotFoundError:
            return []

    def _object(self, name: str, node: Node) -> ApiObject:
        self._nodes[f"{name} {node.path}"] = node
        self._resolver.modules.memory += 100
        key = ("deprecation", node.path, node.binding.line, node.is_ambiguous, node.deprecation)
        deprecation = self._resolver.memo.answer(key, lambda: deprecation_of(self._resolver, node), None)
        return ApiObject(name, kind_of(node), node.module.distribution.package, node.path, deprecation)

    def _node(self, found: ApiObject) -> Node | None:
        """Two names for one object can differ in how sure they are, so the name counts too."""
        if node := self._nodes.get(f"{found.name} {found.path}"):
            return node
        choices = (self._resolver.find(name) for name in (found.name, found.path))
        return next((each for each in choices if isinstance(each, Node) and each.path == found.path), None)

    def _union(self, owner: Owner | None) -> Union | None:
        return Union(self, owner) if isinstance(owner, Instance) and owner.alternatives else None

    def _types(self, receiver: Owner | None) -> Types:
        cls = self._node(_holder(receiver)) if receiver else None
        return Types(self._resolver, Typed(cls) if cls and cls.kind == "class" else None)

    def _instance(self, typed: Typed | None) -> Instance | None:
        if typed is None or typed.is_class:
            return None
        classes = (replace(each, deprecation=None) for each in (typed.cls, *typed.alternatives))
        first, *others = (self._object(each.dotted, each) for each in classes)
        return Instance(first, typed.is_exact, tuple(others))

    def _result(self, result: Result) -> Returned:
        if isinstance(result, list):
            return tuple(map(self._instance, result))
        if result and result.is_class:
            return self._object(result.cls.dotted, result.cls)
        return self._instance(result)


def _holder(owner: Owner) -> ApiObject:
    return owner.of if isinstance(owner, Instance) else owner
