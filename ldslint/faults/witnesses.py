"""Looks for a witness among the inputs that ordinary hosts pass."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from itertools import combinations

from ldslint.engine.terms.opaque import ORDERED, is_named
from ldslint.engine.terms.term import (
    ARGUMENT,
    COUNTER,
    DATA,
    GROUP,
    INEXACT,
    LOCAL_DATA,
    MISSING,
    REAL,
    Term,
    is_argument,
    is_shared,
    kinds_of,
    leaves,
    subterms,
)
from ldslint.faults import smt
from ldslint.faults.counts import counts_in, ending_inside
from ldslint.faults.fault import IN_SOME_GROUPS, Witness
from ldslint.faults.inputs import LARGE, MODEST, Inputs, is_real_test
from ldslint.faults.launch_sizes import launch_sizes
from ldslint.faults.query import Party, Pins, Query, Realism
from ldslint.faults.sameness import may_differ
from ldslint.faults.solver import Question, Solver

_ANY_SIZE = 1 << 40


class WitnessSearch:
    def __init__(
        self, solver: Solver, question: Question, *, keys_may_repeat: bool = False
    ) -> None:
        self._solver, self._question, self._trace = solver, question, solver.trace
        self._keys_may_repeat = keys_may_repeat

    @cached_property
    def inputs(self) -> Inputs:
        return Inputs(self._question)

    def find(self, items: tuple[int, ...] = ()) -> Witness | None:
        """`items` are work-items to try, in place of any."""
        if self._solver.for_witnesses.is_spent or self.inputs.has_range_from_data:
            return None
        witness = None
        pins_so_far: list[Pins] = []
        samples = list(self.inputs.samples(self._trace, keys_may_repeat=self._keys_may_repeat))
        if self.inputs.are_beyond_choice({term for each in samples for term in each.pins}):
            return None
        for pins, is_last_resort in samples:
            if is_last_resort and (witness or not self._are_guards_open(pins_so_far)):
                break
            pins_so_far += [pins] * (not is_last_resort)
            found = self.find_with(pins, items)
            is_guess = any(term.kinds & MISSING for term in pins)
            if found is None and (not pins or items or is_guess or self._is_feasible(pins)):
                return None
            witness = witness or found
        return witness

    def find_with(self, pins: Pins, items: tuple[int, ...] = ()) -> Witness | None:
        """Tries round counts, then any that fill whole groups, then one that ends inside."""
        free = [term for term in self.inputs.whether if is_argument(term) and term not in pins]
        tests = [test for test in self.inputs.id_tests if any(t in free for t in leaves(test))]
        counts = [term for term in counts_in(tests) if term in free]
        round_numbers: Pins = {term: term.nearest(LARGE) for term in free}
        attempts = [(pins | round_numbers, tests)] * bool(free) + [(pins, tests)]
        if any(map(self._may_end_inside, tests)):
            attempts.append((pins, [test for test in tests if not self._may_end_inside(test)]))
        for chosen, uniform in attempts:
            query, parties = self._query(chosen, items)
            query.require(*self._question.claim(query, parties))
            self._keep_inside(query, parties)
            for party in parties:
                query.require(*(self._spares_group(query, test, party) for test in uniform))
            same = [query.value(count, parties[0]) for count in counts]
            query.require(f"(= {' '.join(same)})" if len(same) > 1 else "true")
            self._keep_modest(query, parties)
            if witness := self._solve(query, parties):
                condition = self._condition() if uniform == tests else ending_inside(counts)
                return replace(witness, condition=condition)
        return None

    def _may_end_inside(self, test: Term) -> bool:
        if not test.kinds & GROUP:
            return False
        names = {term.data.name for term in leaves(test) if is_argument(term)}
        return not names or not names <= launch_sizes(self._trace.kernel)

    def _are_guards_open(self, usual: list[Pins]) -> bool:
        """Not if a test of the local id needs an argument below the group's size."""
        if self._trace.assumed or all(test.kinds & GROUP for test in self.inputs.id_tests):
            return True
        return any(self._solver.solve(self._query(pins, ())[0]) is not False for pins in usual)

    def _is_feasible(self, pins: Pins) -> bool:
        query, parties = self._query(pins, ())
        self._keep_inside(query, parties)
        self._keep_modest(query, parties)
        return self._solver.solve(query) is not False

    def _query(self, pins: Pins, items: tuple[int, ...]) -> tuple[Query, list[Party]]:
        realism = Realism(self.inputs.is_usable, pins)
        query = Query(self._trace, realism, in_step=self._question.in_step)
        return query, self._question.pose(query, items)

    def _keep_inside(self, query: Query, parties: list[Party]) -> None:
        for reach, party in zip(self._question.reaches, parties, strict=True):
            if reach.region is not None:
                start, length = query.value(reach.address, party), query.value(reach.length, party)
                size = reach.region.size or _ANY_SIZE
                query.require(f"(<= 0 {start})", f"(<= (+ {start} {length}) {size})")

    def _spares_group(self, query: Query, test: Term, party: Party) -> str:
        """The test treats all work-items alike, or its arguments are the group's own size."""
        launch = self._trace.launch
        ends = (Party("end", item, party.name) for item in (0, launch.items - 1))
        first, last = (query.holds(test, end) for end in ends)
        sizes = () if test.kinds & GROUP else (*launch.local_size, launch.items)
        arguments = [query.value(term, party) for term in leaves(test) if is_argument(term)]
        equal = (smt.all_of(*(f"(= {a} {size})" for a in arguments)) for size in sizes if size > 1)
        return smt.any_of(f"(= {first} {last})", *equal)

    def _keep_modest(self, query: Query, parties: list[Party]) -> None:
        for test in self._trace.entry_tests:
            is_asked = query.has(test) or query.has(self._trace.algebra.negate(test))
            if is_asked and is_shared(test):
                query.require(query.holds(test, parties[0]))
        opaque = []
        for (term, party), name in list(query.variables.items()):
            if term.op in ("unknown", "load") and not term.kinds & INEXACT and term.lo <= MODEST:
                query.require(smt.between(name, 0, MODEST))
            elif term.op == "opaque" and self.inputs.is_usable(term):
                opaque.append((term, party or parties[0], name))
        _keep_consistent(query, opaque)

    def _solve(self, query: Query, parties: list[Party]) -> Witness | None:
        asked = set(subterms([*self.inputs.conditions, *self.inputs.places, *self._trace.assumed]))
        shown = []  # each input, its name in the query, and the address that it is loaded from
        for (term, party), name in list(query.variables.items()):
            if term in asked and _is_from_host(term):
                address = term.args[0] if term.op == "load" else 0
                shown.append((term, name, query.value(address, party or parties[0])))
        items = list(map(query.item, parties))
        reaches = zip(self._question.reaches, parties, strict=True)
        addresses = [query.value(reach.address, party) for reach, party in reaches]
        wanted = [*items, *addresses, *(text for _, *texts in shown for text in texts)]
        model = self._solver.solve(query, wanted)
        if not callable(model):
            return None
        values = {}
        for term, name, place in shown:
            subscript = f"[{model(place)}]" if term.op == "load" else ""
            values[term.data.name + subscript] = model(name)
        return Witness(tuple(map(model, items)), max(map(model, addresses)), values)

    def _condition(self) -> str | None:
        inputs = self.inputs
        if any(term.kinds & DATA for term in inputs.where):
            repeats = self._keys_may_repeat
            return "when two work-items have equal keys" if repeats else "for some data"
        if any(term.kinds & DATA for term in inputs.whether):
            return "when a branch on data goes that way"
        tests = subterms([*inputs.conditions, *inputs.flags], lambda t: bool(t.kinds & GROUP))
        if any(t.op in ("ge", "eq") and t.kinds & GROUP and not t.kinds & ARGUMENT for t in tests):
            return IN_SOME_GROUPS
        return None


def _is_from_host(term: Term) -> bool:
    return term.op in ("unknown", "load") and not term.data.kind & (INEXACT | LOCAL_DATA | COUNTER)


def _keep_consistent(query: Query, opaque: list[tuple[Term, Party, str]]) -> None:
    """Opaque results are free variables, which must not contradict each other."""
    for (a, first, x), (b, second, y) in combinations(opaque, 2):
        if a is b:
            query.require(smt.any_of(may_differ(query, a, first, b, second), f"(= {x} {y})"))
        elif _are_related_tests(a, b) and (first == second or is_shared(a)):
            # How two comparisons of one real number bear on each other is not modelled.
            query.require(f"(= 1 (+ {x} {y}))" if set(a.args) == set(b.args) else "false")
    query.require(*(f"(= 1 {name})" for term, _, name in opaque if is_named(term, ORDERED)))


def _are_related_tests(a: Term, b: Term) -> bool:
    """Whether they compare the same two numbers, or one number with two constants."""
    if not all(is_real_test(term) and not is_named(term, ORDERED) for term in (a, b)):
        return False
    free = [{arg for arg in term.args if kinds_of(arg) & ~REAL} for term in (a, b)]
    return free[0] == free[1]
