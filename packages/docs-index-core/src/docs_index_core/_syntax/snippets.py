"""Code as people paste it. What is not code is blanked, so that positions hold."""

import re

_FENCE = re.compile(r"[ \t]*(`{3,}|~{3,})[ \t]*([\w+-]*)[^`]*")
_PYTHON_FENCES = ("", "py", "py3", "python", "python3", "pycon", "pyi")


def unwrap(text: str) -> str:
    """Takes the code out of Markdown fences, and out of an interactive transcript."""
    lines = text.split("\n")
    for line in lines:
        # A fence after triple quotes is taken to be inside a docstring.
        if '"""' in line or "'''" in line:
            break
        if _FENCE.fullmatch(line):
            lines = _unfenced(lines)
            break
    if next((line for line in lines if line.strip()), "").lstrip().startswith(">>>"):
        lines = [_unprompted(line) for line in lines]
    return "\n".join(lines)


def block_headers(text: str) -> str:
    """Lines that open the blocks in which an indented fragment starts.

    Unlike dedenting, they leave columns and multi-line strings as they are.
    """
    indents: list[str] = []
    for line in re.finditer(r"^([ \t]*+)[^\s#]", text, re.MULTILINE):
        if not indents or len(line[1]) < len(indents[-1]):
            indents.append(line[1])
    outer = sorted({"", *indents[1:]}, key=len) if indents and indents[0] else []
    return "".join(f"{indent}if 1:\n" for indent in outer)


def _unfenced(lines: list[str]) -> list[str]:
    kept: list[str] = []
    opening: re.Match[str] | None = None
    for line in lines:
        fence = _FENCE.fullmatch(line)
        if opening and not (fence and fence[1].startswith(opening[1]) and not fence[2]):
            kept.append(line if opening[2].lower() in _PYTHON_FENCES else "")
        else:
            opening = None if opening else fence
            kept.append("")
    return kept


def _unprompted(line: str) -> str:
    prompt = re.match(r"\s*(>>>|\.\.\.)( |$)", line)
    return " " * prompt.end() + line[prompt.end() :] if prompt else ""
