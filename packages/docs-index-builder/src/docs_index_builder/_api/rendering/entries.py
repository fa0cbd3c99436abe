"""Writes one object's own text: its signature, deprecation and docstring."""

import ast
import re
from typing import NamedTuple

from docs_index_builder._api.facts.accessors import accessor_class
from docs_index_builder._api.facts.decorators import decorators, kind_of
from docs_index_builder._api.facts.deprecations import argument_deprecations, deprecation_of
from docs_index_builder._api.facts.signatures import (
    constructors,
    field_signature,
    is_bound,
    is_record,
    signature,
)
from docs_index_builder._api.facts.types import typed_twin
from docs_index_builder._api.knowledge import knowledge
from docs_index_builder._api.rendering import signatures
from docs_index_builder._api.rendering.docstrings import Docstrings
from docs_index_builder._api.resolving.choosing import twins
from docs_index_builder._api.resolving.nodes import Node, Unread
from docs_index_builder._api.resolving.resolver import ApiResolver, is_foreign
from docs_index_builder._api.summaries.records import Trait
from docs_index_builder._api.summaries.source import parse_expression
from docs_index_builder._markup.blocks import docstring_blocks, docstring_markdown
from docs_index_builder._markup.sections import label, led_by, named_item
from docs_index_builder._markup.summary import summary_of
from docs_index_builder._text import clean, code, one_line, shortened
from docs_index_core.api import Deprecation, Signature
from docs_index_core.history import NoteKind, VersionNote

_COMPILED = "Only a stub declares it. Any docstring is in compiled code, which is not read."
_MAX_OVERLOADS = 12
_MAX_VALUE = 160
_NOTE = re.compile(
    r"^ *(Added in|Changed in|Deprecated since|Removed in) version (\d[\w.]*\w|\d).*", re.MULTILINE
)
_NOTE_KINDS: dict[str, NoteKind] = {
    "Added": "added",
    "Changed": "changed",
    "Deprecated": "deprecated",
    "Removed": "removed",
}


class Text(NamedTuple):
    markdown: str
    signature: str = ""
    """A brief one, for outlines and search hits."""
    summary: str = ""
    is_deprecated: bool = False


