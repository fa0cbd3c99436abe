"""Plays one conversation in a real client, against a scripted model, and checks what reached the model.

The client gets a new home folder, a dummy key and no network. .github/workflows/clients.yml sets it up.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from clients import CLIENTS, ClaudeCode, Client, write
from model import Call, Model

ROOT = Path(__file__).resolve().parents[2]
_MAIN_TOOLS = {"search_docs", "get_docs", "check_code"}
_CUT = r"(?i)tokens truncated|characters omitted|output too large|exceeds maximum|persisted-output"
_OUR_FIELDS = r'"(hits|findings|slug|detected_version)\\?":'


class Step(NamedTuple):
    title: str
    call: Call
    says: str = ""
    """A pattern that the outcome must have."""
    never: str = _OUR_FIELDS


def steps(client: Client) -> list[Step]:
    search = {"query": "how much free space is left on the drive"}
    long_page = {"slug": "library/argparse", "max_chars": 50_000}
    return [
        Step("project", client.ours("detect_python_version", {}), re.escape(f"{client.project}/.venv")),
        Step("search", client.ours("search_docs", search), "disk_usage"),
        Step("package", client.ours("get_docs", {"slug": "httpx.Timeout"}), "Timeout configuration"),
        Step("long page", client.ours("get_docs", long_page), "start_index", _CUT),
        Step("check", client.ours("check_code", {"code": "import cgi"}), "cgi was removed"),
        Step("new file", client.create("app.py", "import cgi\nimport datetime\nx = 1\n"), "cgi was removed"),
        Step("harmless edit", client.replace("app.py", "x = 1", "x = 2"), never="python-docs"),
        Step(
            "edit with a warning",
            client.replace("app.py", "x = 2", "x = datetime.datetime.utcnow()"),
            "python-docs found 1 warning",
            "cgi was removed",
        ),
    ]


def prepare(name: str, folder: Path, environment: Path, cache: Path) -> Client:
    shutil.rmtree(folder, ignore_errors=True)
    clone, home, project = folder / "clone", folder / "home", folder / "project"
    subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
    subprocess.run(["git", "init", "--quiet", project], check=True)
    write(project / "pyproject.toml", '[project]\nname = "shop"\ndependencies = ["httpx"]\n')
    (project / ".venv").symlink_to(environment.absolute())
    # These settings are files, since clients pass few variables on to a server.
    uv_cache = subprocess.check_output(["uv", "cache", "dir"], text=True).strip()
    write(home / ".config/uv/uv.toml", f"offline = true\ncache-dir = {json.dumps(uv_cache)}\n")
    shutil.copytree(cache, home / ".cache/mcp-python-docs")
    variables = {"HOME": str(home), "PATH": os.environ["PATH"], "LANG": "C.UTF-8", "PYTHON_DOCS_OFFLINE": "1"}
    return CLIENTS[name](clone, home, project, variables)


def introduction_faults(client: Client, request: dict) -> list[str]:
    """What the model lacks of all that it is told without asking."""
    text = json.dumps(request)
    faults = [] if re.search(r"python-docs/SKILL\.md|Look up Python's standard", text) else ["no skill"]
    if isinstance(client, ClaudeCode):
        # A tool that the model must search for first is not among these.
        names = (tool["name"] for tool in request["tools"] if "python-docs" in tool["name"])
        if (loaded := {name.rpartition("__")[2] for name in names}) != _MAIN_TOOLS:
            faults.append(f"the tools that are loaded at once are {sorted(loaded)}")
    return faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("client", choices=CLIENTS)
    parser.add_argument("--environment", type=Path, required=True, help="one of Python 3.13, with httpx")
    parser.add_argument("--cache", type=Path, required=True, help="a cache folder with the docs of 3.13")
    parser.add_argument("--output", type=Path, required=True, help="its subfolder CLIENT is made anew")
    given = parser.parse_args()
    if Path("/proc/net/route").read_text().splitlines()[1:]:
        parser.error("there is a network; run this under `unshare --net`, with loopback up")

    folder = given.output.resolve() / given.client
    client = prepare(given.client, folder, given.environment, given.cache)
    script = steps(client)
    with Model(client.api, [step.call for step in script]) as model:
        try:
            client.converse(model.url)
        finally:
            write(folder / "requests.json", json.dumps(model.requests, indent=1))
            model.shutdown()

    faults = introduction_faults(client, model.requests[-1])
    for step, outcome in zip(script, model.outcomes(), strict=True):
        print(f"{step.title}: {len(outcome.encode()):,} bytes")
        if not re.search(step.says, outcome) or re.search(step.never, outcome):
            faults.append(f"{step.title}: {outcome[:1000]}")
    print(*(f"FAULT {fault}" for fault in faults), f"{given.client}: {len(faults)} faults", sep="\n")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
