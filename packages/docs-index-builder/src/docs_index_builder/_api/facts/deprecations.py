"""Joins the deprecations that decorators, bodies and docstrings declare."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from docs_index_builder._api.facts.decorators import Decorator, decorators, kind_of
from docs_index_builder._api.facts.signatures import signature
from docs_index_builder._api.knowledge import ArgumentRule, knowledge
from docs_index_builder._api.resolving.choosing import twins
from docs_index_builder._api.resolving.constants import Constants
from docs_index_builder._api.resolving.nodes import Node, first_node
from docs_index_builder._api.resolving.resolver import ApiResolver
from docs_index_builder._api.summaries.records import Trait, Warned
from docs_index_builder._api.summaries.source import parse_expression
from docs_index_builder._api.summaries.warned import IMPORTED_TEXT, advice_from
from docs_index_builder._text import one_line, shortened
from docs_index_core.api import ArgumentDeprecation, Deprecation
from docs_index_core.syntax import GAP, UNKNOWN, Constant, as_text, dotted, is_known_text

_DEPRECATES = re.compile(
    r"_*deprecated?(?:_?(?:func|function|method|class|cls|api|property|\d+))?(?:_alias)?", re.IGNORECASE
)
_CALLEE = re.compile(r"(?:\w+\.)*(\w+)\(")
_ONLY_DIRECTLY = re.compile(r"(?:[Ii]nstantiat|[Cc]onstruct|[Cc]all)ing [^.]*directly|[Dd]irectly \w+ing")
_REMOVES_ARGUMENTS = re.compile(r"_?removed?_(?:param|arg|kwarg|keyword)")
_ABOUT_ARGUMENTS = re.compile(r"arg|param|kw")
_VERSION = re.compile(r"v?\d+(?:\.\w+)+")
_CONSTRUCTORS = ("__init__", "__new__")
_MAX_ADVICE = 600
_MAX_FORWARDS = 3


def deprecation_of(resolver: ApiResolver, node: Node) -> Deprecation | None:
    if node.deprecation:
        return replace(node.deprecation, advice=_plain(resolver, node.deprecation.advice))
    if node.is_ambiguous and node.kind != "class":
        return None
    definitions = [*twins(node), *filter(None, [namesake(resolver, node)])]
    if node.kind == "class":
        # A subclass may well be the replacement, so only the class's own constructor counts.
        own = (resolver.member(node, name) for name in _CONSTRUCTORS if name in node.binding.members)
        definitions += [each for each in own if isinstance(each, Node)]
    found = [each for definition in definitions for each in _declared(resolver, definition)]
    if node.kind == "class":  # "Instantiating it directly" leaves its subclasses alone.
        found = [each for each in found if not _ONLY_DIRECTLY.search(each.advice)]
    is_a_name = kind_of(node) in ("module", "property", "attribute")
    return _joined(resolver, found, "accessed" if is_a_name else "called") if found else None


def argument_deprecations(resolver: ApiResolver, function: Node) -> tuple[ArgumentDeprecation, ...]:
    found = [each for each in function.binding.warned if each.argument]
    for at, decorator in _with_copied_decorators(resolver, function):
        if (rule := knowledge().argument_decorators.get(decorator.name)) and rule.needs in decorator.text:
            found += _by_rule(rule, *_arguments(resolver, at, decorator))
    found += _forwarded(resolver, function, _MAX_FORWARDS)
    return _by_argument(resolver, [each for each in found if not (each.is_removed or each.is_omitted)])


def deprecated_ways(resolver: ApiResolver, function: Node) -> Iterator[ArgumentDeprecation]:
    """As `Call` has them."""
    for each in function.binding.warned:
        if each.is_omitted:
            yield ArgumentDeprecation(each.argument, _joined(resolver, [each], "called"), "omitted")
    for at, decorator in _with_copied_decorators(resolver, function):
        if kind := knowledge().positional_decorators.get(decorator.name):
            positional, named = _arguments(resolver, at, decorator)
            if name := _first_by_keyword(at, kind, [*positional, *named.values()]):
                advice = f"Write `{name}=`, and pass what follows it as keywords too."
                yield ArgumentDeprecation(name, Deprecation(advice), "by position")


def removed_arguments(resolver: ApiResolver, function: Node) -> tuple[ArgumentDeprecation, ...]:
    """Those for which its body raises an error, or which `@removed_parameters(Old(name=...))` lists."""
    found = [each for each in function.binding.warned if each.is_removed]
    calls = (each.call for each in decorators(function) if _REMOVES_ARGUMENTS.match(each.name))
    for item in (item for call in filter(None, calls) for item in call.args):
        constant = first_node([resolver.named(dotted(item), function)], "value")
        record = parse_expression(constant.binding.text) if constant else item
        fields = (
            Constants(resolver, constant or function).keywords(record) if isinstance(record, ast.Call) else {}
        )
        texts = {key: text for key, text in fields.items() if is_known_text(key) and is_known_text(text)}
        if "name" in texts:
            advice = f"Use `{texts['new_name']}` instead." if "new_name" in texts else ""
            advice = f"{advice} {texts.get('hint', '')}".strip()
            found.append(Warned(texts["name"], advice, texts.get("removed_in", "")))
    return _by_argument(resolver, found)


def namesake(resolver: ApiResolver, function: Node) -> Node | None:
    """The method for which a module's function of the same name is only a front."""
    target = function.binding.forwards_to
    is_front = not function.owner and not function.binding.doc and target.endswith(f".{function.name}")
    return first_node([resolver.named_in_package(target, function)], "function") if is_front else None


