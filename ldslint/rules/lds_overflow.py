"""A kernel that needs more local memory than a work-group can have."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ldslint.base.diagnostics import Diagnostic, Place, Related
from ldslint.rules.rule import Rule

if TYPE_CHECKING:
    from ldslint.analysis.results import KernelAnalysis


def _check(kernel: KernelAnalysis) -> Iterator[Diagnostic]:
    if kernel.trace is None:
        return
    sizes = kernel.trace.known_sizes
    needed = sum(sizes.values())
    for target in kernel.targets:
        limit = target.max_group_bytes
        if needed <= limit or _rests_on_guess(kernel, limit):
            continue
        at_least = "" if needed == kernel.trace.lds_bytes else "at least "
        yield Diagnostic(
            code=RULE.name,
            severity=RULE.severity,
            message=(
                f"`{kernel.name}` needs {at_least}{needed} bytes of local memory, and"
                f" {target.name} gives a work-group {limit}"
            ),
            place=Place.of(kernel.span),
            target=target.name,
            related=tuple(
                Related(Place.of(region.variable.extent.span), f"`{region.name}`: {size} bytes")
                for region, size in sorted(sizes.items(), key=lambda item: -item[1])
            ),
            details={"lds_bytes": needed, "limit": limit},
            help=f"shed {needed - limit} bytes, or name the GPU that it is meant for in `--target`",
        )


def _rests_on_guess(kernel: KernelAnalysis, limit: int) -> bool:
    """Whether the arrays that are the same under every guess would fit."""
    if not kernel.guessed:
        return False
    traces = [trace for trace in (kernel.trace, *kernel.under_other_guesses()) if trace]
    arrays = [{(r.name, size) for r, size in trace.known_sizes.items()} for trace in traces]
    return len(traces) == 1 or sum(size for _, size in set.intersection(*arrays)) <= limit


RULE = Rule(
    name="lds-overflow",
    severity="error",
    summary="a kernel needs more local memory than the target gives a group",
    manual="""\
Such a kernel fails to build or to launch, often only on a smaller GPU than its author's, or only
for some values of a size macro.

```c
__local double cube[ORDER * ORDER * ORDER * 3];   // 98304 bytes with -D ORDER=16
```

The sum covers the local variables that the kernel uses and the local arguments whose size is
stated (`--local-arg`). It is a lower bound, since a compiler may add padding. Sizes that rest on a
guessed macro or type do not count.

## What to do

Make the arrays smaller, use one array for two purposes at different times, or work in several
passes. If the kernel is meant for a GPU with more local memory, name it in `--target`.
""",
    check_kernel=_check,
)
