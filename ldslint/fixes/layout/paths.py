"""The way from an array to one of its accesses, as the steps that are added up on it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

from ldslint import ir
from ldslint.base.frozen import frozen
from ldslint.base.source import Span
from ldslint.fixes.layout.bodies import Body
from ldslint.languages.cfamily.edits.refusal import Refusal


@dataclass(eq=False, repr=False)
class Walk(ir.Expr):
    """How many elements a pointer has stepped along, as by `p++`. The source has no such index."""

    ends: tuple[ir.Expr, ir.Expr]  # the pointer's first value, and the mention that reads it
    moves: tuple[Addend, ...]  # what each of its updates adds
    element_size: int


@dataclass(eq=False, repr=False)
class Tile(ir.Expr):
    """How far along a row a library's function reaches, when it is told the pitch of a tile."""

    call: ir.Call
    origin: ir.Expr
    pitch: ir.Expr
    element_size: int


@frozen
class Addend:
    """`factor * expr` is added to the index at `level`."""

    expr: ir.Expr
    level: int
    body: Body
    via: tuple[ir.Variable, ...]  # the pointers that hold the array on the way here
    factor: int = 1
    is_subscript: bool = False


class Use(NamedTuple):
    steps: tuple[Addend, ...]
    via: tuple[ir.Variable, ...]  # from the array to the pointer that the access names
    length: int = 1  # in elements
    is_aligned: bool = True  # it starts at a multiple of its length
    align: int = 1  # the bytes that its pointer promises

    @property
    def span(self) -> Span | None:
        """Of its last index, if it has any."""
        return self.steps[-1].expr.extent.span if self.steps else None

    def at(self, level: int) -> list[Addend]:
        return [step for step in self.steps if step.level == level]

    def refuse_walk(self) -> None:
        """For the layouts that must rewrite the index."""
        for step in self.steps:
            if isinstance(step.expr, Tile):
                message = f"`{step.expr.call.function.name}` takes whole rows of it"
                raise Refusal(message, step.expr.extent.span)
            if isinstance(step.expr, Walk):
                message = f"the pointer `{step.via[-1].name}` walks through it"
                raise Refusal(message, step.expr.extent.span)

    def refuse_parting(self, granule: int) -> None:
        """For a layout that keeps only aligned runs of so many elements together."""
        if self.length > 1 and (granule % self.length or not self.is_aligned):
            raise Refusal("neighbouring elements are moved as a vector", self.span)


@frozen
class Path:
    body: Body
    level: int = 0
    via: tuple[ir.Variable, ...] = ()
    steps: tuple[Addend, ...] = ()
    scale: int = 1  # the elements that the pointer steps over; 0 if that is no whole number
    caller: tuple[ir.Call, Path] | None = None

    def plus(self, expr: ir.Expr, factor: int = 1, *, is_subscript: bool = False) -> Path:
        if not self.scale:
            raise Refusal("a pointer into it is cast", expr.extent.span)
        step = Addend(expr, self.level, self.body, self.via, factor * self.scale, is_subscript)
        return replace(self, steps=(*self.steps, step))
