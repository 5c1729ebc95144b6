"""A statement that races with itself."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ldslint.base.diagnostics import Diagnostic
from ldslint.engine.trace import Access
from ldslint.faults.fault import RACE, Fault
from ldslint.rules.causes import Cause
from ldslint.rules.rule import FaultRule, Rule
from ldslint.rules.witness_text import collision, diagnostic

if TYPE_CHECKING:
    from ldslint.analysis.results import KernelAnalysis


def _describe(kernel: KernelAnalysis, cause: Cause) -> Diagnostic:
    fault = cause.fault
    assert isinstance(fault.event, Access) and isinstance(fault.other, Access)
    if fault.event.address != fault.other.address:
        advice = "read into a private variable, pass a barrier, then write"
    elif fault.event.site.is_update or fault.event.site.op != fault.other.site.op:
        advice = "use an atomic function, or give each work-item an element of its own"
    else:
        advice = "let one work-item store it, or give each an element of its own"
    return diagnostic(cause, f"this statement races with itself: {collision(fault)}", advice)


RULE = Rule(
    name="data-race",
    severity="error",
    summary="a statement races with itself, so no barrier between statements helps",
    manual="""\
The work-items of a group execute one statement in any order, and a read, a change and a write are
separate steps. If they meet at one element, an update is lost or a stale value is used.

```c
sum += x;              // every work-item reads and writes `sum`
hist[key]++;           // two work-items with one key lose a count
a[i] += a[i - d];      // a neighbour overwrites a[i - d] meanwhile
```

It is no race if many work-items store one value and read it back, or if both accesses are atomic.
A store to a position that comes from data (`out[rank] = x`) gets no finding, since such positions
are usually distinct; the kernel is then undecided.

## What to do

Use an atomic function, or give each work-item an element of its own. Where the statement reads a
neighbour's element, read it into a private variable, pass a barrier, and then write.
""",
    faults=FaultRule(
        RACE,
        _describe,
        claims=lambda race: race.is_self_race,
        specificity=1,
        same_family=Fault.shares_interval,
    ),
    fixed_by="order",
)
