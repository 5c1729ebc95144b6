"""Asks z3. Effort is bounded by `rlimit` and a count of queries, never by time."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

from ldslint.base import limits
from ldslint.engine.terms.guards import Guard
from ldslint.engine.terms.term import Axis, Value, bounds, is_shared, origin_of
from ldslint.engine.trace import Access, Region, Ticket, Trace
from ldslint.faults import smt
from ldslint.faults.query import Party, Query, moves
from ldslint.faults.z3_link import Z3Link
from ldslint.ir.types import Space

_LARGEST_DRAW = 1 << 12
Model = Callable[[str], int]


class Reach(NamedTuple):
    """A work-item that passes a guard, and perhaps touches `length` bytes of a region."""

    guard: Guard
    address: Value = 0
    length: Value = 0
    region: Region | None = None
    is_atomic: bool = False
    against: tuple[Value, ...] = ()  # other addresses and lengths that the claim compares with


class Question(NamedTuple):
    """Can different work-items do as `reaches` say, one each, so that `claim` holds?"""

    reaches: tuple[Reach, ...]
    claim: Callable[[Query, list[Party]], Iterable[str]]
    in_step: bool = False
    also: tuple[Value, ...] = ()  # further conditions that the claim looks at

    def pose(self, query: Query, items: tuple[int, ...] = ()) -> list[Party]:
        """States that different work-items make the accesses. The caller adds the claim."""
        parties = [Party("ab"[n], items[n] if items else None) for n in range(len(self.reaches))]
        for reach, party in zip(self.reaches, parties, strict=True):
            query.require(query.passes(reach.guard, party), query.defined(reach.address, party))
            query.require(query.defined(reach.length, party))
        if len(parties) > 1:
            query.require(f"(distinct {query.item(parties[0])} {query.item(parties[1])})")
        return parties


def _only_raises(access: Access) -> bool:
    """Whether it adds to a counter, and too little to wrap it."""
    ticket = origin_of(access.value)
    if not isinstance(ticket, Ticket) or ticket.access is not access:
        return False
    lo, hi = bounds(ticket.amount)
    return lo >= 0 and hi <= _LARGEST_DRAW


@dataclass(repr=False)
class Budget:
    queries: int = limits.QUERIES_PER_KERNEL
    effort: int = limits.EFFORT_PER_KERNEL
    misses: int = limits.QUERIES_PER_KERNEL  # questions on which z3 may give up

    @property
    def is_spent(self) -> bool:
        return min(self.queries, self.effort, self.misses) <= 0


class Solver:
    def __init__(
        self, trace: Trace, link: Z3Link | None = None, *, seeks_faults: bool = True
    ) -> None:
        self.trace, self.seeks_faults = trace, seeks_faults
        self.renew_budgets()
        self._link = link or Z3Link()

    def renew_budgets(self, *, is_in_doubt: bool = False) -> None:
        self._unanswered = 0
        # Apart, so that a proof out of reach costs no finding.
        self.for_proofs = Budget() if is_in_doubt else Budget(queries=limits.QUERIES_FOR_PROOF)
        self.for_witnesses = Budget(
            effort=limits.EFFORT_PER_KERNEL // 3, misses=limits.WITNESS_MISSES
        )
        self.for_witnesses.queries *= self.seeks_faults

    def budgets(self) -> tuple[Budget, Budget]:
        return replace(self.for_proofs), replace(self.for_witnesses)

    def restore(self, budgets: tuple[Budget, Budget]) -> None:
        self.for_proofs, self.for_witnesses = budgets

    def give_up_proof(self) -> None:
        """From here on a proof only shortens the list of doubts."""
        self.for_proofs.queries = min(self.for_proofs.queries, limits.QUERIES_PER_KERNEL)
        self.for_proofs.effort = min(
            self.for_proofs.effort, limits.SOLVER_EFFORT * self.seeks_faults
        )

    def solve(self, query: Query, wanted: Iterable[str] = ()) -> Model | bool | None:
        """False if it cannot hold, None if that is not known; else the values of `wanted`."""
        self._add_facts(query)
        if "(assert false)" in query.lines:
            return False
        budget = self.for_witnesses if query.realism else self.for_proofs
        if budget.is_spent:
            return None
        # A kernel with one question too hard has many, and by then its proof is lost anyway.
        most = limits.SOLVER_EFFORT >> min(self._unanswered, 3)
        wanted = list(dict.fromkeys(wanted))
        holds, effort, values = self._link.ask(query.lines, wanted, most, is_linear=query.is_linear)
        budget.queries, budget.effort = budget.queries - 1, budget.effort - effort
        if holds is None:
            self._unanswered += 1
            budget.misses -= 1
        return values.__getitem__ if holds else holds

    def is_impossible(self, question: Question, *provided: Value) -> bool:
        if self.for_proofs.is_spent:
            return False
        for multiplies in False, True:
            query = Query(self.trace, None, in_step=question.in_step, multiplies=multiplies)
            parties = question.pose(query)
            query.require(
                *question.claim(query, parties), *(query.holds(c, parties[0]) for c in provided)
            )
            if self.solve(query) is False:
                return True
            if not any(term.op == "mul" and moves(term) for term, _ in query.variables):
                break
        return False

    def is_contradictory(self) -> bool:
        return self.solve(Query(self.trace, None)) is False

    def _add_facts(self, query: Query) -> None:
        query.require(*(query.holds(condition, Party("a")) for condition in self.trace.assumed))
        origins = [(origin_of(t), party, name) for (t, party), name in query.variables.items()]
        axes = {origin: name for origin, _, name in origins if isinstance(origin, Axis)}
        for axis, group in axes.items():
            if not axis.is_count and (count := axes.get(axis._replace(is_count=True))):
                query.require(f"(< {group} {count})")
        drawn = [(o, party, name) for o, party, name in origins if isinstance(o, Ticket) and party]
        for (a, first, x), (b, second, y) in combinations(drawn, 2):
            if first.name != second.name and self._draw_in_turn(a.access, b.access):
                ends = query.value(a.amount, first), query.value(b.amount, second)
                query.require(
                    smt.any_of(f"(<= (+ {x} {ends[0]}) {y})", f"(<= (+ {y} {ends[1]}) {x})")
                )

    def _draw_in_turn(self, a: Access, b: Access) -> bool:
        """Whether both add to one counter, which nothing lowers or resets meanwhile."""
        region = a.site.region
        if b.site.region is not region or a.address != b.address or not is_shared(a.address):
            return False
        is_local = region.space is Space.LOCAL
        if is_local and a.intervals != b.intervals:
            return False
        is_named_anywhere = not (is_local or region.is_argument)
        if any(is_named_anywhere or region in reach for reach in self.trace.unfollowed_calls):
            return False
        for access in self.trace.accesses if is_local else self.trace.global_accesses:
            is_meanwhile = not is_local or not access.intervals.keys().isdisjoint(a.intervals)
            if access.site.region is region and access.site.op != "load" and is_meanwhile:
                if not _only_raises(access):
                    return False
        return True
