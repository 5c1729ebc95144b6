"""Which lane hits which bank, as plain data for pictures and messages."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ldslint.costs.addresses import ADDRESS_SPACE, name_of, split_address
from ldslint.costs.labels import Address, address_of
from ldslint.costs.sites import Execution, SiteCost, loop_counts
from ldslint.engine.terms.term import Lanes, Term, is_varying, leaves
from ldslint.engine.terms.valuation import Valuation
from ldslint.engine.trace import Access
from ldslint.hardware.banks import Queues, bank_queues, count_passes
from ldslint.hardware.description import WORD


class BankGrid(NamedTuple):
    """One instruction of one wave. Lane `n` is the work-item numbered `first_item + n`."""

    op: str
    width: int
    banks: int
    wave: int
    first_item: int
    # The row of each loop around it, outermost first, and the iteration, counted from 0.
    iterations: tuple[tuple[int, int], ...]
    values: tuple[tuple[str, int], ...]  # taken for the unknowns in the address
    phases: Sequence[Queues]  # `phases[p][bank][cycle]` are the lanes served then
    degree: int
    cycles: int
    ideal_cycles: int

    @property
    def worst_phase(self) -> Queues:
        return max(self.phases, key=lambda queues: max(map(len, queues.values()), default=0))

    @property
    def worst_bank(self) -> int:
        queues = self.worst_phase
        return max(sorted(queues), key=lambda bank: len(queues[bank]))


_worst_grids: WeakKeyDictionary[SiteCost, dict[bool, BankGrid | None]] = WeakKeyDictionary()


def worst_grid(cost: SiteCost, *, from_formula: bool = False) -> BankGrid | None:
    """None if the compiler drops the access, or if data decides its banks.

    With `from_formula`, the lanes are drawn from the address that `address_text` prints.
    """
    if cost.worst is None:
        return None
    known = _worst_grids.setdefault(cost, {})
    if from_formula not in known:
        grids = _grids(cost, cost.worst, only_worst=True, from_formula=from_formula)
        known[from_formula] = next(grids, None)
    return known[from_formula]


def all_grids(cost: SiteCost) -> Iterator[BankGrid]:
    """Each wave of each traced execution. The tail of a long loop shows its worst iteration."""
    for execution in cost.executions:
        yield from _grids(cost, execution, only_worst=False, from_formula=False)


def address_text(cost: SiteCost) -> str | None:
    """The byte address as a formula, in the worst iteration; None if it is too long to read."""
    return address_of(
        cost.worst.instruction.access if cost.worst else cost.first, cost.algebra
    ).text


def _iterations(access: Access, values: Mapping[Term, int]) -> Iterator[tuple[int, int]]:
    for run, number in access.loops:
        row = run.node.extent.span.location.row
        if number is not None:
            yield row, number
        else:
            yield row, run.unrolled + (values.get(run.counter, 0) if run.counter else 0)


def _drawn(cost: SiteCost, execution: Execution, address: Address, values: Valuation) -> Lanes:
    """The instruction may be one piece of the access, or have begun at a neighbour."""
    from ldslint.costs.drawing import lanes_from

    instruction = execution.instruction
    meanings = {leaf: address.variables.get(leaf, leaf) for leaf in leaves(address.value)}
    lanes = lanes_from(address.value, {u: values.partial(m)[0] for u, m in meanings.items()})
    start = instruction.offset - split_address(instruction.access.address)[0]
    return np.broadcast_to((lanes + start) % ADDRESS_SPACE, cost.launch.items).astype(np.int64)


def _grids(
    cost: SiteCost, execution: Execution, *, only_worst: bool, from_formula: bool
) -> Iterator[BankGrid]:
    instruction, example, target = execution.instruction, execution.cost.example, cost.target
    if example is None:
        return
    op, width, access = instruction.op, instruction.width, instruction.access
    banks = target.banking(op, width).banks
    # The example lacks what only rotates the banks; a picture needs it back.
    shift = instruction.offset // WORD * WORD + sum(
        coefficient * example.values.get(term, 0)
        for term, coefficient in instruction.base
        if not term.varying and coefficient % WORD == 0
    )
    addresses = example.addresses + shift % (WORD * banks)
    address = address_of(access, cost.algebra)
    valuation = Valuation(cost.launch.items, lambda t: example.values.get(t, t.nearest(0)))
    is_plain = instruction.period == 1 and not any(t.varying for t in leaves(access.address))
    if from_formula and is_plain and address.text:
        with suppress(OverflowError):
            addresses = _drawn(cost, execution, address, valuation)
    iterations = tuple(_iterations(access, example.values))
    counters = loop_counts(access)
    shown = {t: t for t in example.values if t not in counters}
    values = tuple(
        (name_of(unknown), int(valuation.partial(meaning)[0]))
        for unknown, meaning in {**address.variables, **shown}.items()
        if not is_varying(meaning)
    )
    passes = count_passes(target, op, width, addresses[None], example.active[None])
    cycles, ideal, degree = (each[0].tolist() for each in passes)
    waves = [wave for wave, taken in enumerate(cycles) if taken]
    if only_worst:
        waves = sorted(waves, key=lambda wave: (-degree[wave], -cycles[wave]))[:1]
    for wave in waves:
        lanes = slice(wave * target.wave, (wave + 1) * target.wave)
        phases = bank_queues(target, op, width, addresses[lanes], example.active[lanes])
        figures = degree[wave], cycles[wave], ideal[wave]
        yield BankGrid(op, width, banks, wave, lanes.start, iterations, values, phases, *figures)
