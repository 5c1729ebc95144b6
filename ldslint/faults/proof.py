"""Runs every search over a trace. This is the only place in which a proof can be made."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from ldslint.base.diagnostics import Verdict
from ldslint.base.frozen import frozen
from ldslint.engine.terms.term import MISSING, Value, kinds_of, leaves
from ldslint.engine.trace import Access, Sync, Trace
from ldslint.faults.bounds import find_overruns
from ldslint.faults.copies import find_copy_faults
from ldslint.faults.divergence import find_divergence
from ldslint.faults.fault import DIVERGENCE, SPOIL_PROOF, Doubt, Fault, Unsettled, span_of
from ldslint.faults.ledger import Ledger
from ldslint.faults.mending import with_barriers_mended
from ldslint.faults.races import RaceSearch
from ldslint.faults.solver import Solver
from ldslint.faults.uninitialized import find_uninitialized
from ldslint.faults.z3_link import Z3Link

_SEAL = object()

Seeker = Callable[[Solver], Iterable[Fault]]  # looks for a kind of fault that one rule owns


class Proof:
    """Every obligation of one trace was discharged."""

    def __init__(self, seal: object) -> None:
        if seal is not _SEAL:
            raise TypeError("only `prove` can make a proof")


@frozen
class Findings:
    faults: tuple[Fault, ...] = ()
    doubts: tuple[Doubt, ...] = ()  # why there is no proof
    unsettled: tuple[Unsettled, ...] = ()
    cut_short: tuple[Doubt, ...] = ()  # searches that a limit stopped
    proof: Proof | None = None
    unfollowed: tuple[Access, ...] = ()  # reads of unstored bytes that may or may not matter
    compared: frozenset[Value] = frozenset()  # stored values whose equality the proof may use

    @property
    def verdict(self) -> Verdict:
        if any(fault.kind in SPOIL_PROOF for fault in self.faults):
            return "found"
        is_unsettled = any(each.fault.kind in SPOIL_PROOF for each in self.unsettled)
        return "proved" if self.proof and not (self.doubts or is_unsettled) else "undecided"


def prove(
    trace: Trace,
    seekers: Sequence[Seeker] = (),
    *,
    link: Z3Link | None = None,
    misfits_alone: bool = True,
    seeks_faults: bool = True,
) -> Findings:
    """Without `misfits_alone`, overruns and unstored values are sought only beside other faults.

    Without `seeks_faults`, it gives up at the first doubt.
    """
    ledger, solver = Ledger(trace), Solver(trace, link, seeks_faults=seeks_faults)
    gaps = {gap.span: gap for gap in reversed(trace.gaps)}
    ledger.doubts += [Doubt(gap.span, gap.reason) for gap in reversed(gaps.values())]
    ledger.doubts += _undefined_values(trace)
    solver.renew_budgets(is_in_doubt=bool(ledger.doubts))
    find_divergence(solver, ledger)
    divergent = {
        fault.event.node
        for fault in ledger.faults
        if isinstance(fault.event, Sync) and fault.kind == DIVERGENCE
    }
    RaceSearch(solver, ledger).run(with_barriers_mended(trace, divergent))
    solver.renew_budgets(is_in_doubt=bool(ledger.doubts))
    find_copy_faults(solver, ledger)
    ledger.faults += [fault for seek in seekers for fault in seek(solver)]
    if seeks_faults and (misfits_alone or ledger.faults):
        find_overruns(solver, ledger)
        find_uninitialized(
            trace, ledger, in_full_groups=bool(divergent) or trace.launch.full_groups
        )
    return Findings(
        faults=tuple(ledger.faults),
        doubts=tuple(ledger.doubts),
        cut_short=tuple(ledger.cut_short),
        proof=Proof(_SEAL) if ledger.is_discharged and not ledger.doubts else None,
        unfollowed=tuple(ledger.unfollowed),
        compared=frozenset(ledger.compared),
    )


def _undefined_values(trace: Trace) -> list[Doubt]:
    """An undefined macro is run as one value for the group, but it may stand for an id."""
    events: list[Access | Sync] = [*trace.accesses, *trace.syncs] if trace.missing else []
    for event in events:
        deciding: list[Value] = [*event.guard.conditions]
        deciding += [event.address] if isinstance(event, Access) else event.agreed
        if any(kinds_of(value) & MISSING for value in deciding):
            names = [
                t.data.name for t in leaves(*deciding) if t.op == "unknown" and t.kinds & MISSING
            ]
            name = f"`{names[0]}`" if names else "a name"
            return [Doubt(span_of(event), f"this depends on {name}, which is undefined")]
    return []
