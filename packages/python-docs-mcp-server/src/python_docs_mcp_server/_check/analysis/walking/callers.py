"""What the file's own calls hand to its functions, where all of them agree."""

import ast
import re
from collections import Counter
from dataclasses import replace
from functools import cached_property, reduce

from docs_index_core.syntax import Function, last_name, parameters

from ..flow import Flow
from ..records.arguments import given_to
from ..records.values import UNKNOWN_VARIABLE, PackageValue, Variable, is_instance, join_variables

# The first group is empty unless this is the definition.
_CALLED_NAME = re.compile(r"\b(def +|class +)?(\w++)\(")


class Callers:
    def __init__(self, flow: Flow) -> None:
        self._flow = flow

    def are_awaited(self, function: Function, name: str) -> bool:
        """Whether calls that are yet to be read may tell what its parameters hold."""
        takes_any = any(each.arg not in ("self", "cls") for each, _ in parameters(function))
        return takes_any and len(self._flow.seen.calls.get(function, ())) < self._call_counts[name]

    def passed(self, function: Function, parameter: str) -> Variable:
        """A package's object that every call passes. Like an annotation, it is only the code's word."""
        calls = self._flow.seen.calls.get(function)
        if not calls or len(calls) < self._call_counts[last_name(calls[0])] or function.decorator_list:
            return UNKNOWN_VARIABLE
        return reduce(join_variables, (self._argument(function, call, parameter) for call in calls))

    def _argument(self, function: Function, call: ast.Call, parameter: str) -> Variable:
        seen, argument = self._flow.seen, given_to(function, call).get(parameter)
        value = argument and seen.values.get(argument)
        if not (argument and isinstance(value, PackageValue) and is_instance(value)):
            return UNKNOWN_VARIABLE
        if call in self._flow.tried_calls:
            return UNKNOWN_VARIABLE
        return Variable(replace(value, is_declared=True), seen.origins.get(argument, argument))

    @cached_property
    def _call_counts(self) -> Counter[str]:
        """From the text, since a function may have to be read before its callers are."""
        return Counter(name for keyword, name in _CALLED_NAME.findall(self._flow.parsed.text) if not keyword)
