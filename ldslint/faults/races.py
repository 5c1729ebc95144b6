"""Settles each pair of accesses that might collide, and names the rule that a race breaks."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice

from ldslint.engine.footprints import pieces
from ldslint.engine.terms import DATA, MISSING, Term, is_shared, kinds_of, subterms
from ldslint.engine.trace import Access, Site, Sync
from ldslint.faults import smt
from ldslint.faults.fault import Doubt, Fault, Findings, Witness
from ldslint.faults.overlap import Overlaps
from ldslint.faults.pairs import Entry, Pairs, TooManyPairs, intervals_of, reach_of
from ldslint.faults.query import Party, Query
from ldslint.faults.sameness import differ
from ldslint.faults.solver import Question, Reach, Solver
from ldslint.faults.witnesses import WitnessSearch, safe_condition

LOCKSTEP = 64  # the widest run of work-items that any device moves together
_MOST_RACES = 12  # pairs of sites; past that, more add nothing to the report
_MOST_TRIES = 6  # at a witness for one pair of sites
_MOST_PAIRS = 20_000  # in one interval


class RaceSearch:
    def __init__(self, solver: Solver, findings: Findings) -> None:
        self._solver, self._trace, self._findings = solver, solver.trace, findings
        self._overlaps = Overlaps(self._trace.algebra)
        self._found: set[frozenset[Site]] = set()
        self._tries: Counter[frozenset[Site]] = Counter()
        self._failed: Counter[object] = Counter()
        self._safe: set[object] = set()

    def run(self, accesses: list[Access]) -> None:
        pairs: list[tuple[Entry, Entry]] = []
        lister = Pairs(self._overlaps)
        try:
            for interval, members in intervals_of(accesses):
                listed = list(islice(lister.in_interval(interval, members), _MOST_PAIRS))
                pairs += listed
                if len(listed) == _MOST_PAIRS:
                    raise TooManyPairs(members[0])
        except TooManyPairs as limit:
            self._findings.doubts.append(
                Doubt(limit.access.site.span, "there are too many accesses to compare")
            )
        for first, second in sorted(pairs, key=_promise):
            if len(self._found) >= _MOST_RACES:
                break
            self._settle(first, second)

    def _settle(self, first: Entry, second: Entry) -> None:
        a, b = first.access, second.access
        sites = frozenset((a.site, b.site))
        if sites in self._found or self._tries[sites] >= _MOST_TRIES:
            return
        if self._failed[sites, b.address] >= _MOST_TRIES // 3:
            return  # the few tries are better spent on other executions of the later access
        if any(kinds_of(store.value or 0) & MISSING for store in _stores(first, second) or ()):
            self._doubt(a, b, self._question(second, first))  # the values need not be equal
        if self._is_plainly_safe(first, second):
            return
        key = tuple(
            (_facts(e.access), e.guard, e.own_store and _facts(e.own_store))
            for e in (first, second)
        )
        if key in self._safe:
            return
        question = self._question(second, first)
        if self._solver.for_proofs.is_spent and self._solver.for_witnesses.is_spent:
            self._doubt(a, b, question)
            return
        search = WitnessSearch(self._solver, question, keys_may_repeat=_is_histogram(a, b))
        items = self._overlaps.colliding_items(
            second.pattern, first.pattern, second.offset - first.offset, LOCKSTEP
        )
        is_certain = items and not first.guard.conditions and not second.guard.conditions
        witness = search.find(items) if items and is_certain else None
        if witness is None:
            if not self._tries[sites] and self._solver.is_impossible(question):
                self._safe.add(key)
                return
            witness = search.find() or (search.find(items) if items and not is_certain else None)
        hidden = any(
            gap.hides_effects and a.index < gap.index < b.index for gap in self._trace.gaps
        )
        # An undefined macro that decides whether a barrier is passed hides one just the same.
        passed = (c for each in (a, b) for g in each.intervals.values() for c in g.conditions)
        hidden |= any(condition.kinds & MISSING for condition in passed)
        if witness is not None and not hidden:
            self._found.add(sites)
            self._findings.faults.append(self._classified(first, second, witness))
            return
        self._doubt(a, b, question)

    def _doubt(self, a: Access, b: Access, question: Question) -> None:
        sites = frozenset((a.site, b.site))
        if not self._tries[sites]:
            other = (
                "itself"
                if a.site is b.site
                else f"the {a.site.op} on line {a.site.span.location.row}"
            )
            what = f"this {b.site.op} of `{b.site.region.name}`"
            message = f"{what} is not proved free of a race with {other}"
            when = partial(safe_condition, Solver(self._trace), question)
            self._findings.doubts.append(Doubt(b.site.span, message, a.site.span, when))
            self._solver.give_up_proof()
        self._tries[sites] += 1
        self._failed[sites, b.address] += 1

    @cached_property
    def _steering(self) -> set[Term]:
        """All that decides a barrier, an address, or a plain store to local memory."""
        trace = self._trace
        stores = [access for access in trace.accesses if access.site.op == "store"]
        roots = [c for event in (*trace.syncs, *stores) for c in event.guard.conditions]
        places = [access.address for access in trace.accesses]
        return set(subterms([*roots, *places, *(store.value or 0 for store in stores)]))

    def _is_plainly_safe(self, first: Entry, second: Entry) -> bool:
        for load, other in ((first.access, second.access), (second.access, first.access)):
            if load.is_seed and other.site.op == "atomic" and load.value not in self._steering:
                return True
        negate = self._trace.algebra.negate
        if any(
            is_shared(c) and negate(c) in second.guard.conditions for c in first.guard.conditions
        ):
            return True
        a, b = _stores(first, second) or (None, None)
        if (
            a is None
            or b is None
            or a.value != b.value
            or a.value is None
            or not is_shared(a.value)
        ):
            return False
        is_aligned = a.address == b.address and is_shared(a.address) and _is_alike(a, b)
        return is_aligned or (a.value == 0 and a.site.vector is None and b.site.vector is None)

    def _question(self, later: Entry, earlier: Entry, *, apart: int = 0) -> Question:
        entries, width = (later, earlier), self._trace.launch.sub_group_size

        def claim(query: Query, parties: list[Party]) -> Iterator[str]:
            a, b = parties
            x, y = (query.value(e.access.address, p) for e, p in zip(entries, parties, strict=True))
            is_write_write = all(entry.access.site.op != "load" for entry in entries)
            runs = [[reach_of(e.access)] if is_write_write else pieces(e.access) for e in entries]
            gap = f"(- {x} {y})"
            yield smt.any_of(
                *(
                    smt.between(gap, q - p - m + 1, q - p + n - 1)
                    for p, m in runs[0]
                    for q, n in runs[1]
                )
            )
            stores = _stores(later, earlier)
            if stores and _is_alike(*stores):
                unequal = differ(query, stores[0].value or 0, a, stores[1].value or 0, b)
                here, there = query.value(stores[0].address, a), query.value(stores[1].address, b)
                yield smt.any_of(f"(distinct {here} {there})", unequal)
            phases = later.access.sub_group_phase, earlier.access.sub_group_phase
            if phases[0] != phases[1] or not is_shared(phases[0]):
                same = f"(= {query.value(phases[0], a)} {query.value(phases[1], b)})"
                sure = smt.all_of(same, query.defined(phases[0], a), query.defined(phases[1], b))
                yield smt.any_of(query.in_different_runs(parties, width), sure)
            if apart:
                yield query.in_different_runs(parties, apart)

        reaches = (
            Reach(
                e.guard,
                e.access.address,
                sum(reach_of(e.access)),
                e.access.site.region,
                e.access.site.op == "atomic",
            )
            for e in entries
        )
        return Question(tuple(reaches), claim)

    def _classified(self, first: Entry, second: Entry, witness: Witness) -> Fault:
        a, b = first.access, second.access
        fault = partial(Fault, trace=self._trace, event=b, other=a)
        if _rewrites_other_part(a, b):
            return fault("vector-rmw-race", witness=witness)
        between = self._syncs_between(a, b)
        barrier = next((s for s in between if s.kind == "barrier" and not s.orders_local), None)
        fence = next((s for s in between if s.kind == "fence"), None)
        if barrier:
            return fault("wrong-fence", witness=witness, culprit=barrier)
        is_one_statement = a.statement == b.statement and a.loops == b.loops
        is_lost_update = is_one_statement and a.address == b.address
        if (fence or a.volatile or b.volatile) and not is_lost_update:
            if witness.items[0] // LOCKSTEP != witness.items[1] // LOCKSTEP:
                far: Witness | None = witness
            else:
                question = self._question(second, first, apart=LOCKSTEP)
                far = (
                    WitnessSearch(self._solver, question).find()
                    if self._trace.launch.items > LOCKSTEP
                    else None
                )
            if far is None:
                return fault("lockstep-assumption", witness=witness, culprit=fence)
            witness = far
        if fence:
            return fault("wrong-fence", witness=witness, culprit=fence)
        if is_one_statement and self._is_across_iterations(first, second):
            is_one_statement = False
        return fault("data-race" if is_one_statement else "missing-barrier", witness=witness)

    def _is_across_iterations(self, first: Entry, second: Entry) -> bool:
        """In a general iteration, one statement stands for many executions."""
        if all(number is not None for _, number in first.access.loops):
            return False
        return self._solver.is_impossible(replace(self._question(second, first), in_step=True))

    def _syncs_between(self, a: Access, b: Access) -> list[Sync]:
        syncs = self._trace.syncs
        first, last = (
            bisect_left(syncs, access.index, key=lambda sync: sync.index) for access in (a, b)
        )
        return [
            sync for sync in syncs[first:last] if sync.guard.mask & (a.guard.mask | b.guard.mask)
        ]


def _promise(pair: tuple[Entry, Entry]) -> tuple[bool, bool, int, int]:
    """Plain pairs first, and among them the nearest."""
    first, second = (entry.access for entry in pair)
    is_general = any(number is None for access in (first, second) for _, number in access.loops)
    return is_general, any(entry.pattern.spreads for entry in pair), second.index, -first.index


def _facts(access: Access) -> tuple[object, ...]:
    site = access.site
    stored = access.value if site.op == "store" else None
    return (
        site.op,
        access.is_seed,
        site.width,
        site.components,
        site.vector,
        access.address,
        stored,
        access.sub_group_phase,
    )


def _stores(a: Entry, b: Entry) -> tuple[Access, Access] | None:
    """The two stores whose equal values make the pair harmless: a storer may read back."""
    first, second = (entry.own_store or entry.access for entry in (a, b))
    return (first, second) if first.site.op == second.site.op == "store" else None


def _is_alike(a: Access, b: Access) -> bool:
    is_fixed = a.site.vector is None or bool(a.site.components)
    return is_fixed and (a.site.type, a.site.components) == (b.site.type, b.site.components)


def _is_histogram(a: Access, b: Access) -> bool:
    """`hist[key]++`, or `hist[key] = hist[key] + 1`."""
    # Under `colour[i] == c`, in a loop over c, the host has coloured equal keys apart.
    tests = (c for c in a.guard.conditions if c.op == "eq" and c.varying and c.kinds & DATA)
    is_coloured = any(tests) and any(run.has_sync for run, _ in a.loops)
    is_update = a.statement == b.statement and a.address == b.address and a.site.op != b.site.op
    return is_update and not is_coloured


def _rewrites_other_part(a: Access, b: Access) -> bool:
    if "load" in (a.site.op, b.site.op) or not (a.site.vector or b.site.vector):
        return False
    if a.site.vector and b.site.vector:
        return a.site.components != b.site.components or not a.site.components
    part, other = (a, b) if a.site.vector else (b, a)
    return part.site.vector is not None and other.site.width < part.site.vector.size
