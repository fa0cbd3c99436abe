"""The two steps of a build that run in worker processes, and the pool that runs them."""

import gc
import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from docs_index_builder._fetch.archive import is_html_file, unpack, unpack_files
from docs_index_builder._fetch.layout import docs_root, has_html
from docs_index_builder._fetch.source import DocsSource, file_errors
from docs_index_builder._html.inventory import Inventory, read_html, read_inventory
from docs_index_builder._html.page import read_page
from docs_index_builder._html.parsed import ParsedPage
from docs_index_builder._providers.guides.source import ARCHIVE_LIMITS, GuideSource, is_guide_file
from docs_index_core import Docs

_MAX_WORKERS = 3
"""More would wait for the one process that writes."""
PAGES_A_MESSAGE = 8
"""Enough to be worth a message, and few enough to keep every worker busy."""


def start_pool() -> ProcessPoolExecutor:
    # A forked worker would inherit the build lock, and forking is unsafe beside a caller's threads.
    context = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(min(os.cpu_count() or 1, _MAX_WORKERS), context, _start_worker)


def prepare(source: DocsSource, scratch: Path) -> Inventory | Docs:
    """What Sphinx's HTML says of itself, or the whole of guides that are read from their source."""
    if not source.may_be_guides:
        return read_inventory(unpack(source.path, scratch), source.origin)
    folder = unpack_files(
        source.path, scratch, lambda name: is_html_file(name) or is_guide_file(name), ARCHIVE_LIMITS
    )
    with file_errors(f"read {source.path}", scratch):
        # A source distribution may hold HTML too, of only some of its docs.
        if has_html(folder) and not any(folder.glob("*/PKG-INFO" if folder != source.path else "PKG-INFO")):
            return read_inventory(docs_root(folder, str(source.path)), source.origin)
        return GuideSource(folder, source.origin, source.project, source.version).docs()


def read_file(page: tuple[str, Path]) -> ParsedPage | None:
    slug, file = page
    return read_page(slug, read_html(file))


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Parsing makes millions of objects and no cycles.
    gc.disable()
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A pool's workers wait for ever when their parent is killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
