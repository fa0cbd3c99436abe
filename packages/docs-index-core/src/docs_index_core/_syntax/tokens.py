"""Source text as tokens, open to edits that move nothing."""

import re
from contextlib import suppress
from dataclasses import dataclass

import pytokens
from pytokens import TokenType

from docs_index_core._syntax.features import Feature, RetiredFeature
from docs_index_core._syntax.limits import MAX_DEPTH, TOO_DEEP, RefusedError

OPENING = {
    TokenType.lparen,
    TokenType.lbracket,
    TokenType.lbrace,
    TokenType.fstring_start,
    TokenType.tstring_start,
}
_CLOSING = {
    TokenType.rparen,
    TokenType.rbracket,
    TokenType.rbrace,
    TokenType.fstring_end,
    TokenType.tstring_end,
}
LITERAL_TEXT = {TokenType.fstring_middle, TokenType.tstring_middle}
_LAYOUT = {TokenType.whitespace, TokenType.indent, TokenType.dedent, TokenType.nl, TokenType.comment}


@dataclass(slots=True)
class Token:
    """A token. An opening bracket or f-string quote stands for all up to its partner."""

    kind: TokenType
    text: str
    """Empty for the literal parts of an f-string, which must not pass for keywords or operators."""
    start: int
    end: int
    inside: "list[Token] | tuple[()]" = ()


class TokenizedSource:
    def __init__(self, source: str) -> None:
        self.original = source
        self.features: list[tuple[Feature | RetiredFeature, int]] = []
        """Each use of newer syntax, with its offset."""
        self.extracts: list[tuple[int, str]] = []
        """Code that was blanked for want of an older spelling, with its offset. It must still parse."""
        self.errors: list[tuple[int, str]] = []
        """What is wrong in the code that was blanked, with its offset."""
        self.type_parameters: set[str] = set()
        self.lines: list[list[Token]] = [[]]
        """The logical lines."""
        self.groups: list[Token] = []
        """Each closed bracket and f-string, inner ones first."""
        self._characters = list(source)
        unclosed: list[tuple[Token, list[Token]]] = []
        # The tokenizer has no common error class. What it cannot read stays as it is, for `ast` to explain.
        with suppress(Exception):
            self._read_tokens(unclosed)
        if len(unclosed) > MAX_DEPTH:
            raise RefusedError(TOO_DEEP)

    def _read_tokens(self, unclosed: list[tuple[Token, list[Token]]]) -> None:
        row = self.lines[-1]
        for lexed in pytokens.tokenize(self.original):
            kind, start, end = lexed.type, lexed.start_index, lexed.end_index
            if len(unclosed) > MAX_DEPTH:
                return
            if kind in _LAYOUT:
                continue
            # At a stray character such as `$`, the tokenizer gives empty names for ever.
            if kind is TokenType.endmarker or (kind is TokenType.identifier and start == end):
                return
            # The tokenizer takes a capital T for the prefix of an f-string.
            if kind is TokenType.fstring_start and "T" in self.original[start:end]:
                kind = TokenType.tstring_start
            if kind is TokenType.newline and not unclosed:
                self.lines.append(row := [])
            elif kind in _CLOSING:
                group, outer = unclosed.pop()
                group.end, group.inside, row = end, row, outer
                self.groups.append(group)
            else:
                row.append(Token(kind, "" if kind in LITERAL_TEXT else self.original[start:end], start, end))
                if kind in OPENING:
                    unclosed.append((row[-1], row))
                    row = []

    def note(self, feature: Feature | RetiredFeature, offset: int) -> None:
        self.features.append((feature, offset))

    def write(self, offset: int, text: str) -> None:
        self._characters[offset : offset + len(text)] = text

    def blank(self, start: int, end: int) -> None:
        self.write(start, re.sub(r"[^\n]", " ", self.original[start:end]))

    def text(self, start: int = 0, end: int | None = None) -> str:
        return "".join(self._characters[start:end])
