"""Plausible values for what a trace leaves unknown, as choices for a `Valuation`."""

from collections.abc import Mapping, Sequence
from itertools import product
from math import prod

import numpy as np

from ldslint.engine.terms.guards import Guard, mask_lanes
from ldslint.engine.terms.term import GROUP, INEXACT, Lanes, Term, leaves
from ldslint.engine.terms.valuation import Valuation

# Odd and even, below and above the number of banks: a layout that depends on one shows it.
_ADDRESS_SAMPLES = np.array([1, 2, 3, 4, 8, 16, 17, 32, 33, 64, 100, 256])
_TURN = 5  # prime to their number, so that each unknown starts at another
ITERATIONS_IF_UNKNOWN = 32
_LARGE = 1 << 20  # a problem's size
_SMALL_VALUES = (0, 16)  # tried where `_LARGE` keeps work-items out
_MOST_SEARCHED = 12  # unknowns of one guard
_HIGHEST = 1 << 62  # numpy must be able to hold a bound


def address_samples(unknowns: Sequence[Term]) -> dict[Term, Lanes]:
    """Arrays with an entry for each sample, in another order for each unknown."""
    return {
        term: within(term, np.roll(_ADDRESS_SAMPLES, _TURN * number))
        for number, term in enumerate(unknowns)
    }


def iterations(counts: Mapping[Term, int | None], most: int) -> dict[Term, Lanes]:
    """Every combination of the counters, or of their first values if that makes too many."""
    shape = [ITERATIONS_IF_UNKNOWN if n is None else max(n, 1) for n in counts.values()]
    while prod(shape) > max(most, 2):
        shape[shape.index(max(shape))] = (max(shape) + 1) // 2
    return {term: axis.ravel() for term, axis in zip(counts, np.indices(shape), strict=True)}


def most_permissive(guard: Guard, items: int, chosen: Mapping[Term, Lanes]) -> dict[Term, Lanes]:
    """Adds values for the guard's other shared unknowns, with which most work-items pass it.

    It starts from an interior group of a large problem, and changes one unknown at a time.
    """
    unknowns = [
        leaf
        for leaf in leaves(*guard.conditions)
        if not (leaf.varying or leaf.kinds & INEXACT or leaf in chosen)
    ][:_MOST_SEARCHED]
    lanes = mask_lanes(guard.mask, items)

    def failures(values: dict[Term, Lanes]) -> float:
        valuation = Valuation(items, values.get)
        tests = map(valuation.partial, guard.conditions)
        return sum(float((lanes & (truth == 0) & ~is_open).mean()) for truth, is_open in tests)

    found = []
    groups = (1, 0) if any(leaf.kinds == GROUP for leaf in unknowns) else (0,)
    for group in groups:
        best = {**chosen}
        best |= {leaf: within(leaf, group if leaf.kinds == GROUP else _LARGE) for leaf in unknowns}
        fewest = failures(best)
        for leaf, value in product(unknowns, _SMALL_VALUES):
            if not fewest:
                return best
            changed = best | {leaf: within(leaf, value)}
            if (count := failures(changed)) < fewest:
                best, fewest = changed, count
        found.append((fewest, best))
    return min(found, key=lambda pair: pair[0])[1]


def within(term: Term, values: Lanes | int) -> Lanes:
    return np.asarray(np.clip(values, max(term.lo, -_LARGE), min(term.hi, _HIGHEST)))
