"""The unknowns that a question rests on, and the values that ordinary hosts give them.

An unknown that decides *whether* an access happens may take any modest value. One that decides
*where* must give the fault under every sample, since hosts rule out small pitches and equal ranks.
"""

from __future__ import annotations

from collections.abc import Container, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from ldslint.engine.terms.opaque import TO_REAL, is_named
from ldslint.engine.terms.term import (
    ARGUMENT,
    COUNTER,
    DATA,
    GROUP,
    INEXACT,
    LOCAL_DATA,
    LOOP_VARIABLE,
    MISSING,
    REAL,
    Term,
    Value,
    is_argument,
    is_computed,
    is_group_id,
    is_leaf,
    is_shared,
    is_wrap,
    leaves,
    origin_of,
    subterms,
)
from ldslint.engine.trace import Trace
from ldslint.faults.counts import id_tests
from ldslint.faults.query import Pins, is_opaque
from ldslint.faults.solver import Question

MODEST = 1 << 20  # no input in a witness is larger
LARGE = 1024


class Pinning(NamedTuple):
    pins: Pins
    is_last_resort: bool = False  # tried only if no other sample can happen at all


class Inputs:
    def __init__(self, question: Question) -> None:
        reaches = question.reaches
        guards = (condition for reach in reaches for condition in reach.guard.conditions)
        self.conditions: list[Value] = [*guards, *question.also]
        self._reaches = reaches
        self.places = [
            v for reach in reaches for v in (reach.address, reach.length, *reach.against)
        ]
        terms = subterms(self.places, lambda t: is_computed(t) and not _is_flag(t))
        self.where = [term for term in terms if is_leaf(term)]
        self.flags = list(filter(_is_flag, terms))
        self.whether = leaves(*self.conditions, *self.flags)
        self.id_tests = id_tests(*self.conditions)
        # An atomic's index that was not followed is a key all the same: else why an atomic?
        of_atomics = leaves(*(reach.address for reach in reaches if reach.is_atomic))
        self._keys = [term for term in of_atomics if origin_of(term) is LOOP_VARIABLE]
        sides = [leaves(*reach.guard.conditions) for reach in reaches]
        self._is_two_sided = bool(question.also) or all(
            any(term.varying and term.kinds & LOCAL_DATA for term in side) for side in sides
        )

    @property
    def has_range_from_data(self) -> bool:
        """`for (i = start[lid]; i < end[lid]; i++)`: hosts keep such ranges apart."""
        for condition in self.conditions:
            own = [term for term in leaves(condition) if _is_data(term) and term.varying]
            outermost = [t.op for t in subterms([condition], lambda t: t.op == "sum")][-2:]
            if "ge" in outermost and len(own) > 1 and any(term in self.where for term in own):
                return True
        return False

    def samples(self, trace: Trace, *, keys_may_repeat: bool) -> Iterator[Pinning]:
        """Values for the unknowns that decide where."""
        undefined = (term for term in self.whether if term.kinds & MISSING)
        placing = dict.fromkeys([*self.where, *self._scaling(), *undefined])
        shared = [t for t in placing if is_argument(t) or (_is_data(t) and not t.varying)]
        own = [t for t in placing if t.varying and (_is_data(t) or t in self._keys)]
        # Only the host knows which groups it launches; the first one it surely does.
        first_group: Pins = {term: 0 for term in self.where if is_group_id(term)}
        if not shared and not own:
            yield Pinning(first_group)
            return
        distinct = 0 if keys_may_repeat else None

        def pins(values: list[int], data: int | None) -> Pins:
            chosen: Pins = {t: t.nearest(values[n % len(values)]) for n, t in enumerate(shared)}
            return chosen | first_group | dict.fromkeys(own, data)

        width = trace.launch.local_size[0]
        yield Pinning(pins([LARGE], distinct))
        yield Pinning(pins([width], 0))
        if shared:
            yield Pinning(pins([4 * width], distinct))
        if len(shared) > 1:
            yield Pinning(pins([LARGE, width], distinct))
            yield Pinning(pins([width, LARGE], distinct))
        if shared:
            yield Pinning(pins([2], distinct), is_last_resort=True)
        if shared and set(shared) <= set(leaves(*trace.assumed)):
            yield Pinning(dict.fromkeys(own, distinct), is_last_resort=True)

    def are_beyond_choice(self, pinned: Container[Term]) -> bool:
        """Whether getting there surely rests on a value that no witness may choose."""

        @cache
        def is_beyond(value: Value) -> bool:
            if isinstance(value, int) or not value.kinds or value in pinned:
                return False
            if is_opaque(value):
                return not self.is_usable(value) and any(t not in pinned for t in leaves(value))
            if value.op == "ite":
                return is_beyond(value.args[0]) or all(map(is_beyond, value.args[1:]))
            return (all if value.op == "all" else any)(map(is_beyond, value.args))

        needed = (v for r in self._reaches for v in (r.address, r.length, *r.guard.conditions))
        return any(map(is_beyond, needed))

    def _scaling(self) -> list[Term]:
        """Unknowns that scale or divide an id, as in `gid / width`: they too decide where."""
        terms = subterms(self.conditions, lambda term: bool(term.kinds & ARGUMENT))
        nonlinear = (t for t in terms if t.varying and t.op in ("div", "mod", "and", "shr"))
        return leaves(*(t.args[1] for t in nonlinear if is_shared(t.args[1])))

    def is_usable(self, term: Term) -> bool:
        """Whether a witness may choose its value."""
        kinds = term.kinds
        if term.op == "unknown":
            return term.data.origin.is_exact if kinds & COUNTER else not kinds & INEXACT
        if kinds & LOCAL_DATA:
            is_free = not term.varying or not self._is_two_sided
            return bool(kinds & DATA) and is_free and term not in self._off_limits
        if kinds & INEXACT:
            return term.op == "load" and not term.varying and not term.data.kind & INEXACT
        if kinds & DATA:
            return True
        # Of real arguments, only a plain comparison can surely go either way.
        is_shallow = is_real_test(term) and not term.varying and term.depth <= 3
        return is_shallow and all(map(_is_plain_real, term.args))

    @cached_property
    def _off_limits(self) -> set[Term]:
        """Local data that a witness must not choose, since it depends on what was stored.

        Such is data that decides an address, or whose single bits are tested.
        """
        bitwise = (t for t in subterms(self.conditions) if t.op in ("mod", "and", "or", "xor"))
        masks = [t for t in bitwise if not is_wrap(t)]
        return {*self.where, *leaves(*masks)}


def is_real_test(term: Term) -> bool:
    return term.op == "opaque" and term.hi == 1


def _is_plain_real(value: Value) -> bool:
    """A constant, or an argument, perhaps widened to `double`."""
    if isinstance(value, int) or value.kinds == REAL or is_argument(value):
        return True
    return is_named(value, TO_REAL) and value.data.endswith(" 8")


def _is_data(term: Term) -> bool:
    return is_leaf(term) and bool(term.kinds & DATA) and not term.kinds & (LOCAL_DATA | INEXACT)


def _is_flag(term: Term) -> bool:
    """`mode == 0` within an address chooses among places that the author wrote."""
    return term.op == "eq" and term.kinds in (ARGUMENT, GROUP) and not term.varying
