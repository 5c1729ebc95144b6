"""The engine's whole output: what one work-group does to memory, in program order."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import prod
from operator import attrgetter
from typing import Literal, NamedTuple

from ldslint import ir
from ldslint.base.frozen import frozen
from ldslint.base.settings import Shape
from ldslint.base.source import Span
from ldslint.engine.terms.algebra import Algebra, Bounds
from ldslint.engine.terms.guards import Guard
from ldslint.engine.terms.term import Term, Value, is_group_id, linear
from ldslint.ir.intrinsics import GLOBAL_FENCE, Atomic, Scope
from ldslint.ir.tree import promised_by
from ldslint.ir.types import Pointer, Space, Type

Operation = Literal["load", "store", "atomic"]
# How the source spells an access: a whole value, components of a vector, `vloadN`/`vstoreN`,
# the rows of `ldmatrix`/`stmatrix`, or a copy that bypasses the first cache (`cp.async.cg`).
Form = Literal["whole", "components", "elements", "matrix", "bypass"]
SyncKind = Literal["barrier", "sub-group-barrier", "fence", "collective"]


@frozen
class Launch:
    local_size: Shape
    sub_group_size: int = 64
    num_groups: Shape | None = None
    args: Mapping[str, int] = field(default_factory=dict)
    local_args: Mapping[str, int] = field(default_factory=dict)
    full_groups: bool = False  # a count that is compared with a global id never ends inside one
    lockstep: int = 0  # aligned runs of this many work-items move in step

    @property
    def items(self) -> int:
        return prod(self.local_size)

    def item_id(self, item: int) -> Shape:
        """Work-items are numbered with dimension 0 fastest."""
        width, height, _ = self.local_size
        return item % width, item // width % height, item // (width * height)


@dataclass(eq=False, repr=False)
class Region:
    """A variable, or the buffer behind a pointer argument."""

    number: int
    name: str
    space: Space
    variable: ir.Variable
    type: Type  # as declared; for an argument, what it points to
    size: int | None  # None if the host sizes it and nobody said how
    is_argument: bool = False


@dataclass(eq=False, repr=False)
class Site:
    """One access in the source, to one region. `a[i] += x` is two sites."""

    node: ir.Expr  # a `Location`, or the `Builtin` that accesses memory
    op: Operation
    region: Region
    type: Type  # of the value moved
    width: int  # bytes from the first that is touched to the last
    form: Form = "whole"
    vector: Type | None = None  # "components": the whole vector's type
    components: tuple[int, ...] = ()  # "components": which; empty if chosen at run time
    is_update: bool = False  # half of `+=` or `++`

    @property
    def span(self) -> Span:
        return self.node.extent.span

    @property
    def atomic(self) -> Atomic | None:
        meaning = self.node.meaning if isinstance(self.node, ir.Builtin) else None
        return meaning if isinstance(meaning, Atomic) and self.op == "atomic" else None

    @property
    def is_narrow_atomic(self) -> bool:
        """Whether its scope leaves out part of the group, with which it can then race."""
        return self.atomic is not None and self.atomic.scope not in (Scope.GROUP, Scope.DEVICE)

    @property
    def alignment(self) -> tuple[int, int]:
        """What its pointer promises, and how far past that pointer's target the access lies."""
        node, offset = self.node, 0
        if isinstance(node, ir.Builtin):
            pointers = [each.type for each in node.arguments if isinstance(each.type, Pointer)]
            return min(map(promised_by, pointers), default=1), 0
        while isinstance(node, ir.Member | ir.Components):
            offset += (node.offset or 0) if isinstance(node, ir.Member) else 0
            node = node.base
        return (promised_by(node.pointer.type) if isinstance(node, ir.Deref) else 1), offset


class Onward(NamedTuple):
    """The conditions under which a loop goes on from iteration `counter` to the next."""

    counter: Term
    conditions: tuple[Term, ...]
    is_echo: bool  # that iteration only repeats another, and the next one is what counts


