"""Reads the signatures that a symbol's calls are held to."""

from functools import lru_cache

from docs_index_core._model.symbols import Symbol
from docs_index_core.api import Parameter, ParameterKind, Signature


def enforced_signature(symbol: Symbol, version: str) -> Signature | None:
    """A signature that any call in `version` must fit, without `self`; `None` if none is known.

    The values of defaults are not known: each is `...`.
    """
    return next((_parse(each.name) for each in symbol.signatures if version in each.versions), None)


@lru_cache(maxsize=4096)
def _parse(text: str) -> Signature:
    kind: ParameterKind = "positional-only" if "/" in text else "positional"
    parameters: list[Parameter] = []
    for word in text.split():
        if word == "/":
            kind = "positional"
        elif word == "**":
            parameters.append(Parameter("kwargs", "**kwargs"))
        elif word.startswith("*"):
            parameters += [Parameter("args", "*args")] if word == "*args" else []
            kind = "keyword-only"
        else:
            parameters.append(Parameter(word.removesuffix("="), kind, "..." if word.endswith("=") else None))
    return Signature(tuple(parameters))
