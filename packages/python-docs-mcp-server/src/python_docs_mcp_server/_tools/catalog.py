"""Every tool's name, description and parameters. An agent pays for each word here on every turn."""

import importlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from python_docs_mcp_server._tools.arguments import Parameter, read_arguments
from python_docs_mcp_server._tools.base import Reply

if TYPE_CHECKING:
    from python_docs_mcp_server._session import Session

INSTRUCTIONS = (
    "Official Python docs for the project's exact version. Start with search_docs; a hit marked complete "
    "needs no get_docs. After writing Python, run check_code to catch names and syntax that the project's "
    "versions lack. Leave version out to use the project's."
)


class Tool(NamedTuple):
    name: str
    module: str
    """The module of this package that holds the function `name`. It is imported at the first call."""
    description: str
    parameters: tuple[Parameter, ...] = ()
    open_world: bool = False

    def input_schema(self) -> dict[str, Any]:
        required = [parameter.name for parameter in self.parameters if parameter.required]
        return {
            "type": "object",
            "properties": {parameter.name: parameter.schema() for parameter in self.parameters},
            **({"required": required} if required else {}),
            "additionalProperties": False,
        }

    def call(self, session: "Session", given: Mapping[str, object]) -> Reply:
        arguments = read_arguments(self.name, self.parameters, given)
        return getattr(importlib.import_module(f"{__package__}.{self.module}"), self.name)(
            session, **arguments
        )


_VERSION = Parameter("version", "Such as 3.13; default: the project's")
_START_INDEX = Parameter("start_index", "A reply's next_start_index", default=0)
_NEWS_KINDS = ("new_module", "new_feature", "deprecation", "removal", "performance", "syntax", "other")

_ALL = (
    Tool(
        "search_docs",
        "search",
        "Search the official Python docs by task, name, operator or pasted error. "
        "Says when a name was added or removed.",
        (
            Parameter("query", required=True, max_length=10_000),
            _VERSION,
            Parameter("kind", default="auto", choices=("auto", "page", "symbol", "section", "example")),
            Parameter("max_results", default=5, minimum=1, maximum=20),
        ),
    ),
    Tool(
        "get_docs",
        "read",
        "Read one entry of the Python docs, or a whole page, as Markdown.",
        (
            Parameter("slug", "A page (library/json), a name (json.loads) or a docs URL", required=True),
            Parameter("anchor", "The entry on that page"),
            _VERSION,
            Parameter("max_chars", default=8000, minimum=100, maximum=50_000),
            _START_INDEX,
        ),
    ),
    Tool(
        "check_code",
        "check",
        "Find standard-library names, arguments and syntax in Python code that are too new, removed, "
        "deprecated or made up. Never runs the code.",
        (
            Parameter("code", "Source, or dotted names one a line", required=True, max_length=None),
            Parameter("version", "3.11 or 3.10-3.14; default: the project's range"),
        ),
    ),
    Tool(
        "compare_versions",
        "compare",
        "Say whether a standard-library name was added, changed, deprecated or removed between two "
        "versions, and what replaces it.",
        (
            Parameter("symbol", "Such as pathlib.Path.walk", required=True),
            Parameter("v1", "Such as 3.11", required=True),
            Parameter("v2", "Such as 3.14", required=True),
        ),
    ),
    Tool(
        "whatsnew_for_version",
        "whats_new",
        "Read a release's What's New, optionally one kind of change.",
        (
            Parameter("version", "Such as 3.13", required=True),
            Parameter("kind", choices=_NEWS_KINDS),
            _START_INDEX,
            Parameter("max_sections", default=20, minimum=1),
        ),
    ),
    Tool("list_versions", "versions", "List the indexed Python versions and the default."),
    Tool(
        "detect_python_version",
        "detect",
        "Find a project's Python version and supported range.",
        (Parameter("project_dir", "Default: the current project", max_length=4096),),
    ),
    Tool(
        "lookup_package_docs",
        "packages",
        "Get the documentation links that a third-party package declares on PyPI.",
        (Parameter("package", required=True),),
        open_world=True,
    ),
)

TOOLS = {tool.name: tool for tool in _ALL}
