"""Respells the syntax of 3.12 and later as 3.11 code of the same width."""

from collections.abc import Sequence
from itertools import groupby, takewhile

from pytokens import TokenType

from docs_index_core._syntax import features
from docs_index_core._syntax.strings import respell_strings
from docs_index_core._syntax.tokens import Token, TokenizedSource


def respell(text: str) -> TokenizedSource:
    source = TokenizedSource(text)
    for group in source.groups:
        respell_strings(source, group.inside)
        _comprehension(source, group)
    for line in source.lines:
        respell_strings(source, line)
        if line and line[0].text == "except":
            _except_list(source, line)
        elif line and line[0].text == "case":
            _pattern_signs(source, line)
        for position, token in enumerate(line):
            if token.text in ("def", "class"):
                _generic_definition(source, line[position + 1 : position + 4])
            elif position == 0 or line[position - 1].text in (";", ":"):
                _soft_keyword(source, line, position)
    return source


def _comprehension(source: TokenizedSource, group: Token) -> None:
    """`[*a for a in b]` to `[ a for a in b]`, and `{**a for a in b}` to `{0:a for a in b}`."""
    tokens = group.inside
    if tokens and tokens[0].text in ("*", "**") and any(token.text == "for" for token in tokens):
        source.note(features.COMPREHENSION_UNPACKING, tokens[0].start)
        source.write(tokens[0].start, " " if tokens[0].text == "*" else "0:")


def _except_list(source: TokenizedSource, line: list[Token]) -> None:
    """`except A, B:` to `except A| B:`. With `as`, every version wants the parentheses."""
    texts = [token.text for token in line]
    header = texts[: texts.index(":")] if ":" in texts else []
    if "," in header and "as" not in header:
        source.note(features.BARE_EXCEPT_LIST, line[0].start)
        for position, text in enumerate(header):
            if text == ",":
                source.write(line[position].start, "|" if position + 1 < len(header) else " ")


def _pattern_signs(source: TokenizedSource, line: list[Token]) -> None:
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
                source.note(features.PATTERN_PLUS, token.start)
                source.write(token.start, "-")


def _generic_definition(source: TokenizedSource, tokens: list[Token]) -> None:
    """`def f[T](x)` to `def f(   x)`, and `class C[T]:` to `class C( ):`."""
    if len(tokens) == 3 and tokens[1].text == "[" and tokens[1].inside:
        _, parameters, following = tokens
        source.note(features.TYPE_PARAMETERS, parameters.start)
        _type_parameters(source, parameters)
        if following.text == "(":
            source.blank(parameters.end - 1, following.start + 1)


def _soft_keyword(source: TokenizedSource, line: list[Token], position: int) -> None:
    """`lazy import a` to `import      a`, and `type A[T] = B` to `A     [0] = B`."""
    tokens = line[position : position + 4]
    if len(tokens) < 3:
        return
    first, second, third = tokens[:3]
    if first.text == "lazy" and second.text in ("import", "from"):
        source.note(features.LAZY_IMPORT, first.start)
    elif first.text == "type" and second.kind is TokenType.identifier and third.text == "=":
        source.note(features.TYPE_STATEMENT, first.start)
        _forbid_effects(source, _statement_at(line, position))
    elif first.text == "type" and third.text == "[" and third.inside and tokens[-1].text == "=":
        source.note(features.TYPE_STATEMENT, first.start)
        _forbid_effects(source, _statement_at(line, position))
        _type_parameters(source, third)
        source.write(third.start, "[")
        source.write(third.inside[0].start, "0")
        source.write(third.end - 1, "]")
    else:
        return
    # Swapping the words keeps the indentation, and any continued line between them.
    source.write(first.start, second.text + source.original[first.end : second.start] + " " * len(first.text))


def _statement_at(line: list[Token], position: int) -> list[Token]:
    end = next((place for place in range(position, len(line)) if line[place].text == ";"), len(line))
    return line[position:end]


def _type_parameters(source: TokenizedSource, group: Token) -> None:
    """Leaves empty parentheses. Without its stars, `T: int = bool` is a statement, and is parsed as one."""
    runs = [
        list(run)
        for is_comma, run in groupby(group.inside, key=lambda token: token.text == ",")
        if not is_comma
    ]
    if sum(token.text == "," for token in group.inside) > len(runs) or group.inside[0].text == ",":
        source.errors.append((group.start, "invalid type parameter"))
    names: set[str] = set()
    follows_default = False
    for tokens in runs:
        is_variadic = len(tokens) > 1 and tokens[0].text in ("*", "**")
        name, *rest = tokens[1:] if is_variadic else tokens
        default = next((token for token in rest if token.text == "="), None)
        follower = rest[0].text if rest else "="
        errors = {
            "invalid type parameter": name.kind is not TokenType.identifier or follower not in (":", "="),
            f"duplicate type parameter '{name.text}'": name.text in names,
            "a type parameter with stars cannot have a bound": is_variadic and follower == ":",
            f"non-default type parameter '{name.text}' follows default type parameter": follows_default
            and not default,
        }
        source.errors += ((name.start, message) for message, holds in errors.items() if holds)
        _forbid_effects(source, rest)
        source.extracts.append((name.start, source.text(name.start, tokens[-1].end)))
        names.add(name.text)
        if default:
            source.note(features.TYPE_PARAMETER_DEFAULT, default.start)
            follows_default = True
    source.type_parameters |= names
    source.blank(group.start, group.end)
    source.write(group.start, "(")
    source.write(group.end - 1, ")")


def _forbid_effects(source: TokenizedSource, tokens: Sequence[Token]) -> None:
    """Bounds, defaults and aliases are evaluated later, in a scope of their own."""
    rows = [tokens]
    for row in rows:
        for token in takewhile(lambda token: token.text != "lambda", row):
            if token.text in ("yield", "await", ":="):
                source.errors.append((token.start, f"'{token.text}' cannot be used within a type definition"))
            rows.append(token.inside)
