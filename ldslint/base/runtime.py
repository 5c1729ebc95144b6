"""What every caller of the analysis needs from the interpreter."""

import gc
import os
import sys
from collections.abc import Callable

from ldslint.base import limits
from ldslint.base.interrupts import stop_if_interrupted

# The parser descends through every level of C's grammar for each level of nesting in the source.
_FRAMES_PER_NESTING_LEVEL = 60
_HUGE_FRAME = 1 << 17  # slots


def allow_deep_recursion() -> None:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), limits.NESTING * _FRAMES_PER_NESTING_LEVEL))


def on_a_large_stack(work: Callable[[], None]) -> None:
    """Calls `work` with room for its frames, which saves a large file a fifth of its time.

    Python keeps frames in small blocks, and asks the system for a block each time that recursion
    crosses into it. One huge frame makes it take a block twice that size, whose rest is then free.
    """

    def call() -> None:
        work()

    call.__code__ = call.__code__.replace(co_stacksize=_HUGE_FRAME)
    call()


def collect_rarely() -> None:
    """Tokens, trees and terms live until their file is done: old ones are seldom garbage."""
    gc.set_threshold(100_000, 20, 10)


def internal_fault(error: Exception) -> str:
    """Describe a fault in ldslint itself in one line. LDSLINT_DEBUG=1 prints its traceback too."""
    import traceback

    stop_if_interrupted()  # The error may be Ctrl-C in disguise.
    if os.environ.get("LDSLINT_DEBUG"):
        traceback.print_exception(error)
    frame = traceback.extract_tb(error.__traceback__, limit=-1)[0]
    where = f"{os.path.basename(frame.filename)}:{frame.lineno}"
    return f"internal fault in ldslint: {type(error).__name__}: {error} (at {where})"
