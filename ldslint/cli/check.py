"""`ldslint check`."""

import os
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from typing import Annotated

import typer

from ldslint.batch.baseline import apply_baselines, write_baselines
from ldslint.batch.cache import FOLDER_NAME, Cache
from ldslint.batch.fixing import Fixer
from ldslint.batch.report import report_of
from ldslint.batch.run import Run, available_cores
from ldslint.checker import FileResult
from ldslint.cli.diffs import write_diff
from ldslint.cli.idle_facts import warn_of_idle_facts
from ldslint.cli.options import (
    BUILD,
    FAILURE,
    FILES,
    LAUNCH,
    RULES,
    TARGET,
    ColorOption,
    JobsOption,
    OutputFileOption,
    PathsArgument,
    with_project,
)
from ldslint.cli.progress import progress_bar
from ldslint.cli.streams import STDIN, read_input, tell, use_color, write_bytes, write_output
from ldslint.config.project import Project
from ldslint.output.formats import Format, render
from ldslint.settings import UsageError
from ldslint.source import SourceFile


@with_project(BUILD, LAUNCH, TARGET, RULES, FAILURE, FILES)
def command(
    project: Project,
    paths: PathsArgument = None,
    fix: Annotated[bool, typer.Option("--fix", help="Apply the fixes that are safe.")] = False,
    unsafe_fixes: Annotated[
        bool,
        typer.Option("--unsafe-fixes", help="Include fixes that rest on a guess or edit a header."),
    ] = False,
    diff: Annotated[
        bool, typer.Option("--diff", help="Print the fixes as a diff, and change no file.")
    ] = False,
    output_format: Annotated[Format, typer.Option(help="How to print findings.")] = "full",
    output_file: OutputFileOption = None,
    color: ColorOption = "auto",
    statistics: Annotated[
        bool, typer.Option("--statistics", help="Count the findings of each rule.")
    ] = False,
    exit_zero: Annotated[
        bool, typer.Option("--exit-zero", help="Exit with 0 even if there are findings.")
    ] = False,
    exit_non_zero_on_fix: Annotated[
        bool, typer.Option("--exit-non-zero-on-fix", help="Exit with 1 if --fix changed anything.")
    ] = False,
    write_baseline: Annotated[
        bool, typer.Option("--write-baseline", help="Accept today's findings into the baseline.")
    ] = False,
    stdin_filename: Annotated[
        str | None, typer.Option(metavar="PATH", help="The path that standard input stands for.")
    ] = None,
    jobs: JobsOption = None,
    no_cache: Annotated[
        bool, typer.Option("--no-cache", help="Neither read nor write the cache.")
    ] = False,
    cache_dir: Annotated[
        str | None,
        typer.Option(metavar="DIR", envvar="LDSLINT_CACHE_DIR", help="Where the cache is kept."),
    ] = None,
) -> None:
    """Report faults in the local memory of kernels.

    A PATH of - is standard input. Exits with 0 if nothing is at or above --fail-on, with 1 if
    something is, and with 2 if a file could not be checked or the options are wrong.
    """
    if statistics and output_format in ("sarif", "github"):
        raise UsageError(f"--statistics does not go with --output-format {output_format}")
    if write_baseline and (fix or diff):
        raise UsageError("--write-baseline does not go with --fix or --diff")
    cache_dir = cache_dir or os.path.join(project.root_for(None), FOLDER_NAME)
    run = Run(project, None if no_cache else Cache(cache_dir), jobs or available_cores())
    shows_fixes = output_format in ("full", "json", "sarif") and not statistics
    run.fix_effort = "thorough" if fix or diff else "quick" if shows_fixes else "none"
    piped = piped_source(paths or (), stdin_filename)
    results = gather(run, paths or (), piped)
    protect_sources(output_file, results)
    fixer = Fixer(
        run,
        check=lambda: run.check_source(piped) if piped else run.check_paths(paths or [os.curdir]),
        unsafe=unsafe_fixes,
        only=piped.name if piped else None,
    )
    if fix or diff:
        results = fixer.settle(results)
    if fix and not diff:
        if piped:
            write_bytes(run.texts.edited.get(os.path.realpath(piped.name), piped).encoded)
        else:
            results = fixer.write(results)
    if write_baseline:
        for path in write_baselines(results, project, run.texts):
            tell("note", f"wrote the baseline {path}")
    baselined = 0
    if not (write_baseline and any(result.errors for result in results)):
        results, baselined = apply_baselines(results, project, run.texts)
    report = replace(report_of(results, project, baselined), fixed=fixer.count)
    for error in report.errors:
        tell("error", error)
    colored = use_color(color, output_file)
    if diff:
        write_diff(fixer, output_file, colored)
        failed = fixer.count > 0
    else:
        text = render(report, run.texts, output_format, color=colored, statistics=statistics)
        with redirect_stdout(sys.stderr if fix and piped else sys.stdout):
            write_output(text, output_file)
        failed = report.failed or (exit_non_zero_on_fix and fixer.count > 0)
    raise typer.Exit(2 if report.errors else int(failed and not exit_zero))


def gather(run: Run, paths: Sequence[str], piped: SourceFile | None = None) -> list[FileResult]:
    """Check what the command line names, keeping the user informed."""
    with progress_bar() as run.progress:
        results = run.check_source(piped) if piped else run.check_paths(paths or [os.curdir])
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
    if output_file is not None and output_file != STDIN:
        inputs = (path for result in results for path in (result.filename, *result.dependencies))
        if os.path.realpath(output_file) in map(os.path.realpath, inputs):
            raise UsageError(f"{output_file}: the output would overwrite a file that was checked")
