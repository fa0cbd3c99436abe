"""A short cut for stubs, where nearly every line can have type parameters, which Python 3.11 cannot parse.

Respelling a file token by token takes twenty times as long as parsing it. What these patterns miss is still
respelled that way.
"""

import re

_INSIDE_BRACKETS = r"[^\[\]]*+"
for _ in range(5):
    _INSIDE_BRACKETS = rf"(?:[^\[\]]++|\[{_INSIDE_BRACKETS}\])*+"
_DEFINITION = re.compile(rf"^( *(?:async )?(?:def|class) \w+)\[({_INSIDE_BRACKETS})\](\(?)", re.MULTILINE)
_ALIAS = re.compile(rf"^( *)type (\w+)(?:\[({_INSIDE_BRACKETS})\])? =", re.MULTILINE)


def without_type_parameters(stub: str) -> str:
    """Every definition stays on its line."""
    stub = _DEFINITION.sub(lambda found: found[1] + _line_breaks(found[2]) + found[3], stub)
    return _ALIAS.sub(lambda found: f"{found[1]}{found[2]}{_line_breaks(found[3] or '')} =", stub)


def _line_breaks(removed: str) -> str:
    return " \\\n" * removed.count("\n")
