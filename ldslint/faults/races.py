"""Settles each pair of accesses that might collide: a witness, a proof, or a doubt."""

from __future__ import annotations

from bisect import bisect_right, insort
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property
from itertools import islice
from math import gcd
from typing import Literal

from ldslint.base import limits
from ldslint.engine.terms.algebra import Algebra
from ldslint.engine.terms.term import (
    DATA,
    MISSING,
    Term,
    Value,
    is_shared,
    kinds_of,
    linear,
    subterms,
)
from ldslint.engine.trace import Access, Region, Site
from ldslint.faults.circumstances import described_race, is_ordered_in_lockstep, wave_of
from ldslint.faults.collisions import collision, evident_witness, store_one_value, stores_behind
from ldslint.faults.fault import RACE, Doubt, Fault, Happening, Witness
from ldslint.faults.ledger import Ledger
from ldslint.faults.overlap import Overlaps
from ldslint.faults.pairs import Entry, Pairs, TooManyPairs, intervals_of
from ldslint.faults.periods import Periods
from ldslint.faults.solver import Question, Solver
from ldslint.faults.witnesses import WitnessSearch

_MOST_TRIES = 6  # at a witness for one pair of sites
_PLENTY = 12  # races on one array


class KnownRaces:
    """Among many races on an array, one that a known race's barrier would order adds nothing."""

    def __init__(self, faults: Iterable[Fault] = ()) -> None:
        self._later_accesses: dict[Region, list[int]] = defaultdict(list)  # by their indexes
        for fault in faults:
            if fault.kind == RACE and isinstance(fault.event, Access):
                self.add(fault.event)

    def add(self, later: Access) -> None:
        insort(self._later_accesses[later.site.region], later.index)

    @property
    def are_plenty(self) -> bool:
        return any(len(known) >= _PLENTY for known in self._later_accesses.values())

    def would_cure(self, events: Sequence[Happening]) -> bool:
        match events:
            case Access() as a, Access() as b:
                known = self._later_accesses[b.site.region]
                lies_between = bisect_right(known, a.index) < bisect_right(known, b.index)
                return len(known) >= _PLENTY and lies_between
        return False


