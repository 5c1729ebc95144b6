"""An access that takes more passes through the banks than it needs."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ldslint.base.diagnostics import Diagnostic, Place
from ldslint.base.prose import abridged, percent_text
from ldslint.base.settings import shape_text
from ldslint.costs.wording import VERBS, assumed_figure
from ldslint.rules.phrases import item_text
from ldslint.rules.rule import Rule

if TYPE_CHECKING:
    from ldslint.analysis.conflicts import Conflict
    from ldslint.analysis.results import KernelAnalysis

_NAMED_ITEMS = 3


def _check(kernel: KernelAnalysis) -> Iterator[Diagnostic]:
    from ldslint.analysis.conflicts import conflicts_in

    for target in kernel.targets:
        for conflict in conflicts_in(kernel, target):
            yield _diagnostic(conflict, kernel)


def _diagnostic(conflict: Conflict, kernel: KernelAnalysis) -> Diagnostic:
    cost = conflict.cost
    address, assumed = conflict.address, assumed_figure(cost)
    settings, array_share = kernel.settings, conflict.array_share
    is_small = array_share is not None and 100 * array_share < settings.min_share
    is_minor = is_small or conflict.degree < settings.min_degree
    wastes = _waste(conflict), _array_waste(conflict, settings.min_share)
    notes = [*_evidence(conflict), *filter(None, (*wastes, assumed))]
    details: dict[str, Any] = {
        "degree": conflict.degree,
        "array": cost.site.region.name,
        "op": cost.site.op,
        "address": address,
        "wasted_cycles": conflict.wasted_cycles,
        "share": _rounded(conflict.share),
        "array_share": _rounded(array_share),
        "estimated": not conflict.is_counted,
        "assumed": assumed is not None,
        "bank": conflict.grid.worst_bank,
        "work_items": _colliding(conflict),
    }
    if conflict.pitches:
        details["pitch"] = {"name": conflict.pitches.name, "degrees": [*conflict.pitches.degrees]}
    if conflict.rests_on_guess:
        details["guessed"] = list(kernel.guessed)
    return Diagnostic(
        code=RULE.name,
        severity="note" if is_minor or conflict.pitches or conflict.rests_on_guess else "warning",
        message=_message(conflict, kernel),
        place=Place.of(cost.site.span),
        target=cost.target.name,
        details=details,
        label=f"byte address {address}" if address else "",
        notes=tuple(notes),
        help=_help(conflict),
    )


def _message(conflict: Conflict, kernel: KernelAnalysis) -> str:
    site, degree = conflict.cost.site, conflict.degree
    hedge = "about" if conflict.is_sliced else "up to"
    taken = degree if conflict.is_certain else f"{hedge} {degree}"
    message = f"{VERBS[site.op]} `{site.region.name}` takes {taken} cycles where 1 would do"
    if conflict.pitches:
        message += f", when {conflict.pitches.condition(degree)}"
    elif conflict.is_sliced:
        message += ", as data picks a word of each work-item's own slice"
    elif not conflict.is_certain:
        message += ", because the data chooses the word but not the bank"
    if kernel.local_size_from == "inferred":
        message += f", in a group of {shape_text(kernel.launch.local_size)}"
    if conflict.rests_on_guess:
        message += f", with the guess for {', '.join(f'`{name}`' for name in kernel.guessed)}"
    return message


def _colliding(conflict: Conflict) -> list[list[int]]:
    """One work-item for each turn at the fullest bank."""
    grid, launch = conflict.grid, conflict.cost.launch
    turns = grid.worst_phase[grid.worst_bank]
    return [list(launch.item_id(grid.first_item + lanes[0])) for lanes in turns]


def _evidence(conflict: Conflict) -> list[str]:
    if conflict.pitches:
        return conflict.pitches.lines()[1:]
    names = [item_text(ids, conflict.cost.launch.local_size) for ids in _colliding(conflict)]
    verb = {"load": "read", "store": "write", "atomic": "update"}[conflict.cost.site.op]
    words = "different words of" if conflict.is_certain else "words of"
    who = abridged(names, _NAMED_ITEMS)
    notes = [f"work-items {who} {verb} {words} bank {conflict.grid.worst_bank}"]
    if conflict.is_sliced:
        notes = [f"an estimate for uniform data; in one draw, {notes[0]}"]
    if conflict.grid.width != conflict.cost.site.width:
        notes.append(f"the compiler makes {conflict.grid.width}-byte accesses of it")
    return notes


def _rounded(share: float | None) -> float | None:
    return None if share is None else round(share, 3)


def _waste(conflict: Conflict) -> str | None:
    if conflict.share is None:
        return None
    percent = percent_text(conflict.share)
    if conflict.loop:
        row = conflict.loop.extent.span.location.row
        return f"it wastes {percent} of the local-memory cycles in the loop at line {row}"
    if conflict.outweighed_by:
        loop, argument = conflict.outweighed_by
        return (
            f"it wastes {percent} of the local-memory cycles if `{argument}` is large, since the"
            f" loop at line {loop.extent.span.location.row} grows with it; `--arg` states it"
        )
    if not conflict.is_counted:
        return f"it wastes an estimated {percent} of a group's local-memory cycles"
    return (
        f"it wastes {conflict.wasted_cycles} of a group's {conflict.kernel_cycles} local-memory"
        f" cycles ({percent})"
    )


def _array_waste(conflict: Conflict, min_share: float) -> str | None:
    """Why a conflict that is small by itself is not taken for small."""
    own, whole = conflict.share, conflict.array_share
    if own is None or whole is None or not 100 * own < min_share <= 100 * whole:
        return None
    return f"all the conflicts of `{conflict.cost.site.region.name}` waste {percent_text(whole)}"


def _help(conflict: Conflict) -> str:
    """It names no layout: only one that was costed on all the array's accesses may be named."""
    if conflict.pitches and (best := conflict.pitches.advice):
        return f"have the host see to it that {best}; `--arg` states the value"
    if conflict.is_sliced:
        return "interleave the slices, so that each work-item keeps to one bank"
    if not conflict.is_certain:
        return "lay the array out so that different indexes fall in different banks"
    return "let neighbouring work-items touch neighbouring elements"


