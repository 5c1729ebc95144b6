"""Runs each witness. One that rests on data or on stored values stands only if a run shows it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from ldslint.base import limits
from ldslint.engine.terms.term import DATA, LOCAL_DATA, Value, kinds_of
from ldslint.engine.trace import Access, Copy, Sync
from ldslint.faults.concrete.arguments import with_needed_argument
from ldslint.faults.concrete.discarded import is_discarded
from ldslint.faults.concrete.launches import Runs
from ldslint.faults.concrete.matching import Sign, as_witnessed, is_instance, loses_update, sign_of
from ldslint.faults.concrete.steps import steps_to
from ldslint.faults.fault import RACE, Fault, Replay
from ldslint.faults.inputs import LARGE
from ldslint.ir.intrinsics import Order
from ldslint.runner.inputs import DataKind, Inputs
from ldslint.runner.record import COPIER, Collision, Run

_OTHER_DATA: tuple[DataKind, ...] = ("distinct", "small", "signed", "zero", "equal", "bits")
_SMALL = 2  # for the arguments that a witness leaves open, so that their loops are short


def replayed(faults: Sequence[Fault], runs: Runs) -> tuple[list[Fault], list[Fault]]:
    """Those that stand, and those that do not."""
    attempts = {fault: _attempts(fault, runs) for fault in faults}
    shown: dict[Fault, Fault] = {}
    unsure: set[Fault] = set()  # a run of these ended early, or had to make something up
    while attempts and not runs.is_spent:
        batches: dict[str, tuple[Inputs, list[Fault]]] = {}
        for fault, inputs in list(attempts.items()):
            if (following := next(inputs, None)) is None or _adds_little(fault, shown, runs):
                del attempts[fault]
            else:
                batches.setdefault(repr(following), (following, []))[1].append(fault)
        for chosen, batch in batches.values():
            run = _run(runs, chosen, batch)
            for fault in batch:
                if sign := sign_of(fault, run):
                    shown[fault] = _as_shown(fault, sign, run, runs)
                elif run.stopped or not run.is_faithful:
                    unsure.add(fault)
                if sign or run.is_too_long or (fault in unsure and not _rests_on_data(fault)):
                    del attempts[fault]
    standing = shown | {f: f for f in {*unsure, *attempts} - shown.keys() if not _rests_on_data(f)}
    return [standing[f] for f in faults if f in standing], [f for f in faults if f not in standing]


def _adds_little(fault: Fault, shown: Iterable[Fault], runs: Runs) -> bool:
    """A race beside one that has been shown is not worth many runs with other data."""
    if fault.kind != RACE or runs.steps < limits.STEPS_PER_SEARCH or not _rests_on_data(fault):
        return False
    return any(each.kind == RACE and fault.shares_interval(each) for each in shown)


def are_shown_again(faults: Sequence[Fault], runs: Runs) -> bool:
    """Whether the runs that showed these faults with another group size do so with this one."""
    launch = runs.trace.launch
    batches: dict[str, tuple[Inputs, list[Fault]]] = {}
    for fault in faults:
        witness = fault.witness
        # A count that filled the other size's groups may end inside one of these.
        is_usual = witness.condition or not any(n % launch.items for n in witness.values.values())
        if fault.replay is None or not is_usual:
            return False
        inputs = replace(
            fault.replay.inputs, local_size=launch.local_size, local_bytes=launch.local_args
        )
        batches.setdefault(repr(inputs), (inputs, []))[1].append(fault)
    for inputs, batch in batches.values():
        if not runs.meets_assumptions(inputs):
            return False
        shows_all = partial(_shows_all, batch)
        if not shows_all(runs.run(inputs, shows_all, limits.STEPS_PER_SEARCH)):
            return False
    return True


def _run(runs: Runs, inputs: Inputs, faults: list[Fault]) -> Run:
    is_long = any(map(_rests_on_data, faults))
    return runs.run(
        inputs,
        partial(_shows_all, faults),
        limits.STEPS_PER_LONG_RUN if is_long else limits.STEPS_PER_RUN,
    )


def _shows_all(faults: list[Fault], run: Run) -> bool:
    return all(sign_of(fault, run) for fault in faults)


def _attempts(fault: Fault, runs: Runs) -> Iterator[Inputs]:
    witness, items = fault.witness, fault.trace.launch.items
    is_open = any(name not in witness.values for name in runs.arguments)
    for others in (_SMALL, items, LARGE, 1) if is_open else (_SMALL,):
        yield runs.of_witness(witness, others)
        for data in _OTHER_DATA if others == _SMALL and _rests_on_data(fault) else ():
            yield runs.of_witness(witness, others, data)


def _rests_on_data(fault: Fault) -> bool:
    events = [event for event in (fault.event, fault.other) if event]
    roots: list[Value] = [
        c for e in events for g in (e.guard, *e.intervals.values()) for c in g.conditions
    ]
    for event in events:
        roots += event.agreed if isinstance(event, Sync) else [event.address]
    if any(kinds_of(root) & (DATA | LOCAL_DATA) for root in roots):
        return True
    if fault.kind != RACE or fault.splits_vector or any(isinstance(e, Copy) for e in events):
        return False
    stores = [e for e in events if isinstance(e, Access) and e.site.op == "store"]
    return (len(stores) == 2 and any(kinds_of(s.value or 0) for s in stores)) or _may_hand_over(
        fault
    )


def _may_hand_over(race: Fault) -> bool:
    """Whether atomics might order the two, which depends on the values that they return."""
    trace = race.trace
    has_fence = any(sync.kind == "fence" for sync in trace.syncs)
    return any(
        (atomic := access.site.atomic)
        and (has_fence or atomic.order is not Order.RELAXED)
        and not access.intervals.keys().isdisjoint(race.event.intervals)
        for access in (*trace.accesses, *trace.global_accesses)
    )


def _as_shown(fault: Fault, sign: Sign, run: Run, runs: Runs) -> Fault:
    if not isinstance(sign, Collision):
        return replace(fault, replay=Replay(run.inputs))
    race = as_witnessed(sign, fault, run)
    shown = with_race(fault, race, run, runs)
    return with_needed_argument(shown, race, run.inputs, runs) if fault.kind == RACE else shown


def with_race(fault: Fault, race: Collision, run: Run, runs: Runs) -> Fault:
    """The witness names those who collide in the run."""
    if COPIER in race.items:
        return replace(fault, replay=Replay(run.inputs))
    way = 1 if is_instance(race.later, fault.event) else -1
    return replace(
        fault,
        witness=replace(fault.witness, items=race.items[::way], byte=race.byte),
        replay=Replay(run.inputs, steps_to(race, run)[::way]),
        loses_update=loses_update(race),
        is_discarded=is_discarded(race, run, runs),
    )
