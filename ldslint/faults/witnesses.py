"""Looks for a witness among the inputs that ordinary hosts pass.

An unknown that decides *whether* an access happens may take any modest value. One that decides
*where* must give the fault under every sample, since hosts rule out small pitches and equal ranks.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import combinations

from ldslint.engine.terms import (
    ARGUMENT,
    COUNTER,
    DATA,
    GROUP,
    INEXACT,
    LOCAL_DATA,
    MISSING,
    REAL,
    Term,
    Value,
    is_group_id,
    is_leaf,
    is_shared,
    kinds_of,
    leaves,
    subterms,
)
from ldslint.faults import smt
from ldslint.faults.fault import Witness
from ldslint.faults.query import Party, Query, Realism
from ldslint.faults.sameness import may_differ
from ldslint.faults.solver import Question, Solver

_MODEST = 1 << 20
_LARGE = 1024
_Pins = dict[Term, int | None]


def is_argument(term: Term) -> bool:
    return term.op == "unknown" and bool(term.kinds & ARGUMENT)


def _is_data(term: Term) -> bool:
    return is_leaf(term) and bool(term.kinds & DATA) and not term.kinds & (LOCAL_DATA | INEXACT)


def _is_flag(term: Term) -> bool:
    """`mode == 0` within an address chooses among places that the author wrote."""
    return term.op == "eq" and term.kinds == ARGUMENT and not term.varying


def id_tests(*roots: Value) -> list[Term]:
    """The comparisons of a work-item's id with arguments."""
    terms = subterms(roots, lambda term: bool(term.kinds & ARGUMENT) and not is_leaf(term))
    return [
        term
        for term in terms
        if term.op == "ge"
        and term.varying
        and term.kinds & ARGUMENT
        and not term.kinds & (DATA | INEXACT | REAL)
    ]


def counts_in(tests: list[Term]) -> list[Term]:
    """The arguments that a global id is compared with."""
    compared = (list(filter(is_argument, leaves(test))) for test in tests if test.kinds & GROUP)
    return list(dict.fromkeys(arguments[0] for arguments in compared if len(arguments) == 1))