@dataclass(eq=False, repr=False)
class LoopRun:
    """One execution of a loop.

    Its first iterations are traced one by one. If it runs long, or nobody knows how long, a
    general iteration over `counter` (from 0) stands for all the rest.
    """

    node: ir.Loop
    unrolled: int = 0
    counter: Term | None = None
    remaining: int | None = 0  # iterations that the general one stands for; None if unknown
    is_fixed: bool = True  # the work-item ids alone decide how often it runs
    has_sync: bool = False
    is_exact: bool = False  # each value of `counter` that passes the guards is really reached
    onward: Onward | None = None  # where nobody knows how long it runs
    # The variables that rise or fall steadily, each with its value at counter 0 and its step.
    strides: dict[str, tuple[Value, Value]] = field(default_factory=dict)


# A loop and the number of an iteration in it, or None for the general one.
Iteration = tuple[LoopRun, int | None]


@dataclass(eq=False, repr=False, slots=True)
class Event:
    index: int  # rises in program order
    guard: Guard
    loops: tuple[Iteration, ...]  # outermost first
    # The barrier intervals that it may lie in, each with the further condition that it does.
    intervals: Mapping[int, Guard]
    # The statement being run in the kernel, and in each function that has been entered.
    stack: tuple[ir.Stmt, ...]
    # Repeats an iteration that other events cover, so that a back edge can be checked.
    is_echo: bool

    @property
    def general_loops(self) -> tuple[LoopRun, ...]:
        """Those whose general iteration it lies in."""
        return tuple([run for run, number in self.loops if number is None])

    @property
    def is_in_late_iteration(self) -> bool:
        """Whether it needs a loop of unknown length to run more than once."""
        return any(not run.is_fixed and number != 0 for run, number in self.loops)


@dataclass(eq=False, repr=False, slots=True)
class Access(Event):
    site: Site
    address: Value  # in bytes from the region's start; for "components", of the whole vector
    value: Value | None  # stored, or loaded
    volatile: bool
    statement: int  # equal for the accesses of one execution of one statement
    sub_group_phase: Value  # how many sub-group barriers have been passed
    copies: Mapping[Copy, Guard]  # asynchronous copies that are still under way
    # A plain load that only seeds a compare-and-swap, which tries again if it was stale.
    is_seed: bool = False

    def shares_statement(self, other: Access) -> bool:
        """Whether one execution of one statement makes both."""
        return self.statement == other.statement and self.loops == other.loops


@dataclass(eq=False, repr=False, slots=True)
class Sync(Event):
    """A barrier, a fence, or a function that the whole group must call together."""

    node: ir.Builtin
    kind: SyncKind
    scope: Scope = Scope.GROUP
    orders_local: bool = False
    flags: Value = 0
    agreed: tuple[Value, ...] = ()  # arguments that must be equal across the group
    opens: int | None = None  # the interval that begins here
    excused: tuple[Guard, ...] = ()  # those who have returned, if it does not wait for them
    width: int = 0  # if it joins aligned runs of work-items that are shorter than a sub-group

    def orders(self, access: Access) -> bool:
        """Whether its flags surely name the memory of that access."""
        if access.site.region.space is Space.LOCAL:
            return self.orders_local
        return isinstance(self.flags, int) and bool(self.flags & GLOBAL_FENCE)


@dataclass(eq=False, repr=False, slots=True)
class Copy(Event):
    """An asynchronous copy into (`op` is "store") or out of local memory."""

    node: ir.Builtin
    op: Operation
    region: Region
    address: Value
    length: Value  # in bytes
    event: Value
    copies: Mapping[Copy, Guard]
    # If each work-item makes its own. Then `event` numbers its batch.
    access: Access | None = None
    is_overtaken: bool = False  # by a barrier, before its batch was even closed


@dataclass(eq=False, repr=False, slots=True)
class Output(Event):
    """A value that leaves the group: a store to global memory or to an image, or a `printf`."""

    node: ir.Expr
    values: tuple[Value, ...]


# An expression, or the place in front of the statement of a block that has this number.
Watched = ir.Expr | tuple[ir.Block, int]


@dataclass(eq=False, repr=False, slots=True)
class Sighting(Event):
    """The run passed something that it was asked to watch."""

    what: Watched
    value: Value  # of an expression


class Ticket(NamedTuple):
    """What an atomic addition returns: `amount` values that no other work-item gets."""

    access: Access
    amount: Value


