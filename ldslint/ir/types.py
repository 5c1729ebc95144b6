"""Types, with their sizes and alignments."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple


class Space(Enum):
    PRIVATE = "private"
    LOCAL = "local"
    GLOBAL = "global"
    CONSTANT = "constant"
    GENERIC = "generic"  # a pointer that names no space


class Type:
    name: str
    size: int
    align: int


@dataclass(eq=False)
class Opaque(Type):
    """`void`, an image, a sampler, or a type that the source never defines (`guessed`)."""

    name: str
    size: int
    align: int
    guessed: bool = False


@dataclass(eq=False)
class Integer(Type):
    name: str
    size: int
    signed: bool

    def __post_init__(self) -> None:
        self.align = self.size
        self.bits = 8 * self.size
        self.lowest = -(1 << (self.bits - 1)) if self.signed else 0
        self.highest = 1 if self.name == "bool" else self.lowest + (1 << self.bits) - 1


@dataclass(eq=False)
class Real(Type):
    name: str
    size: int

    def __post_init__(self) -> None:
        self.align = self.size


@dataclass(unsafe_hash=True)
class Vector(Type):
    element: Type
    count: int

    def __post_init__(self) -> None:
        self.name = f"{self.element.name}{self.count}"
        self.slots = 4 if self.count == 3 else self.count  # its components, with the padding
        self.size = self.align = self.element.size * self.slots


@dataclass(unsafe_hash=True)
class Pointer(Type):
    target: Type
    space: Space
    volatile: bool = False  # of the target
    size: int = field(default=8, compare=False)
    target_align: int | None = field(default=None, compare=False)  # if not that of its type

    def __post_init__(self) -> None:
        self.name = f"{self.target.name} *"
        self.align = self.size


@dataclass(unsafe_hash=True)
class Array(Type):
    element: Type
    count: int

    def __post_init__(self) -> None:
        self.name = f"{self.element.name}[{self.count}]"
        self.size, self.align = self.element.size * self.count, self.element.align


class Field(NamedTuple):
    name: str
    type: Type
    offset: int
    align: int
    volatile: bool = False
    is_alternative: bool = False  # it lies in a member of a union, and not in the first


@dataclass(eq=False)
class Struct(Type):
    """A struct or a union. The members of an anonymous member are listed as its own."""

    name: str
    is_union: bool = False
    fields: dict[str, Field] = field(default_factory=dict)
    size: int = 0
    align: int = 1


VOID = Opaque("void", 1, 1)
UNKNOWN = Opaque("unknown", 4, 4, guessed=True)
BOOL = Integer("bool", 1, signed=False)
INTEGERS = {
    (size, signed): Integer(name if signed else f"u{name}", size, signed)
    for size, name in ((1, "char"), (2, "short"), (4, "int"), (8, "long"))
    for signed in (True, False)
}
REALS = {2: Real("half", 2), 4: Real("float", 4), 8: Real("double", 8)}
INT, UINT = INTEGERS[4, True], INTEGERS[4, False]
LONG, ULONG = INTEGERS[8, True], INTEGERS[8, False]
CHAR = INTEGERS[1, True]
HALF, FLOAT, DOUBLE = REALS[2], REALS[4], REALS[8]


def is_guessed(of: Type) -> bool:
    return isinstance(of, Opaque) and of.guessed


def scalar_of(of: Type) -> Type:
    return of.element if isinstance(of, Vector) else of


def element_of(of: Type) -> Type:
    """The element of an array of any rank."""
    while isinstance(of, Array):
        of = of.element
    return of


def promoted(of: Type) -> Type:
    return INT if isinstance(of, Integer) and of.size < INT.size else of


def common_type(left: Type, right: Type) -> Type:
    """The usual arithmetic conversions; a scalar beside a vector is widened to it."""
    if left is right:
        return promoted(left)
    for kind in (Vector, Pointer, Struct):
        for side in (left, right):
            if isinstance(side, kind):
                return side
    reals = [side for side in (left, right) if isinstance(side, Real)]
    if reals:
        return max(reals, key=lambda real: real.size)
    left, right = promoted(left), promoted(right)
    if isinstance(left, Integer) and isinstance(right, Integer):
        return max(left, right, key=lambda side: (side.size, not side.signed))
    return right if isinstance(left, Integer) else left


def truth_type(of: Type) -> Type:
    """The type of a comparison between two values of this type."""
    if isinstance(of, Vector):
        return Vector(INTEGERS.get((of.element.size, True), INT), of.count)
    return INT
