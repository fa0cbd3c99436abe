"""How deeply code may nest."""

MAX_DEPTH = 200
TOO_DEEP = f"the code nests more than {MAX_DEPTH} levels deep, or chains thousands of operators or branches"


class RefusedError(Exception):
    """The code is past a limit of size or depth. The message names the limit."""
