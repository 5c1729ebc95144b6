"""Answers each `Request` on standard input with a `Unit`, or with the reason why there is none."""

import os
import pickle
import signal
import sys
import threading
import traceback

from ldslint.base import limits
from ldslint.base.runtime import collect_rarely
from ldslint.languages.cuda.clang.answer import unit_for
from ldslint.languages.cuda.clang.library import Clang

_STACK_BYTES, _DEPTH = 128 << 20, 20_000


def _serve() -> None:
    clang = None
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        request = pickle.load(sys.stdin.buffer)
        _limit_time()
        try:
            clang = clang or Clang()
            answer = pickle.dumps(unit_for(clang, request))
        except RecursionError:
            answer = pickle.dumps("its code nests too deeply")
        except ChildProcessError as error:
            answer = pickle.dumps(str(error))
        except Exception as error:
            failure = RuntimeError(f"beside libclang: {error!r}")
            failure.add_note(traceback.format_exc())
            answer = pickle.dumps(failure)
        sys.stdout.buffer.write(answer)
        sys.stdout.buffer.flush()


def _limit_time() -> None:
    """In CPU time, which a busy machine does not change. It also ends a process left behind."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, limits.PARSE_SECONDS)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.environ["LIBCLANG_NOTHREADS"] = "1"  # so that clang has our large stack
    collect_rarely()
    sys.setrecursionlimit(_DEPTH)
    threading.stack_size(_STACK_BYTES)
    threading.Thread(target=_serve).start()
