"""An access through a cast pointer whose address does not suit the pointer's type."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from ldslint.base.diagnostics import Diagnostic
from ldslint.engine.terms.algebra import content
from ldslint.engine.trace import Access, Region, Trace
from ldslint.faults.fault import Fault, Witness
from ldslint.faults.query import Party, Query
from ldslint.faults.solver import Question, Reach, Solver
from ldslint.faults.witnesses import WitnessSearch
from ldslint.rules.causes import Cause
from ldslint.rules.rule import FaultRule, Rule
from ldslint.rules.witness_text import diagnostic, item, verb

if TYPE_CHECKING:
    from ldslint.analysis.results import KernelAnalysis

_MISALIGNED = "misaligned"
_MOST_TRIES = 4  # for one site


def _seek(solver: Solver) -> Iterator[Fault]:
    trace = solver.trace
    needs = {site: site.alignment for site in trace.sites}
    tries = dict.fromkeys(needs, 0)
    undeclared: dict[Region, Fault] = {}
    for access in trace.accesses:
        site = access.site
        align, offset = needs[site]
        if align == 1 or tries[site] >= _MOST_TRIES:
            continue
        if content(trace.algebra.add(access.address, -offset)) % align:
            tries[site] += 1
            if witness := WitnessSearch(solver, _question(access)).find():
                tries[site] = _MOST_TRIES
                yield Fault(_MISALIGNED, trace, access, witness)
        if site.region not in undeclared and (other := _may_push(trace, site.region, align)):
            condition = f"when the compiler places it after `{other.name}`"
            witness = Witness((access.guard.first_item,), condition=condition)
            undeclared[site.region] = Fault(_MISALIGNED, trace, access, witness)
    yield from undeclared.values()


def _question(access: Access) -> Question:
    align, offset = access.site.alignment

    def is_off(query: Query, parties: list[Party]) -> list[str]:
        return [
            f"(distinct {offset % align} (mod {query.value(access.address, parties[0])} {align}))"
        ]

    return Question(
        (Reach(access.guard, access.address, access.site.width, access.site.region),), is_off
    )


def _may_push(trace: Trace, region: Region, align: int) -> Region | None:
    """Another object whose size could push this one off an alignment that it does not declare."""
    if region.is_argument or (region.variable.align or region.type.align) >= align:
        return None
    others = (each for each in trace.regions if each is not region and not each.is_argument)
    pushing = [each for each in others if (each.size or 0) % align]
    return next((each for each in pushing if each in trace.regions_in_use), None)


def _describe(kernel: KernelAnalysis, cause: Cause) -> Diagnostic:
    fault = cause.fault
    assert isinstance(fault.event, Access)
    site = fault.event.site
    align, offset = site.alignment
    if fault.witness.byte is None:
        message = (
            f"`{site.region.name}` is not declared with the alignment of {align} bytes "
            "that this access needs, and is misaligned"
        )
        found = diagnostic(cause, message, f"declare it with `__attribute__((aligned({align})))`")
    else:
        message = (
            f"work-item {item(fault)} {verb(fault.event)} `{site.region.name}` at byte "
            f"{fault.witness.byte - offset} through a pointer that needs a multiple of {align}"
        )
        advice = f"keep each row or part at a multiple of {align} bytes, or move single elements"
        found = diagnostic(cause, message, advice)
    return replace(found, details={**found.details, "alignment": align})


RULE = Rule(
    name="misaligned-access",
    severity="error",
    summary="an access through a cast pointer is not aligned for the pointer's type",
    manual="""\
A compiler takes a `float4 *` to point at a multiple of 16 bytes, and emits one wide instruction.
At any other address, an NVIDIA GPU aborts the kernel, and others may touch the wrong bytes.

```c
__local float tile[16][66];
((__local float4 *)tile[y])[x] = v;   // odd rows start 8 bytes off
```

It is a warning where the offsets are right, but the array does not declare the alignment and the
size of another local object could push it off.

## What to do

Pad rows by whole vectors, and declare the array with `__attribute__((aligned(16)))`. Or use
`vload4` and `vstore4`, which need only the alignment of one element.
""",
    faults=FaultRule(
        _MISALIGNED,
        _describe,
        same_cause=lambda a, b: a.is_on_array_of(b) and a.shares_statement(b),
        same_family=Fault.is_on_array_of,
        seek=_seek,
    ),
)
