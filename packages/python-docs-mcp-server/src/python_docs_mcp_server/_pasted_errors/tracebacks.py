"""Reads which frames of a pasted traceback have a part in its error."""

import re
from itertools import pairwise

INSTALLED_PATH = re.compile(r"(?:site|dist)-packages[/\\]+(\w+)")
_FRAME = re.compile(
    r'File "(?P<python>[^"\n]{1,400})", line \d|^(?:File )?(?P<ipython_or_pytest>\S{1,400}):\d+[:,] in ',
    re.MULTILINE,
)
# The standard library's folder, code that has no file, and a package's compiled modules.
_NOT_THE_USERS = re.compile(r"[/\\](?:python3[.\d]*t?|Lib)[/\\]|^<frozen|\.p(?:yx|xi)$")
_NEXT_TRACEBACK = "Traceback (most recent call last)"
_TOP_LEVEL_FILE = re.compile(r"from '(\w+)' \((?P<path>[^()\n]{0,400}[/\\]\1\.py)\)")


def blames_own_module(text: str) -> bool:
    """Whether the module that lacks a name is a file of the user's, which may be named like a library."""
    found = _TOP_LEVEL_FILE.search(text)
    is_own = found and not INSTALLED_PATH.search(found["path"]) and not _NOT_THE_USERS.search(found["path"])
    return bool(is_own) or "(consider renaming '" in text


def without_callers(text: str) -> str:
    """Leaves out the frames of packages that only called the user's code, as a web framework does."""
    frames = list(_FRAME.finditer(text))
    spans = pairwise([*(frame.start() for frame in frames), len(text)])
    kept: list[str] = []
    calls_the_user = False
    for frame, (start, end) in reversed(list(zip(frames, spans, strict=True))):
        path, lines = frame["python"] or frame["ipython_or_pytest"], text[start:end]
        is_installed = bool(INSTALLED_PATH.search(path))
        if _NEXT_TRACEBACK in lines:
            calls_the_user = False
        if not (is_installed and calls_the_user):
            kept.append(lines)
        if not is_installed and not _NOT_THE_USERS.search(path):
            calls_the_user = True
    return text[: frames[0].start()] + "".join(reversed(kept)) if frames else text
