"""The Python API. Its names are public as members of the `ldslint` package."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypedDict, TypeVar, Unpack

from ldslint.app.batch.baseline import apply_baselines
from ldslint.app.batch.report import Report, report_of
from ldslint.app.batch.run import Run
from ldslint.app.checker import FileResult
from ldslint.app.config import values
from ldslint.app.config.layer import CALLER_KEYS, read_layer
from ldslint.app.config.project import Project
from ldslint.base.diagnostics import Severity
from ldslint.base.settings import UsageError
from ldslint.base.source import SourceError, decode
from ldslint.base.suggestions import unknown

T = TypeVar("T")
PathLike = str | os.PathLike[str]


class Options(TypedDict, total=False):
    """The keys of the configuration, with `_` for `-`, and `kernels` for `--kernel`."""

    defines: Mapping[str, str | int | float] | Sequence[str]
    undefines: Sequence[str]
    include_dirs: Sequence[PathLike]
    includes: Sequence[PathLike]
    cl_std: str
    language: str
    languages: Sequence[str]
    build_options: str | Sequence[str]
    local_size: int | str | Sequence[int | str]
    num_groups: int | Sequence[int]
    args: Mapping[str, int]
    local_args: Mapping[str, int | str]
    assume: Sequence[str]
    sub_group_size: int
    full_groups: bool
    lockstep: int
    kernels: Sequence[str]
    target: str | Sequence[str]
    compute_units: int
    registers: int
    select: Sequence[str]
    extend_select: Sequence[str]
    ignore: Sequence[str]
    severity: Mapping[str, Severity]
    min_degree: int
    min_share: float
    fail_on: Severity
    variants: Sequence[Mapping[str, Any]]
    exclude: Sequence[str]
    force_exclude: bool
    baseline: PathLike


def check_source(
    source: str | bytes,
    filename: PathLike = "<source>",
    *,
    config: PathLike | None = None,
    **options: Unpack[Options],
) -> Report:
    """Check source text. Only a `config` that is named is read. Raises UsageError."""
    run = Run(_project(options, config, isolated=config is None))
    data = source if isinstance(source, bytes) else source.encode("utf-8", "replace")
    try:
        file = decode(os.fspath(filename), data)
    except SourceError as error:
        raise UsageError(f"{os.fspath(filename)}: {error}") from None
    return _report(run, run.check_source(file))


def check_paths(
    paths: PathLike | Iterable[PathLike],
    *,
    config: PathLike | None = None,
    isolated: bool = False,
    jobs: int = 1,
    **options: Unpack[Options],
) -> Report:
    """Check files and folders as `ldslint check --no-cache` does. Raises UsageError."""
    listed = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    run = Run(_project(options, config, isolated), jobs=_read("jobs", values.positive, jobs))
    return _report(run, run.check_paths(_read("paths", values.texts, listed)))


def _read(name: str, reader: Callable[[Any], T], value: Any) -> T:
    try:
        return reader(value)
    except ValueError as error:
        raise UsageError(f"{name}: {error}") from None


def _project(options: Options, config: PathLike | None, isolated: bool) -> Project:
    for name in options:
        if name not in Options.__annotations__:
            raise UsageError(unknown("option", name, Options.__annotations__))
    given = {key.replace("_", "-"): value for key, value in options.items() if value is not None}
    layer = read_layer(given, CALLER_KEYS, "", lambda key: key.replace("-", "_"))
    return Project(layer, config=None if config is None else os.fspath(config), isolated=isolated)


def _report(run: Run, results: Sequence[FileResult]) -> Report:
    remaining = apply_baselines(results, run.project, run.texts)
    warnings = [*run.warnings(results), *remaining.warnings]
    return report_of(remaining.results, run.project, remaining.accepted, warnings)
