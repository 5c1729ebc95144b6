"""What keeps a kernel from being proved."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ldslint.base.diagnostics import Diagnostic, Place, Related
from ldslint.faults.fault import Doubt, span_of
from ldslint.rules.causes import rule_of
from ldslint.rules.rule import Rule

if TYPE_CHECKING:
    from ldslint.analysis.results import KernelAnalysis


def _check(kernel: KernelAnalysis) -> Iterator[Diagnostic]:
    findings = kernel.findings
    doubts = [*findings.doubts, *kernel.doubts_on_bounds]
    doubts += [
        Doubt(span_of(f.event), f"{rule_of(f).name} shows {words}")
        for f, words in findings.unsettled
    ]
    told = {span for fault in findings.faults for span in fault.key.spans}
    for doubt in doubts:
        if doubt.span not in told:
            told.add(doubt.span)
            yield _diagnostic(doubt)


def _diagnostic(doubt: Doubt) -> Diagnostic:
    message, advice = doubt.message, ""
    if condition := doubt.safe_if:
        message += f"; it is safe if {condition}"
        advice = f"if the host sees to that, add `// ldslint: assume {condition}`"
    other = [doubt.other] if doubt.other and doubt.other != doubt.span else []
    return Diagnostic(
        code=RULE.name,
        severity=RULE.severity,
        message=message,
        place=Place.of(doubt.span),
        related=tuple(Related(Place.of(span), "the other access") for span in other),
        details={"safe_if": condition},
        help=advice,
    )


RULE = Rule(
    name="unproved",
    severity="warning",
    summary="an access is neither shown faulty nor proved safe",
    manual="""\
This rule lists each reason why a kernel is undecided, and each access that is not proved to stay
inside its object. If the kernel is proved under a simple condition on its arguments, the message
gives it.

```c
tile[y * pitch + x] = in[gid];   // safe if pitch >= 16
```

## What to do

If the host guarantees the condition, state it, and the proof will use it:
`// ldslint: assume pitch >= 16`.
""",
    check_kernel=_check,
    on_by_default=False,
    needs="conditions",
)
