"""Looks for races and divergent barriers by running ordinary launches.

Nobody knows which of these launches a host makes. So a fault counts only if it shows in every one
that reaches the code. A pitch that is too small, or a loop that never runs, is then no alarm.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import NamedTuple

from ldslint.base import limits
from ldslint.engine.terms.term import DATA, INEXACT, LOCAL_DATA, kinds_of
from ldslint.engine.trace import Access
from ldslint.faults.circumstances import classified_race, is_ordered_in_lockstep, wave_of
from ldslint.faults.concrete.launches import Runs
from ldslint.faults.concrete.matching import (
    accesses_of,
    is_barrier,
    meetings_between,
    node_of,
    sign_of,
)
from ldslint.faults.concrete.replay import with_race
from ldslint.faults.concrete.sites import Sites, pair_of
from ldslint.faults.concrete.values import values_in
from ldslint.faults.fault import DIVERGENCE, Fault, Happening, Replay, Witness
from ldslint.faults.races import KnownRaces
from ldslint.ir.types import Space
from ldslint.runner.inputs import DataKind
from ldslint.runner.record import COPIER, Collision, Divergence, Run

_SHORT_RUN = 4000  # steps
_OTHER_DATA: tuple[DataKind, ...] = ("mixed", "distinct", "equal")


class _Seen(NamedTuple):
    run: Run
    sites: Sites
    pairs: set[Hashable]  # of its collisions, harmless ones too


class Search:
    def __init__(self, runs: Runs, known: Sequence[Fault], leads: Sequence[Happening]) -> None:
        """`leads` are the events that the runs should reach."""
        self._runs, self._known = runs, known
        self._unreached = set(map(node_of, leads))
        self._doubted = set(self._unreached)
        self._sites = cache(Sites)
        self._is_from_data = cache(self._rests_on_places_from_data)
        self._cures = KnownRaces(known)
        self._is_cured: dict[Hashable, bool] = {}
        self._seen: list[_Seen] = []
        self._races: dict[Hashable, list[tuple[Collision, Run]]] = {}
        self._divergences: dict[object, list[tuple[Divergence, Run]]] = {}

    def faults(self) -> Iterator[Fault]:
        runs, start = self._runs, self._runs.steps
        least = 2 if runs.arguments else 1
        ordinary = list(runs.ordinary())
        for number, inputs in enumerate(chain(ordinary, runs.lopsided())):
            if not (self._races or self._divergences):
                is_done = number >= least and self._seen and not self._unreached
                is_spent = runs.steps - start > limits.STEPS_PER_SEARCH
                if is_done or is_spent or number >= len(ordinary):
                    return
            if runs.is_spent:
                return
            self._learn(runs.run(inputs, self._is_enough, limits.STEPS_PER_SEARCH))
        for shown in self._divergences.values():
            # A host may well round a count up to whole groups, so it has to show with such a one.
            is_round = any(run.inputs.other_integers % run.inputs.items == 0 for _, run in shown)
            if len(shown) >= least and (is_round or not runs.arguments):
                yield from self._divergence(*shown[0])
        for races in self._races.values():
            accesses = accesses_of(races[0][0], runs.trace) if len(races) >= least else None
            if accesses and not self._cures.would_cure(accesses):
                for fault in self._race(races):
                    self._cures.add(accesses[1])
                    yield fault

    def _is_cured_already(self, race: Collision) -> bool:
        if (pair := pair_of(race)) not in self._is_cured:
            accesses = accesses_of(race, self._runs.trace) if self._cures.are_plenty else None
            self._is_cured[pair] = self._cures.would_cure(accesses or ())
        return self._is_cured[pair]

    def _is_enough(self, run: Run) -> bool:
        return self._shows_all(run) if self._races else self._has_settled(run)

    def _has_settled(self, run: Run) -> bool:
        """Once all leads are behind it, a long run mostly repeats itself."""
        if run.steps < _SHORT_RUN:
            return False
        return self._doubted <= run.nodes

    def _shows_all(self, run: Run) -> bool:
        pairs = set(map(pair_of, run.races))
        return self._races.keys() <= pairs and self._divergences.keys() <= run.divergences.keys()

    def _learn(self, run: Run) -> None:
        if not self._runs.is_ordinary(run):
            return
        # What follows a divergent barrier is undefined.
        end = min((each.meeting.number for each in run.divergences.values()), default=None)
        for key, divergence in run.divergences.items():
            if divergence.meeting.number == end and divergence.meeting.node in self._doubted:
                self._divergences.setdefault(key, []).append((divergence, run))
        known = [sign_of(fault, run) for fault in self._known]
        told = {
            frozenset((s.earlier.node, s.later.node)) for s in known if isinstance(s, Collision)
        }
        for race in run.races if end is None else ():
            is_told = frozenset((race.earlier.node, race.later.node)) in told
            if not is_told and is_worth_telling(race, run) and not self._is_cured_already(race):
                self._races.setdefault(pair_of(race), []).append((race, run))
        seen = _Seen(run, self._sites(run), set(map(pair_of, run.collisions.values())))
        self._seen.append(seen)
        self._unreached -= run.nodes
        self._races = {
            pair: shown
            for pair, shown in self._races.items()
            if all(self._bears_out(each, pair, shown) for each in self._seen)
        }
        for each in self._seen:
            for key in {(m.node, m.stack) for m in each.run.meetings} - each.run.divergences.keys():
                self._divergences.pop(key, None)

    def _bears_out(self, seen: _Seen, pair: Hashable, shown: list[tuple[Collision, Run]]) -> bool:
        """Whether that run has the race too, or says nothing of it."""
        (race, first), inputs = shown[0], seen.run.inputs
        # Where all data is the same, a sort or a scatter moves nothing.
        if pair in seen.pairs or seen.run.divergences or inputs.data in ("equal", "zero"):
            return True
        if not seen.sites.has_both(race):
            return True
        accesses = accesses_of(race, self._runs.trace)
        if not (accesses and _branch_on_data(accesses)) or inputs.data == first.inputs.data:
            return False
        if any(kinds_of(access.address) & (DATA | LOCAL_DATA | INEXACT) for access in accesses):
            return False
        # The branch may just have gone the other way, so try the data that showed the race.
        inputs = replace(inputs, data=first.inputs.data, seed=first.inputs.seed)
        again = self._runs.run(inputs, steps=seen.run.steps + first.steps)
        found = [(each, again) for each in again.races if pair_of(each) == pair]
        seen.pairs.update(pair for _ in found)
        shown += found
        return bool(found)

    def _divergence(self, divergence: Divergence, run: Run) -> Iterator[Fault]:
        trace, meeting = self._runs.trace, divergence.meeting
        for sync in trace.syncs:
            if (sync.node, sync.stack) == (meeting.node, meeting.stack):
                witness = Witness(
                    divergence.items, values=values_in(run, [sync], divergence.items, self._runs)
                )
                other = sync if meeting.mask[divergence.items[1]] else None
                yield Fault(DIVERGENCE, trace, sync, witness, other, replay=Replay(run.inputs))
                return

    def _race(self, shown: list[tuple[Collision, Run]]) -> Iterator[Fault]:
        trace = self._runs.trace
        race, run = next(
            (each for each in shown[:3] if not self._needs_odd_data(*each)), (None, None)
        )
        if race is None or run is None or (accesses := accesses_of(race, trace)) is None:
            return
        if (step := trace.launch.lockstep) and len({item // step for item in race.items}) == 1:
            if is_ordered_in_lockstep(trace, *accesses):
                return
        condition = "when a branch on data goes that way" if _branch_on_data(accesses) else None
        witness = Witness(
            race.items, race.byte, values_in(run, accesses, race.items, self._runs), condition
        )
        syncs = {sync.node: sync for sync in reversed(trace.syncs)}
        between = [
            syncs[meeting.node]
            for meeting in meetings_between(run, race.earlier, race.later)
            if meeting.node in syncs and meeting.mask[list(race.items)].any()
        ]
        is_far = len({item // wave_of(trace) for item in race.items}) > 1
        fault = classified_race(
            trace,
            *accesses,
            witness,
            between,
            across_waves=lambda: witness if is_far else None,
            is_one_execution=lambda: race.is_one_statement,
        )
        yield with_race(fault, race, run, self._runs)

    def _needs_odd_data(self, race: Collision, run: Run) -> bool:
        """Whether data decides who meets whom, where a host sees to it that nobody does.

        That is so for ranks, which are distinct, and for any index into global memory.
        """
        same_array = (each for each in run.races if each.later.store is race.later.store)
        suspects = [each for each in same_array if _may_be_equal_ranks(each)]
        suspects += [race] * (race.later.store.space is not Space.LOCAL)
        return any(self._is_from_data(each, run) for each in suspects)

    def _rests_on_places_from_data(self, race: Collision, run: Run) -> bool:
        # A branch on data is ordinary, unless it is what picks the one that stores.
        is_local = race.later.store.space is Space.LOCAL
        is_strict = not is_local or race.earlier.deed == race.later.deed
        # Equal ranks take two. A host cannot keep a rank away from places that the ids decide.
        are_enough = all if is_local else any
        first = self._sites(run)
        differs = first.is_made_otherwise if is_strict else first.goes_elsewhere
        for data in _OTHER_DATA:
            other = replace(run.inputs, data=data, seed=run.inputs.seed + 1, seeks_races=False)
            second = self._sites(self._runs.run(other, steps=run.steps))
            if are_enough(differs(touch, second) for touch in (race.earlier, race.later)):
                return True
        return False


def _branch_on_data(accesses: Sequence[Access]) -> bool:
    return any(c.kinds & (DATA | LOCAL_DATA) for each in accesses for c in each.guard.conditions)


def _may_be_equal_ranks(race: Collision) -> bool:
    return race.is_one_statement or race.earlier.deed == race.later.deed


def is_worth_telling(race: Collision, run: Run) -> bool:
    if COPIER in race.items:
        return False
    if race.later.store.space is Space.LOCAL:
        return True
    has_barrier = any(map(is_barrier, meetings_between(run, race.earlier, race.later)))
    if race.earlier.deed == "load":
        # A load whose value has gone into local memory is over before any barrier.
        return not has_barrier and race.later.deed == "store"
    # Reading a bound before raising it with an atomic is an idiom.
    return has_barrier or {race.earlier.deed, race.later.deed} != {"load", "atomic"}
