"""Local memory that leaves room for few waves."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ldslint.base.diagnostics import Diagnostic, Place
from ldslint.base.settings import shape_text
from ldslint.costs.wording import idle_hardware
from ldslint.hardware.occupancy import occupancy
from ldslint.rules.rule import Rule

if TYPE_CHECKING:
    from ldslint.analysis.results import KernelAnalysis


def _check(kernel: KernelAnalysis) -> Iterator[Diagnostic]:
    size = kernel.trace.lds_bytes if kernel.trace else None
    if not size:
        return
    for target in kernel.targets:
        found = occupancy(target, kernel.launch.items, size, kernel.settings.registers)
        if found is None or not found.is_low or kernel.guessed:
            continue
        inferred = " (inferred)" if kernel.local_size_from == "inferred" else ""
        idle = idle_hardware(found)
        yield Diagnostic(
            code=RULE.name,
            severity=RULE.severity,
            message=(
                f"{size} bytes of local memory for a group of"
                f" {shape_text(kernel.launch.local_size)}{inferred} leave room for {found.waves}"
                f" of a {target.unit}'s {found.max_waves} waves"
            ),
            place=Place.of(kernel.span),
            target=target.name,
            details={
                "lds_bytes": size,
                "groups_per_unit": found.groups,
                "waves_per_unit": found.waves,
                "max_waves_per_unit": found.max_waves,
                "bytes_to_shed": found.bytes_to_shed,
            },
            notes=(idle,) if idle else (),
            help=(
                f"{found.bytes_to_shed} bytes fewer make room for one more group; or share the"
                " memory among more work-items"
            ),
        )


RULE = Rule(
    name="low-occupancy",
    severity="note",
    summary="local memory holds resident waves to a quarter of the target's most, or fewer",
    manual="""\
A compute unit hides the latency of memory by switching between waves, and it takes in another
work-group only while it has local memory to spare. So a small group that needs much memory leaves
most of the unit idle.

```c
// 8 work-items: two groups fill the 64 KiB of a compute unit, which could hold 40 waves.
__local uint slabs[8 * 1024];
```

## What to do

Use less local memory, or share it among more work-items. `ldslint occupancy` says what limits
the groups, and how many bytes fewer would make room for another.

No note is given when the size rests on a guessed macro, or on a local argument whose size nobody
stated (`--local-arg`). Registers count only when `--registers` gives them.
""",
    check_kernel=_check,
)
