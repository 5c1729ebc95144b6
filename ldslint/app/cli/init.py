"""`ldslint init`."""

import os
from collections.abc import Sequence

from ldslint.app.batch.baseline import write_baselines
from ldslint.app.batch.baseline_file import Stored, read_baseline, write_baseline
from ldslint.app.batch.report import report_of
from ldslint.app.batch.run import Run, available_cores
from ldslint.app.checker import FileResult
from ldslint.app.cli.inputs import gather, named_paths
from ldslint.app.cli.options import JobsOption, OutputFileOption, PathsArgument
from ldslint.app.cli.streams import is_stream, tell, write_output
from ldslint.app.config.files import CONFIG_NAME, CONFIG_NAMES
from ldslint.app.config.project import Project
from ldslint.app.output.first_config import render_first_config, render_hook_lines
from ldslint.app.output.summary import summary_line
from ldslint.base.paths import tidy
from ldslint.base.settings import UsageError

_BASELINE_NAME = "ldslint-baseline.json"


def command(
    paths: PathsArgument = None, output_file: OutputFileOption = None, jobs: JobsOption = None
) -> None:
    """Set a project up: a configuration, a baseline, and the lines for a hook and for CI.

    The baseline accepts today's findings. Each guess is written as a comment, to be corrected and
    uncommented. `-o -` only prints the configuration.
    """
    path = output_file or CONFIG_NAME
    if not is_stream(path):
        # The nearest configuration wins alone, so a new one would switch off any above it.
        is_found_by_name = os.path.basename(path) in CONFIG_NAMES
        if is_found_by_name and (existing := Project().config_file_for(path)):
            raise UsageError(
                f"{existing.path}: configures ldslint already; `-o -` prints a new one"
            )
        if os.path.lexists(path):
            raise UsageError(f"{path}: exists already")
    run = Run(Project(), jobs=jobs or available_cores(), fix_effort="none")
    results = gather(run, paths or ())
    if failed := next((result for result in results if result.errors), None):
        raise UsageError(f"{failed.filename}: {failed.errors[0]}")
    folder = os.path.dirname(path) or os.curdir
    if is_stream(path):
        write_output(render_first_config(results, run, folder, baseline=None), path)
        return
    # The baseline comes first, since a configuration that names a missing one is an error.
    baseline = tidy(os.path.join(folder, _BASELINE_NAME))
    if os.path.lexists(baseline):
        read_baseline(baseline)
        tell("note", f"kept {baseline}")
    else:
        _accept(run, results, baseline, named_paths(paths or ()))
    write_output(render_first_config(results, run, folder, _BASELINE_NAME), path)
    tell("note", f"wrote {path}; `ldslint record -- COMMAND` replaces its guesses with facts")
    is_default = os.path.normpath(path) in CONFIG_NAMES
    write_output(render_hook_lines(None if is_default else path))


def _accept(run: Run, results: Sequence[FileResult], path: str, named: Sequence[str]) -> None:
    if results:
        write_baselines(results, Project({"baseline": path}), run.texts, named)
    else:
        write_baseline(path, Stored())
    found = summary_line(report_of(results, run.project))
    tell("note", f"wrote {path}, which accepts today's findings: {found}")
