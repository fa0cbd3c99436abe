"""Writes signatures for people to read."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import replace

from docs_index_builder._api.summaries.source import parse_expression
from docs_index_builder._markup.blocks import docstring_markdown
from docs_index_builder._markup.sections import named_item
from docs_index_builder._text import shortened
from docs_index_core.api import ApiParameter, Signature
from docs_index_core.syntax import GAP, last_name, string

_MAX_PART = 200
_MAX_BRIEF_DEFAULT = 24
_MAX_BRIEF_PARAMETERS = 12
_LEADS = {"Doc": "", "deprecated": "Deprecated: "}
_STARS = {"*args": "*", "**kwargs": "**"}


def written(signature: Signature) -> str:
    """`(a: int, /, *, b: str = "") -> bool`"""
    return _line(_with_markers(signature.parameters, _full), signature.returns)


def brief(signature: Signature) -> str:
    """For an outline or a search hit: no annotations, and no more than a line or two."""
    shown = signature.parameters[:_MAX_BRIEF_PARAMETERS]
    more = [GAP] if len(shown) < len(signature.parameters) else []
    return _line(_with_markers(shown, _brief) + more)


def differences(overloads: Sequence[Signature], shown: Signature) -> list[str]:
    """Each overload without the parameters in which all agree, as far as the signature above has them."""
    names = {each.name for each in shown.parameters}
    common = set.intersection(
        *({_full(each) for each in overload.parameters if each.name in names} for overload in overloads)
    )
    lines: list[str] = []
    for overload in overloads:
        own = [text for text in map(_full, overload.parameters) if text not in common]
        lines.append(_line(own + ([GAP] if common else []), overload.returns))
    return list(dict.fromkeys(lines))


def with_keywords(signature: Signature, names: list[str]) -> Signature:
    """Adds the keywords that decorators take."""
    parameters = list(signature.parameters)
    for name in filter(None, names):
        if all(each.name != name for each in parameters):
            place = sum(each.kind != "**kwargs" for each in parameters)
            parameters.insert(place, ApiParameter(name, "keyword-only", "None"))
    return replace(signature, parameters=tuple(parameters))


def split_annotated(signature: Signature) -> tuple[Signature, list[str]]:
    """Takes the descriptions out of `Annotated[int, Doc("...")]`, and gives them as list items."""
    parameters: list[ApiParameter] = []
    items: list[str] = []
    for parameter in signature.parameters:
        annotation, texts = described(parameter.annotation)
        parameters.append(replace(parameter, annotation=annotation))
        if texts:
            markdown = "\n\n".join(lead + docstring_markdown(text) for lead, text in texts)
            items.append(named_item(parameter.name, "", markdown.split("\n\n")))
    return replace(signature, parameters=tuple(parameters)), items


def described(annotation: str) -> tuple[str, list[tuple[str, str]]]:
    """The type in `Annotated[int, Doc("...")]`, and each of its texts after the words that lead it."""
    match parse_expression(annotation) if "Annotated[" in annotation else None:
        case ast.Subscript(kind, ast.Tuple([first, *notes])) if last_name(kind) == "Annotated":
            texts = [text for each in notes if (text := _description(each))]
            return (ast.unparse(first) if texts else annotation), texts
    return annotation, []


def _description(note: ast.expr) -> tuple[str, str] | None:
    match note:
        case ast.Call(_, [first, *_]) if last_name(note) in _LEADS:
            return _LEADS[last_name(note)], string(first)
        case ast.Call(keywords=[ast.keyword("description", text)]) if string(text):  # pydantic's `Field`
            return "", string(text)
    return None


def _line(parameters: list[str], returns: str = "") -> str:
    return f"({', '.join(parameters)})" + (f" -> {shortened(returns, _MAX_PART)}" if returns else "")


def _with_markers(parameters: Sequence[ApiParameter], write: Callable[[ApiParameter], str]) -> list[str]:
    texts = list(map(write, parameters))
    kinds = [each.kind for each in parameters]
    if "keyword-only" in kinds and "*args" not in kinds:
        texts.insert(kinds.index("keyword-only"), "*")
    if "positional-only" in kinds:
        texts.insert(kinds.count("positional-only"), "/")
    return texts


def _full(parameter: ApiParameter) -> str:
    text = _STARS.get(parameter.kind, "") + parameter.name
    if parameter.annotation:
        text += f": {shortened(parameter.annotation, _MAX_PART)}"
    if parameter.default is not None:
        text += (" = " if parameter.annotation else "=") + shortened(parameter.default, _MAX_PART)
    return text


def _brief(parameter: ApiParameter) -> str:
    name, default = _STARS.get(parameter.kind, "") + parameter.name, parameter.default
    if default is None:
        return name
    return f"{name}={default if len(default) <= _MAX_BRIEF_DEFAULT and default.isprintable() else GAP}"
