"""Classes of plain values that cost little to define.

Before Python 3.13, `dataclass(frozen=True)` compiles six methods for each class, which would be a
tenth of a small run. Here only `__init__` is compiled, and the type checker forbids assignments.
What the Python API hands to its users stays a frozen dataclass.
"""

from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: type[T]) -> type[T]:
    """A dataclass that is compared, hashed and printed by its fields."""
    made: Any = dataclass(cls, eq=False, repr=False)
    compared = [each.name for each in fields(made) if each.compare]
    key = attrgetter(*compared) if compared else type
    made.__eq__ = lambda self, other: type(other) is type(self) and key(self) == key(other)
    made.__hash__ = lambda self: hash(key(self))
    made.__repr__ = _spelled
    return cls


def _spelled(value: Any) -> str:
    shown = (f"{each.name}={getattr(value, each.name)!r}" for each in fields(value) if each.repr)
    return f"{type(value).__qualname__}({', '.join(shown)})"
