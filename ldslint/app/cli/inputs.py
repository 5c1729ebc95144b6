"""What the commands share: from the paths of a command line to results."""

import os
import re
import sys
from collections.abc import Sequence

from ldslint.app.batch.run import Run
from ldslint.app.checker import FileResult
from ldslint.app.cli.progress import progress_bar
from ldslint.app.cli.streams import STDIN, read_input, tell
from ldslint.base.settings import UsageError
from ldslint.base.source import SourceFile


def check_inputs(run: Run, paths: Sequence[str], piped: SourceFile | None) -> list[FileResult]:
    return run.check_source(piped) if piped else run.check_paths(named_paths(paths))


def named_paths(paths: Sequence[str]) -> list[str]:
    """The shells of Windows leave wildcards to the program."""
    if sys.platform == "win32":
        paths = [match for path in paths for match in _matches(path)]
    return list(paths) or [os.curdir]


def _matches(path: str) -> list[str]:
    from glob import glob

    return [path] if os.path.lexists(path) else sorted(glob(path, recursive=True)) or [path]


def gather(run: Run, paths: Sequence[str], piped: SourceFile | None = None) -> list[FileResult]:
    """Check what the command line names, keeping the user informed."""
    with progress_bar() as run.progress:
        results = check_inputs(run, paths, piped)
    for warning in run.warnings(results):
        tell("warning", warning)
    for remark in run.remarks:
        tell("note", remark)
    return results


def piped_source(paths: Sequence[str], stdin_filename: str | None) -> SourceFile | None:
    if STDIN not in paths and stdin_filename is None:
        return None
    if set(paths) - {STDIN}:
        raise UsageError("standard input cannot be checked together with other paths")
    return read_input(STDIN, stdin_filename)


def split_place(place: str) -> tuple[str, int | None]:
    """A column after the line is allowed, so that the place of a finding can be pasted."""
    match = re.fullmatch(r"(.+?):([0-9]{1,9})(:[0-9]+)?:?", place)
    return (match[1], int(match[2])) if match and not os.path.exists(place) else (place, None)