class EntryWriter:
    def __init__(self, resolver: ApiResolver) -> None:
        self._resolver = resolver
        self._docstrings = Docstrings(resolver)

    def write(self, name: str, node: Node | Unread) -> Text:
        if isinstance(node, Unread):
            return self._unread(name, node)
        doc = docstring_markdown(self._docstrings.of(node))
        deprecation = deprecation_of(self._resolver, node)
        notice = [_notice("Deprecated", deprecation)] if deprecation and deprecation.warns else []
        if node.kind == "module":
            problems = [
                f"{one_line(each.file)} {one_line(each.problem)}, so its names are unknown."
                for each in node.module.summaries
                if each.problem
            ]
            blocks = [f"# {code(name)}", *notice, doc, *problems]
            return Text("\n\n".join(filter(None, blocks)), "", summary_of(doc), bool(deprecation))
        heading, brief, details = self._declaration(name, node, doc)
        blocks = [f"#### {code(heading)}", *notice, doc or self._why_undocumented(node), *details]
        return Text(
            clean("\n\n".join(filter(None, blocks))), clean(brief), summary_of(doc), bool(deprecation)
        )

    def _declaration(self, name: str, node: Node, doc: str) -> tuple[str, str, list[str]]:
        """The full and the brief declaration, and the blocks that follow the docstring."""
        if node.kind == "class":
            return self._class(name, node, doc)
        if kind_of(node) == "property":
            returns = signature(typed_twin(node).binding.text).returns if node.kind == "function" else ""
            return _annotated(f"property {name}", returns), f"property {name}", []
        if node.kind == "function":
            words = [each.name for each in decorators(node) if each.name in ("classmethod", "staticmethod")]
            lead = " ".join([*words, *(["async"] if node.binding.text.startswith("async") else []), name])
            return self._callable(lead, node, doc)
        annotation = next((each.binding.annotation for each in twins(node) if each.binding.annotation), "")
        heading = _annotated(name, signatures.described(annotation)[0])
        if (
            node.binding.kind == "value"
            and node.binding.text not in ("", "...")
            and not (doc and '"""' in node.binding.text)
        ):
            heading += f" = {shortened(_without_comments(node.binding.text), _MAX_VALUE)}"
        if function := self._docstrings.wrapped(node):
            wrapped, _, details = self._callable(function.name, function, doc)
            return heading, name, [f"It is made from {code(wrapped)}.", *details]
        cls = self._class_held(node)
        is_instance = cls and not accessor_class(self._resolver, node)
        call = self._resolver.member(cls, "__call__") if cls and is_instance else None
        if isinstance(call, Node) and call.kind == "function":  # Such as `polars.col`.
            called, brief, details = self._callable(name, call, doc)
            return called, brief, [docstring_markdown(self._docstrings.of(call)), *details]
        if cls is None:
            return heading, name, []
        about = summary_of(docstring_markdown(self._docstrings.of(cls)))
        return heading, name, [f"It is a {code(cls.dotted)}, whose entry lists its members. {about}".strip()]

    def _class_held(self, value: Node) -> Node | None:
        """Of an accessor, or of a module's own object such as `flask.request`."""
        # A private class is there only to describe this member, as for `pytest.mark.parametrize`.
        if value.owner and not value.binding.annotation.startswith("_"):
            return accessor_class(self._resolver, value)
        is_plain = not value.binding.annotation and is_foreign(value.binding.text.partition("(")[0], value)
        return None if is_plain else self._resolver.class_of_value(value)

    def _callable(self, lead: str, function: Node, doc: str) -> tuple[str, str, list[str]]:
        bound = is_bound(function, on_instance=function.owner is not None)
        declared = typed_twin(function).binding.overloads
        overloads = [signature(each.text, is_bound=bound) for each in declared[:_MAX_OVERLOADS]]
        # The implementation, unless it hides its parameters in `**kwargs`; else the most general overload.
        defined = (each.binding for each in twins(function) if each.kind == "function")
        headers = (each.text for each in defined if not each.traits & Trait.OVERLOADS_ONLY)
        candidates = [*(signature(each, is_bound=bound) for each in headers), *reversed(overloads)]
        shown, items = signatures.split_annotated(max(candidates, key=_named_parameters))
        shown = signatures.with_keywords(
            shown, [knowledge().added_keywords.get(each.name, "") for each in decorators(function)]
        )
        details = [label("Parameters"), *items] if items else []
        for each in argument_deprecations(self._resolver, function):
            if each.deprecation.warns:
                details.append(_notice(f"The argument {code(each.name)} is deprecated", each.deprecation))
        if len(overloads) > 1:
            lines = signatures.differences([signatures.split_annotated(each)[0] for each in overloads], shown)
            items = [f"- {code(line)}" for line in lines]
            if more := len(declared) - len(overloads):
                items.append(f"- and {more} more")
            details += [label("Overloads"), "\n".join(items)]
        return lead + signatures.written(shown), lead + signatures.brief(shown), details

    def _class(self, name: str, cls: Node, doc: str) -> tuple[str, str, list[str]]:
        lead = f"class {name}"
        # A model's constructor takes `**data`, which says less than its fields do.
        is_plain_record = is_record(self._resolver, cls) and "__init__" not in cls.binding.members
        fields = field_signature(self._resolver, cls) if is_plain_record else None
        found = [] if fields else constructors(self._resolver, cls)
        made_by = max(found, key=lambda each: _named_parameters(signature(each.binding.text)), default=None)
        if made_by:
            heading, brief, details = self._callable(lead, made_by, doc)
            heading = heading.removesuffix(" -> None")
            is_own = made_by.owner is not None and made_by.owner.path == cls.path
            if (is_own or "**Parameters:**" not in doc) and (
                more := docstring_markdown(self._docstrings.of(made_by))
            ) not in doc:
                details.insert(0, more)
        elif fields := fields or field_signature(self._resolver, cls):
            fields, details = signatures.split_annotated(fields)
            heading, brief = lead + signatures.written(fields), lead + signatures.brief(fields)
        else:
            heading, brief, details = lead, lead, []
        if is_record(self._resolver, cls):
            details += self._fields(cls, is_declared=fields is not None)
        bases = [name for name in self._resolver.base_names(cls) if name not in knowledge().empty_bases]
        return heading, brief, [*details, f"Bases: {', '.join(map(code, bases))}." if bases else ""]

    def _fields(self, cls: Node, *, is_declared: bool) -> list[str]:
        """`is_declared` says that the signature has their types already."""
        items = [
            named_item(
                name,
                "" if is_declared else shortened(field.annotation, _MAX_VALUE),
                docstring_blocks(field.doc),
            )
            for name, (field, *_) in cls.binding.members.items()
            if name[0] != "_" and (field.doc or not is_declared)
        ]
        return [label("Attributes"), *items] if items else []

    def _why_undocumented(self, node: Node) -> str:
        # The source may make it in a way that only the stub spells out.
        has_source = any(each.summary.file.endswith(".py") for each in twins(node.owner or node))
        is_compiled = node.summary.is_stub and not has_source and (node.kind != "value" or not node.owner)
        return _COMPILED if is_compiled else ""

    def _unread(self, name: str, target: Unread) -> Text:
        module = self._resolver.module(target.dotted.rpartition(".")[0])
        doc = docstring_markdown(
            self._docstrings.from_documenting_module(name.partition(".")[0], target.name)
        )
        blocks = [f"#### {code(name)}", doc or f"It is {code(target.dotted)}, {why_unread(module)}."]
        return Text("\n\n".join(blocks), name, summary_of(doc))


def why_unread(module: Node | None) -> str:
    """Completes a sentence about a name from that module."""
    for summary in module.module.summaries if module else ():
        if summary.problem:
            return f"from {one_line(summary.file)}, which {one_line(summary.problem)}"
    if module is None:
        return "which this package does not define"
    return "which is compiled and has no stub" if module.module.is_compiled else "which is made at run time"


def version_notes(markdown: str) -> tuple[VersionNote, ...]:
    found = _NOTE.finditer(markdown) if " version " in markdown else ()
    return tuple(VersionNote(_NOTE_KINDS[each[1].split()[0]], each[2], each[0].strip()) for each in found)


def _annotated(name: str, annotation: str) -> str:
    return f"{name}: {shortened(annotation, _MAX_VALUE)}" if annotation else name


def _without_comments(expression: str) -> str:
    return ast.unparse(parse_expression(expression)) if "#" in expression[:_MAX_VALUE] else expression


def _notice(lead: str, deprecation: Deprecation) -> str:
    since = f" since version {deprecation.since}" if deprecation.since else ""
    return led_by(lead + since, [deprecation.advice] if deprecation.advice else [])[0]


def _named_parameters(signature: Signature) -> int:
    return sum(each.kind in ("positional", "keyword-only") for each in signature.parameters)
