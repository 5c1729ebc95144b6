"""Finds the accesses that a compiler may treat as one, and those that it leaves out."""

from dataclasses import dataclass, field
from heapq import merge

from ldslint.costs.addresses import Base, split_address
from ldslint.engine.footprints import pieces
from ldslint.engine.terms.guards import Guard
from ldslint.engine.trace import Access, Event, LoopRun, Region, Trace
from ldslint.hardware.description import Target

USUAL_UNROLLING = 4  # the iterations that a compiler joins into one round of a long loop


@dataclass(eq=False, slots=True, repr=False)
class Batch:
    """Loads, or stores, at constant offsets from one base, with nothing in between to stop them."""

    base: Base
    members: list[tuple[int, Access]]  # each with its offset


@dataclass(repr=False)
class _Window:
    """What the compiler knows of one region since the last barrier."""

    open: dict[str, dict[tuple[Base, Guard], Batch]] = field(
        default_factory=lambda: {"load": {}, "store": {}}
    )
    # Bytes whose value is in a register, and for which work-items.
    held: dict[Base, dict[int, Guard]] = field(default_factory=dict)

    def holds(self, base: Base, touched: list[int], guard: Guard) -> bool:
        held = self.held.get(base, {})
        return all(byte in held and held[byte].covers(guard) for byte in touched)

    def close_for(self, op: str, key: tuple[Base, Guard]) -> None:
        """Nothing moves across an access that may overlap it, unless both are loads."""
        for other in ("load", "store") if op == "store" else ("store",):
            self.open[other] = {key: self.open[other][key]} if key in self.open[other] else {}
        if op == "store":
            base, _ = key
            self.held = {base: self.held.get(base, {})}


def batches_of(trace: Trace, target: Target) -> list[Batch]:
    batches: list[Batch] = []
    windows: dict[Region, _Window] = {}
    rounds: list[tuple[LoopRun, int | None]] = []
    for event in merge(trace.accesses, trace.syncs, key=lambda event: event.index):
        before, rounds = rounds, _rounds_of(event)
        if not isinstance(event, Access) or rounds != before:
            windows.clear()
        if isinstance(event, Access) and not event.is_echo:
            batches += filter(None, [_place(event, target, windows)])
    return batches


def _rounds_of(event: Event) -> list[tuple[LoopRun, int | None]]:
    """Of the loops that keep their loads, once the compiler has unrolled them."""
    return [(run, n and n // USUAL_UNROLLING) for run, n in event.loops if run.node.keeps_loads]


def _place(access: Access, target: Target, windows: dict[Region, _Window]) -> Batch | None:
    """The batch that the access begins, unless it joins one or is left out."""
    site = access.site
    offset, base = split_address(access.address)
    alone = Batch(base, [(offset, access)])
    is_whole = site.form != "components"
    is_fixed = access.volatile or site.op == "atomic" or site.form in ("matrix", "bypass")
    if is_fixed or (is_whole and not target.merges_neighbours):
        if site.op != "load" or access.volatile:
            windows.pop(site.region, None)
        return alone

    window = windows.get(site.region) or windows.setdefault(site.region, _Window())
    touched = _bytes_of(access, offset) if target.merges_neighbours else []
    if site.op == "load" and touched and window.holds(base, touched, access.guard):
        return None
    key = base, access.guard
    window.close_for(site.op, key)
    window.held.setdefault(base, {}).update(dict.fromkeys(touched, access.guard))
    batch = window.open[site.op].setdefault(key, alone)
    if batch is alone:
        return alone
    batch.members += alone.members
    return None


def _bytes_of(access: Access, offset: int) -> list[int]:
    """Those that it surely touches: none, if a component is chosen at run time."""
    if access.site.vector is not None and not access.site.components:
        return []
    touched: list[int] = []
    for start, length in pieces(access):
        touched += range(offset + start, offset + start + length)
    return touched
