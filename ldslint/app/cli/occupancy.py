"""`ldslint occupancy`."""

from collections.abc import Iterator
from math import prod
from typing import Annotated, Any, NamedTuple

import typer

from ldslint.app.cli.inspection import FormatOption, Inspection, heading, inspect
from ldslint.app.cli.options import BUILD, LAUNCH, TARGET, with_project
from ldslint.app.cli.streams import read_input
from ldslint.app.config.project import Project
from ldslint.app.output.json_format import dumps
from ldslint.app.output.occupancy_text import Demand, occupancy_lines, occupancy_record
from ldslint.base.records import kernel_record
from ldslint.base.settings import Settings, UsageError, shape_text
from ldslint.hardware.targets import resolve_target


class _Section(NamedTuple):
    heading: str
    record: dict[str, Any]
    demand: Demand


@with_project(BUILD, LAUNCH, TARGET)
def command(
    project: Project,
    file: Annotated[
        str | None, typer.Argument(metavar="[FILE]", help="Leave it out for a calculator.")
    ] = None,
    lds_bytes: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, help="The local memory of a group, without FILE."),
    ] = None,
    output_format: FormatOption = "full",
) -> None:
    """Show how many work-groups and waves a compute unit holds, and what limits them."""
    if file is None:
        inspection = Inspection([], [])
        sections = list(_calculated(project.settings_for(None), lds_bytes or 0))
    elif lds_bytes is None:
        inspection = inspect(project, read_input(file), project.config_for(file))
        sections = list(_of_kernels(inspection))
    else:
        raise UsageError("--lds-bytes is for use without FILE; --local-arg sizes an argument")
    if output_format == "json":
        records = [section.record | occupancy_record(section.demand) for section in sections]
        inspection.finish(dumps({"kernels": records}))
    else:
        blocks = [
            [section.heading, *(f"  {line}" for line in occupancy_lines(section.demand))]
            for section in sections
        ]
        inspection.finish(inspection.paragraphs(blocks or [["no kernel"]]))


def _calculated(settings: Settings, lds_bytes: int) -> Iterator[_Section]:
    size = settings.host.local_size
    if size is None:
        raise UsageError("name a FILE, or give --local-size and --lds-bytes")
    for target in map(resolve_target, settings.targets):
        yield _Section(
            f"{shape_text(size)} work-items on {target.name}",
            {"name": None, "local_size": list(size), "lds_bytes": lds_bytes},
            Demand(target, prod(size), lds_bytes, settings.registers, settings.compute_units),
        )


def _of_kernels(inspection: Inspection) -> Iterator[_Section]:
    for kernel, summary in inspection.kernels:
        for target in kernel.targets:
            if demand := Demand.of(kernel, target):
                yield _Section(heading(summary, target.name), kernel_record(summary), demand)
