"""What to write in place of the syntax of Python 2 that no longer parses."""

import re

_STATEMENT_START = r"(?:^|[:;])\s*"
_ADVICE = {
    # print "a", b
    rf"{_STATEMENT_START}print\s+[^\s(=.,]": "print is a function: write print(...).",
    # exec code in namespace
    rf"{_STATEMENT_START}exec\s+[^\s(=.,]": "exec is a function: write exec(code, namespace).",
    # raise ValueError, "why"
    rf"{_STATEMENT_START}raise\s+[\w.]+\s*,": "Write raise Error(message).",
    # def distance((x, y), scale):
    r"^\s*def\s+\w+\s*\((?:[^()=]*,)?\s*\(": "Take one parameter, and unpack it in the body.",
    # lambda (a, b): a
    r"\blambda\s*\(": "Take one parameter, and index it.",
    r"<>": "Write != for <>.",
    r"`[^`]+`": "Write repr(x) for `x`.",
    # 0777
    r"(?<![\w.])0[0-7]*[1-7][0-7]*\b(?![.\w])": "Write an octal number as 0o777.",
    # 10L, 0xFFL
    r"(?<![\w.])(?:\d+|0[xX][\da-fA-F]+)[lL]\b": "Leave out the L: every int may be long.",
    # ur"\d"
    r"""\b[uU][rR]["']""": 'Write r"..." for ur"...".',
}
_STRING_OR_COMMENT = re.compile(r"""(["'])(?:\\.|(?!\1)[^\\])*+\1|#.*""")
_MAX_LINE = 2000


def python2_advice(line: str) -> str | None:
    """For a line that does not parse: how to write it today, if it looks like Python 2."""
    code = _STRING_OR_COMMENT.sub(lambda found: (found[1] or "") * 2, line[:_MAX_LINE])
    advice = [advice for pattern, advice in _ADVICE.items() if re.search(pattern, code)]
    return " ".join(["This is Python 2.", *advice]) if advice else None
