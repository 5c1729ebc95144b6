"""`ldslint explain`."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from ldslint.cli.inspection import FormatOption, Inspection, heading, inspect, paragraphs
from ldslint.cli.options import BUILD, LAUNCH, TARGET, with_project
from ldslint.cli.streams import read_input
from ldslint.config.project import Project
from ldslint.diagnostics import KernelSummary
from ldslint.hardware.description import Target
from ldslint.output.json_format import dumps
from ldslint.output.text import printable
from ldslint.records import kernel_record
from ldslint.settings import UsageError

if TYPE_CHECKING:
    from ldslint.analysis.results import FileAnalysis, KernelAnalysis
    from ldslint.costs.sites import SiteCost


class _Section(NamedTuple):
    analysis: FileAnalysis
    kernel: KernelAnalysis
    summary: KernelSummary
    target: Target
    costs: list[SiteCost]


@with_project(BUILD, LAUNCH, TARGET)
def command(
    project: Project,
    place: Annotated[str, typer.Argument(metavar="FILE[:LINE]", help="`-` is standard input.")],
    output_format: FormatOption = "full",
) -> None:
    """Show each local access with its address and cost; with LINE, which lane hits which bank."""
    path, row = _split(place)
    source = read_input(path)
    inspection = inspect(project, source, project.config_for(path))
    sections = _sections(inspection)
    if row is not None:
        on_row = _on_row(sections, source.name, row)
        if not on_row and not any(kernel.skipped for kernel, _ in inspection.kernels):
            raise UsageError(f"{source.name}:{row}: {_nearest(sections, source.name, row)}")
        sections = on_row
    if output_format == "json":
        records = [_record(section, with_grids=row is not None) for section in sections]
        inspection.finish(dumps({"kernels": records}))
    else:
        blocks = list(map(_overview if row is None else _line_details, sections))
        inspection.finish(paragraphs(blocks or [[f"{printable(source.name)}: nothing to explain"]]))


def _split(place: str) -> tuple[str, int | None]:
    """A column after the line is allowed, so that the place of a finding can be pasted."""
    match = re.fullmatch(r"(.+?):([0-9]{1,9})(:[0-9]+)?:?", place)
    return (match[1], int(match[2])) if match and not os.path.exists(place) else (place, None)


def _sections(inspection: Inspection) -> list[_Section]:
    from ldslint.costs.sites import site_costs

    def position(cost: SiteCost) -> tuple[str, int]:
        return cost.site.span.source.name, cost.site.span.start

    return [
        _Section(analysis, kernel, summary, target, sorted(costs, key=position))
        for analysis in inspection.analyses
        for kernel, summary in inspection.kernels
        if kernel in analysis.kernels
        for target in kernel.targets
        for costs in [site_costs(kernel.trace, target) if kernel.trace else []]
    ]


def _rows(cost: SiteCost, filename: str) -> range:
    span = cost.site.span
    is_here = span.source.name == filename
    return range(span.location.row, span.end_location.row + 1) if is_here else range(0)


def _on_row(sections: list[_Section], filename: str, row: int) -> list[_Section]:
    return [
        section._replace(costs=costs)
        for section in sections
        if (costs := [cost for cost in section.costs if row in _rows(cost, filename)])
    ]


def _nearest(sections: list[_Section], filename: str, row: int) -> str:
    rows = [n for section in sections for cost in section.costs for n in _rows(cost, filename)]
    hint = f"; the nearest is on line {min(rows, key=lambda n: abs(n - row))}" if rows else ""
    return f"no local access runs on this line{hint}"


def _record(section: _Section, with_grids: bool) -> dict[str, object]:
    from ldslint.output.site_text import site_record

    sites = [site_record(cost, with_grid=with_grids) for cost in section.costs]
    return {**kernel_record(section.summary), "target": section.target.name, "sites": sites}


def _overview(section: _Section) -> list[str]:
    from ldslint.output.site_text import site_table

    if section.kernel.trace is None:
        body = ["not analyzed"]
    elif not section.costs:
        body = ["no local access"]
    elif not section.target.has_banks:
        body = [f"{section.target.name} emulates local memory in global memory: it has no banks"]
    else:
        body = site_table(section.costs, section.summary.place.filename)
    return [heading(section.summary, section.target.name), *(f"  {line}" for line in body)]


def _line_details(section: _Section) -> list[str]:
    from ldslint.fixes.preview import previews
    from ldslint.output.preview_text import preview_lines
    from ldslint.output.site_text import site_lines

    lines = [heading(section.summary, section.target.name)]
    for cost in section.costs:
        span = cost.site.span
        text = printable(" ".join(span.text.split()))
        lines += ["", f"{span.location.row}:{span.location.column} {text}"]
        lines += [f"  {line}".rstrip() for line in site_lines(cost)]
    for preview in previews(section.analysis, section.kernel, section.costs):
        lines += ["", *preview_lines(preview)]
    return lines
