"""A barrier or a collective call that the group does not reach together."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from ldslint.base.diagnostics import Diagnostic
from ldslint.engine.trace import Sync
from ldslint.faults.fault import DIVERGENCE, EARLY_RETURN
from ldslint.rules.causes import Cause
from ldslint.rules.rule import FaultRule, Rule
from ldslint.rules.witness_text import diagnostic, item

if TYPE_CHECKING:
    from ldslint.analysis.results import KernelAnalysis


def _describe(kernel: KernelAnalysis, cause: Cause) -> Diagnostic:
    fault = cause.fault
    assert isinstance(fault.event, Sync)
    name, first, second = fault.event.node.name, item(fault), item(fault, 1)
    if fault.other is not None:
        message = f"work-items {first} and {second} pass different arguments to this `{name}`"
        return diagnostic(cause, message, "pass values that the whole group shares")
    if fault.kind == EARLY_RETURN:
        message = f"work-item {second} has returned when work-item {first} reaches this `{name}`"
        advice = "the barrier does not wait for it; see that nobody needs what it would have stored"
        return replace(diagnostic(cause, message, advice), severity="note")
    often = " as often" if any(number != 0 for _, number in fault.event.loops) else ""
    message = f"work-item {first} reaches this `{name}` and work-item {second} does not{often}"
    advice = "let the whole group reach it, and guard the work around it instead"
    return diagnostic(cause, message, advice)


RULE = Rule(
    name="divergent-barrier",
    severity="error",
    summary="only part of a group reaches a barrier or a work-group function",
    manual="""\
Every work-item of a group must reach the same barrier, equally often and with the same flags.
That holds for `async_work_group_copy`, `wait_group_events` and the `work_group_` functions too,
and within a sub-group for `sub_group_barrier` and the sub-group's reductions, scans and broadcasts.
Otherwise the kernel may hang, or go on with nothing ordered.

```c
if (get_global_id(0) >= n) return;   // in the last group, some leave
barrier(CLK_LOCAL_MEM_FENCE);
```

Branches on arguments, group ids, and values that all read from one address are the same for the
whole group, and are fine.

In CUDA and HIP, a barrier does not wait for threads that have returned. There this example is only
a note, and the kernel can be proved. Reading what they left unstored is an `uninitialized-read`.

## What to do

Move the barrier out of the branch, and guard the work in place of the barrier. If the host always
launches whole groups, say so: `// ldslint: full-groups`.
""",
    faults=FaultRule(
        DIVERGENCE,
        _describe,
        same_cause=lambda a, b: a.witness is b.witness or a.kind == EARLY_RETURN,
        lesser_kind=EARLY_RETURN,
    ),
)
