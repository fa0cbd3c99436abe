"""Gets files from a git repository, without running any of its hooks or filters."""

import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from docs_index_builder._errors import NoDocsError, SourceError
from docs_index_builder._fetch.offline import is_offline
from docs_index_builder._fetch.process import run
from docs_index_core import package_key

_SETTINGS = (f"core.hooksPath={os.devnull}", "core.autocrlf=false", "core.longpaths=true")
# Inside a git hook, these point at the user's repository.
_USERS_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR")
_SOURCES_OF_CREDENTIALS = ("GIT_ASKPASS", "SSH_ASKPASS", "NETRC", "GIT_CONFIG_PARAMETERS", "GIT_CONFIG_COUNT")
_ANONYMOUS = ("credential.helper=", "http.extraHeader=", "core.askPass=", "core.symlinks=false")
_DOCS_PATTERNS = [
    *(f"/{name}*" for name in ("README", "CHANGE", "HISTORY", "NEWS")),
    *(
        f"/{folder}*.{suffix}"
        for folder in ("", "doc*/**/", "examples/**/")
        for suffix in ("md", "mdx", "rst", "ipynb", "txt", "inc", "py", "toml", "yml", "yaml")
    ),
]
_DOCS_SECONDS = 600


def git(
    *arguments: str, doing: str, cwd: Path, timeout: float, env: Mapping[str, str | None] | None = None
) -> str:
    """Returns its output. `doing` completes "Could not ..."."""
    settings = (word for setting in _SETTINGS for word in ("-c", setting))
    env = {**dict.fromkeys(_USERS_REPOSITORY), "GIT_TERMINAL_PROMPT": "0", **(env or {})}
    return run(["git", *settings, *arguments], doing, cwd=cwd, timeout=timeout, env=env).stdout


def clone_docs(url: str, project: str, version: str, folder: Path) -> tuple[Path, str]:
    """Puts the text of a release's docs below the empty `folder`, and returns their place and the tag.

    Only HTTPS is spoken, and no credentials are sent. A tag's archive would not do: some leave the docs out.
    Raises NoDocsError if the version has no tag.
    """
    if is_offline() or not shutil.which("git"):
        raise SourceError(f"Cloning {url} needs git on PATH, and PYTHON_DOCS_OFFLINE unset.")
    # The user's settings and netrc file, which hold credentials and filters, are found through these.
    env = dict.fromkeys(("HOME", "USERPROFILE", "XDG_CONFIG_HOME"), str(folder))
    env |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_ALLOW_PROTOCOL": "https", "GIT_LFS_SKIP_SMUDGE": "1"}

    def anonymous_git(*arguments: str, cwd: Path = folder) -> str:
        settings = (word for setting in _ANONYMOUS for word in ("-c", setting))
        unset = dict.fromkeys(_SOURCES_OF_CREDENTIALS)
        return git(
            *settings, *arguments, doing=f"read {url}", cwd=cwd, timeout=_DOCS_SECONDS, env=unset | env
        )

    tags = re.findall(r"refs/tags/(\S+)", anonymous_git("ls-remote", "--tags", "--refs", "--", url))
    if not (tag := _tag_of(project, version, tags)):
        raise NoDocsError(f"{url} has no tag for {version}.")
    shallow = ("--depth=1", "--filter=blob:none", "--no-checkout", "--template=", f"--branch={tag}")
    anonymous_git("clone", "--quiet", *shallow, "--", url, "tree")
    anonymous_git("sparse-checkout", "set", "--no-cone", *_DOCS_PATTERNS, cwd=folder / "tree")
    anonymous_git("checkout", "--quiet", cwd=folder / "tree")
    return folder / "tree", tag


def _tag_of(project: str, version: str, tags: list[str]) -> str | None:
    """Tags of other projects in the same repository, such as `rs-1.0` beside `py-1.0`, are passed over."""
    by_spelling = {package_key(tag): tag for tag in tags}
    prefixes = (f"{project}-", f"{project}-v", "py-", "python-", "v", "", "release-", "rel-", "version-")
    spellings = (package_key(prefix + version) for prefix in prefixes)
    return next((by_spelling[each] for each in spellings if each in by_spelling), None)
