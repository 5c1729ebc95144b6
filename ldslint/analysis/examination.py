"""The stages from one scenario's trace to its findings.

The trace is proved, and its faults are replayed. What is still open is tried by cases, and then
searched by running. The runner is loaded late, since most kernels are proved without it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from ldslint import ir
from ldslint.analysis.scenario import Scenario
from ldslint.base import limits
from ldslint.engine.terms.term import DATA, LOCAL_DATA, kinds_of
from ldslint.engine.trace import Access, Trace
from ldslint.faults.fault import Doubt, Fault
from ldslint.faults.leads import counts_that_hide_stores, global_leads
from ldslint.faults.proof import Findings
from ldslint.faults.races import KnownRaces
from ldslint.faults.steering import racing_inputs, suspect_loads

if TYPE_CHECKING:
    from ldslint.analysis.study import Study
    from ldslint.faults.concrete.launches import Runs

_MOST_ACCESSES = 300  # of a trace whose trees are spelled out


def examined(study: Study, scenario: Scenario) -> Findings:
    trace, runs = study.trace(scenario), cache(partial(study.runs, scenario))
    found = _replayed(study.prove(trace, seekers=study.seekers), runs)
    if found.verdict == "undecided" and trace.has_open_tree:
        # A tree has few levels, whatever its length, so each can be spelled out and proved.
        found = _tried_again(study, scenario, found, unrolls_trees=True)
    if found.verdict == "undecided" and _rests_on_local_data(found):
        # A load that yields what was stored is no longer known to agree with other loads.
        found = _tried_again(study, scenario, found, forwards=False)
    if found.proof:
        found = _with_steady_inputs(study, scenario, found)
    return _searched(found, trace, runs)


def faults_of_rival(study: Study, rival: Scenario, own: Findings) -> Sequence[Fault]:
    """At another guess at the size. Only faults count there, since no proof is claimed for it."""
    allowance = limits.RUN_STEPS_PER_SCENARIO if own.faults else limits.STEPS_PER_RUN
    trace, runs = study.trace(rival), cache(partial(study.runs, rival, allowance))
    if own.faults and own.verdict != "proved" and study.work > limits.WORK_FOR_NOTES:
        from ldslint.faults.concrete.replay import are_shown_again

        if are_shown_again(own.faults, runs()):
            return own.faults
    found = study.prove(trace, seekers=study.seekers, misfits_alone=bool(own.faults))
    found = _replayed(found, runs)
    lacks_some = not {f.key for f in own.faults} <= {f.key for f in found.faults}
    return (_searched(found, trace, runs) if lacks_some else found).faults


def _replayed(found: Findings, runs: Callable[[], Runs]) -> Findings:
    if not found.faults:
        return found
    from ldslint.faults.concrete.examination import with_faults_replayed

    return with_faults_replayed(found, runs())


def _searched(found: Findings, trace: Trace, runs: Callable[[], Runs]) -> Findings:
    if trace.cut_short or any(gap.hides_effects for gap in trace.gaps):
        return found
    races = KnownRaces(found.faults)
    leads = [
        e for doubt in found.doubts if not races.would_cure(doubt.events) for e in doubt.events
    ]
    leads += [access for pair in global_leads(trace) for access in pair]
    counts = [] if trace.launch.full_groups else counts_that_hide_stores(trace)
    if not (leads or counts or found.cut_short or found.unfollowed):
        return found
    from ldslint.faults.concrete.examination import with_search

    return with_search(found, runs(), leads, counts)


def _rests_on_local_data(found: Findings) -> bool:
    """Whether each doubt is about a store that a value in local memory has to allow."""

    def is_tested(event: object) -> bool:
        if not isinstance(event, Access) or event.site.op != "store":
            return False
        return any(each.kinds & LOCAL_DATA for each in event.guard.conditions)

    return bool(found.doubts) and all(any(map(is_tested, each.events)) for each in found.doubts)


def _tried_again(study: Study, scenario: Scenario, found: Findings, **changes: Any) -> Findings:
    """Seeks a proof with `changes` to the options of the engine."""
    trace = study.trace(scenario)
    events = (event for doubt in found.doubts for event in doubt.events)
    places = [kinds_of(event.address) for event in events if isinstance(event, Access)]
    is_hopeless = trace.gaps or any(kinds & (DATA | LOCAL_DATA) for kinds in places)
    if study.is_spent or is_hopeless or len(trace.accesses) > _MOST_ACCESSES:
        return found
    changed = study.run(scenario, **changes)
    again = None if changed.cut_short else study.prove(changed, seeks_faults=False)
    if not (again and again.proof):
        return found
    other_limits = tuple(each for each in found.cut_short if each not in found.doubts)
    return replace(found, proof=again.proof, doubts=(), cut_short=other_limits)


def _with_steady_inputs(study: Study, scenario: Scenario, found: Findings) -> Findings:
    """A proof stands only if it does not rest on a global load that a store may race with."""

    def is_proved_without(buffers: frozenset[ir.Variable]) -> bool:
        return bool(study.prove(study.run(scenario, unsteady=buffers), seeks_faults=False).proof)

    loads = suspect_loads(study.trace(scenario), found.compared)
    suspects = frozenset(load.site.region.variable for load in loads)
    # Following every global access costs far more than doing without those values.
    if not loads or is_proved_without(suspects):
        return found
    racing = racing_inputs(loads, study.run(scenario, divides_at_global=True, follows_global=True))
    if not racing or (racing != suspects and is_proved_without(racing)):
        return found
    buffer = min(racing, key=lambda variable: variable.name)
    message = f"what is loaded from `{buffer.name}` steers the group, and a store may race with it"
    return replace(found, proof=None, doubts=(Doubt(buffer.extent.span, message),))
