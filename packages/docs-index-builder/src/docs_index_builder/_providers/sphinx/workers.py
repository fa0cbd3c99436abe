"""The two steps of a build that run in worker processes, and the pool that runs them."""

import gc
import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from docs_index_builder._fetch.archive import unpack
from docs_index_builder._fetch.source import DocsSource
from docs_index_builder._html.inventory import Inventory, read_html, read_inventory
from docs_index_builder._html.page import read_page
from docs_index_builder._html.parsed import ParsedPage

_MAX_WORKERS = 3
"""More would wait for the one process that writes."""
_BATCH_BYTES = 2**21


def start_pool() -> ProcessPoolExecutor:
    # A forked worker would inherit the build lock, and forking is unsafe beside a caller's threads.
    context = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(min(os.cpu_count() or 1, _MAX_WORKERS), context, _start_worker)


def prepare(source: DocsSource, scratch: Path) -> Inventory:
    return read_inventory(unpack(source.path, scratch), source.origin)


def read_pages(files: list[tuple[str, Path]]) -> list[ParsedPage]:
    return [page for slug, file in files if (page := read_page(slug, read_html(file)))]


def batches(files: list[tuple[str, Path]]) -> list[list[tuple[str, Path]]]:
    """Runs of pages large enough to be worth a message, and small enough to keep every worker busy."""
    runs: list[list[tuple[str, Path]]] = []
    room = 0
    for slug, file in files:
        if room <= 0:
            runs.append([])
            room = _BATCH_BYTES
        runs[-1].append((slug, file))
        room -= file.stat().st_size if file.exists() else 0
    return runs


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
