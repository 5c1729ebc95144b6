"""Folds the faults that one cause explains into one."""

from __future__ import annotations

from dataclasses import replace

from ldslint.engine.trace import Access, Region
from ldslint.faults.fault import Fault, span_of


def by_cause(faults: list[Fault]) -> list[Fault]:
    groups: list[list[Fault]] = []
    # Within one statement, a race with itself explains its other races.
    for fault in sorted(faults, key=lambda f: (f.rule != "data-race", f.event.index)):
        group = next(
            (g for g in groups if _has_same_cause(g[0], fault) or _is_same_place(g, fault)), None
        )
        if group is None:
            groups.append([fault])
        else:
            group.append(fault)
    return [replace(first, alike=tuple(rest)) for first, *rest in groups]


def _is_same_place(group: list[Fault], fault: Fault) -> bool:
    for member in group:
        if member.key.kind == fault.key.kind and span_of(member.event) == span_of(fault.event):
            return True
        if member.key == fault.key:
            return True
    return False


def _region(fault: Fault) -> Region | None:
    return fault.event.site.region if isinstance(fault.event, Access) else None


def _has_same_cause(first: Fault, fault: Fault) -> bool:
    if first.rule == "data-race" and fault.key.kind == "race":
        statements = {event.stack[-1] for event in (fault.event, fault.other) if event}
        if statements == {first.event.stack[-1]}:
            return True
    if first.rule != fault.rule:
        return False
    if fault.rule in ("missing-barrier", "data-race") and _region(first) is _region(fault):
        # Steps that follow each other with no barrier at all, as in an unrolled reduction.
        if not first.event.intervals.keys().isdisjoint(fault.event.intervals):
            return True
    match fault.rule:
        case "lockstep-assumption" | "vector-rmw-race":
            return _region(first) is _region(fault)
        case "missing-barrier":
            # A barrier just before the first race's later access would order this pair too.
            return (
                fault.other is not None
                and fault.other.index < first.event.index <= fault.event.index
            )
        case "wrong-fence":
            return bool(
                first.culprit and fault.culprit and first.culprit.node is fault.culprit.node
            )
        case "divergent-barrier":
            return first.witness is fault.witness
        case "async-copy":
            return not first.key.spans.isdisjoint(fault.key.spans)
        case "out-of-bounds":
            region = _region(first)
            is_one_statement = first.event.stack[-1] is fault.event.stack[-1]
            is_too_small = region is not None and region.is_argument
            return region is _region(fault) and (is_one_statement or is_too_small)
    return False
