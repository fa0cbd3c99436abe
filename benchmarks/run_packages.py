"""Measures installed packages through MCP, the terminal and the library. Needs Linux and griffe."""

import argparse
import json
import shutil
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from unittest.mock import patch

import reading
from client import OURS, Server, environment
from docs_index_builder import Environment, InstalledPackages
from docs_index_builder._providers.cpython.provider import write_python
from docs_index_core import Index
from environments import crowded, install, new_project
from indexes import index_in
from interfaces import median_milliseconds
from questions import load
from report import Row, table

LARGEST = (
    "pandas.DataFrame.merge",
    "scipy.optimize.minimize",
    "sklearn.linear_model.Ridge",
    "sqlalchemy.orm.Session.get",
    "openai.OpenAI",
)
EXAMPLES = {
    "click": ("click.option", "click prompt for a password"),
    "pandas": ("pandas.DataFrame.merge", "pandas drop rows with missing values"),
}
"""A small package and the one with most entries, each with a name and a query."""
CODE = "import click, pandas as pd\n" + 'click.echo(pd.read_csv("a.csv").dropna(how="all").head())\n' * 199
QUESTIONS = Path(__file__).parent / "questions/packages-tuning.jsonl"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", type=Path, help="an index of Python's docs")
    parser.add_argument("project", type=Path, help="a project with a .venv that has the packages named here")
    arguments = parser.parse_args()
    index, project = arguments.index, arguments.project.resolve()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        rows = [row for name in LARGEST for row in reading.compare(project / ".venv", name, scratch / "x.db")]
        print(table("Reading", rows, peer="Other"), flush=True)
        rows = [row for package in EXAMPLES for row in cold(index, project, scratch, package)]
        print(table("With no package indexed", rows), flush=True)
        cache = new_cache(index, scratch / "warm")
        print(table("Indexed", warm(project, cache) + commands(project, cache)), flush=True)
        crowd = crowded(project, scratch / "crowd", 300)
        print(table("Among 300 packages", warm(crowd, cache) + commands(crowd, cache)), flush=True)
        print(table("Eight servers through an upgrade", upgrade(index, scratch)))


def new_cache(index: Path, folder: Path) -> Path:
    index_in(folder).parent.mkdir(parents=True)
    shutil.copy(index, index_in(folder))
    return folder


def run(project: Path, cache: Path, *arguments: str) -> None:
    subprocess.run([*OURS, *arguments], cwd=project, env=environment(cache), capture_output=True, check=True)


def cold(index: Path, real: Path, scratch: Path, package: str) -> list[Row]:
    """In a project that depends on this package alone."""
    name, query = EXAMPLES[package]
    project = scratch / package
    project.mkdir()
    (project / ".venv").symlink_to(real / ".venv")
    (project / "requirements.txt").write_text(package)
    with Server(OURS, new_cache(index, scratch / f"{package}-mcp"), project) as server:
        read, search = server.call("get_docs", slug=name), server.call("search_docs", query=query)
    cache = new_cache(index, scratch / f"{package}-terminal")
    return [
        Row(f"{package}: first `get_docs`", "ms", read.seconds * 1000),
        Row(f"{package}: first `search_docs`", "ms", search.seconds * 1000),
        Row(f"{package}: `show`", "ms", median_milliseconds(partial(run, project, cache, "show", name), 3)),
        Row(
            f"{package}: first `search`",
            "ms",
            median_milliseconds(partial(run, project, cache, "search", query), 1),
        ),
    ]