class RaceSearch:
    def __init__(self, solver: Solver, ledger: Ledger) -> None:
        self._solver, self._trace, self._ledger = solver, solver.trace, ledger
        self._overlaps = Overlaps(self._trace.algebra)
        self._colliding = cache(self._overlaps.colliding_items)
        self._periods = Periods(self._trace.algebra)
        self._found: set[frozenset[Site]] = set()
        self._tries: Counter[frozenset[Site]] = Counter()
        self._failed: Counter[object] = Counter()
        self._ways: dict[frozenset[Term], Witness] = {}
        self._safe: set[object] = set()
        self._known = KnownRaces()

    def run(self, accesses: list[Access]) -> None:
        pairs: list[tuple[Entry, Entry, tuple[int, Region]]] = []
        lister, groups = Pairs(self._overlaps), intervals_of(accesses)
        unproved = set()
        for group, members in groups.items():
            most = len(pairs) + limits.PAIRS_PER_INTERVAL
            with suppress(TooManyPairs):
                listed = islice(lister.in_interval(group[0], members), limits.PAIRS_PER_INTERVAL)
                pairs.extend((*pair, group) for pair in listed)
                if len(pairs) < most:
                    continue
            doubt = Doubt(members[0].site.span, "there are too many accesses to compare")
            self._ledger.doubts.append(doubt)
            self._ledger.cut_short.append(doubt)
            unproved.add(group)
        for first, second, group in sorted(pairs, key=lambda pair: _promise(*pair[:2])):
            if unproved and not self._solver.seeks_faults:
                return
            is_cured = self._known.would_cure((first.access, second.access))
            if is_cured or not self._is_safe(first, second):
                unproved.add(group)
        for group in groups.keys() - unproved:
            self._ledger.discharge(group)

    def _is_safe(self, first: Entry, second: Entry) -> bool:
        """If it is not, a fault or a doubt of this pair of sites is in the ledger."""
        a, b = first.access, second.access
        sites = frozenset((a.site, b.site))
        if sites in self._found or self._tries[sites] >= _MOST_TRIES:
            return False
        if self._failed[sites, b.address] >= _MOST_TRIES // 3:
            return False  # the few tries are better spent on other executions of the later access
        stores = stores_behind(first, second) or ()
        self._ledger.compared.update(store.value or 0 for store in stores)
        if self._is_seed_that_leaves(a, b) or self._is_seed_that_leaves(b, a):
            self._doubt(a, b, collision(second, first))
            return False
        if any(kinds_of(store.value or 0) & MISSING for store in stores):
            self._doubt(a, b, collision(second, first))  # the values need not be equal
        run = self._trace.launch.lockstep
        apart = run if run and is_ordered_in_lockstep(self._trace, a, b) else 0
        key = _facts(first), _facts(second), apart
        if key in self._safe or self._is_plainly_safe(first, second):
            return True
        question = collision(second, first, apart=apart)
        budgets = self._solver.budgets()
        outcome = self._decide(first, second, question, apart, may_prove=not self._tries[sites])
        if outcome == "safe":
            self._safe.add(key)
        elif isinstance(outcome, Witness) and not self._may_hide_barrier(a, b):
            self._found.add(sites)
            self._ledger.faults.append(described_race(self._solver, first, second, outcome))
            self._known.add(b)
            # Otherwise the races that a user has accepted would use up the search for new ones.
            self._solver.restore(budgets)
        else:
            self._doubt(a, b, question)
        return outcome == "safe"

    def _decide(
        self, first: Entry, second: Entry, question: Question, apart: int, *, may_prove: bool
    ) -> Witness | Literal["safe"] | None:
        solver = self._solver
        if self._are_ordered_in_sub_group(first, second):
            return "safe"
        if may_prove and self._periods.are_apart(first, second):
            return "safe"
        if solver.for_proofs.is_spent and solver.for_witnesses.is_spent:
            return None
        is_histogram = _is_histogram(first.access, second.access)
        search = WitnessSearch(solver, question, keys_may_repeat=is_histogram)
        offset = second.offset - first.offset
        wave = wave_of(self._trace)
        items = self._colliding(second.pattern, first.pattern, offset, wave)
        if apart and items and items[0] // apart == items[1] // apart:
            items = None
        is_unguarded = not first.guard.conditions and not second.guard.conditions
        if items and is_unguarded:
            if witness := evident_witness(self._trace, second, first, items) or search.find(items):
                return witness
        # Where the ids alone decide who meets, all that a witness adds is how to get there.
        way = frozenset((*first.guard.conditions, *second.guard.conditions))
        is_plain = items and all(map(is_shared, way))
        evident = evident_witness(self._trace, second, first, items) if items and is_plain else None
        if evident and (known := self._ways.get(way)):
            return replace(known, items=evident.items, byte=evident.byte)
        if may_prove and solver.is_impossible(question):
            return "safe"
        witness = search.find() or (search.find(items) if items and not is_unguarded else None)
        if evident and witness:
            self._ways[way] = witness
        return witness

    def _are_ordered_in_sub_group(self, first: Entry, second: Entry) -> bool:
        """Whether only work-items of one sub-group meet, with a barrier of theirs between."""
        trace, width = self._trace, self._trace.launch.sub_group_size
        phases = first.access.sub_group_phase, second.access.sub_group_phase
        if trace.tile or phases[0] == phases[1] or _may_be_equal(trace.algebra, *phases):
            return False
        if trace.launch.items <= width:
            return True
        items = self._colliding(second.pattern, first.pattern, second.offset - first.offset, width)
        return items is not None and items[0] // width == items[1] // width

    def _may_hide_barrier(self, a: Access, b: Access) -> bool:
        if any(gap.hides_effects and a.index < gap.index < b.index for gap in self._trace.gaps):
            return True
        # An undefined macro that decides whether a barrier is passed hides one just the same.
        passed = (c for each in (a, b) for g in each.intervals.values() for c in g.conditions)
        return any(condition.kinds & MISSING for condition in passed)

    def _doubt(self, a: Access, b: Access, question: Question) -> None:
        sites = frozenset((a.site, b.site))
        if not self._tries[sites]:
            what = f"this {b.site.op} of `{b.site.region.name}`"
            other = f"the {a.site.op} on line {a.site.span.location.row}"
            other = "itself" if a.site is b.site else other
            message = f"{what} is not proved free of a race with {other}"
            self._ledger.doubts.append(Doubt(b.site.span, message, a.site.span, question, (a, b)))
            self._solver.give_up_proof()
        self._tries[sites] += 1
        self._failed[sites, b.address] += 1

    @cached_property
    def _steering(self) -> set[Term]:
        """All that decides a barrier, an address, a plain store, or an access to another array."""
        trace = self._trace
        stores = [access for access in trace.accesses if access.site.op == "store"]
        # The tries of a compare-and-swap may well depend on its seed.
        seeded = {access.site.region for access in trace.accesses if access.is_seed}
        others = [access for access in trace.accesses if access.site.region not in seeded]
        roots = [c for event in (*trace.syncs, *stores, *others) for c in event.guard.conditions]
        places = [access.address for access in trace.accesses]
        return set(subterms([*roots, *places, *(store.value or 0 for store in stores)]))

    @cached_property
    def _leaving(self) -> set[Term]:
        return set(subterms(value for output in self._trace.outputs for value in output.values))

    def _is_seed_that_leaves(self, load: Access, other: Access) -> bool:
        """A stale seed may reach global memory. Whether the swap confirmed it is not known."""
        is_excused = load.is_seed and other.site.op == "atomic" and load.value not in self._steering
        return is_excused and load.value in self._leaving

    def _is_plainly_safe(self, first: Entry, second: Entry) -> bool:
        for load, other in ((first.access, second.access), (second.access, first.access)):
            if load.is_seed and other.site.op == "atomic" and load.value not in self._steering:
                return True
        stores = stores_behind(first, second)
        return stores is not None and store_one_value(*stores)


