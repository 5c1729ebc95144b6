"""The work-group sizes that a kernel's own constants suggest, read off one trace of it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from ldslint.engine.terms.term import GROUP, Axis, Term, is_op, linear, origin_of
from ldslint.engine.trace import Access, Trace
from ldslint.ir.types import Array

SMALL, LARGEST = 32, 1024
_MOST_ACCESSES = 2000
# What a size is read from, and how much that counts. The first three hold for strided code too.
_WEIGHTS = {
    "probe": 1,
    "group": 3,
    "step": 4,
    "gap": 3,
    "room": 2,
    "round": 2,
    "apron": 2,
    "half": 1,
}
_FIRM = ("probe", "group", "step")
_SINGLED_OUT = 3  # the weight of a step that no loop takes

_Hint = tuple[str, int]


def votes_for(probe: Trace, dimension: int, *, firm_only: bool) -> Counter[int]:
    lid, size = probe.algebra.ids[dimension], probe.launch.local_size[dimension]
    if not isinstance(lid, Term):  # A bound on the group left no room in this dimension.
        return Counter([size])
    hints = {("step", last): _SINGLED_OUT for last in _spanned(probe, lid, dimension)}
    found = [("probe", size), *_from_group_ids(probe, lid, dimension), *_from_strides(probe, lid)]
    hints |= {hint: _WEIGHTS[hint[0]] for hint in (*found, *_from_accesses(probe, lid))}
    tally: Counter[int] = Counter()
    for (kind, hint), weight in sorted(hints.items()):
        if 1 <= hint <= LARGEST and (kind in _FIRM or not firm_only):
            tally[hint] += weight * (2 if hint % 4 == 0 else 1)
    return tally


def extent_along(probe: Trace, dimension: int) -> int | None:
    """The length of the shortest row that this id moves along."""
    lid = probe.algebra.ids[dimension]
    if not isinstance(lid, Term):
        return None
    rooms = (size for kind, size in _from_accesses(probe, lid) if kind == "room")
    return min(filter(None, rooms), default=None)


def _spanned(probe: Trace, lid: Term, dimension: int) -> Iterator[int]:
    """`lid == SIZE - 1`; or rows that are sub-groups."""
    singled_out = [-linear(d)[0] for d in probe.equalities if list(linear(d)[1]) == [(lid, 1)]]
    if max(singled_out, default=0) % 4 == 3:
        yield max(singled_out) + 1
    if probe.uses_sub_groups and dimension == 0 and probe.launch.local_size[1] > 1:
        yield probe.launch.sub_group_size


def _from_group_ids(probe: Trace, lid: Term, dimension: int) -> Iterator[_Hint]:
    """`get_group_id(0) * SIZE + lid`"""
    for term in probe.algebra.terms.values():
        if is_op(term, "sum") and term.kinds & GROUP:
            factors = dict(linear(term)[1])
            groups = [c for t, c in factors.items() if origin_of(t) == Axis(dimension)]
            if groups and factors.get(lid, 0) > 0:
                if (size := groups[0] // factors[lid]) != probe.launch.local_size[dimension]:
                    yield "group", size


def _from_strides(probe: Trace, lid: Term) -> Iterator[_Hint]:
    """`for (i = lid; i < n; i += SIZE)`"""
    for start, step in probe.strides:
        ids = [(term, c) for term, c in linear(start)[1] if not term.kinds]
        if [term for term, _ in ids] == [lid] and step % ids[0][1] == 0:
            yield "step", step // ids[0][1]


def _from_accesses(probe: Trace, lid: Term) -> Iterator[_Hint]:
    starts: dict[tuple[object, ...], int] = {}
    has_gap = False
    for access in probe.accesses[:_MOST_ACCESSES]:
        constant, terms = linear(access.address)
        factors = dict(terms)
        stride = factors.get(lid, 0)
        if stride <= 0:
            continue
        if access.site.op == "store" and not has_gap:
            row = access.site.region, *access.intervals, *factors.items()
            gap = abs(constant - starts.setdefault(row, constant))
            if has_gap := gap >= SMALL // 2 * stride and gap % stride == 0:
                yield "gap", gap // stride  # `a[lid]` and `a[lid + SIZE]`
        for room in _room(access, constant, stride, factors):
            yield "room", room
            yield "round", 1 << max(room.bit_length() - 1, 0)
            yield "half", room // 2
            if room % 4 == 2:
                yield "apron", room - 2


def _room(access: Access, constant: int, stride: int, factors: dict[Term, int]) -> list[int]:
    """How many steps of `stride` fit into the row that the index moves along."""
    rows = [c for term, c in factors.items() if c > stride and not term.kinds]
    of = access.site.region.type
    while isinstance(of, Array):
        rows += [of.size] if of.size > stride else []
        of = of.element
    rows += [access.site.region.size] if access.site.region.size else []
    if not rows:
        return []
    row = min(rows)
    return [row // stride, (row - constant % row - 1) // stride + 1]
