"""Which values of a row pitch conflict, where the host chooses it."""

from collections.abc import Sequence
from math import gcd
from typing import NamedTuple

import numpy as np

from ldslint.base.prose import series
from ldslint.costs.addresses import ADDRESS_SPACE, depends_on, is_linear, name_of, row_bytes
from ldslint.costs.sites import Execution, SiteCost
from ldslint.engine.terms.guards import mask_lanes
from ldslint.engine.terms.term import ARGUMENT, MISSING, Lanes, Term, leaves
from ldslint.engine.terms.valuation import Valuation
from ldslint.hardware.banks import Passes, count_passes
from ldslint.hardware.description import WORD
from ldslint.ir.types import element_of

_MOST_LISTED = 8
_PERIODS_SKIPPED = 1024  # the pitches tried are large, so that no two rows overlap


class Pitches(NamedTuple):
    name: str
    degrees: tuple[int, ...]  # by the pitch modulo their number; 0 if it misaligns an access
    best: tuple[int, ...]  # the remainders with which the whole array takes the fewest cycles

    def condition(self, degree: int) -> str:
        """Such as `pitch % 32 is 0`."""
        return self._condition([n for n, each in enumerate(self.degrees) if each == degree])

    @property
    def advice(self) -> str | None:
        """None if no pitch suits the array better than the worst for this access."""
        if any(self.degrees[n] == max(self.degrees) for n in self.best):
            return None
        return self._condition(self.best)

    def _condition(self, numbers: Sequence[int]) -> str:
        remainders = list(map(str, numbers))
        period = len(self.degrees)
        others = [str(n) for n in range(period) if str(n) not in remainders]
        if period % 2 == 0 and remainders == [str(n) for n in range(1, period, 2)]:
            return f"`{self.name}` is odd"
        if len(others) < len(remainders) and len(others) <= _MOST_LISTED:
            return f"`{self.name} % {period}` is not {_either(others)}"
        return f"`{self.name} % {period}` is {_either(remainders)}"

    def lines(self) -> list[str]:
        worst_first = sorted(set(self.degrees), reverse=True)
        return [f"{_outcome(degree)} when {self.condition(degree)}" for degree in worst_first]


class PaddedPitch(NamedTuple):
    """Rows of `factor * name` elements, with `extra` more. `degree` is the worst that is left."""

    name: str
    factor: int
    extra: int
    degree: int


def pitches_of(cost: SiteCost) -> Pitches | None:
    """None unless one argument decides the degree, as a factor of the work-item's row."""
    worst = cost.worst
    if cost.degree or worst is None or worst.cost.example is None or worst.cost.is_keyed:
        return None
    if cost.site.form == "bypass":
        return None
    if (pitch := _pitch_in(worst)) is None:
        return None
    users = [each for each in cost.neighbours if each.worst and _moves(each.worst, pitch)]
    values = _values_to_try(users, pitch)
    period = len(values)
    cycles, is_aligned = np.zeros(period), np.ones(period, dtype=bool)
    for each in users:
        passes, fits = _at_pitches(each, pitch, values)
        is_aligned &= fits
        waves = np.count_nonzero(passes.cycles[0])
        cycles += passes.cycles.sum(axis=1) * each.totals.instructions / max(waves, 1)
    degrees = _at_pitches(cost, pitch, values)[0].degree.max(axis=1) * is_aligned
    if len(set(degrees[is_aligned])) < 2:
        return None
    best = np.flatnonzero(is_aligned & (cycles == cycles[is_aligned].min()))
    return Pitches(name_of(pitch), tuple(degrees.tolist()), tuple(best.tolist()))


