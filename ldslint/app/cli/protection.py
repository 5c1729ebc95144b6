"""Keeps `-o` from replacing a file that somebody wrote.

`ldslint report -o *.cl` makes the first kernel the output, so it is not enough to protect the files
that a run reads. Anything that looks like source, configuration or a baseline is protected too.
"""

import os
import re
import stat
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import PurePath

from ldslint.app.batch.baseline_file import read_baseline
from ldslint.app.checker import FileResult
from ldslint.app.cli.streams import is_stream
from ldslint.app.config.files import CONFIG_NAMES, FLAGS_NAME
from ldslint.app.config.project import Project
from ldslint.app.config.recording import RECORDING_NAME
from ldslint.base.settings import UsageError
from ldslint.base.source import SourceError, read_source
from ldslint.languages.suffixes import may_hold_kernels

_DEVICE_CODE = re.compile(
    r"__kernel|\bkernel\s+void\b|__global__|__shared__|\b(?:__)?local\s+\w+\s*\*|get_local_id"
)
# ldslint's own output quotes kernels too: a page, JSON, a diff, annotations, or findings as text.
_OWN_OUTPUT = re.compile(
    r"<!doctype html|\{\s*\"|--- |::|\x1b|(?:error|warning|note)\[|.*:\d+:\d+: ", re.IGNORECASE
)


def protect(output: str, project: Project, results: Sequence[FileResult]) -> None:
    """Raises UsageError if `output` must not be written."""
    if not is_stream(output) and (reason := _objection(output, project, results)):
        raise UsageError(f"{output}: the output would overwrite {reason}")


def _objection(output: str, project: Project, results: Sequence[FileResult]) -> str | None:
    real = os.path.realpath(output)
    names = os.path.basename(output), os.path.basename(real)
    exists = os.path.isfile(real)
    for path, role in _files_read(project, results):
        is_hard_link = exists and os.path.exists(path) and os.path.samefile(path, real)
        if is_hard_link or os.path.realpath(path) == real:
            return role
    if {*CONFIG_NAMES, FLAGS_NAME, RECORDING_NAME}.intersection(names):
        return "a configuration"
    if not exists or not os.path.getsize(real):
        return "a read-only file" if exists and _is_read_only(real) else None
    checked = {PurePath(result.filename).suffix for result in results} - {""}
    if any(may_hold_kernels(name) or PurePath(name).suffix in checked for name in names):
        return "a source file"
    if any(name.lower().endswith(".toml") for name in names):
        return "a configuration"
    return "a read-only file" if _is_read_only(real) else _by_content(real)


def _files_read(project: Project, results: Sequence[FileResult]) -> Iterator[tuple[str, str]]:
    for result in results:
        for path in result.filename, *result.dependencies:
            yield path, "a file that was checked"
    for name in None, *(result.filename for result in results):
        if file := project.config_file_for(name):
            yield file.path, "a configuration"
        config = project.config_for(name)
        if config.baseline:
            yield config.baseline, "a baseline"
        for variant in config.variants:
            yield from (
                (path, "a target") for path in variant.settings.targets if os.path.isfile(path)
            )


def _is_read_only(path: str) -> bool:
    """The superuser may write any file, but has not meant to if nobody else may."""
    writable = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
    return not (os.stat(path).st_mode & writable and os.access(path, os.W_OK))


def _by_content(path: str) -> str | None:
    with suppress(UsageError):
        read_baseline(path)
        return "a baseline"
    with suppress(SourceError):
        text = read_source(path).text
        if not _OWN_OUTPUT.match(text) and _DEVICE_CODE.search(text):
            return "a kernel"
    return None