class Spin(NamedTuple):
    """A loop that changes nothing, and ends once `polled` global memory meets `until`."""

    loop: ir.Loop
    polled: Access
    until: tuple[Term, ...]


@frozen
class Gap:
    """Something that was not understood, and that rules out a proof."""

    span: Span
    reason: str
    hides_effects: bool  # it may be a barrier, or write local memory
    index: int = 0  # its place among the events


class EventCounts(NamedTuple):
    """Of a trace's lists of events, at one moment."""

    accesses: int
    global_accesses: int
    syncs: int
    copies: int
    own_copies: int
    outputs: int
    spins: int
    returns: int
    gaps: int
    sightings: int


_EVENT_LISTS = attrgetter(*EventCounts._fields)


@dataclass(eq=False, repr=False)
class Trace:
    kernel: ir.Function
    launch: Launch
    algebra: Algebra
    regions: list[Region] = field(default_factory=list)  # local ones only
    accesses: list[Access] = field(default_factory=list)  # to local memory
    global_accesses: list[Access] = field(default_factory=list)
    syncs: list[Sync] = field(default_factory=list)
    copies: list[Copy] = field(default_factory=list)
    own_copies: list[Copy] = field(default_factory=list)
    outputs: list[Output] = field(default_factory=list)
    spins: list[Spin] = field(default_factory=list)
    returns: list[Guard] = field(default_factory=list)  # from the kernel
    gaps: list[Gap] = field(default_factory=list)
    sightings: list[Sighting] = field(default_factory=list)
    unawaited: Mapping[Copy, Guard] = field(default_factory=dict)  # when the kernel ends
    guessed_sizes: Mapping[str, int] = field(default_factory=dict)
    assumptions: tuple[ir.Expr, ...] = ()
    assumed: tuple[Value, ...] = ()  # conditions that the host guarantees
    ranges: Mapping[str, Bounds] = field(default_factory=dict)  # of arguments, by those conditions
    stated: set[str] = field(default_factory=set)  # the names in `launch.args` that it has
    entry_tests: list[Term] = field(default_factory=list)  # true if a loop with a barrier runs
    strides: set[tuple[Term, int]] = field(default_factory=set)  # `i += n`, where i holds an id
    equalities: set[Term] = field(default_factory=set)  # `lid - n`, for each `lid == n`
    steps: int = 0
    unfollowed_calls: list[list[Region]] = field(default_factory=list)  # what each can reach
    has_lost_store: bool = False  # to global memory, through a pointer that was not followed
    has_open_tree: bool = False  # a loop that `unrolls_trees` might spell out
    asks_size: bool = False  # of the group, so that another size changes more than who runs
    uses_sub_groups: bool = False
    tile: int = 0  # the `Sync.width` of its barriers that have one
    missing: set[str] = field(default_factory=set)  # undefined names that it evaluated
    cut_short: Gap | None = None  # why the run stopped early

    @property
    def counts(self) -> EventCounts:
        return EventCounts(*map(len, _EVENT_LISTS(self)))

    def roll_back(self, counts: EventCounts) -> None:
        for events, length in zip(_EVENT_LISTS(self), counts, strict=True):
            del events[length:]

    @property
    def is_one_group(self) -> bool:
        """A host launches one group if the global id indexes local memory as it is."""
        parts = (term for access in self.accesses for term, _ in linear(access.address)[1])
        return any(map(is_group_id, parts))

    @property
    def sites(self) -> list[Site]:
        return list(dict.fromkeys(access.site for access in self.accesses))

    @property
    def regions_in_use(self) -> list[Region]:
        """The arguments, and the variables that are touched: a compiler drops the others."""
        used = {a.site.region for a in self.accesses} | {c.region for c in self.copies}
        return [region for region in self.regions if region.is_argument or region in used]

    @property
    def known_sizes(self) -> dict[Region, int]:
        """The parts of `lds_bytes`, without the arguments whose size nobody stated."""
        return {region: region.size for region in self.regions_in_use if region.size}

    @property
    def known_bytes(self) -> int:
        return sum(self.known_sizes.values())

    @property
    def lds_bytes(self) -> int | None:
        is_open = any(region.size is None for region in self.regions_in_use)
        return None if is_open else self.known_bytes