class WitnessSearch:
    def __init__(
        self, solver: Solver, question: Question, *, keys_may_repeat: bool = False
    ) -> None:
        self._solver, self._question, self._trace = solver, question, solver.trace
        self._keys_may_repeat = keys_may_repeat
        reaches = question.reaches
        self._conditions = [
            *(c for reach in reaches for c in reach.guard.conditions),
            *question.also,
        ]
        self._places = [
            value for reach in reaches for value in (reach.address, reach.length, *reach.against)
        ]
        terms = subterms(
            self._places, lambda term: bool(term.kinds) and not is_leaf(term) and not _is_flag(term)
        )
        self.where = [term for term in terms if is_leaf(term)]
        self.whether = leaves(*self._conditions, *filter(_is_flag, terms))
        self.id_tests = id_tests(*self._conditions)
        # An atomic's index that was not followed is a key all the same: else why an atomic?
        unfollowed = leaves(*(reach.address for reach in reaches if reach.is_atomic))
        self._keys = [t for t in unfollowed if t.op == "unknown" and t.data.name == "variable"]
        sides = [set(leaves(*reach.guard.conditions)) for reach in reaches]
        self._is_two_sided = bool(question.also) or all(
            any(term.varying and term.kinds & LOCAL_DATA for term in side) for side in sides
        )

    def find(self, items: tuple[int, ...] = ()) -> Witness | None:
        """`items` are work-items to try, in place of any."""
        if self._is_range_from_data():
            return None
        witness = None
        for pins, is_last_resort in self._samples():
            if is_last_resort and witness:
                break
            found = self.find_with(pins, items)
            is_guess = any(term.kinds & MISSING for term in pins)
            if found is None and (not pins or items or is_guess or self._is_feasible(pins)):
                return None
            witness = witness or found
        return witness

    def _is_range_from_data(self) -> bool:
        """`for (i = start[lid]; i < end[lid]; i++)`: hosts keep such ranges apart."""
        for condition in self._conditions:
            own = [term for term in leaves(condition) if _is_data(term) and term.varying]
            is_order = [t.op for t in subterms([condition], lambda t: t.op == "sum")][-2:]
            if "ge" in is_order and len(own) > 1 and any(term in self.where for term in own):
                return True
        return False

    def _samples(self) -> Iterator[tuple[_Pins, bool]]:
        placing = dict.fromkeys(
            [*self.where, *self._scaling(), *(t for t in self.whether if t.kinds & MISSING)]
        )
        shared = [t for t in placing if is_argument(t) or (_is_data(t) and not t.varying)]
        own = [t for t in placing if t.varying and (_is_data(t) or t in self._keys)]
        # Only the host knows which groups it launches; the first one it surely does.
        first_group: _Pins = {t: 0 for t in self.where if is_group_id(t)}
        if not shared and not own:
            yield first_group, False
            return
        distinct = None if not self._keys_may_repeat else 0

        def sample(values: list[int], data: int | None) -> _Pins:
            pins: _Pins = {
                t: max(min(values[n % len(values)], t.hi), t.lo) for n, t in enumerate(shared)
            }
            return pins | first_group | dict.fromkeys(own, data)

        width = self._trace.launch.local_size[0]
        yield sample([_LARGE], distinct), False
        yield sample([width], 0), False
        if shared:
            yield sample([4 * width], distinct), False
        if len(shared) > 1:
            yield sample([_LARGE, width], distinct), False
            yield sample([width, _LARGE], distinct), False
        if shared:
            yield sample([2], distinct), True
        if shared and set(shared) <= set(leaves(*self._trace.assumed)):
            yield dict.fromkeys(own, distinct), True

    def _scaling(self) -> list[Term]:
        """Unknowns that scale or divide an id, as in `gid / width`: they too decide where."""
        terms = subterms(self._conditions, lambda term: bool(term.kinds & ARGUMENT))
        nonlinear = (t for t in terms if t.varying and t.op in ("div", "mod", "and", "shr"))
        return leaves(*(t.args[1] for t in nonlinear if is_shared(t.args[1])))

    def _is_usable(self, term: Term) -> bool:
        kinds = term.kinds
        if term.op == "unknown":
            return term.data.origin.is_exact if kinds & COUNTER else not kinds & INEXACT
        if kinds & LOCAL_DATA:
            is_free = not term.varying or not self._is_two_sided
            return bool(kinds & DATA) and is_free and term not in self._off_limits
        if kinds & INEXACT:
            return term.op == "load" and not term.varying and not term.data.kind & INEXACT
        if kinds & DATA:
            return not self._is_punned
        # Of real arguments, only a plain comparison can surely go either way.
        return (
            term.op == "opaque"
            and term.hi == 1
            and not term.varying
            and term.depth <= 3
            and all(
                isinstance(arg, int)
                or arg.kinds == REAL
                or is_argument(arg)
                or arg.data == "real 8"
                for arg in term.args
            )
        )

    @cached_property
    def _off_limits(self) -> set[Term]:
        """Local data that decides where, or whose bits are tested: what was stored rules those."""
        bitwise = (t for t in subterms(self._conditions) if t.op in ("mod", "and", "or", "xor"))
        masks = [t for t in bitwise if not (t.op == "mod" and t.args[1] == 1 << 32)]
        return {*self.where, *leaves(*masks)}

    @cached_property
    def _is_punned(self) -> bool:
        """Whether one buffer is read at two types: how those values agree is not modelled."""
        terms = subterms([*self._conditions, *self._places], lambda term: term.op != "load")
        reads = {
            (t.data.origin, t.lo, t.hi)
            for t in terms
            if t.op == "load" and not t.kinds & LOCAL_DATA
        }
        # So is an integer that is tested both as it is and after it became a real number.
        direct = [t for t in (*self.whether, *self.where) if t.kinds & DATA]
        plain = {t.data.origin for t in direct if t.op == "load"}
        under = subterms(
            (t for t in direct if t.op == "opaque" and t.hi == 1), lambda t: t.op != "load"
        )
        is_converted = any(t.op == "load" and t.data.origin in plain for t in under)
        return is_converted or len({region for region, *_ in reads}) < len(reads)

    def _query(self, pins: _Pins, items: tuple[int, ...]) -> tuple[Query, list[Party]]:
        query = Query(self._trace, Realism(self._is_usable, pins), in_step=self._question.in_step)
        return query, self._question.pose(query, items)

    def _keep_inside(self, query: Query, parties: list[Party]) -> None:
        for reach, party in zip(self._question.reaches, parties, strict=True):
            if reach.region is not None:
                start, length = query.value(reach.address, party), query.value(reach.length, party)
                query.require(
                    f"(<= 0 {start})", f"(<= (+ {start} {length}) {reach.region.size or 1 << 40})"
                )

    def _is_feasible(self, pins: _Pins) -> bool:
        query, parties = self._query(pins, ())
        self._keep_inside(query, parties)
        self._keep_modest(query, parties)
        return self._solver.solve(query) is not False

    def find_with(self, pins: _Pins, items: tuple[int, ...] = ()) -> Witness | None:
        free = [term for term in self.whether if is_argument(term) and term not in pins]
        tests = [test for test in self.id_tests if any(term in free for term in leaves(test))]
        counts = [term for term in counts_in(tests) if term in free]
        round_numbers: _Pins = {term: max(min(_LARGE, term.hi), term.lo) for term in free}
        attempts = [(pins | round_numbers, tests)] * bool(free) + [(pins, tests)]
        if any(test.kinds & GROUP for test in tests):
            attempts.append((pins, [test for test in tests if not test.kinds & GROUP]))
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
                return replace(
                    witness, condition=self._condition(counts if uniform != tests else None)
                )
        return None

    def _spares_group(self, query: Query, test: Term, party: Party) -> str:
        """The test treats all work-items alike, or its arguments are the group's own size."""
        launch = self._trace.launch
        first, last = (
            query.holds(test, Party("end", item, party.name)) for item in (0, launch.items - 1)
        )
        sizes = (
            []
            if test.kinds & GROUP
            else [size for size in (*launch.local_size, launch.items) if size > 1]
        )
        arguments = [query.value(term, party) for term in leaves(test) if is_argument(term)]
        equal = (
            smt.all_of(*(f"(= {argument} {size})" for argument in arguments)) for size in sizes
        )
        return smt.any_of(f"(= {first} {last})", *equal)

    def _keep_modest(self, query: Query, parties: list[Party]) -> None:
        algebra = self._trace.algebra
        for test in self._trace.entry_tests:
            is_asked = query.has(test) or query.has(algebra.negate(test))  # type: ignore[arg-type]
            if is_asked and is_shared(test) and not test.kinds & DATA:
                query.require(query.holds(test, parties[0]))
        opaque = []
        for (term, party), name in list(query.variables.items()):
            if term.op in ("unknown", "load") and not term.kinds & INEXACT and term.lo <= _MODEST:
                query.require(smt.between(name, 0, _MODEST))
            elif term.op == "opaque" and self._is_usable(term):
                opaque.append((term, party or parties[0], name))
        for (a, first, x), (b, second, y) in combinations(opaque, 2):
            if a is b:
                query.require(smt.any_of(may_differ(query, a, first, b, second), f"(= {x} {y})"))
            elif a.data == "ordered" or b.data == "ordered":
                continue
            elif a.hi == b.hi == 1 and _is_related(a, b) and (first == second or is_shared(a)):
                # How two comparisons of one real number bear on each other is not modelled.
                query.require(f"(= 1 (+ {x} {y}))" if set(a.args) == set(b.args) else "false")
        query.require(*(f"(= 1 {name})" for term, _, name in opaque if term.data == "ordered"))

    def _solve(self, query: Query, parties: list[Party]) -> Witness | None:
        asked = set(subterms([*self._conditions, *self._places]))
        shown = [
            (
                term,
                name,
                query.value(term.args[0], party or parties[0]) if term.op == "load" else "0",
            )
            for (term, party), name in list(query.variables.items())
            if term in asked
            and term.op in ("unknown", "load")
            and not term.data.kind & (INEXACT | LOCAL_DATA | COUNTER)
        ]
        items = list(map(query.item, parties))
        addresses = [
            query.value(r.address, p) for r, p in zip(self._question.reaches, parties, strict=True)
        ]
        wanted = [*items, *addresses, *(text for _, *texts in shown for text in texts)]
        model = self._solver.solve(query, wanted)
        if not callable(model):
            return None
        values = {
            f"{term.data.name}[{model(address)}]" if term.op == "load" else term.data.name: model(
                name
            )
            for term, name, address in shown
        }
        return Witness(tuple(map(model, items)), max(map(model, addresses)), values)

    def _condition(self, counts: list[Term] | None) -> str | None:
        if counts is not None:
            names = " or ".join(f"`{count.data.name}`" for count in counts) or "a count"
            return f"when {names} ends inside a work-group"
        if any(term.kinds & DATA for term in self.where):
            return (
                "when two work-items have equal keys" if self._keys_may_repeat else "for some data"
            )
        if any(term.kinds & DATA for term in self.whether):
            return "when a branch on data goes that way"
        tests = subterms(self._conditions, lambda term: bool(term.kinds & GROUP))
        if any(t.op in ("ge", "eq") and t.kinds & GROUP and not t.kinds & ARGUMENT for t in tests):
            return "in some work-groups"
        return None