def _with_copied_decorators(resolver: ApiResolver, function: Node) -> Iterator[tuple[Node, Decorator]]:
    """Each with the function that it is written on. pyplot copies those of `Axes`."""
    for decorator in decorators(function):
        yield function, decorator
        if decorator.name.endswith("deprecators") and (
            source := first_node(_arguments(resolver, function, decorator)[0], "function")
        ):
            yield from ((source, each) for each in decorators(source))


def _first_by_keyword(function: Node, kind: str, given: list[Constant]) -> str:
    """The first parameter that a positional decorator wants as a keyword."""
    parameters = signature(function.binding.text).parameters
    if allowed := next((each for each in given if isinstance(each, list)), None):
        chosen = parameters[len(allowed) :]
    elif kind == "named":
        chosen = [each for each in parameters if each.name in given]
    elif kind == "optional" and UNKNOWN not in given:
        chosen = [each for each in parameters if each.default]
    else:
        chosen = [each for each in parameters if each.kind == "keyword-only"]
    return chosen[0].name if chosen and chosen[0].kind[0] != "*" else ""


def _by_argument(resolver: ApiResolver, found: list[Warned]) -> tuple[ArgumentDeprecation, ...]:
    groups = {name: [each for each in found if each.argument == name] for name, *_ in found}
    return tuple(
        ArgumentDeprecation(name, _joined(resolver, each, "called")) for name, each in groups.items()
    )


def _joined(resolver: ApiResolver, found: list[Warned], when: Literal["accessed", "called"]) -> Deprecation:
    """A warning's words come before a docstring's."""
    found = sorted(found, key=lambda each: not each.warns)
    advice = next(filter(None, (_plain(resolver, each.advice) for each in found)), "")
    since = next((each.since for each in found if each.since), "")
    return Deprecation(advice, one_line(since), when, found[0].warns)


def _forwarded(resolver: ApiResolver, function: Node, steps: int) -> list[Warned]:
    """The deprecated keywords that reach another function through `**kwargs`."""
    owner, _, name = function.binding.forwards_to.rpartition(".")
    if not name or not steps:
        return []
    if owner == "self" and function.owner:
        target = resolver.member(function.owner, name)
    else:
        target = resolver.named_in_package(function.binding.forwards_to, function)
    if not isinstance(target, Node) or target.kind != "function":
        return []
    found = [each for each in target.binding.warned if each.argument and each.warns]
    found += _forwarded(resolver, target, steps - 1)
    return [
        each for each in found if not re.search(rf"\b{re.escape(each.argument)}\b", function.binding.text)
    ]


