"""A value that nobody stored, and that matters."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ldslint.base.diagnostics import Diagnostic
from ldslint.faults.fault import UNSTORED, Fault
from ldslint.rules.causes import Cause
from ldslint.rules.rule import FaultRule, Rule
from ldslint.rules.witness_text import diagnostic, element, item

if TYPE_CHECKING:
    from ldslint.analysis.results import KernelAnalysis


def _describe(kernel: KernelAnalysis, cause: Cause) -> Diagnostic:
    fault = cause.fault
    message = f"work-item {item(fault)} uses `{element(fault)}`, which no work-item has stored"
    return diagnostic(cause, message, "store a neutral value there first")


def _is_same_gap(a: Fault, b: Fault) -> bool:
    return a.is_on_array_of(b) and (a.shares_statement(b) or a.witness.byte == b.witness.byte)


RULE = Rule(
    name="uninitialized-read",
    severity="warning",
    summary="a value that no work-item stored can change a store, an address or a barrier",
    manual="""\
Local memory is not cleared. It starts with whatever an earlier group or kernel left in it.

```c
if (gid < n) window[lid] = in[gid];
barrier(CLK_LOCAL_MEM_FENCE);
if (gid < n) out[gid] = window[lid] + window[lid + 1];   // the last one reads past the data
```

The value is followed through arithmetic and through local memory. A read whose value is dropped,
such as that of padding or of the unused half of a reduction, is no finding. The finding stands
where the value is first read.

## What to do

Store a neutral value in the slots that have no data, before the barrier.
""",
    faults=FaultRule(UNSTORED, _describe, same_cause=_is_same_gap),
)