def warm(project: Path, cache: Path) -> list[Row]:
    """Each call of a row is different, so no cache of results answers it."""
    installed = Environment(project / ".venv")
    rows = [
        row for row in map(json.loads, QUESTIONS.read_text().splitlines()) if installed.owner(row["package"])
    ]
    about_packages = [f"{row['package']} {row['query']}" for row in rows]
    about_python = [question.query for question in load("held-out")]
    # A query that names nothing waits for every direct dependency.
    run(project, cache, "search", "crop an image to a bounding box")
    with Server(OURS, cache) as bare:
        plain = [bare.call("search_docs", query=query).seconds for query in about_python]
        without_packages = bare.mebibytes()
    with Server(OURS, cache, project) as server:
        times: dict[str, list[float]] = {}
        for subject, queries in (("Python", about_python), ("a package", about_packages)):
            replies = [server.call("search_docs", query=query) for query in queries]
            places = {(hit["slug"], hit["anchor"]) for reply in replies for hit in reply.data["hits"][:1]}
            reads = [server.call("get_docs", slug=slug, anchor=anchor) for slug, anchor in sorted(places)]
            times[f"`search_docs` about {subject}"] = [reply.seconds for reply in replies]
            times[f"`get_docs` about {subject}"] = [reply.seconds for reply in reads]
        times["`check_code`, 200 lines"] = [server.call("check_code", code=CODE).seconds for _ in range(9)]
        times["`search_docs` in a project with no packages"] = plain
        return [
            *(Row(label, "ms", statistics.median(each) * 1000) for label, each in times.items()),
            Row("Start-up to tools/list", "ms", server.startup_seconds * 1000),
            Row("Memory that the packages add", "MiB", server.mebibytes() - without_packages),
        ]


def commands(project: Path, cache: Path) -> list[Row]:
    (file := cache / "example.py").write_text(CODE)
    lines = {"`check`, 200 lines": ["check", "--target", "3.13", str(file)]}
    for package, (name, query) in EXAMPLES.items():
        lines |= {f"{package}: `show`": ["show", name], f"{package}: `search`": ["search", query]}
    with patch.dict("os.environ", PYTHON_DOCS_ENV=str(project / ".venv")):
        times = {
            label: median_milliseconds(partial(run, project, cache, *line), 5)
            for label, line in lines.items()
        }
    with InstalledPackages(Environment(project / ".venv")) as packages:
        for package, (name, query) in EXAMPLES.items():
            with Index.open(next(index_in(cache).parent.glob(f"packages/{package}.*.db"))) as index:
                times[f"{package}: `Index.search`"] = median_milliseconds(partial(index.search, query), 50)
            times[f"{package}: `InstalledPackages.read`"] = median_milliseconds(
                partial(packages.read, name), 50
            )
    return [Row(label, "ms", each) for label, each in times.items()]


def upgrade(index: Path, scratch: Path) -> list[Row]:
    """Python's index is outdated, and each server's own project upgrades a package that all of them use."""
    cache = scratch / "upgraded"
    with Index.open(index) as current, patch("docs_index_core._writer.REVISION", 0):
        write_python(map(current.export, reversed(current.versions)), index_in(cache), {})

    def is_outdated() -> bool:
        with Index.open(index_in(cache)) as shared:
            return shared.is_outdated

    def work(project: Path, server: Server) -> list[bool]:
        outcomes: list[bool] = []
        deadline = time.monotonic() + 300
        for version in ("1.0", "2.0", "3.0"):
            install(project, "widgets", version)
            for _ in range(100):
                outcomes += [
                    f"as of {version}" in server.call("search_docs", query="widgets polish").text,
                    f"as of {version}" in server.call("get_docs", slug="widgets.step1").text,
                    "disk_usage" in server.call("search_docs", query="free disk space").text,
                ]
        while is_outdated() and time.monotonic() < deadline:
            outcomes.append(not server.call("get_docs", slug="json.loads").is_error)
            time.sleep(0.05)
        return [*outcomes, not server.call("get_docs", slug="json.dumps").is_error, not is_outdated()]

    projects = [new_project(scratch / f"project{number}") for number in range(8)]
    with ExitStack() as stack, ThreadPoolExecutor(len(projects)) as pool:
        servers = [stack.enter_context(Server(OURS, cache, project)) for project in projects]
        outcomes = [outcome for each in pool.map(work, projects, servers) for outcome in each]
    return [
        Row("Calls", "count", len(outcomes)),
        Row("Errors or stale answers", "count", outcomes.count(False)),
    ]


if __name__ == "__main__":
    main()
