"""A barrier that orders nothing."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ldslint.base.diagnostics import Diagnostic, Place
from ldslint.rules.rule import Rule

if TYPE_CHECKING:
    from ldslint.analysis.results import KernelAnalysis


def _check(kernel: KernelAnalysis) -> Iterator[Diagnostic]:
    for span in kernel.redundant_barriers:
        message = "this barrier orders nothing, in local or global memory"
        yield Diagnostic(RULE.name, RULE.severity, message, Place.of(span), help="remove it")


RULE = Rule(
    name="redundant-barrier",
    severity="note",
    summary="a barrier provably orders nothing, in local or global memory",
    manual="""\
ldslint takes the barrier out and proves the kernel again. The barrier is kept if it alone separates
a global store from another work-item's global access, or one local atomic from another. Each
barrier is tried with the earlier redundant ones gone, so all that are reported can be removed
together.

```c
a[lid] = in[gid];
barrier(CLK_LOCAL_MEM_FENCE);   // each work-item reads only its own slot
out[gid] = a[lid];
```

Only proved kernels are looked at, and only the barriers in the kernel's own body: one in a function
may serve other callers. The result holds for the work-group size shown and the macros given.

## What to do

Remove it, unless it is there to keep wavefronts together for speed.
""",
    check_kernel=_check,
    on_by_default=False,
    needs="redundancy",
)
