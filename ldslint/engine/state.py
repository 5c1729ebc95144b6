"""The state of the work-items on one path, and how paths fork and join."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

from ldslint import ir
from ldslint.engine.terms.guards import NOBODY, Guard, lanes_mask
from ldslint.engine.terms.lanes import lanes_of
from ldslint.engine.terms.term import Term, Value
from ldslint.engine.trace import Copy
from ldslint.engine.values import Held, Values

_Key = TypeVar("_Key")


@dataclass(slots=True, eq=False, repr=False)
class State:
    guard: Guard
    variables: dict[ir.Variable, Held]
    # These two are shared between states and events, so they are replaced and never changed.
    intervals: Mapping[int, Guard]
    copies: Mapping[Copy, Guard]
    # When memory was last touched with no barrier since, among the events' numbers; else 0.
    exposed: int = 0

    def fork(self, guard: Guard) -> State:
        variables = dict(self.variables) if guard.mask else {}
        return State(guard, variables, self.intervals, self.copies, self.exposed)


class Paths:
    """Assignments are never masked: variables fork at a branch and merge at the join."""

    def __init__(self, values: Values) -> None:
        self._values, self._algebra = values, values.algebra

    def narrow(self, guard: Guard, test: Value) -> Guard:
        if isinstance(test, int):
            return guard if test else NOBODY
        if not test.kinds:
            mask = guard.mask & lanes_mask(lanes_of(test))
            return Guard(mask, guard.conditions) if mask else NOBODY
        if test.op == "all":
            for part in test.args:
                guard = self.narrow(guard, part)
            return guard
        if test in guard.conditions or not guard.mask:
            return guard
        if self._algebra.negate(test) in guard.conditions:
            return NOBODY
        return Guard(guard.mask, (*guard.conditions, test))

    def either(self, a: Guard, b: Guard) -> Guard:
        if a.covers(b) or b.covers(a):
            return a if a.covers(b) else b
        common = tuple(c for c in a.conditions if c in b.conditions)
        both = Guard(a.mask | b.mask, common)
        if len(common) == len(a.conditions) == len(b.conditions):
            return both
        return self.narrow(both, self._algebra.any([self._beyond(g, both) for g in (a, b)]))

    def _beyond(self, guard: Guard, context: Guard) -> Value:
        """The guard as a truth value, for work-items that are known to pass `context`."""
        algebra = self._algebra
        conditions: list[Value] = [*guard.beyond(context)]
        if context.mask & ~guard.mask & algebra.everyone:
            conditions.append(algebra.from_mask(guard.mask))
        return algebra.all(conditions)

    def join(self, states: list[State], test: Value | None = None) -> State:
        """Merges paths that exclude each other. For two, `test` may tell the first one."""
        live = [state for state in states if state.guard.mask]
        result = live[-1] if live else states[-1]
        for state in reversed(live[:-1]):
            result = self._merge(state, result, test)
        return result

    def _merge(self, a: State, b: State, test: Value | None) -> State:
        common = tuple(c for c in a.guard.conditions if c in b.guard.conditions)
        variables = {}
        for variable, value in a.variables.items():
            other = b.variables.get(variable, value)
            if other is not value:
                if test is None:
                    test = self._tells_apart(a.guard, b.guard, common)
                variables[variable] = self._values.choose(test, value, other)
        return State(
            self.either(a.guard, b.guard),
            b.variables | a.variables | variables,
            self._merge_guarded(a.intervals, a.guard, b.intervals, b.guard, common),
            self._merge_guarded(a.copies, a.guard, b.copies, b.guard, common),
            max(a.exposed, b.exposed),
        )

    def _tells_apart(self, a: Guard, b: Guard, common: tuple[Term, ...]) -> Value:
        if not a.mask & b.mask:
            return self._algebra.from_mask(a.mask)
        return self._beyond(a, Guard(a.mask | b.mask, common))

    def _merge_guarded(
        self,
        first: Mapping[_Key, Guard],
        a: Guard,
        second: Mapping[_Key, Guard],
        b: Guard,
        common: tuple[Term, ...],
    ) -> Mapping[_Key, Guard]:
        if first is second:
            return first
        a, b = (Guard(g.mask, tuple(c for c in g.conditions if c not in common)) for g in (a, b))
        merged = {}
        for key in {**first, **second}:
            if first.get(key) == second.get(key):
                merged[key] = first[key]
            else:
                sides = [side[key].meet(g) for side, g in ((first, a), (second, b)) if key in side]
                merged[key] = self.either(sides[0], sides[-1])
        return merged
