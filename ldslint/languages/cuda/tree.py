"""clang's typed and instantiated tree as plain data, which one process can hand to another.

A place is the number of one of the preprocessor's tokens. What the prelude declares has none.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

IN_PRELUDE = -1

TypeKind = Literal[
    "void", "bool", "integer", "real", "pointer", "reference", "array", "vector", "record",
    "function", "unknown",
]  # fmt: skip
Storage = Literal["automatic", "shared", "dynamic", "constant", "global"]


@dataclass(eq=False, repr=False, slots=True)
class Type:
    kind: TypeKind
    name: str = ""
    size: int = 0
    align: int = 1
    is_signed: bool = False
    is_const: bool = False
    is_volatile: bool = False
    target: Type | None = None  # of a pointer or a reference; the element of an array or a vector
    count: int = 0
    record: Record | None = None


@dataclass(eq=False, repr=False, slots=True)
class Field:
    """A member, or a base class. Neither a base nor an anonymous struct or union has a name."""

    name: str
    type: Type
    offset: int
    at: int  # for a lambda's capture, the name that it captures
    is_base: bool = False
    is_bits: bool = False
    is_object: bool = False  # it is a lambda's capture of `this`
    default: Node | None = None


@dataclass(eq=False, repr=False, slots=True)
class Record:
    name: str
    size: int
    align: int
    is_union: bool = False
    is_closure: bool = False
    fields: list[Field] = field(default_factory=list)
    has_constructors: bool = False
    # clang's tree shows no implicit call of these three, so their existence is noted here.
    constructor: Function | None = None  # a written one that takes no arguments
    has_destructor: bool = False  # that does something; also in a member
    has_own_copy: bool = False  # also in a member


@dataclass(eq=False, repr=False, slots=True)
class Variable:
    name: str
    type: Type
    at: int
    storage: Storage = "automatic"
    initial: Node | None = None
    meaning: str = ""


@dataclass(eq=False, repr=False, slots=True)
class Function:
    name: str
    result: Type
    at: int  # its name
    first: int
    last: int
    role: Literal["function", "method", "constructor"] = "function"
    owner: Type | None = None
    is_kernel: bool = False
    is_virtual: bool = False
    implied: Literal["copy", "default", None] = None  # what the compiler writes for it
    meaning: str = ""  # as the prelude states it
    instance: str | None = None
    identity: str = ""  # of a kernel; unlike `instance`, it tells apart two types of one name
    # These are filled in only for the functions that a kernel or a launch needs.
    parameters: list[Variable] = field(default_factory=list)
    defaults: list[Node] = field(default_factory=list)  # of a constructor that needs no argument
    initializers: list[tuple[Field | None, Node]] = field(default_factory=list)  # None: a base
    body: Node | None = None


@dataclass(eq=False, repr=False, slots=True)
class Node:
    """A statement or an expression. One of kind `lost` stands for text that clang did not type."""

    kind: str
    type: Type
    first: int
    last: int
    children: list[Node] = field(default_factory=list)
    op: str = ""  # an operator, a label, the text of assembly, or why the node is lost
    value: int | float | None = None  # if it is a constant
    target: Variable | Function | Field | None = None
    receiver: Node | None = None  # of a call: the object, or the pointer to the function

    def walk(self) -> Iterator[Node]:
        """It enters initializers, but no function."""
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending += node.children
            if node.receiver:
                pending.append(node.receiver)


class Problem(NamedTuple):
    """One of clang's errors."""

    at: int
    message: str
    is_syntax: bool


def nodes_of(function: Function) -> Iterator[Node]:
    for root in (*function.defaults, *(node for _, node in function.initializers), function.body):
        yield from root.walk() if root else ()


def path_to(record: Record, wanted: Field | Record) -> list[Field] | None:
    """The bases and anonymous members that lead to a field, with that field, or to a base."""
    if record is wanted:
        return []
    for each in record.fields:
        if each is wanted:
            return [each]
        if not each.name and each.type.record:
            if (rest := path_to(each.type.record, wanted)) is not None:
                return [each, *rest]
    return None


def reached_from(
    root: Function, prepare: Callable[[Function], Function] = lambda function: function
) -> list[Function]:
    """The function, and all that it may call. Each is handed to `prepare` before it is read."""
    functions = {root: None}
    records: set[Record | Variable] = set()
    pending = list(nodes_of(prepare(root)))
    while pending:
        node = pending.pop()
        found = [node.target] if isinstance(node.target, Function) else []
        made = [node.type]
        while made:  # A struct may be made by functions and values that the tree does not show.
            of = made.pop()
            if of.kind == "array" and of.target:
                made.append(of.target)
            elif of.record and of.record not in records:
                records.add(of.record)
                found += filter(None, [of.record.constructor])
                made += [each.type for each in of.record.fields]
                pending += [n for f in of.record.fields if f.default for n in f.default.walk()]
        if isinstance(node.target, Variable) and node.target.initial and node.target not in records:
            records.add(node.target)
            pending += node.target.initial.walk()
        for function in found:
            if function not in functions:
                functions[function] = None
                pending += nodes_of(prepare(function))
    return list(functions)
