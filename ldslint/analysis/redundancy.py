"""Finds barriers that order nothing, by running the kernel again without each."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from functools import partial

import numpy as np

from ldslint import ir
from ldslint.analysis.scenario import Scenario
from ldslint.analysis.study import Study
from ldslint.base.source import Span
from ldslint.engine.terms.guards import mask_lanes
from ldslint.engine.trace import Access, Region, Trace
from ldslint.faults.proof import Findings
from ldslint.ir.intrinsics import LOCAL_FENCE, Output

_MOST_BARRIERS = 40
_MOST_ACCESSES = 1000  # to global memory in one interval


def redundant_barriers(study: Study, scenario: Scenario) -> list[Span]:
    """Each is tried with the earlier ones already gone, so all can be removed together."""
    trace, shapes = study.trace(scenario), study.shapes.get(scenario.build)
    sizes = shapes.rivals(thoroughly=True) if shapes else []
    scenarios = [scenario, *(replace(scenario, local_size=size) for size in sizes)]
    # A barrier in a function is needed by whoever else calls it, and one in a macro likewise.
    own = [s.node.extent for s in trace.syncs if s.kind == "barrier" and len(s.stack) == 1]
    spans = dict.fromkeys(extent.span for extent in own if _is_only_use(extent.span, trace))
    removed: list[Span] = []
    for span in list(spans)[:_MOST_BARRIERS]:
        without = frozenset([*removed, span])
        if all(
            _is_clean(study.prove(study.run(each, skipped_barriers=without))) for each in scenarios
        ) and not _orders_global(study, scenario, without):
            removed.append(span)
    return removed


def _is_only_use(span: Span, trace: Trace) -> bool:
    """A macro may expand to several barriers, which all have its place."""
    return len({sync.node for sync in trace.syncs if sync.node.extent.span == span}) == 1


def _is_clean(findings: Findings) -> bool:
    return findings.proof is not None and not findings.faults


def _orders_global(study: Study, scenario: Scenario, without: frozenset[Span]) -> bool:
    """Whether a global store newly shares an interval with another global access.

    Buffers may overlap, so any such pair counts. So does a barrier that names only the local
    fence: on real devices it orders global accesses too, and authors rely on that.
    """
    for at_global in (False, True):
        run = partial(study.run, scenario, follows_global=True, divides_at_global=at_global)
        before, after = _unordered(run()), _unordered(run(skipped_barriers=without))
        if before is None or after is None or after - before:
            return True
    return False


def _unordered(trace: Trace) -> set[tuple[object, object]] | None:
    """The pairs of global or atomic accesses that share an interval; None if unknown."""
    if trace.cut_short or trace.gaps or trace.copies:
        return None
    members: dict[tuple[int, Region | None], list[Access]] = defaultdict(list)
    for access in trace.global_accesses:
        for interval in access.intervals:
            members[interval, None].append(access)
    # Atomics do not race, but their order can still decide the result.
    for access in trace.accesses:
        for interval in access.intervals if access.site.op == "atomic" else ():
            members[interval, access.site.region].append(access)
    pairs: set[tuple[object, object]] = set()
    for accesses in members.values():
        if len(accesses) > _MOST_ACCESSES:
            return None
        for write in (a for a in accesses if a.site.op != "load"):
            pairs |= {(_mark(write), _mark(a)) for a in accesses if not _is_own(trace, write, a)}
    calls = (output.node for output in trace.outputs if isinstance(output.node, ir.Builtin))
    writes_image = any(isinstance(call.meaning, Output) for call in calls)
    may_order_it = any(sync.flags not in (0, LOCAL_FENCE) for sync in trace.syncs)
    return None if writes_image and may_order_it else pairs


def _mark(access: Access) -> object:
    iterations = tuple(number for _, number in access.loops)
    return access.site.span, access.site.op, iterations, access.is_echo


def _is_own(trace: Trace, write: Access, other: Access) -> bool:
    """Whether each work-item keeps to its own element in both, even if the buffers are one."""
    known, _, rest = trace.algebra.split(write.address)
    if write.address != other.address or write.site.width != other.site.width or rest != 0:
        return False
    active = mask_lanes(write.guard.mask | other.guard.mask, trace.launch.items)
    return bool((np.diff(np.sort(trace.algebra.lanes(known)[active])) >= write.site.width).all())
