"""What the search of a trace finds: faults with their witnesses, and doubts."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from ldslint.base.frozen import frozen
from ldslint.base.source import Span
from ldslint.engine.trace import Access, Copy, Region, Sync, Trace
from ldslint.ir.types import Space

if TYPE_CHECKING:
    from ldslint import ir
    from ldslint.faults.solver import Question
    from ldslint.runner.inputs import Inputs

# The kinds of fault that every search looks for. A rule may seek a further kind of its own.
RACE, DIVERGENCE, DISTURBED_COPY = "race", "divergence", "disturbed copy"
OVERRUN, UNSTORED = "overrun", "unstored"
EARLY_RETURN = "early return"  # a barrier is missed only by those that it does not wait for
SPOIL_PROOF = (RACE, DIVERGENCE, DISTURBED_COPY)

IN_SOME_GROUPS = "in some work-groups"  # the condition of a witness that needs a certain group

Happening = Access | Sync | Copy


def span_of(event: Happening) -> Span:
    return event.site.span if isinstance(event, Access) else event.node.extent.span


@frozen
class Witness:
    items: tuple[int, ...]  # the work-item of `Fault.event` first
    byte: int | None = None
    values: dict[str, int] = field(default_factory=dict)  # of the unknowns that lead there
    condition: str | None = None  # in words, if it does not happen whenever the code is reached
    ruled_out_by: str | None = None  # an assumption on the arguments, if it needs particular ones


class Step(NamedTuple):
    """One thing that a work-item did on its way to a race."""

    span: Span
    op: str
    variable: ir.Variable | None = None
    byte: int = 0
    value: str | None = None
    collides: bool = False
    skipped: int = 0  # steps that are left out before this one


class Replay(NamedTuple):
    """The run that showed a fault."""

    inputs: Inputs
    steps: tuple[tuple[Step, ...], ...] = ()  # of a race, for each work-item of the witness


class Key(NamedTuple):
    """Equal for one fault in two traces of a kernel."""

    kind: str
    spans: frozenset[Span]


@dataclass(frozen=True, eq=False, repr=False)
class Fault:
    kind: str
    trace: Trace
    event: Happening  # of a race, the later access
    witness: Witness
    other: Happening | None = None
    replay: Replay | None = None
    # What else is known of a race.
    culprit: Sync | None = None  # a barrier or fence that fails to order the two
    splits_vector: bool = False  # the two store different parts of one vector
    needs_lockstep: bool = False  # it stays within a wave, and compilers keep the order
    is_self_race: bool = False  # one execution of one statement makes both accesses
    loses_update: bool = False  # both work-items load the element, and then both write it
    is_discarded: bool = False  # its load feeds no store, address or barrier

    @property
    def key(self) -> Key:
        spans = frozenset(span_of(event) for event in (self.event, self.other) if event)
        return Key(self.kind, spans)

    @property
    def region(self) -> Region | None:
        if isinstance(self.event, Access):
            return self.event.site.region
        return self.event.region if isinstance(self.event, Copy) else None

    @property
    def space(self) -> Space:
        return self.region.space if self.region else Space.LOCAL

    @property
    def statements(self) -> set[object]:
        return {event.stack[-1] for event in (self.event, self.other) if event}

    def is_on_array_of(self, other: Fault) -> bool:
        return self.region is not None and self.region is other.region

    def shares_statement(self, other: Fault) -> bool:
        return not self.statements.isdisjoint(other.statements)

    def shares_interval(self, other: Fault) -> bool:
        """Whether both are on one array, with no barrier between them."""
        is_together = not self.event.intervals.keys().isdisjoint(other.event.intervals)
        return is_together and self.is_on_array_of(other)


class Doubt(NamedTuple):
    """Something that is neither shown faulty nor proved safe."""

    span: Span
    message: str
    other: Span | None = None
    question: Question | None = None  # that the solver could not rule out
    events: tuple[Happening, ...] = ()  # that it is about, the earlier first
    safe_if: str | None = None  # a condition on the arguments under which the kernel is proved


class Unsettled(NamedTuple):
    """A fault that shows under only some guesses."""

    fault: Fault
    words: str  # for those guesses
