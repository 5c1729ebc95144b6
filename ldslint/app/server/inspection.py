"""What the checking process answers about a buffer. Questions and answers are plain data."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from ldslint.app.batch.includers import Includers
from ldslint.app.checker import FileResult, check_file
from ldslint.app.config.project import Project
from ldslint.app.config.resolved import Effort
from ldslint.app.languages import has_source_suffix
from ldslint.base.diagnostics import Place
from ldslint.base.frozen import frozen
from ldslint.base.project import clear_cache
from ldslint.base.settings import UsageError, shape_text
from ldslint.base.source import Position, SourceFile

if TYPE_CHECKING:
    from ldslint.analysis.results import FileAnalysis, KernelAnalysis
    from ldslint.costs.sites import SiteCost

_GRID_ROWS = 16
_SITES_PER_HOVER = 4
_RACY = "kernel void k(global int *g) { local int a; a = get_local_id(0); *g = a; }"


@frozen
class Buffer:
    path: str
    text: str
    epoch: int  # grows whenever files on disk may have changed
    open_texts: tuple[tuple[str, str], ...]  # the path and text of every open file


@frozen
class DegreeHint:
    place: Place
    degree: int
    target: str


class _Checked(NamedTuple):
    result: FileResult
    analyses: list[FileAnalysis]


class _Site(NamedTuple):
    place: Place
    kernel: KernelAnalysis
    cost: SiteCost


def warm_up() -> None:
    """Much is loaded only when a check first needs it, and a small check needs most of it."""
    check_file(
        SourceFile("k.cl", _RACY), Project(isolated=True).config_for(None).for_fixing("none", ())
    )


def findings(buffer: Buffer) -> FileResult:
    """Without fixes: the search for them takes longer than the check, and can wait."""
    return _check(buffer, "none").result


def findings_with_fixes(buffer: Buffer) -> FileResult:
    """The same diagnostics, down to the help that the editor already shows."""
    plain, fixed = findings(buffer), _check(buffer, "quick").result
    fixed = Includers(_project(buffer.epoch)).with_honest_fixes(fixed)
    fixes = {(d.code, d.place, d.target, d.kernel): d.fix for d in fixed.findings if d.fix}
    same = [
        replace(d, fix=fixes.get((d.code, d.place, d.target, d.kernel))) for d in plain.findings
    ]
    # The dependencies must be those of the fixes: a header may have changed between the checks.
    return replace(plain, findings=same, dependencies=fixed.dependencies)


def conflicts(buffer: Buffer) -> list[DegreeHint]:
    """The worst known degree at each place that has a conflict."""
    worst: dict[Place, DegreeHint] = {}
    for place, _, cost in _sites(buffer):
        if (cost.degree or 1) > (worst[place].degree if place in worst else 1):
            worst[place] = DegreeHint(place, cost.least, cost.target.name)
    return list(worst.values())


def description(buffer: Buffer, position: Position) -> tuple[Place, list[str]] | None:
    """The innermost access at `position`, with its formula, cost and bank grid."""
    from ldslint.app.output.site_text import site_lines

    around = [s for s in _sites(buffer) if s.place.location <= position < s.place.end_location]
    if not around:
        return None
    innermost = min(around, key=lambda s: len(s.cost.site.span.text)).place
    here = sorted((s for s in around if s.place == innermost), key=lambda s: -s.cost.least)
    lines = []
    for _, kernel, cost in here[:_SITES_PER_HOVER]:
        shape = shape_text(kernel.launch.local_size)
        lines += ["", f"in `{kernel.name}` ({shape} work-items; {cost.target.name})"]
        lines += site_lines(cost, _GRID_ROWS)
    return innermost, list(map(here[0].kernel.words.say, lines[1:]))


def _sites(buffer: Buffer) -> Iterator[_Site]:
    from ldslint.costs.sites import site_costs

    for analysis in _check(buffer, "none").analyses:
        for kernel in analysis.kernels:
            for target in kernel.targets:
                for cost in site_costs(kernel.trace, target) if kernel.trace else ():
                    if cost.site.span.source.name == buffer.path:
                        yield _Site(Place.of(cost.site.span), kernel, cost)


@lru_cache(maxsize=1)
def _project(epoch: int) -> Project:
    clear_cache()
    return Project()


@lru_cache(maxsize=6)
def _check(buffer: Buffer, fix_effort: Effort) -> _Checked:
    analyses: list[FileAnalysis] = []
    project = _project(buffer.epoch)
    try:
        if project.excludes(buffer.path, named=True):
            return _Checked(FileResult(buffer.path), [])
        overlay = tuple(SourceFile(path, text) for path, text in buffer.open_texts)
        config = project.config_for(buffer.path).for_fixing(fix_effort, overlay)
    except UsageError as error:
        return _Checked(FileResult(buffer.path, errors=[str(error)]), [])
    result = check_file(SourceFile(buffer.path, buffer.text), config, analyses.append)
    if not result.kernels and not has_source_suffix(buffer.path):
        result.findings.clear()  # a host's header, which is not OpenCL C
    return _Checked(result, analyses)
