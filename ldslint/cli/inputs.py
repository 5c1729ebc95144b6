"""What `check`, `report` and `init` share: from the paths of a command line to results."""

import os
from collections.abc import Sequence

from ldslint.batch.run import Run
from ldslint.checker import FileResult
from ldslint.cli.idle_facts import warn_of_idle_facts
from ldslint.cli.progress import progress_bar
from ldslint.cli.streams import STDIN, is_stdout, read_input, tell
from ldslint.settings import UsageError
from ldslint.source import SourceFile


def check_inputs(run: Run, paths: Sequence[str], piped: SourceFile | None) -> list[FileResult]:
    return run.check_source(piped) if piped else run.check_paths(paths or [os.curdir])


def gather(run: Run, paths: Sequence[str], piped: SourceFile | None = None) -> list[FileResult]:
    """Check what the command line names, keeping the user informed."""
    with progress_bar() as run.progress:
        results = check_inputs(run, paths, piped)
    warn_of_idle_facts(run.project, results)
    for remark in run.remarks:
        tell("note", remark)
    return results


def piped_source(paths: Sequence[str], stdin_filename: str | None) -> SourceFile | None:
    if STDIN not in paths and stdin_filename is None:
        return None
    if set(paths) - {STDIN}:
        raise UsageError("standard input cannot be checked together with other paths")
    return read_input(STDIN, stdin_filename)


def protect_sources(output_file: str | None, results: Sequence[FileResult]) -> None:
    if output_file and not is_stdout(output_file):
        inputs = (path for result in results for path in (result.filename, *result.dependencies))
        if os.path.realpath(output_file) in map(os.path.realpath, inputs):
            raise UsageError(f"{output_file}: the output would overwrite a file that was checked")
