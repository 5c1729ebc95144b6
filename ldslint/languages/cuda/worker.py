"""Keeps libclang in its own process, so that a parse that crashes or runs away costs one file."""

from __future__ import annotations

import atexit
import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from ldslint.base import limits
from ldslint.languages.cuda.unit import Request, Unit

_PATIENCE = 10  # times the limit on CPU time, for systems that cannot count that
_KEPT_UNITS = 4
_START = (
    "import runpy, sys; sys.path[:0] = sys.argv[1:];"
    " runpy.run_module('ldslint.languages.cuda.clang', run_name='__main__')"
)


class _Worker:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._owner = os.getpid()
        self._recent: dict[str, Unit] = {}  # Most sides and edits leave the excerpt as it is.

    def read(self, request: Request) -> Unit | str:
        """The reason, if there is no unit."""
        if self._owner != os.getpid():  # A forked process must not share the pipes.
            self._lock, self._process, self._owner = threading.Lock(), None, os.getpid()
        key = _key_of(request)
        with self._lock:
            answer = self._recent.pop(key, None) or self._ask(request)
            if isinstance(answer, Unit):
                self._recent = dict([*self._recent.items(), (key, answer)][-_KEPT_UNITS:])
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _ask(self, request: Request) -> Unit | str | Exception:
        if self._process is None:
            # With -P, nothing is imported from the folder that is being checked.
            paths = [str(Path(__file__).parents[3]), *filter(os.path.isabs, sys.path)]
            command = [sys.executable, "-P", "-S", "-c", _START, *paths]
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
            )
        process = self._process
        assert process.stdin is not None and process.stdout is not None
        watch = threading.Timer(_PATIENCE * limits.PARSE_SECONDS, process.kill)
        watch.start()
        try:
            pickle.dump(request, process.stdin)
            process.stdin.flush()
            answer: Unit | str | Exception = pickle.load(process.stdout)
        except BaseException as error:
            self.stop()
            if not isinstance(error, EOFError | OSError | pickle.UnpicklingError):
                raise
            return f"clang crashed on it, or passed the limit of {limits.PARSE_SECONDS} seconds"
        finally:
            watch.cancel()
        return answer

    def stop(self) -> None:
        process, self._process = self._process, None
        if process and self._owner == os.getpid():
            with suppress(OSError), process:
                process.kill()


def _key_of(request: Request) -> str:
    """The other parts of a request follow from these."""
    kernels = request.kernels, sorted(request.own), sorted(request.with_group)
    return f"{request.arguments}{request.guesses}{kernels}{request.prelude}{request.tokens}"


WORKER = _Worker()
atexit.register(WORKER.stop)
