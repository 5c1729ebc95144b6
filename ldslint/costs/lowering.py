"""Turns the accesses of a trace into the instructions that a target's compiler emits."""

from collections.abc import Iterable, Iterator
from math import gcd
from typing import NamedTuple

from ldslint.costs.addresses import Base
from ldslint.costs.batches import USUAL_UNROLLING, Batch, batches_of
from ldslint.engine.terms.term import leaves
from ldslint.engine.trace import Access, LoopRun, Site, Trace
from ldslint.hardware.description import Target
from ldslint.ir.types import Vector, element_of, scalar_of


class Instruction(NamedTuple):
    access: Access  # the first that it serves
    op: str  # a store of part of a vector may need a load; "matrix" moves a row for each lane
    base: Base
    offset: int
    width: int
    period: int = 1  # it serves this many iterations of the innermost general loop


def lower(trace: Trace, target: Target) -> list[Instruction]:
    instructions: list[Instruction] = []
    for batch in batches_of(trace, target):
        pieces = list(_pieces(batch, target))
        first = batch.members[0][1]
        if target.merges_neighbours and len(pieces) > 1 and not first.volatile:
            pieces = _combined(pieces, _alignment(first.site, batch.base, target))
        instructions += pieces
    if target.merges_neighbours:
        return _once_a_round(_across_iterations(instructions, trace, target), trace)
    return instructions


def _once_a_round(instructions: list[Instruction], trace: Trace) -> list[Instruction]:
    """A load that a loop keeps, though nothing in the loop changes it, serves a whole round."""
    if not any(run.node.keeps_loads for each in trace.accesses for run, _ in each.loops):
        return instructions
    stores = (each for each in trace.accesses if each.site.op != "load")
    changing = {run for event in (*trace.syncs, *stores) for run in event.general_loops}

    def is_kept(access: Access) -> bool:
        return not access.volatile and any(
            run.node.keeps_loads
            and run not in changing
            and run.counter not in leaves(access.address)
            for run in access.general_loops[-1:]
        )

    return [
        each._replace(period=USUAL_UNROLLING)
        if each.op == "load" and is_kept(each.access)
        else each
        for each in instructions
    ]


def element_count(site: Site) -> int:
    """How many elements of the array one work-item moves."""
    return site.type.count if site.form == "elements" and isinstance(site.type, Vector) else 1


def _pieces(batch: Batch, target: Target) -> Iterator[Instruction]:
    by_vector: dict[int, list[Access]] = {}
    for offset, access in batch.members:
        site = access.site
        if site.form == "components":
            by_vector.setdefault(offset, []).append(access)
            continue
        size, width = _size_and_width(site, target)
        op = "matrix" if site.form == "matrix" else site.op
        for start in range(offset, offset + size, width):
            yield Instruction(access, op, batch.base, start, width)
    for offset, accesses in by_vector.items():
        yield from _vector_pieces(accesses, batch.base, offset, target)


def _size_and_width(site: Site, target: Target) -> tuple[int, int]:
    """Width follows the alignment of the pointer's type, so `vloadN` moves single elements."""
    if site.form in ("matrix", "bypass"):
        return site.width, gcd(site.width, target.widest)
    if site.form == "elements":
        return site.width, gcd(site.width // element_count(site), target.widest)
    return site.type.size, gcd(site.type.size, site.type.align, target.widest)


def _vector_pieces(
    accesses: list[Access], base: Base, offset: int, target: Target
) -> list[Instruction]:
    """The instructions for one or more accesses to components of the same vector."""
    first = accesses[0]
    op, vector = first.site.op, first.site.vector
    assert isinstance(vector, Vector)
    size, chunk = scalar_of(vector).size, gcd(vector.size, target.widest)
    # A component that is chosen at run time is costed as the first.
    numbers = sorted({n for access in accesses for n in access.site.components or (0,)})
    step = min(size, chunk)
    starts = [offset + n * size + at for n in numbers for at in range(0, size, step)]

    narrowing = target.component_loads if op == "load" else target.component_stores
    if narrowing == "whole" and first.site.is_update:
        narrowing = target.component_stores
    if narrowing == "parts" or (narrowing == "single" and len(numbers) == 1):
        return _combined([Instruction(first, op, base, at, step) for at in starts], chunk)

    chunks = range(offset, offset + vector.size, chunk)
    needed = [at for at in chunks if any(at <= start < at + chunk for start in starts)]
    if op == "load":
        return [Instruction(first, op, base, at, chunk) for at in needed]
    ops = ("store",) if len(numbers) == vector.count else ("load", "store")
    return [Instruction(first, each, base, at, chunk) for each in ops for at in chunks]


def _alignment(site: Site, base: Iterable[tuple[object, int]], target: Target) -> int:
    """What the compiler can prove. It places declared arrays itself, but not an argument."""
    region = site.region
    is_parameter = region.is_argument and not region.variable.is_sized_by_launch
    start = element_of(region.type).align if is_parameter else target.widest
    return gcd(start, target.widest, *(coefficient for _, coefficient in base))


def _combined(pieces: list[Instruction], alignment: int) -> list[Instruction]:
    """Joins neighbours that fill an aligned block of twice their width, again and again."""
    blocks: dict[tuple[str, int, int], Instruction] = {}
    for piece in pieces:
        blocks.setdefault((piece.op, piece.offset, piece.width), piece)
    width = 1
    while width < alignment:
        for op, offset in [(op, offset) for op, offset, size in blocks if size == width]:
            if offset % (2 * width) == 0 and (op, offset + width, width) in blocks:
                halves = blocks.pop((op, offset, width)), blocks.pop((op, offset + width, width))
                earlier = min(halves, key=lambda half: half.access.index)
                blocks[op, offset, 2 * width] = earlier._replace(offset=offset, width=2 * width)
        width *= 2
    return list(blocks.values())


def _across_iterations(
    instructions: list[Instruction], trace: Trace, target: Target
) -> list[Instruction]:
    """A compiler also unrolls long loops a few times, and then merges their neighbours."""
    with_barriers = {run for sync in trace.syncs for run, _ in sync.loops}
    widened: dict[tuple[Site, LoopRun], int] = {}
    result = []
    for instruction in reversed(instructions):
        access = instruction.access
        run, iteration = access.loops[-1] if access.loops else (None, 0)
        if run is None or run in with_barriers or access.volatile or instruction.op == "atomic":
            result.append(instruction)
        elif iteration is None and (wide := _unrolled(instruction, run, target)):
            widened[access.site, run] = wide.width
            result.append(wide)
        elif (width := widened.get((access.site, run), 0)) > instruction.width:
            # The traced iterations of a loop of unknown length could not be merged one by one.
            if instruction.offset % width == 0:
                result.append(instruction._replace(width=width))
        else:
            result.append(instruction)
    return result[::-1]


def _unrolled(instruction: Instruction, run: LoopRun, target: Target) -> Instruction | None:
    """The wide form of an instruction that walks through memory, one width in each iteration."""
    step = instruction.width
    if (run.counter, step) not in instruction.base:
        return None
    others = [(term, factor) for term, factor in instruction.base if term is not run.counter]
    start = instruction.offset - step * run.unrolled
    width = gcd(_alignment(instruction.access.site, others, target), start)
    if width <= step:
        return None
    return instruction._replace(base=tuple(others), offset=start, width=width, period=width // step)
