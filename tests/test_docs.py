"""The manual names everything, its links lead somewhere, and gives one command for every client."""

import json
import re
import tomllib
from pathlib import Path

import pytest

from python_docs_mcp_server.__main__ import COMMANDS, main
from python_docs_mcp_server._mcp.tools import TOOLS

ROOT = Path(__file__).parents[1]
PAGES = [
    page
    for pattern in ("*.md", "docs/**/*.md", ".github/*.md", "packages/*/*.md")
    for page in ROOT.glob(pattern)
]
OPTION = re.compile(r"--[a-z][a-z-]*")
ARGUMENTS = ["--from", "/path/to/clone", "python-docs-mcp-server"]


def read(name):
    return (ROOT / name).read_text("utf-8")


def test_every_tool_parameter_and_command_is_documented():
    for name, tool in TOOLS.items():
        assert f"`{name}`" in read("README.md")
        signature = re.search(rf"`{name}\((.*?)\)`", read("docs/tools.md"))[1]
        assert re.findall(r"(?:^|, )(\w+)", signature) == list(tool.model_fields)
    for page in ("README.md", "docs/commands.md"):
        assert [name for name in COMMANDS if f"`{name}" not in read(page)] == []


@pytest.mark.parametrize("command", COMMANDS)
def test_the_manual_names_each_option_and_shows_no_other(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    options = set(OPTION.findall(capsys.readouterr().out.partition("\n\n")[0]))
    assert options <= set(OPTION.findall(read("docs/commands.md") + read("docs/upgrading.md")))
    manual = "".join(page.read_text("utf-8") for page in PAGES if page.name != "CHANGELOG.md")
    examples = re.findall(rf"(?:python-docs-mcp-server |`){command} ([^`#\n]*)", manual)
    assert set(OPTION.findall(" ".join(examples))) <= options


def test_every_setting_is_documented():
    source = "".join(file.read_text("utf-8") for file in ROOT.glob("packages/*/src/**/*.py"))
    assert {
        name for name in re.findall(r"PYTHON_DOCS_\w+", source) if name not in read("docs/commands.md")
    } == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_every_client_config_is_the_same_command():
    servers_part = read("docs/clients.md").partition("\n## Checking each edit")[0]
    configs = re.findall(r"```(json|toml)\n(.*?)```", servers_part, re.DOTALL)
    assert len(configs) == 3
    for language, text in configs:
        (servers,) = (json.loads(text) if language == "json" else tomllib.loads(text)).values()
        assert (servers["python-docs"]["command"], servers["python-docs"]["args"]) == ("uvx", ARGUMENTS)
    assert f"-- uvx {' '.join(ARGUMENTS)}" in read("docs/clients.md")
