"""Loops that spin on global memory for work-groups that may not have started."""

from __future__ import annotations

from collections.abc import Iterator

from ldslint.engine.terms.term import (
    GROUP,
    Term,
    Value,
    is_group_id,
    is_varying,
    leaves,
    linear,
    origin_of,
    subterms,
)
from ldslint.engine.trace import Access, Spin, Ticket, Trace
from ldslint.faults.fault import Fault, Witness
from ldslint.faults.solver import Solver

WAIT = "wait"


def find_waits(solver: Solver) -> Iterator[Fault]:
    trace = solver.trace
    if trace.launch.num_groups == (1, 1, 1):
        return
    first = {spin.loop: spin for spin in reversed(trace.spins) if _awaits_later_groups(trace, spin)}
    for spin in first.values():
        condition = "when not all groups are resident at once"
        witness = Witness((spin.polled.guard.first_item,), condition=condition)
        yield Fault(WAIT, trace, spin.polled, witness)


def _group_ids(*values: Value) -> list[Term]:
    return list(filter(is_group_id, leaves(*values)))


def _awaits_later_groups(trace: Trace, spin: Spin) -> bool:
    polled = spin.polled
    others = [term for term in leaves(*spin.until) if term is not polled.value]
    is_turn = any(isinstance(origin_of(term), Ticket) for term in others)
    if (polled.site.atomic and polled.site.atomic.replaces) or is_turn or _group_ids(*spin.until):
        return False  # a lock or a turn is held by a group that is already running
    same_buffer = (a for a in trace.global_accesses if a.site.region is polled.site.region)
    writes = [access for access in same_buffer if access.site.op != "load"]
    if _group_ids(polled.address):
        return _is_later_groups_flag(polled.address, writes)
    if _group_ids(*filter(_is_order, polled.guard.conditions)):
        return False  # it looks only at groups below its own
    earlier = (a for a in writes if a.index < polled.index and a.site is not polled.site)
    is_arrival_count = any(not _is_first_only(access.guard.conditions) for access in earlier)
    polls_many = is_varying(polled.address) or len(polled.loops) > 1
    is_flag_each = polls_many and any(_group_ids(access.address) for access in writes)
    return is_arrival_count or is_flag_each or any(term.kinds & GROUP for term in others)


def _is_later_groups_flag(address: Value, writes: list[Access]) -> bool:
    """`flags[group + 1]`, where it sets `flags[group]`; or `flags[(group + 1) % groups]`."""
    if any(t.op == "mod" and isinstance(t.args[1], Term) for t in subterms([address])):
        return True
    constant, terms = linear(address)
    is_ahead = [term for term, _ in terms] == _group_ids(address)[:1] and constant > 0
    return is_ahead and all(linear(write.address)[0] < constant for write in writes)


def _is_first_only(conditions: tuple[Term, ...]) -> bool:
    return any(c.op == "eq" and _group_ids(c) for c in conditions)


def _is_order(condition: Term) -> bool:
    """`other < get_group_id(0)`"""
    return any(term.op == "ge" for term in subterms([condition]))
