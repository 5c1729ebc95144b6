"""Code that is right only while a wavefront moves in lockstep."""

from __future__ import annotations

from dataclasses import replace
from string import digits
from typing import TYPE_CHECKING

from ldslint.base.diagnostics import Diagnostic
from ldslint.faults.fault import RACE, Fault
from ldslint.hardware.targets import all_targets
from ldslint.rules.causes import Cause
from ldslint.rules.rule import FaultRule, Rule
from ldslint.rules.witness_text import collision, diagnostic

if TYPE_CHECKING:
    from ldslint.analysis.results import KernelAnalysis


def _shortest_run(one: int, other: int) -> int:
    """The length of the shortest aligned run of work-items that holds both."""
    return 1 << (one ^ other).bit_length()


def _describe(kernel: KernelAnalysis, cause: Cause) -> Diagnostic:
    fault = cause.fault
    pairs = [each.witness.items for each in cause.members]
    width = max(_shortest_run(*pair) for pair in pairs)
    broken = [t.name for t in all_targets() if t.wave < width or not t.lockstep]
    broken.sort(key=lambda name: (name.rstrip(digits), len(name)))  # sm_90 comes before sm_100
    advice = "put barriers between the steps; a group of one wavefront pays nothing for them"
    if barrier := kernel.words.sub_group_barrier:
        advice = f"put `{barrier}()` between the steps, where the whole wavefront reaches it"
    found = diagnostic(
        cause,
        f"only lockstep execution keeps this from a race: {collision(fault)}",
        advice,
        f"it needs at least {width} work-items in lockstep, so it breaks on {', '.join(broken)}",
    )
    return replace(found, details={**found.details, "breaks_on": broken})


RULE = Rule(
    name="lockstep-assumption",
    severity="warning",
    summary="a race stays within one wavefront of 64, and only lockstep execution hides it",
    manual="""\
With `volatile` or a fence in place of barriers, code is right only on a device that runs the
work-items concerned as one wavefront, in lockstep. OpenCL does not promise that. It fails on
narrower wavefronts, and on NVIDIA GPUs from `sm_70` on, which schedule work-items independently.

```c
if (lid < 32) v[lid] += v[lid + 32];   // v is volatile
if (lid < 16) v[lid] += v[lid + 16];
```

In CUDA and HIP, any race that stays within one warp of the target is such a finding, with
`volatile` or without. Updates of one address are still a `data-race`.

There is one finding for each array. `details.breaks_on` lists the targets on which the pairs that
were found lie in different wavefronts or are not kept in step.

## What to do

Put barriers between the steps: compilers drop those that a group of one wavefront does not need.
Or use `sub_group_barrier`, which orders its own sub-group only, or a `sub_group_reduce` function.
In CUDA and HIP, use `__syncwarp()`; a shuffle or a vote orders no memory.

If the kernel only ever runs on devices that keep step, say so: `// ldslint: lockstep=32`.
""",
    faults=FaultRule(
        RACE,
        _describe,
        claims=lambda race: race.needs_lockstep,
        specificity=3,
        same_cause=Fault.shares_interval,
        same_family=Fault.is_on_array_of,
    ),
    fixed_by="order",
)
