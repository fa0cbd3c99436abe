"""Every tool's name, description and parameters. An agent pays for each word here on every turn.

Each `run` imports its own function: importing them all here would slow the handshake by a fifth.
"""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from python_docs_mcp_server._tools.base import DEFAULT_CHARS, DEFAULT_HITS, DEFAULT_SECTIONS, Reply

from .arguments import AS_TEXT, NOT_BOOLEAN, Text, ToolCall

if TYPE_CHECKING:
    from python_docs_mcp_server._session import Session

INSTRUCTIONS = (
    "Docs for the project's exact Python and its installed packages. Start with search_docs; a hit marked "
    "complete needs no get_docs. After writing Python, run check_code to catch what breaks on the project's "
    "versions. Leave version out to use the project's."
)

_Version = Annotated[Text | None, Field(description="Python's, such as 3.13; default: the project's")]
_StartIndex = Annotated[int, Field(ge=0, description="A reply's next_start_index"), NOT_BOOLEAN]
_NewsKind = Literal["new_module", "new_feature", "deprecation", "removal", "performance", "syntax", "other"]


class SearchDocs(ToolCall):
    """Search the docs of Python and the project's installed packages by task (English or Japanese), name,
    operator or pasted error."""

    name = "search_docs"
    title = "Search the docs"
    query: Annotated[str, Field(max_length=10_000), AS_TEXT]
    version: _Version = None
    kind: Literal["auto", "page", "symbol", "section", "example"] = "auto"
    max_results: Annotated[int, Field(ge=1, le=20), NOT_BOOLEAN] = DEFAULT_HITS
    package: Annotated[Text | None, Field(description="Search only this one")] = None

    def run(self, session: "Session") -> Reply:
        from python_docs_mcp_server._tools.search import search_docs

        return search_docs(
            session,
            query=self.query,
            version=self.version,
            kind=self.kind,
            max_results=self.max_results,
            package=self.package,
        )


class GetDocs(ToolCall):
    """Read one entry or page of the docs of Python or an installed package, as Markdown."""

    name = "get_docs"
    title = "Read the docs"
    slug: Text = Field(description="A page (library/json), a name (json.loads, pandas.merge) or a docs URL")
    anchor: Text | None = Field(default=None, description="The entry on that page")
    version: _Version = None
    max_chars: Annotated[int, Field(ge=100, le=50_000), NOT_BOOLEAN] = DEFAULT_CHARS
    start_index: _StartIndex = 0

    def run(self, session: "Session") -> Reply:
        from python_docs_mcp_server._tools.read import get_docs

        return get_docs(
            session,
            slug=self.slug,
            anchor=self.anchor,
            version=self.version,
            max_chars=self.max_chars,
            start_index=self.start_index,
        )


class CheckCode(ToolCall):
    """Find what breaks in Python code on the project's Python versions and installed packages: names,
    arguments, syntax and behaviour that are too new, removed, deprecated or made up. Never runs the code."""

    name = "check_code"
    title = "Check code"
    code: Annotated[str, AS_TEXT] = Field(description="Source, or dotted names one a line")
    version: Text | None = Field(default=None, description="3.11 or 3.10-3.14; default: the project's range")

    def run(self, session: "Session") -> Reply:
        from python_docs_mcp_server._tools.check import check_code

        return check_code(session, code=self.code, version=self.version)


class CompareVersions(ToolCall):
    """Say whether a standard-library name was added, changed, deprecated or removed between two
    versions, and what replaces it."""

    name = "compare_versions"
    title = "Compare versions"
    symbol: Text = Field(description="Such as pathlib.Path.walk")
    v1: Text = Field(description="Such as 3.11")
    v2: Text = Field(description="Such as 3.14")

    def run(self, session: "Session") -> Reply:
        from python_docs_mcp_server._tools.compare import compare_versions

        return compare_versions(session, symbol=self.symbol, v1=self.v1, v2=self.v2)


class WhatsNew(ToolCall):
    """Read a release's What's New, optionally one kind of change."""

    name = "whatsnew_for_version"
    title = "What's New"
    version: Text = Field(description="Such as 3.13")
    kind: _NewsKind | None = None
    start_index: _StartIndex = 0
    max_sections: Annotated[int, Field(ge=1), NOT_BOOLEAN] = DEFAULT_SECTIONS

    def run(self, session: "Session") -> Reply:
        from python_docs_mcp_server._tools.whats_new import whatsnew_for_version

        return whatsnew_for_version(
            session,
            version=self.version,
            kind=self.kind,
            start_index=self.start_index,
            max_sections=self.max_sections,
        )


class ListVersions(ToolCall):
    """List the indexed Python versions, the default, and the project's packages."""

    name = "list_versions"
    title = "List versions"

    def run(self, session: "Session") -> Reply:
        from python_docs_mcp_server._tools.versions import list_versions

        return list_versions(session)


class DetectPythonVersion(ToolCall):
    """Find a project's Python version, supported range and environment."""

    name = "detect_python_version"
    title = "Detect the project's Python"
    project_dir: Annotated[str, Field(max_length=4096), AS_TEXT] | None = Field(
        default=None, description="Default: the current project"
    )

    def run(self, session: "Session") -> Reply:
        from python_docs_mcp_server._tools.detect import detect_python_version

        return detect_python_version(session, project_dir=self.project_dir)


class LookupPackageDocs(ToolCall):
    """Get the documentation links that a package declares on PyPI, installed or not."""

    name = "lookup_package_docs"
    title = "Find a package's links"
    opens_connections = True
    package: Text

    def run(self, session: "Session") -> Reply:
        from python_docs_mcp_server._tools.packages import lookup_package_docs

        return lookup_package_docs(session, package=self.package)


TOOLS: dict[str, type[ToolCall]] = {tool.name: tool for tool in ToolCall.__subclasses__()}