def _is_related(a: Term, b: Term) -> bool:
    """Whether they compare the same two numbers, or one number with two constants."""
    free = [{arg for arg in term.args if kinds_of(arg) & ~REAL} for term in (a, b)]
    return free[0] == free[1]


def safe_condition(solver: Solver, question: Question) -> str | None:
    """A bound on one argument that makes the question impossible, as in `pitch >= 16`."""
    algebra, search = solver.trace.algebra, WitnessSearch(solver, question)
    for argument in filter(is_argument, dict.fromkeys([*search.where, *search.whether])):
        for sign, op in ((1, ">="), (-1, "<=")):

            def is_safe(bound: int, argument: Term = argument, sign: int = sign) -> bool:
                beyond = algebra.not_negative(algebra.scale(algebra.add(argument, -bound), sign))
                modest = [
                    algebra.not_negative(argument),
                    algebra.not_negative(algebra.sub(_MODEST, argument)),
                ]
                return solver.is_impossible(question, beyond, *modest)

            safe, unsafe = (1 << 16, -1) if sign > 0 else (1, (1 << 16) + 1)
            if is_safe(safe):
                while abs(safe - unsafe) > 1:
                    middle = (safe + unsafe) // 2
                    safe, unsafe = (middle, unsafe) if is_safe(middle) else (safe, middle)
                return f"{argument.data.name} {op} {safe}"
    return None
