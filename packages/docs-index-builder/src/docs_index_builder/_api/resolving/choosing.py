"""Chooses among the several things that one name may be bound to."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from enum import IntEnum
from itertools import chain

from docs_index_builder._api.resolving.nodes import Node, Target
from docs_index_builder._api.summaries.records import Binding, Trait


class Known(IntEnum):
    """How much is known of something."""

    NOTHING = 0
    NAME = 1
    PLACEHOLDER = 2
    VALUE = 3
    TYPE = 4
    DEFINITION = 5


def known(found: Target) -> Known:
    if not isinstance(found, Node):
        return Known.NOTHING if found is None else Known.NAME
    if found.kind != "value":
        return Known.DEFINITION
    if found.binding.annotation:
        return Known.TYPE
    return Known.PLACEHOLDER if found.binding.text in ("None", "") else Known.VALUE


def best(choices: Iterable[Target]) -> Target:
    """The first of those that are best known. After a definition, later choices are not even worked out."""
    chosen, most = None, Known.NOTHING
    for each in choices:
        if (level := known(each)) > most:
            chosen, most = each, level
            if level is Known.DEFINITION:
                break
    return chosen


def best_of_files(choices: Iterator[Target]) -> Target:
    """The source comes first. A stub's `name = function` can stand for its `name = wrap(function)`."""
    first = next(choices, None)
    chosen = best(chain([first], choices))
    if chosen is first or not isinstance(first, Node) or not isinstance(chosen, Node):
        return chosen
    return ambiguous(chosen) if chosen.kind == "function" and not chosen.summary.is_stub else chosen


def ambiguous(found: Target) -> Target:
    return replace(found, is_ambiguous=True) if isinstance(found, Node) else found


def live(bindings: Sequence[Binding]) -> Sequence[Binding]:
    """Those that no later one surely replaces."""
    firm = [place for place, each in enumerate(bindings) if not each.traits & Trait.ALTERNATIVE]
    return bindings[firm[-1] if firm else 0 :]


def twins(node: Node) -> list[Node]:
    """The node, and the definitions of the same name in its module's other files, such as its stub."""
    found = [node]
    for summary in node.module.summaries:
        if summary is not node.summary and node.qualname:
            twin: Node | None = None
            names = summary.names
            for part in node.qualname.split("."):
                if not (bindings := [each for each in names.get(part, ()) if each.kind != "import"]):
                    break
                qualname = f"{twin.qualname}.{part}" if twin else part
                twin = Node(node.module, summary, qualname, live(bindings)[0], twin)
                names = twin.binding.members
            else:
                found += [twin] if twin else []
    return found