def _declared(resolver: ApiResolver, node: Node) -> Iterator[Warned]:
    binding = node.binding
    yield from (
        each for each in (binding.warned if node.qualname else node.summary.warned) if not each.argument
    )
    # One deprecated overload says nothing of the others.
    is_partial = binding.traits & Trait.OVERLOADS_ONLY and not all(
        any("deprecated" in text for text in each.decorators) for each in binding.overloads
    )
    applied = [] if is_partial else decorators(node)
    if binding.kind == "value" and (callee := _CALLEE.match(binding.text)):  # old = wrap(new)
        applied = [Decorator(callee[1], binding.text)]
    for decorator in applied:
        if _deprecates(resolver, node, decorator):
            positional, named = _arguments(resolver, node, decorator)
            texts = {key: as_text(value) for key, value in named.items() if isinstance(key, str)}
            if named.get("pending") is not True and not any(map(_ABOUT_ARGUMENTS.search, texts)):
                words = list(map(as_text, positional))
                since = next(filter(_VERSION.fullmatch, [*words, *texts.values()]), "")
                names = (each.name if isinstance(each, Node) else as_text(each) for each in positional)
                others = [each for each in names if each.isidentifier() and each.lstrip("_") != node.name]
                advice = advice_from(words, texts) or (f"See `{others[-1]}`." if others else "")
                yield Warned("", re.sub(r"%\((?:name|func)\)s", node.name, advice), since)


def _deprecates(resolver: ApiResolver, node: Node, decorator: Decorator) -> bool:
    known = knowledge()
    if _DEPRECATES.fullmatch(decorator.name) or decorator.name in known.deprecating_decorators:
        return True
    if decorator.name in known.transparent_decorators or decorator.name in known.argument_decorators:
        return False
    function = resolver.named_in_package(decorator.callee, node)
    return isinstance(function, Node) and bool(function.binding.traits & Trait.DEPRECATES)


def _arguments(
    resolver: ApiResolver, node: Node, decorator: Decorator
) -> tuple[list[Constant], dict[Constant, Constant]]:
    call, constants = decorator.call, Constants(resolver, node)
    return (constants.items(call.args), constants.keywords(call)) if call else ([], {})


def _by_rule(rule: ArgumentRule, positional: list[Constant], named: dict[Constant, Constant]) -> list[Warned]:
    if not rule.argument:
        pairs = {name: pair for name, pair in named.items() if isinstance(pair, list) and len(pair) == 2}
        return [Warned(name, as_text(advice), as_text(since)) for name, (since, advice) in pairs.items()]
    # Some releases put the warning's class first.
    texts = [each for each in positional if isinstance(each, str) or each is None]
    given: dict[int | str, Constant] = {**dict(enumerate(texts)), **named}

    def pick(places: list[int | str] | None) -> str:
        return next((given[place] for place in places or () if isinstance(given.get(place), str)), "")

    argument, replacement = pick(rule.argument), pick(rule.replacement) or pick(["alternative"])
    advice = f"Use `{replacement}` instead." if replacement else pick(["addendum", "message"])
    is_firm = argument not in ("", replacement) and named.get("pending") is not True
    return [Warned(argument, advice, pick(rule.since))] if is_firm else []


def _plain(resolver: ApiResolver, advice: str) -> str:
    advice = IMPORTED_TEXT.sub(lambda found: _imported_text(resolver, found[1]), advice)
    advice = re.sub(r"`([^`<]+) <(\S+)>`__?", r"\1 (\2)", advice)
    advice = re.sub(r":(?:\w+:)?\w+:`(?:[~.]+|_[a-z]+\.)?", "`", advice).replace("``", "`")
    advice = re.sub(r"%\(\w+\)s", GAP, advice)
    return shortened(advice, _MAX_ADVICE) if re.search(r"\w", advice) else ""


def _imported_text(resolver: ApiResolver, path: str) -> str:
    """A constant's text, or that of the warning which it holds, as in `OLD = RemovedWarning("...")`."""
    if not (constant := first_node([resolver.find(path)], "value")):
        return GAP
    value, constants = parse_expression(constant.binding.text), Constants(resolver, constant)
    choices = [value, *reversed(value.args)] if isinstance(value, ast.Call) else [value]
    return next((text for text in map(constants.text, choices) if text != GAP), GAP)
