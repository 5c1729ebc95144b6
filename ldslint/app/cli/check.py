"""`ldslint check`. What only some options need is loaded for them alone, to start sooner."""

import os
import sys
from contextlib import redirect_stdout
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from ldslint.app.batch.report import Report, report_of
from ldslint.app.batch.run import Run, available_cores
from ldslint.app.checker import FileResult
from ldslint.app.cli.inputs import check_inputs, gather, named_paths, piped_source
from ldslint.app.cli.options import (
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
from ldslint.app.cli.streams import (
    is_stdout,
    is_terminal,
    tell,
    use_color,
    write_bytes,
    write_output,
)
from ldslint.app.config.project import Project
from ldslint.app.output.formats import Format, render
from ldslint.app.output.summary import fixes_text
from ldslint.base.prose import plural
from ldslint.base.settings import UsageError
from ldslint.base.source import SourceFile

if TYPE_CHECKING:
    from ldslint.app.batch.fixing import Fixer

_SHOW_FIXES = ("full", "json", "sarif")  # for other formats, none are looked for


@with_project(BUILD, LAUNCH, TARGET, RULES, FAILURE, FILES)
def command(
    project: Project,
    paths: PathsArgument = None,
    fix: Annotated[bool, typer.Option("--fix", help="Apply the fixes that are safe.")] = False,
    unsafe_fixes: Annotated[
        bool,
        typer.Option("--unsafe-fixes", help="Include the fixes that need your review."),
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
    run = Run(project, jobs=jobs or available_cores())
    if not no_cache:
        from ldslint.app.batch.cache import FOLDER_NAME, Cache

        run.cache = Cache(cache_dir or os.path.join(project.root_for(None), FOLDER_NAME))
    if fix or diff:
        run.fix_effort = "next"
    elif statistics or output_format not in _SHOW_FIXES:
        run.fix_effort = "none"
    paths = paths or []
    piped = piped_source(paths, stdin_filename)
    results = gather(run, paths, piped)
    if output_file is not None:
        from ldslint.app.cli.protection import protect

        protect(output_file, project, results)

    fixer = None
    if fix or diff:
        from ldslint.app.batch.fixing import Fixer

        recheck = partial(check_inputs, run, paths, piped)
        fixer = Fixer(run, recheck, unsafe=unsafe_fixes, only=piped.name if piped else None)
        results = fixer.settle(results)
        if not diff:
            results = _write_fixes(fixer, results, piped)
    if write_baseline:
        from ldslint.app.batch.baseline import write_baselines

        for path in write_baselines(results, project, run.texts, named_paths(paths)):
            tell("note", f"wrote the baseline {path}")
    is_unwritten = write_baseline and any(result.errors for result in results)
    report = report_of(results, project) if is_unwritten else _against_baseline(run, results)
    report = replace(report, fixed=fixer.count if fixer else 0)

    for error in report.errors:
        tell("error", error)
    colored = use_color(color, output_file)
    if fixer and diff:
        _write_diff(fixer, output_file, colored)
        if not unsafe_fixes and any(each.fix for each in report.diagnostics):
            tell("note", "`--unsafe-fixes` would show more")
        failed = report.fixed > 0
    else:
        text = render(report, run.texts, output_format, color=colored, statistics=statistics)
        with redirect_stdout(sys.stderr if fix and piped else sys.stdout):
            write_output(text, output_file)
        failed = report.failed or (exit_non_zero_on_fix and report.fixed > 0)
    raise typer.Exit(2 if report.errors else int(failed and not exit_zero))


def _write_fixes(
    fixer: "Fixer", results: list[FileResult], piped: SourceFile | None
) -> list[FileResult]:
    """To the files; or, for standard input, the whole source to standard output."""
    if piped is None:
        return fixer.write(results)
    write_bytes(fixer.run.texts.source(piped.name).encoded)
    return results


def _write_diff(fixer: "Fixer", path: str | None, color: bool) -> None:
    from ldslint.app.output.diff import diff_bytes, diff_text

    changed = fixer.changed
    if color or (is_stdout(path) and is_terminal(sys.stdout)):
        write_output("".join(diff_text(old, new, color) for old, new in changed), path)
    else:
        write_bytes(b"".join(diff_bytes(old, new) for old, new in changed), path)
    if changed:
        tell("note", f"would apply {fixes_text(fixer.count)} to {plural(len(changed), 'file')}")


def _against_baseline(run: Run, results: list[FileResult]) -> Report:
    if not any(run.project.config_for(result.filename).baseline for result in results):
        return report_of(results, run.project)
    from ldslint.app.batch.baseline import apply_baselines

    remaining = apply_baselines(results, run.project, run.texts)
    for warning in remaining.warnings:
        tell("warning", warning)
    return report_of(remaining.results, run.project, remaining.accepted)
