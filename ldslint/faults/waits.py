"""Loops that spin on global memory for work-groups that may not have started."""

from __future__ import annotations

from ldslint.engine.terms import (
    GROUP,
    Term,
    Value,
    is_group_id,
    is_varying,
    leaves,
    linear,
    subterms,
)
from ldslint.engine.trace import Spin, Ticket, Trace
from ldslint.faults.fault import Fault, Findings, Witness


def find_waits(trace: Trace, findings: Findings) -> None:
    if trace.launch.num_groups == (1, 1, 1):
        return
    first = {spin.loop: spin for spin in reversed(trace.spins) if _awaits_later_groups(trace, spin)}
    for spin in first.values():
        mask = spin.polled.guard.mask
        witness = Witness(
            ((mask & -mask).bit_length() - 1,), condition="when not all groups are resident at once"
        )
        findings.faults.append(Fault("cross-group-wait", trace, spin.polled, witness))


def _group_ids(*values: Value) -> list[Term]:
    return list(filter(is_group_id, leaves(*values)))


def _awaits_later_groups(trace: Trace, spin: Spin) -> bool:
    polled = spin.polled
    options = getattr(polled.site.node, "options", {})
    others = [term for term in leaves(*spin.until) if term is not polled.value]
    is_turn = any(isinstance(getattr(term.data, "origin", None), Ticket) for term in others)
    if options.get("exchanges") or is_turn or _group_ids(*spin.until):
        return False  # a lock or a turn is held by a group that is already running
    if ids := _group_ids(polled.address):
        constant, terms = linear(polled.address)
        is_next = [term for term, _ in terms] == ids[:1] and constant > 0
        wraps = any(
            term.op == "mod" and isinstance(term.args[1], Term)
            for term in subterms([polled.address])
        )
        own = [
            a
            for a in trace.global_accesses
            if a.site.region is polled.site.region and a.site.op != "load"
        ]
        return wraps or (is_next and all(linear(a.address)[0] < constant for a in own))
    writes = [
        a
        for a in trace.global_accesses
        if a.site.region is polled.site.region and a.site.op != "load"
    ]
    arrives = any(
        a.index < polled.index
        and a.site is not polled.site
        and not _is_first_only(a.guard.conditions)
        for a in writes
    )
    is_flag_each = any(_group_ids(a.address) for a in writes) and (
        is_varying(polled.address) or len(polled.loops) > 1
    )
    is_bounded_by_own = bool(_group_ids(*(c for c in polled.guard.conditions if _is_order(c))))
    return (
        arrives or is_flag_each or any(term.kinds & GROUP for term in others)
    ) and not is_bounded_by_own


def _is_first_only(conditions: tuple[Term, ...]) -> bool:
    return any(c.op == "eq" and _group_ids(c) for c in conditions)


def _is_order(condition: Term) -> bool:
    """`other < get_group_id(0)`"""
    return any(term.op == "ge" for term in subterms([condition]))
