"""The files of pyenv, uv, asdf and mise, and those that point at an environment."""

import re
from dataclasses import replace

from ..files import NOTHING, Declaration
from ..ranges import lowest_version
from .documents import find, first_version, get, lines, load_toml, strings

_RANGE_REQUEST = re.compile(r"(?:c?python|cp|pypy|pp|graalpy|gp)?@?\s*([<>=~!].*)", re.IGNORECASE)
_SHORT_IMPLEMENTATION = re.compile(r"^(?:cp|pp|gp)@?(?=3)", re.IGNORECASE)


def parse_pyvenv_cfg(text: str) -> Declaration:
    pairs = (line.partition("=") for line in lines(text))
    # venv writes `version`; uv and virtualenv write `version_info`.
    return first_version(
        value.strip() for key, _, value in pairs if key.strip().lower() in ("version", "version_info")
    )


def parse_python_version(text: str) -> Declaration:
    requests = list(lines(text))
    if not requests:
        return NOTHING
    if request := _RANGE_REQUEST.fullmatch(requests[0]):  # uv takes `>=3.12` and `cpython>=3.12`.
        return Declaration(lowest_version(request[1]))
    # pyenv separates names by spaces and colons too, and a name may be one of its virtual environments.
    names = [name for line in requests for name in line.replace(":", " ").split()]
    declared = first_version(_SHORT_IMPLEMENTATION.sub("", name) for name in names)
    return replace(declared, environment=names[0] if names else None)


def parse_tool_versions(text: str) -> Declaration:
    for tool, *names in map(str.split, lines(text)):
        if tool.lower() == "python":
            return first_version(name.removeprefix("prefix:") for name in names)
    return NOTHING


def parse_mise(text: str) -> Declaration:
    document = load_toml(text)
    tool = find(document, "tools.python") or find(document, "tools.core:python") or []
    # Each of one or more versions is a string, or a table of options.
    choices = tool if isinstance(tool, list) else [tool]
    names = [
        (get(choice, "version", str) or get(choice, "prefix", str)) if isinstance(choice, dict) else choice
        for choice in choices
    ]
    if any(isinstance(name, float) for name in names):  # 3.10 would be read as 3.1.
        return Declaration(problem='tools.python must be a string such as "3.13"')
    declared = first_version(map(_without_template, strings(names))) if names else NOTHING
    venv = "env._.python.venv"
    path = get(document, venv, str) or get(document, f"{venv}.path", str) or get(tool, "virtualenv", str)
    return replace(declared, environment=re.sub(r"\{\{ *config_root *\}\}", ".", path) or None)


def _without_template(name: str) -> str:
    """`{{ get_env(name='PYTHON_VERSION', default='3.12') }}` counts as its default."""
    default = re.search(r"""default *[=(][ a-z=]*['"]([^'"]+)""", name)
    return default[1] if default else name.removeprefix("prefix:")


def parse_path(text: str) -> Declaration:
    """A file that holds one path: `.venv` of an environment, `.pdm-python` of its interpreter."""
    return Declaration(environment=text.strip().partition("\n")[0].strip() or None)


def parse_pdm_python(text: str) -> Declaration:
    path = parse_path(text).environment
    return Declaration(path and first_version([path]).version, environment=path)