RULE = Rule(
    name="bank-conflict",
    severity="warning",
    summary="an access needs more cycles than its target's conflict-free pattern",
    manual="""\
Local memory is spread over banks, word by word, and a bank serves one word in a cycle. When
work-items that are served together ask one bank for different words, they take turns. The
*degree* is the length of the longest queue.

```c
__local float tile[16][16];
out[i] = tile[get_local_id(0)][get_local_id(1)];   // 8-way on gcn
```

## What to do

Let neighbouring work-items touch neighbouring elements. Where they must walk down a column, pad
the rows or swizzle the column, in the declaration and in every index. Keep a struct's fields in
separate arrays. `ldslint explain FILE:LINE` shows which lane hits which bank.

## When it is a note

- The degree is below `--min-degree`, which is 3 by default: 2-way conflicts cost 1 to 14% where
  they were measured.
- Its array wastes under `--min-share` of the kernel's local-memory cycles. That is 5% by default,
  and 0 where `--min-degree` is set. A conflict in a loop of unknown length is compared with that
  loop alone, and one outside a loop that grows with an argument counts as small.
- A row pitch is an argument. The note lists the values that conflict.
- The degree changes with a macro or a type that had to be guessed. Sizes are tried larger, smaller
  and odd.

## What is not reported

There is no finding where work-items read one word or update it atomically, or where the target's
compiler merges accesses into one without a conflict.

A table that is indexed by data gets none either, with two exceptions. One is a layout that decides
the bank whatever the data is, as in `a[key * 32]`. The other is a slice for each work-item, as in
`a[lid * 64 + key]`. Its cost is estimated for uniform data, and its cure is to interleave the
slices.
""",
    check_kernel=_check,
    fixed_by="layout",
)
