"""The calls that are timed. Each workload is many different calls, so that no cache answers them."""

import random
from pathlib import Path
from typing import Any, NamedTuple

from docs_index_core import Index
from questions import VERSION, load

SAMPLES = 60


class Workload(NamedTuple):
    label: str
    tool: str
    calls: list[dict[str, Any]]


def workloads(index_path: Path) -> list[Workload]:
    pick = random.Random(0)
    with Index.open(index_path) as index:
        pages = [page for page in index.export(VERSION).pages if page.slug.startswith("library/")]
        older = {
            name.name for page in index.export("3.11").pages for entry in page.entries for name in entry.names
        }
    objects = [
        (page.slug, entry.anchor)
        for page in pages
        for entry in page.entries
        if entry.signatures and entry.anchor in older
    ]
    chosen = pick.sample(objects, 3 * SAMPLES)
    largest = sorted(pages, key=lambda page: -len(page.entries))[:20]
    prose = " ".join(entry.summary for page in largest for entry in page.entries)
    queries = [question.query for question in load("held-out")]

    def reads(places: list[tuple[str, str]]) -> list[dict[str, Any]]:
        return [{"slug": slug, "anchor": anchor, "version": VERSION} for slug, anchor in places]

    def searches(texts: list[str]) -> list[dict[str, Any]]:
        return [{"query": text, "version": VERSION} for text in texts]

    return [
        Workload("search_docs, question", "search_docs", searches(queries)),
        Workload("search_docs, name", "search_docs", searches([name for _, name in chosen[:SAMPLES]])),
        Workload(
            "search_docs, 500 characters", "search_docs", searches([prose[i * 500 :][:500] for i in range(5)])
        ),
        Workload(
            "search_docs, 10,000 characters",
            "search_docs",
            searches([prose[i * 9999 :][:10_000] for i in range(5)]),
        ),
        Workload("get_docs, entry", "get_docs", reads(chosen[SAMPLES : 2 * SAMPLES])),
        Workload("get_docs, entry again", "get_docs", reads(chosen[SAMPLES : 2 * SAMPLES])),
        Workload(
            "get_docs, large page",
            "get_docs",
            [{"slug": p.slug, "version": VERSION} for p in largest],
        ),
        Workload(
            "compare_versions",
            "compare_versions",
            [{"symbol": name, "v1": "3.11", "v2": "3.14"} for _, name in chosen[2 * SAMPLES :]],
        ),
        Workload(
            "whatsnew_for_version",
            "whatsnew_for_version",
            [
                {"version": version, "start_index": start}
                for version in ("3.11", "3.13", "3.14")
                for start in range(0, 30, 3)
            ],
        ),
        Workload("list_versions", "list_versions", [{}] * SAMPLES),
        Workload("detect_python_version", "detect_python_version", [{}] * SAMPLES),
        Workload(
            "check_code, 200 lines",
            "check_code",
            [{"code": code, "version": "3.10-3.14"} for code in _snippets()],
        ),
    ]


def library_folder() -> Path:
    """Real code that is on every machine."""
    return Path(random.__file__).parent


def _snippets() -> list[str]:
    sources = (file.read_text("utf-8", "replace") for file in sorted(library_folder().glob("[a-z]*/*.py")))
    return [source for source in sources if 180 <= source.count("\n") <= 220][:20]
