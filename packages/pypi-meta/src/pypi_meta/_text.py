"""Text that strangers wrote, made fit to show."""


def one_line(text: str, limit: int) -> str:
    """Return at most `limit` characters, without line breaks, terminal escapes or invisible characters."""
    head = text[: limit * 10]
    line = " ".join("".join(char for char in head if char.isprintable() or char.isspace()).split())
    return line if len(line) <= limit else line[: limit - 1] + "…"
