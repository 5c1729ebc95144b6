"""Plausible values for what a trace leaves unknown, as choices for a `Valuation`."""

from collections.abc import Iterator, Mapping, Sequence
from math import prod

import numpy as np

from ldslint.engine.terms import GROUP, INEXACT, Lanes, Term

# Odd and even, below and above the number of banks: a layout that depends on one shows it.
_ADDRESS_SAMPLES = np.array([1, 2, 3, 4, 8, 16, 17, 32, 33, 64, 100, 256])
_ITERATIONS_IF_UNKNOWN = 32
_LARGE = 1 << 20


def address_samples(unknowns: Sequence[Term]) -> dict[Term, Lanes]:
    """Arrays with an entry for each sample, in another order for each unknown."""
    return {
        term: within(term, np.roll(_ADDRESS_SAMPLES, 5 * number))
        for number, term in enumerate(unknowns)
    }


def iterations(counts: Mapping[Term, int | None], most: int) -> dict[Term, Lanes]:
    """Every combination of the counters, or of their first values if that makes too many."""
    shape = [_ITERATIONS_IF_UNKNOWN if n is None else max(n, 1) for n in counts.values()]
    while prod(shape) > max(most, 1):
        shape[shape.index(max(shape))] = (max(shape) + 1) // 2
    return {term: axis.ravel() for term, axis in zip(counts, np.indices(shape), strict=True)}


def guard_samples(unknowns: Sequence[Term]) -> Iterator[dict[Term, Lanes]]:
    """Ways in which a host may let work-items pass a guard, an interior group's way first."""
    exact = [term for term in unknowns if not term.kinds & INEXACT]
    for group, values in (
        (1, (_LARGE,)),
        (0, (_LARGE,)),
        (0, (0,)),
        (0, (16,)),
        (0, (0, _LARGE)),
        (0, (_LARGE, 0)),
    ):
        yield {
            term: within(term, group if term.kinds == GROUP else values[number % len(values)])
            for number, term in enumerate(exact)
        }


def within(term: Term, values: Lanes | int) -> Lanes:
    return np.asarray(np.clip(values, max(term.lo, -_LARGE), min(term.hi, 1 << 62)))