def padded_pitch(cost: SiteCost) -> PaddedPitch | None:
    """For rows such as `4 * n`, which conflict whatever the host passes. None if it is no help."""
    pitch = _pitch_in(cost.worst) if cost.worst and cost.least > 1 else None
    worst = {each: each.worst for each in cost.neighbours if each.worst}
    # An access that does not step by rows would walk across the padding.
    if pitch is None or any(_pitch_in(each) is not pitch for each in worst.values()):
        return None
    # Only the worst execution of each site is costed, so it must stand for the others.
    if any(_moving(each) != _moving(worst[site]) for site in worst for each in site.executions):
        return None
    terms = (term for each in worst.values() for term in each.instruction.base)
    row = gcd(*(coefficient for term, coefficient in terms if depends_on(term, pitch)))
    extra = max(WORD, *(each.instruction.width for each in worst.values()))
    size = element_of(cost.site.region.type).size
    if row % extra or extra % size:
        return None
    values = _values_to_try(list(worst), pitch)
    left = max(int(_at_pitches(each, pitch, values, row, extra)[0].degree.max()) for each in worst)
    padded = PaddedPitch(name_of(pitch), row // size, extra // size, left)
    return padded if left < cost.least else None


def _moving(execution: Execution) -> set[tuple[Term, int]]:
    """The parts of its address that differ between work-items."""
    return {part for part in execution.instruction.base if part[0].varying}


def _pitch_in(execution: Execution) -> Term | None:
    """The one argument or macro that sets work-items' addresses apart, as a plain factor."""
    base = [term for term, _ in execution.instruction.base if term.varying]
    unknowns = [leaf for leaf in leaves(*base) if leaf.kinds & (ARGUMENT | MISSING)]
    is_plain = len(unknowns) == 1 and all(is_linear(term, unknowns[0]) for term in base)
    return unknowns[0] if is_plain else None


def _values_to_try(costs: Sequence[SiteCost], pitch: Term) -> Lanes:
    """One for each remainder that the banks can tell apart, as a column."""
    period = max(_period(each, pitch) for each in costs)
    return period * _PERIODS_SKIPPED + np.arange(period)[:, None]


def _moves(execution: Execution, pitch: Term) -> bool:
    return any(depends_on(term, pitch) for term, _ in execution.instruction.base)


def _period(cost: SiteCost, pitch: Term) -> int:
    assert cost.worst
    instruction = cost.worst.instruction
    row = row_bytes(cost.target, instruction.op, instruction.width)
    return row // gcd(row, *(c for term, c in instruction.base if depends_on(term, pitch)))


def _at_pitches(
    cost: SiteCost, pitch: Term, values: Lanes, row: int = 1, extra: int = 0
) -> tuple[Passes, Lanes]:
    """The cost of its worst execution at each pitch, and whether its cast is then aligned.

    A row has `row` bytes for each unit of the pitch, and is padded by `extra` bytes.
    """
    assert cost.worst
    instruction, example, items = cost.worst.instruction, cost.worst.cost.example, cost.launch.items
    chosen = {**(example.values if example else {}), pitch: values}
    # What else is unknown is 1, so that a product with the pitch counts.
    valuation = Valuation(items, lambda leaf: chosen.get(leaf, leaf.nearest(1)))
    rows = Valuation(items, lambda leaf: 1 if leaf is pitch else chosen.get(leaf, leaf.nearest(1)))
    moved = np.zeros((len(values), items), dtype=np.int64)
    by_pitch = moved.copy()
    for term, coefficient in instruction.base:
        part = np.asarray(valuation.partial(term)[0] * coefficient % ADDRESS_SPACE, dtype=np.int64)
        moved += part
        if depends_on(term, pitch):
            by_pitch += part
            moved += np.asarray(rows.partial(term)[0] * (coefficient // row * extra), np.int64)
    addresses = (moved + instruction.offset) % ADDRESS_SPACE
    lanes = example.active if example else mask_lanes(instruction.access.guard.mask, items)
    active = np.broadcast_to(lanes, addresses.shape)
    passes = count_passes(cost.target, instruction.op, instruction.width, addresses, active)
    return passes, ~(active & (by_pitch % cost.site.alignment[0] != 0)).any(axis=1)


def _outcome(degree: int) -> str:
    return {0: "a misaligned access", 1: "no conflict"}.get(degree, f"{degree}-way")


def _either(words: list[str]) -> str:
    if len(words) > _MOST_LISTED:
        return f"{', '.join(words[:_MOST_LISTED])}, ..."
    return series(words, "or")
