"""What a built-in function does, whatever its language calls it.

A language gives each call one of these meanings, and passes the arguments in the order that the
meaning states. A call that it has no meaning for is `Unmodelled`, and is never taken as harmless.
"""

from __future__ import annotations

from enum import Enum, IntEnum
from typing import Literal, NamedTuple, TypeAlias

from ldslint.base.frozen import frozen
from ldslint.ir.types import Space

# The memories that a barrier or a fence orders, as the bits of its flags.
LOCAL_FENCE, GLOBAL_FENCE = 1, 2


class Scope(IntEnum):
    """The work-items that take part."""

    WORK_ITEM = 0
    SUB_GROUP = 1
    GROUP = 2
    DEVICE = 3


class Order(Enum):
    RELAXED = "relaxed"
    ACQUIRE = "acquire"
    RELEASE = "release"
    BOTH = "both"

    @property
    def acquires(self) -> bool:
        return self in (Order.ACQUIRE, Order.BOTH)

    @property
    def releases(self) -> bool:
        return self in (Order.RELEASE, Order.BOTH)


class At(NamedTuple):
    """Stands for the value of the call's argument with this number."""

    number: int


Operand: TypeAlias = int | At
Combination = Literal["add", "sub", "mul", "min", "max", "and", "or", "xor", "all", "any"]
Rounding = Literal["rtz", "rte", "rtp", "rtn"]
Axial = Literal[
    "local_id", "global_id", "group_id", "local_size", "global_size", "num_groups", "global_offset"
]
Plain = Literal[
    "work_dim", "local_linear_id", "global_linear_id", "sub_group_id", "sub_group_local_id",
    "sub_group_size", "max_sub_group_size", "num_sub_groups",
]  # fmt: skip


@frozen
class AskAlong:
    """`(dimension)`: an id or a size of the launch."""

    what: Axial


@frozen
class Ask:
    """An id or a size that has no dimension."""

    what: Plain


# A work-item's phase counts the barriers of its sub-group that it has passed. One for the whole
# sub-group adds this, and one for a part of it adds 1, so one number holds both counts.
WIDE_PHASE = 1 << 40


@frozen
class Barrier:
    """A split barrier orders what precedes its `arrive` before what follows its `wait`."""

    scope: Scope
    flags: Operand
    part: Literal["whole", "arrive", "wait"] = "whole"
    takes_fence: bool = False  # it orders what the fence just before it names
    lanes: At | None = None  # a bit for each work-item of the sub-group that takes part


@frozen
class Fence:
    flags: Operand
    order: Order = Order.BOTH


@frozen
class Atomic:
    """`(pointer, ...)`: yields what was there before.

    "increment" and "decrement" count in a circle from 0 to the operand.
    """

    op: Combination | Literal["load", "store", "exchange", "compare", "increment", "decrement"]
    operand: Operand = 0  # of "compare": the new value
    order: Order = Order.RELAXED
    scope: Scope | None = Scope.DEVICE  # None if it is chosen at run time
    # Of "compare": the expected value is argument 1. If that is passed by its address, the call
    # leaves the value that it found there, and yields whether the two were equal.
    expects_by_address: bool = False

    @property
    def replaces(self) -> bool:
        return self.op in ("store", "exchange", "compare")


@frozen
class Collective:
    """`(value, ...)`: combines the values of a group or a sub-group. It orders no memory."""

    scope: Scope
    op: Literal["reduce", "inclusive", "exclusive", "broadcast", "ballot", "other"]
    combination: Combination | None = None
    needs_all: bool = True  # everyone in its scope must call it together

    @property
    def is_uniform(self) -> bool:
        return self.op in ("reduce", "broadcast", "ballot")


@frozen
class Shuffle:
    """`(value, number)`: the value of another work-item of the sub-group. `first` has no number."""

    source: Literal["index", "xor", "up", "down", "first"]


@frozen
class AsyncCopy:
    """`(to, from, count, event)`, with a stride before the event if it `is_strided`."""

    is_strided: bool = False


@frozen
class Wait:
    """`(count, events)`: finishes asynchronous copies."""


@frozen
class StartCopy:
    """`(pointer, value)`: a store of one work-item, which lands at some time before its wait."""

    bypasses_cache: bool = False


@frozen
class CommitCopies:
    """Closes the copies that the work-item has started into one batch."""


@frozen
class AwaitCopies:
    """`(count)`: finishes the work-item's batches, apart from the newest `count`."""


@frozen
class LocalAddress:
    """`(pointer)`: a number that fits 32 bits, and converts back to a pointer to local memory."""


@frozen
class LoadElements:
    """`(offset, pointer)`, or `(pointer)`. The offset counts in units of `stride` elements."""

    count: int = 1
    stride: int = 1
    is_matrix_row: bool = False  # the sub-group moves a matrix, and each names one row


@frozen
class StoreElements:
    """`(value, offset, pointer)`, or `(value, pointer)`."""

    count: int = 1
    stride: int = 1
    is_matrix_row: bool = False  # the sub-group moves a matrix, and each names one row


@frozen
class Initialize:
    """`(pointer, value)`: a plain store."""


@frozen
class Conversion:
    rounding: Rounding = "rtz"
    saturates: bool = False


@frozen
class Reinterpret:
    """The same bytes as another type."""


@frozen
class Identity:
    """Its first argument."""


@frozen
class ToSpace:
    """The pointer if it points into this space, and otherwise null."""

    space: Space


@frozen
class Compute:
    """A function of its arguments alone."""

    op: str
    on_integers: bool = False  # it has an exact meaning on integers
    has_second_result: bool = False  # which goes where its last argument points


@frozen
class Input:
    """A value from outside that its arguments decide, such as a pixel."""


@frozen
class Receive:
    """Stores a new value from outside where its last argument points, unless there is none."""


@frozen
class Output:
    """Its arguments leave the group, as for an image or a print."""


@frozen
class Foreign:
    """It neither synchronizes nor jumps. It may yield anything, and change what it is handed."""


@frozen
class Unmodelled:
    """It may do anything."""

    reason: str | None = None  # None if nothing defines its name


Intrinsic: TypeAlias = (
    AskAlong | Ask | Barrier | Fence | Atomic | Collective | Shuffle | AsyncCopy | Wait
    | LoadElements | StoreElements | Initialize | Conversion | Reinterpret | Identity | ToSpace
    | StartCopy | CommitCopies | AwaitCopies | LocalAddress
    | Compute | Input | Receive | Output | Foreign | Unmodelled
)  # fmt: skip


def is_pure(meaning: Intrinsic) -> bool:
    """Whether a call can be repeated or moved."""
    if isinstance(meaning, Compute):
        return not meaning.has_second_result
    return isinstance(meaning, AskAlong | Ask | Conversion | Reinterpret | LocalAddress)


def uses_group(meaning: Intrinsic) -> bool:
    if isinstance(meaning, Collective):
        return meaning.scope is Scope.GROUP
    return isinstance(meaning, Barrier | Fence | AsyncCopy | Wait | StartCopy | AwaitCopies)


def is_same_for_all(meaning: Intrinsic) -> bool:
    """Whether equal arguments give all work-items of a group equal results."""
    if isinstance(meaning, AskAlong):
        return meaning.what not in ("local_id", "global_id")
    computes = Compute | Conversion | Reinterpret | Identity | ToSpace
    return isinstance(meaning, computes | LoadElements | StoreElements | Input | Output)
