"""Runs each kernel before and after an edit. This is the only place that can call a fix safe.

The meaning of a racy kernel is its lockstep run. An edit that changes what that run leaves in
global memory, or adds a fault to it, is refused. One that the runs cannot vouch for is unsafe.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple, Protocol

from ldslint import ir
from ldslint.analysis.launches import other_sizes
from ldslint.analysis.results import KernelAnalysis
from ldslint.base import limits
from ldslint.base.patch import Patch
from ldslint.base.settings import Shape
from ldslint.base.source import Span
from ldslint.ir.tree import functions_from, walk
from ldslint.ir.types import Space
from ldslint.languages.cfamily.tokens import extent_of

if TYPE_CHECKING:
    from ldslint.runner.record import Run

_SEAL = object()
_FEWEST_RUNS = 2
_STEPS_PER_WORK = 2  # a step of the engine costs more, with the proof that follows it

# What a run of the kernel as it was says against an edit.
Scruple = Callable[["Run"], "str | None"]


class Purse(Protocol):
    """The work that is left for trying fixes."""

    @property
    def allowance(self) -> int: ...
    def spend(self, work: int) -> bool: ...


class Refused(Exception):
    """The edit must not be offered. The text, if any, is advice for the user."""


class Validation:
    def __init__(self, seal: object, objection: str | None) -> None:
        if seal is not _SEAL:
            raise TypeError("only `validate` can make a validation")
        self.objection = objection  # why the fix is unsafe


class _Comparison(NamedTuple):
    objection: str | None
    reached: set[object]


def validate(
    pairs: Sequence[tuple[KernelAnalysis, KernelAnalysis]],
    patch: Patch,
    purse: Purse,
    scruple: Scruple = lambda _: None,
) -> Validation:
    """`pairs` has each kernel before and after. Raises `Refused`, also if the purse runs out."""
    objections: list[str | None] = []
    edited: set[object] = set()
    reached: set[object] = set()
    for old, new in pairs:
        if new.trace is None:
            objections.append(f"`{new.name}` could not be run")
            continue
        own = {_place(each) for each in _edited_statements(new.trace.kernel, patch.written)}
        if new.source.uses_group or own:
            for size in _sizes_of(old):
                comparison = _compared(old, new, size, own - reached, purse, scruple)
                objections.append(comparison.objection)
                edited, reached = edited | own, reached | comparison.reached
    if edited - reached:
        objections.append("no run reached every statement that it edits")
    return Validation(_SEAL, next(filter(None, objections), None))


def _sizes_of(kernel: KernelAnalysis) -> list[Shape]:
    """All with which the host is known to launch it."""
    others = other_sizes(kernel.study, kernel.scenario) if kernel.study and kernel.scenario else ()
    return [kernel.launch.local_size, *others]


def _place(statement: ir.Stmt) -> object:
    span = statement.extent.span
    return span.source.name, span.start, span.end, type(statement)


def _edited_statements(kernel: ir.Function, written: Sequence[Span]) -> Iterator[ir.Stmt]:
    for node in (node for function in functions_from(kernel) for node in walk(function.body)):
        if isinstance(node, ir.Evaluate | ir.Declare | ir.If):
            if _has_new_text(node.test if isinstance(node, ir.If) else node, written):
                yield node


def _has_new_text(node: ir.Stmt | ir.Expr, written: Sequence[Span]) -> bool:
    """Also in a macro that it uses."""
    tokens = extent_of(node).tokens
    return any(
        span.start < token.end and token.start < span.end and token.source.name == span.source.name
        for span in written
        for token in tokens
    )


def _compared(
    old: KernelAnalysis,
    new: KernelAnalysis,
    size: Shape,
    wanted: set[object],
    purse: Purse,
    scruple: Scruple,
) -> _Comparison:
    if not (old.study and old.scenario and new.study and new.scenario):
        return _Comparison(f"`{old.name}` could not be run", set())
    before = old.study.runs(replace(old.scenario, local_size=size))
    after = new.study.runs(replace(new.scenario, local_size=size))
    witnessed = [fault.replay.inputs for fault in old.findings.faults if fault.replay]
    witnessed = [each for each in witnessed if each.local_size == size][:1]
    count, objection, has_results = 0, None, False
    reached: set[object] = set()
    for number, inputs in enumerate([*witnessed, *before.brief()]):
        if count >= _FEWEST_RUNS and has_results and wanted <= reached:
            break
        steps = before.steps + after.steps
        is_long = number >= len(witnessed) and steps < limits.STEPS_PER_LONG_RUN
        most = limits.STEPS_PER_LONG_RUN if is_long else limits.STEPS_PER_RUN
        first = before.run(inputs, steps=min(most, _STEPS_PER_WORK * (purse.allowance + 1)))
        # A result that the runner makes up depends on all its arguments, and so compares well.
        is_whole = first.is_faithful or not before.trace.gaps
        if is_whole and before.stays_in_range(first) and not first.divergences:
            objection = scruple(first) or objection
            if not first.stopped:
                second = after.run(inputs, steps=2 * first.steps + limits.STEPS_PER_RUN)
                _refuse_harm(first, second)
                count, has_results = count + 1, has_results or any(first.results)
                reached |= set(map(_place, second.reached))
        if not purse.spend((before.steps + after.steps - steps) // _STEPS_PER_WORK):
            purse.spend(purse.allowance)  # the runs were made all the same
            raise Refused
    if count < _FEWEST_RUNS:
        objection = objection or f"`{old.name}` could not be run to its end with ordinary inputs"
    return _Comparison(objection, reached)


def _refuse_harm(first: Run, second: Run) -> None:
    if second.stopped or second.divergences or first.results != second.results:
        raise Refused
    if not _faulty_arrays(second) <= _faulty_arrays(first):
        raise Refused


def _faulty_arrays(run: Run) -> set[tuple[str, str]]:
    racing = (race.later.store for race in run.races if race.later.store.space is Space.LOCAL)
    faulty = {("race", store.variable.name) for store in racing}
    return faulty | {("overrun", each.variable.name) for each in run.overruns.values()}