def _may_be_equal(algebra: Algebra, a: Value, b: Value) -> bool:
    """As two work-items have them. What the group shares cancels, and all else may be anything."""
    (_, these, _), (_, those, _) = algebra.split(a), algebra.split(b)
    free = algebra.sub(a, these), algebra.sub(b, those), algebra.sub(these, those)
    step = gcd(*(factor for value in free for _, factor in linear(value)[1]))
    gap = linear(a)[0] - linear(b)[0]
    return gap % step == 0 if step else gap == 0


def _promise(*pair: Entry) -> tuple[bool, bool, int, int]:
    """Plain pairs come first, and among them those that are nearest in the program.

    For an index from data the earliest partner is better, since a witness has small keys.
    """
    first, second = (entry.access for entry in pair)
    is_general = bool(first.general_loops or second.general_loops)
    distance = first.index if kinds_of(second.address) & DATA else -first.index
    return is_general, any(entry.pattern.spreads for entry in pair), second.index, distance


def _facts(entry: Entry) -> tuple[object, ...]:
    """All that a question about it rests on."""
    return (
        entry.guard,
        _access_facts(entry.access),
        entry.own_store and _access_facts(entry.own_store),
    )


def _access_facts(access: Access) -> tuple[object, ...]:
    site = access.site
    stored = access.value if site.op == "store" else None
    shape = site.op, site.width, site.components, site.vector, site.atomic
    return *shape, access.address, stored, access.is_seed, access.sub_group_phase


def _is_histogram(a: Access, b: Access) -> bool:
    """`hist[key]++`, or `hist[key] = hist[key] + 1`."""
    # Under `colour[i] == c`, in a loop over c, the host sees to it that equal keys take turns.
    tests = (c for c in a.guard.conditions if c.op == "eq" and c.varying and c.kinds & DATA)
    is_coloured = any(tests) and any(run.has_sync for run, _ in a.loops)
    is_update = a.statement == b.statement and a.address == b.address and a.site.op != b.site.op
    return is_update and not is_coloured
