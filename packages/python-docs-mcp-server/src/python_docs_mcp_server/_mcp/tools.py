"""Every tool's name, description and parameters. An agent pays for each word here on every turn."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from python_docs_mcp_server._tools.base import (
    DEFAULT_CHARS,
    DEFAULT_HITS,
    DEFAULT_SECTIONS,
    MAX_REPLY_BYTES,
    Reply,
    size_as_sent,
)

from .arguments import AS_TEXT, NOT_BOOLEAN, Text, ToolCall

if TYPE_CHECKING:
    from python_docs_mcp_server._session import Session

# Codex cuts these at 250 characters.
INSTRUCTIONS = (
    "Docs for the project's exact Python and installed packages. Start with search_docs; a hit marked "
    "complete needs no get_docs. After writing Python, run check_code to catch what breaks on the project's "
    "versions. Leave version out to use the project's."
)

_Version = Annotated[Text | None, Field(description="Python's, such as 3.13; default: the project's")]
_StartIndex = Annotated[int, Field(ge=0, description="A reply's next_start_index"), NOT_BOOLEAN]
_NewsKind = Literal[
    "new_module", "new_feature", "deprecation", "removal", "performance", "syntax", "fix", "other"
]


class SearchDocs(ToolCall):
    """Search the docs of Python and the project's installed packages by task (English or Japanese), name,
    operator or pasted error."""

    name = "search_docs"
    module = "search"
    title = "Search the docs"
    is_main = True
    query: Annotated[str, Field(max_length=10_000), AS_TEXT]
    version: _Version = None
    kind: Literal["auto", "page", "symbol", "section", "example"] = "auto"
    max_results: Annotated[int, Field(ge=1, le=20), NOT_BOOLEAN] = DEFAULT_HITS
    package: Annotated[
        Text | None, Field(description="Only this one, or a release: pandas==1.5.3, rich@latest")
    ] = None


class GetDocs(ToolCall):
    """Read one entry or page of the docs of Python or an installed package, as Markdown."""

    name = "get_docs"
    module = "read"
    title = "Read the docs"
    is_main = True
    slug: Text = Field(description="A page (library/json), a name (json.loads, pandas.merge) or a docs URL")
    anchor: Text | None = Field(default=None, description="The entry on that page")
    version: _Version = None
    max_chars: Annotated[int, Field(ge=100, le=50_000), NOT_BOOLEAN] = DEFAULT_CHARS
    start_index: _StartIndex = 0
    package: Annotated[Text | None, Field(description="A release, as in search_docs")] = None

    def run(self, session: "Session") -> Reply:
        """A piece that a client would cut is read again shorter, so that the next piece loses nothing."""
        reply = super().run(session)
        size = size_as_sent(reply.text)
        fewer = min(self.max_chars, len(reply.text)) * MAX_REPLY_BYTES // size * 9 // 10
        if size <= MAX_REPLY_BYTES or fewer < 100:
            return reply
        return self.model_copy(update={"max_chars": fewer}).run(session)


class CheckCode(ToolCall):
    """Find what breaks in Python code on the project's Python versions and installed packages: names,
    arguments, syntax and behaviour that are too new, removed, deprecated or made up. Never runs the code."""

    name = "check_code"
    module = "check"
    title = "Check code"
    is_main = True
    code: Annotated[str | None, AS_TEXT] = Field(
        default=None, description="Source, or dotted names one a line"
    )
    path: Text | None = Field(default=None, description="A file or folder of the project, in place of code")
    version: Text | None = Field(default=None, description="3.11 or 3.10-3.14; default: the project's range")
    packages: Text | None = Field(default=None, description="Preview an upgrade: pandas==3.0.1 rich@latest")


class CompareVersions(ToolCall):
    """Say what was added, changed, deprecated or removed between two versions of Python or a package,
    and what replaces it."""

    name = "compare_versions"
    module = "compare"
    title = "Compare versions"
    symbol: Text = Field(description="pathlib.Path.walk, httpx.Client or httpx")
    v1: Text = Field(description="Such as 3.11")
    v2: Text = Field(description="Such as 3.14")


class WhatsNew(ToolCall):
    """Read the release notes of Python or a package, optionally one kind of change."""

    name = "whatsnew_for_version"
    module = "whats_new"
    title = "What's New"
    version: Text = Field(description="Such as 3.13, or a package's 2.3 or latest")
    package: Text | None = None
    since: Annotated[Text | None, Field(description="Every release after this one, breaking first")] = None
    kind: _NewsKind | None = None
    start_index: _StartIndex = 0
    max_sections: Annotated[int, Field(ge=1), NOT_BOOLEAN] = DEFAULT_SECTIONS


class ListVersions(ToolCall):
    """List the indexed Python versions, the default, and the project's packages."""

    name = "list_versions"
    module = "versions"
    title = "List versions"


class DetectPythonVersion(ToolCall):
    """Find a project's Python version, supported range and environment."""

    name = "detect_python_version"
    module = "detect"
    title = "Detect the project's Python"
    project_dir: Annotated[str, Field(max_length=4096), AS_TEXT] | None = Field(
        default=None, description="Default: the current project"
    )


class LookupPackageDocs(ToolCall):
    """Get the documentation links that a package declares on PyPI, installed or not."""

    name = "lookup_package_docs"
    module = "packages"
    title = "Find a package's links"
    opens_connections = True
    package: Text


TOOLS: dict[str, type[ToolCall]] = {tool.name: tool for tool in ToolCall.__subclasses__()}
