"""Reads the entries of packages that have no index yet, in a process that ends when it falls idle.

Parsing a large package takes tens of megabytes, which a long-lived server would never give back.
"""

import gc
import pickle
import sys
import threading
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE, Popen

from docs_index_builder import PackageEntry
from docs_index_core import NotFoundError

from ..jobs import start_process
from .environments import Environments, OpenEnvironment

_IDLE_SECONDS = 20
_TASK = "packages.source_reader:answer_questions"


class SourceReader:
    def __init__(self) -> None:
        self._process: Popen[bytes] | None = None
        self._idle_timer: threading.Timer | None = None
        self._lock = threading.RLock()

    def read(self, opened: OpenEnvironment, name: str) -> PackageEntry:
        with self._lock:
            try:
                answer = self._ask((opened.environment.folder, opened.python, name))
            except (OSError, EOFError, pickle.UnpicklingError):
                self.close()
                # If the package made the process fail, reading it here raises the real error.
                return opened.api.read(name)
        if isinstance(answer, NotFoundError):
            raise answer
        return answer

    def close(self) -> None:
        with self._lock:
            if self._idle_timer:
                self._idle_timer.cancel()
            if self._process:
                with suppress(OSError), self._process:
                    self._process.kill()
            self._process = None

    def _ask(self, question: tuple[Path, str | None, str]) -> PackageEntry | NotFoundError:
        if self._idle_timer:
            self._idle_timer.cancel()
        process = self._process = self._process or start_process(_TASK, {}, stdin=PIPE, stdout=PIPE)
        assert process.stdin and process.stdout
        pickle.dump(question, process.stdin)
        process.stdin.flush()
        answer = pickle.load(process.stdout)
        self._idle_timer = threading.Timer(_IDLE_SECONDS, self.close)
        self._idle_timer.daemon = True
        self._idle_timer.start()
        return answer


def answer_questions() -> None:
    gc.enable()
    environments = Environments(lambda *_: None, is_long_lived=False)
    with suppress(EOFError):
        while True:
            folder, python, name = pickle.load(sys.stdin.buffer)
            try:
                answer = environments.open(folder, python).api.read(name)
            except NotFoundError as error:
                answer = error
            pickle.dump(answer, sys.stdout.buffer)
            sys.stdout.buffer.flush()
