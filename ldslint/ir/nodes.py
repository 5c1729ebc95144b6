"""The typed program that the engine runs.

Conversions are explicit, every lvalue is a `Location`, and `break`, `continue`, `return`,
`goto` and `switch` are all jumps to a later label.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal as OneOf
from typing import NamedTuple, Protocol

from ldslint.base.settings import Shape
from ldslint.base.source import Span
from ldslint.ir.intrinsics import Intrinsic
from ldslint.ir.types import Space, Type


class Extent(Protocol):
    """Where a node is written. Its language may know more, for writing edits."""

    @property
    def span(self) -> Span: ...


@dataclass(eq=False, repr=False)
class Variable:
    name: str
    type: Type
    space: Space
    extent: Extent  # its name in the declaration
    volatile: bool = False
    is_const: bool = False
    initial: Expr | None = None  # of a variable outside functions, or a static one
    is_static: bool = False
    align: int | None = None  # if its declaration states one
    # Where it is declared: directly in a kernel's body, in a block within that, and so on.
    home: OneOf["kernel", "block", "function", "file"] = "function"
    has_initializer: bool = False
    is_sized_by_launch: bool = False  # a local array that counts as a local argument


@dataclass(eq=False, repr=False)
class Expr:
    type: Type
    extent: Extent


@dataclass(eq=False, repr=False)
class Literal(Expr):
    value: int | float | str


@dataclass(eq=False, repr=False)
class Undefined(Expr):
    """A name that the source never defines."""

    name: str


@dataclass(eq=False, repr=False)
class Location(Expr):
    """An lvalue. As an operand it stands for the value that it holds."""

    space: Space
    volatile: bool


@dataclass(eq=False, repr=False)
class Name(Location):
    variable: Variable


@dataclass(eq=False, repr=False)
class Deref(Location):
    """`*pointer`, or `pointer[index]`."""

    pointer: Expr
    index: Expr | None


@dataclass(eq=False, repr=False)
class Member(Location):
    """A field of a struct. `offset` is None if the struct's type is unknown."""

    base: Expr
    name: str
    offset: int | None
    index: Expr | None = None  # into a field of an unknown struct
    align: int | None = None  # the field's, which packing may lower


@dataclass(eq=False, repr=False)
class Components(Location):
    """Components of a vector, by number or (`index`) chosen at run time."""

    base: Expr
    components: tuple[int, ...]
    index: Expr | None = None


@dataclass(eq=False, repr=False)
class AddressOf(Expr):
    """`&operand`, or an array that decays to a pointer."""

    operand: Expr


@dataclass(eq=False, repr=False)
class Convert(Expr):
    operand: Expr


@dataclass(eq=False, repr=False)
class Unary(Expr):
    op: str
    operand: Expr


@dataclass(eq=False, repr=False)
class Binary(Expr):
    """The operands share one type, except in shifts, `&&`, `||` and pointer arithmetic."""

    op: str
    left: Expr
    right: Expr


@dataclass(eq=False, repr=False)
class Choose(Expr):
    test: Expr
    if_true: Expr
    if_false: Expr


@dataclass(eq=False, repr=False)
class Current(Expr):
    """Within the value of an updating `Assign`, what its target held."""


@dataclass(eq=False, repr=False)
class Assign(Expr):
    target: Expr
    value: Expr
    updates: bool = False  # `+=` and its kin, `++` and `--`
    yields_old: bool = False


@dataclass(eq=False, repr=False)
class Compose(Expr):
    """A vector literal or an initializer list: values at byte offsets, and zero elsewhere."""

    parts: list[tuple[int, Expr]]


@dataclass(eq=False, repr=False)
class Then(Expr):
    """A comma expression or a statement expression."""

    before: Stmt
    value: Expr


@dataclass(eq=False, repr=False)
class Call(Expr):
    function: Function
    arguments: list[Expr]


@dataclass(eq=False, repr=False)
class Builtin(Expr):
    """A call of a built-in or unknown function."""

    name: str
    meaning: Intrinsic
    arguments: list[Expr]


@dataclass(eq=False, repr=False)
class Stmt:
    extent: Extent


@dataclass(eq=False, repr=False)
class Evaluate(Stmt):
    expr: Expr


@dataclass(eq=False, repr=False)
class Declare(Stmt):
    variable: Variable
    initial: Expr | None


@dataclass(eq=False, repr=False)
class Label(Stmt):
    name: str


@dataclass(eq=False, repr=False)
class Jump(Stmt):
    target: Label


@dataclass(eq=False, repr=False)
class Block(Stmt):
    body: list[Stmt]
    variables: list[Variable] = field(default_factory=list)  # whose life ends with the block
    labels: frozenset[Label] = frozenset()  # all that a jump from outside could enter


@dataclass(eq=False, repr=False)
class If(Stmt):
    test: Expr
    then: Block
    otherwise: Block


@dataclass(eq=False, repr=False)
class Loop(Stmt):
    """Repeats `body`, which holds the test and the step, until it jumps to `end`."""

    body: Block
    end: Label
    test: Expr | None
    keeps_loads: bool = False  # the compiler moves no load out of it, nor unrolls all of it


class Model(NamedTuple):
    """Where languages differ in how a group runs."""

    shifts_saturate: bool = False  # a count past the width shifts all bits out, and is not masked
    excuses_returned: bool = False  # a barrier does not wait for work-items that have returned
    # Code that takes a sub-group to move in step is common and wrong, with `volatile` or without.
    # And the barriers of a sub-group pair up by their order, wherever they are written.
    lanes_are_independent: bool = False


@dataclass(eq=False, repr=False)
class Function:
    name: str
    extent: Extent  # its name in the definition
    whole: Extent
    result: Variable
    parameters: list[Variable]
    is_kernel: bool
    # These cover the functions that it calls too, and are known without parsing any of them.
    weight: int  # its length, in words and signs
    uses_group: bool  # names local memory, a barrier or a collective function
    may_vary: bool  # equal arguments can give work-items different results
    lower_body: Callable[[], Block]
    required_size: Shape | None = None
    hinted_size: Shape | None = None
    sub_group_size: int | None = None
    largest_group: int | None = None  # the most work-items that it may be launched with
    model: Model = field(default_factory=Model)  # of a kernel
    is_library: bool = False  # it has no source, and each node has the extent of its one call

    @cached_property
    def body(self) -> Block:
        """Read on first use; raises `CodeError`."""
        return self.lower_body()
