"""Respells the syntax of 3.12 and later as 3.11 code of the same width."""

from itertools import groupby

from pytokens import TokenType

from docs_index_core._syntax import features
from docs_index_core._syntax.draft import Draft, Token
from docs_index_core._syntax.strings import respell_strings


def respell(source: str) -> Draft:
    draft = Draft(source)
    for group in draft.groups:
        respell_strings(draft, group.inside)
        _comprehension(draft, group)
    for line in draft.lines:
        respell_strings(draft, line)
        if line and line[0].text == "except":
            _except_list(draft, line)
        elif line and line[0].text == "case":
            _pattern_signs(draft, line)
        for position, token in enumerate(line):
            if token.text in ("def", "class"):
                _generic_definition(draft, line[position + 1 : position + 4])
            elif position == 0 or line[position - 1].text in (";", ":"):
                _soft_keyword(draft, line[position : position + 4])
    return draft


def _comprehension(draft: Draft, group: Token) -> None:
    """`[*a for a in b]` to `[ a for a in b]`, and `{**a for a in b}` to `{0:a for a in b}`."""
    tokens = group.inside
    if tokens and tokens[0].text in ("*", "**") and any(token.text == "for" for token in tokens):
        draft.note(features.COMPREHENSION_UNPACKING, tokens[0].start)
        draft.write(tokens[0].start, " " if tokens[0].text == "*" else "0:")


def _except_list(draft: Draft, line: list[Token]) -> None:
    """`except A, B:` to `except A| B:`. With `as`, every version wants the parentheses."""
    texts = [token.text for token in line]
    header = texts[: texts.index(":")] if ":" in texts else []
    if "," in header and "as" not in header:
        draft.note(features.BARE_EXCEPT_LIST, line[0].start)
        for position, text in enumerate(header):
            if text == ",":
                draft.write(line[position].start, "|" if position + 1 < len(header) else " ")


def _pattern_signs(draft: Draft, line: list[Token]) -> None:
    """`case +1:` to `case -1:`."""
    texts = [token.text for token in line]
    # Without a colon, `case` is a variable.
    if ":" not in texts or "=" in texts[: texts.index(":")]:
        return
    rows = [line[1 : min(texts.index(text) for text in (":", "if") if text in texts)]]
    for row in rows:
        for position, token in enumerate(row):
            if token.inside:
                rows.append(token.inside)
            elif token.text == "+" and (position == 0 or row[position - 1].kind is not TokenType.number):
                draft.note(features.PATTERN_PLUS, token.start)
                draft.write(token.start, "-")


def _generic_definition(draft: Draft, tokens: list[Token]) -> None:
    """`def f[T](x)` to `def f(   x)`, and `class C[T]:` to `class C( ):`."""
    if len(tokens) == 3 and tokens[1].text == "[" and tokens[1].inside:
        _, parameters, following = tokens
        draft.note(features.TYPE_PARAMETERS, parameters.start)
        _type_parameters(draft, parameters)
        if following.text == "(":
            draft.blank(parameters.end - 1, following.start + 1)


def _soft_keyword(draft: Draft, tokens: list[Token]) -> None:
    """`lazy import a` to `import      a`, and `type A[T] = B` to `A     [0] = B`."""
    if len(tokens) < 3:
        return
    first, second, third = tokens[:3]
    if first.text == "lazy" and second.text in ("import", "from"):
        draft.note(features.LAZY_IMPORT, first.start)
    elif first.text == "type" and second.kind is TokenType.identifier and third.text == "=":
        draft.note(features.TYPE_STATEMENT, first.start)
    elif first.text == "type" and third.text == "[" and third.inside and tokens[-1].text == "=":
        draft.note(features.TYPE_STATEMENT, first.start)
        _type_parameters(draft, third)
        draft.write(third.start, "[")
        draft.write(third.inside[0].start, "0")
        draft.write(third.end - 1, "]")
    else:
        return
    # Swapping the words keeps the indentation, and any continued line between them.
    draft.write(first.start, second.text + draft.source[first.end : second.start] + " " * len(first.text))


def _type_parameters(draft: Draft, group: Token) -> None:
    """Leaves empty parentheses. Without its stars, `T: int = bool` is a statement, and is parsed as one."""
    for is_comma, run in groupby(group.inside, key=lambda token: token.text == ","):
        tokens = [] if is_comma else list(run)
        if len(tokens) > 1 and tokens[0].text in ("*", "**"):
            del tokens[0]
        if tokens:
            draft.extracts.append((tokens[0].start, draft.text(tokens[0].start, tokens[-1].end)))
        for token in tokens:
            if token.text == "=":
                draft.note(features.TYPE_PARAMETER_DEFAULT, token.start)
    draft.blank(group.start, group.end)
    draft.write(group.start, "(")
    draft.write(group.end - 1, ")")
