"""Puts a fault and its witness into words and into `details`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING, Any

from ldslint.base.diagnostics import Diagnostic, Place, Related, Severity
from ldslint.engine.trace import Access, Copy, Region, Sync
from ldslint.faults.fault import IN_SOME_GROUPS, RACE, Fault, Step, span_of
from ldslint.ir.types import Array
from ldslint.rules.causes import Cause
from ldslint.rules.phrases import item_text

if TYPE_CHECKING:
    from ldslint.analysis.results import KernelAnalysis

_VERBS = {"load": "reads", "store": "writes", "atomic": "atomically updates"}


def flag_for(kernel: KernelAnalysis, fault: Fault) -> str:
    return kernel.words.flag_for(fault.space)


def barrier_for(kernel: KernelAnalysis, fault: Fault) -> str:
    return f"{kernel.words.barrier}({flag_for(kernel, fault)})"


def item(fault: Fault, number: int = 0) -> str:
    launch = fault.trace.launch
    return item_text(launch.item_id(fault.witness.items[number]), launch.local_size)


def element(fault: Fault) -> str:
    assert fault.region is not None
    return _element_at(fault.region, fault.witness.byte or 0)


def _element_at(region: Region, byte: int) -> str:
    """Such as `tile[3][2]`. The first index may lie outside the array."""
    name = region.name
    of = Array(region.type, 0) if region.is_argument else region.type
    while isinstance(of, Array):
        of = of.element
        index, byte = divmod(byte, max(of.size, 1))
        name += f"[{index}]"
    return name


def verb(event: Access | Sync | Copy | None) -> str:
    if isinstance(event, Copy):
        return "copies into" if event.op == "store" else "copies from"
    return _VERBS[event.site.op] if isinstance(event, Access) else "reaches"


def line_of(event: Access | Sync | Copy, beside: Access | Sync | Copy) -> str:
    span = span_of(event)
    if span == span_of(beside):
        return "here"
    if span.source is span_of(beside).source:
        return f"on line {span.location.row}"
    return f"at {span.source.name}:{span.location.row}"


def collision(fault: Fault) -> str:
    """Who collides on which element."""
    later, earlier = fault.event, fault.other
    assert earlier is not None
    first = "the group" if isinstance(later, Copy) else f"work-item {item(fault)}"
    second = "the group" if isinstance(earlier, Copy) else f"work-item {item(fault, -1)}"
    where = line_of(earlier, later)
    return f"{first} {verb(later)} `{element(fault)}` while {second} {verb(earlier)} it {where}"


def _related(cause: Cause) -> Iterator[Related]:
    fault = cause.fault
    for each in cause.members:
        if each is not fault:
            yield Related(Place.of(span_of(each.event)), "the same cause shows here")
        if each.other is not None:
            role = "the copy" if isinstance(each.other, Copy) else "the other access"
            yield Related(Place.of(span_of(each.other)), role)
    if fault.culprit is not None:
        yield Related(Place.of(span_of(fault.culprit)), "this does not order them")


def _details(fault: Fault) -> dict[str, Any]:
    witness, region = fault.witness, fault.region
    details: dict[str, Any] = {
        "work_items": [list(fault.trace.launch.item_id(number)) for number in witness.items],
        "values": witness.values,
        "condition": witness.condition,
        "replayed": fault.replay is not None,
    }
    if fault.replay and fault.replay.steps:
        details["steps"] = [[_step(fault, step) for step in steps] for steps in fault.replay.steps]
    if fault.kind == RACE:
        details["space"] = fault.space.value
    if region is not None and witness.byte is not None:
        details |= {"array": region.name, "element": element(fault), "byte": witness.byte}
    return details


def _input(fault: Fault, name: str) -> str:
    """A witness places a loaded value by its byte, and a reader by its element."""
    buffer, _, byte = name.removesuffix("]").rpartition("[")
    regions = (access.site.region for access in fault.trace.global_accesses)
    region = next((each for each in regions if each.name == buffer), None)
    return _element_at(region, int(byte)) if region else name


def _step(fault: Fault, step: Step) -> dict[str, Any]:
    trace, location = fault.trace, step.span.location
    regions = chain(trace.regions, (access.site.region for access in trace.global_accesses))
    region = next((each for each in regions if each.variable is step.variable), None)
    return {
        "filename": step.span.source.name,
        "row": location.row,
        "column": location.column,
        "op": step.op,
        "element": region and _element_at(region, step.byte),
        "value": step.value,
        "collides": step.collides,
        "skipped": step.skipped,
    }


def diagnostic(cause: Cause, message: str, advice: str, *notes: str) -> Diagnostic:
    rule, fault = cause.rule, cause.fault
    witness, place = fault.witness, Place.of(span_of(fault.event))
    related: dict[Place, Related] = {}
    for each in _related(cause):
        if each.place != place:
            related.setdefault(each.place, each)
    if witness.values:
        values = ", ".join(f"{_input(fault, name)} = {n}" for name, n in witness.values.items())
        notes = (*notes, f"for instance with {values}")
    if witness.ruled_out_by:
        notes = (
            *notes,
            f"if the host rules that out, add `// ldslint: assume {witness.ruled_out_by}`",
        )
    if witness.condition == IN_SOME_GROUPS and not fault.trace.launch.num_groups:
        advice += "; if the host launches no such group, state how many with `--num-groups`"
    severity: Severity = "warning" if witness.condition else rule.severity
    if all(each.is_discarded for each in cause.members):
        severity, notes = "note", (*notes, "the work-items that race do not use what they load")
    return Diagnostic(
        code=rule.name,
        severity=severity,
        message=f"{message}, {witness.condition}" if witness.condition else message,
        place=place,
        related=tuple(related.values()),
        details=_details(fault),
        notes=notes,
        help=advice,
        family=cause.family,
    )
