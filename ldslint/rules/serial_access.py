"""A long loop over local memory that one work-item runs while the others wait."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ldslint.base.diagnostics import Diagnostic, Place
from ldslint.rules.rule import Rule

if TYPE_CHECKING:
    from ldslint.analysis.results import KernelAnalysis


def _check(kernel: KernelAnalysis) -> Iterator[Diagnostic]:
    from ldslint.costs.serial import serial_loops

    if kernel.trace is None or kernel.guessed:
        return
    for loop in serial_loops(kernel.trace):
        site, item = loop.access.site, kernel.launch.item_id(loop.access.guard.first_item)
        yield Diagnostic(
            code=RULE.name,
            severity=RULE.severity,
            message=(
                f"one work-item of {kernel.launch.items} makes {loop.times} independent"
                f" {site.op}s {'from' if site.op == 'load' else 'to'} `{site.region.name}`"
            ),
            place=Place.of(site.span),
            details={"array": site.region.name, "accesses": loop.times, "work_item": list(item)},
            help=(
                "share the loop: start each work-item at its own id, step by the size of the"
                " group, and keep a barrier between the loop and other uses of the array"
            ),
        )


RULE = Rule(
    name="serial-access",
    severity="note",
    summary="one work-item runs a long loop of local accesses that the group could share",
    manual="""\
A wave takes as long for one active lane as for all of them. So while one work-item runs a loop
alone, the rest of the group waits for work that it could have shared.

```c
if (lid == 0)
    for (int k = 0; k < 8192; k++)
        counters[k] = 0;
```

## What to do

Deal the iterations out among the work-items, and put a barrier after the loop.

```c
for (int k = lid; k < 8192; k += get_local_size(0))
    counters[k] = 0;
```

The note needs a known count of 64 or more, and iterations that do not build on each other: a
running sum or a search gets none.
""",
    check_kernel=_check,
)
