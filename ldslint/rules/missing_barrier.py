"""Two accesses that a barrier could order, and none does."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ldslint.base.diagnostics import Diagnostic
from ldslint.faults.fault import RACE, Fault
from ldslint.rules.causes import Cause
from ldslint.rules.rule import FaultRule, Rule
from ldslint.rules.witness_text import barrier_for, collision, diagnostic

if TYPE_CHECKING:
    from ldslint.analysis.results import KernelAnalysis


def _describe(kernel: KernelAnalysis, cause: Cause) -> Diagnostic:
    fault = cause.fault
    later, earlier = fault.event, fault.other
    assert earlier is not None
    shared = [(a, b) for a, b in zip(earlier.loops, later.loops, strict=False) if a[0] is b[0]]
    notes = []
    if any(a != b for a, b in shared) or earlier.is_echo != later.is_echo:
        notes.append("the other access belongs to an earlier iteration of the loop")
    advice = f"put `{barrier_for(kernel, fault)}` between them, where the whole group reaches it"
    if fault.loses_update:
        advice = "both update it, which no barrier puts in turn; use an atomic function"
    return diagnostic(cause, f"{collision(fault)}, with no barrier between", advice, *notes)


def _shares_barrier(first: Fault, race: Fault) -> bool:
    """Whether a barrier just before the first race's later access would order this pair too."""
    return race.other is not None and race.other.index < first.event.index <= race.event.index


RULE = Rule(
    name="missing-barrier",
    severity="error",
    summary="two work-items touch the same bytes, one writes, and no barrier orders them",
    manual="""\
Between two barriers, the work-items of a group run in any order. If one writes bytes that another
reads or writes, the result depends on that order. This holds within one wavefront too, since the
compiler may move or drop the accesses.

```c
tile[lid] = in[gid];
out[gid] = tile[63 - lid];   // may run before work-item 63 - lid has stored
```

More often the barrier after the store is there, and the one after the load is missing: the next
round of a loop, or a second call, overwrites a buffer that slower work-items are still reading.

The finding stands at the later access, with the earlier one beside it. All pairs that one barrier
would order are one finding.

## What to do

Put `barrier(CLK_LOCAL_MEM_FENCE)` between the two accesses, at a place that the whole group
reaches, or take two buffers in turn.
""",
    faults=FaultRule(
        RACE,
        _describe,
        same_cause=lambda a, b: a.is_on_array_of(b) and _shares_barrier(a, b),
        same_family=lambda a, b: _shares_barrier(a, b) or a.shares_interval(b),
    ),
    fixed_by="order",
)
