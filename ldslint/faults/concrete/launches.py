"""The inputs that a scenario is run with: those of a witness, and those of ordinary hosts."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from ldslint.base import limits
from ldslint.base.settings import Shape
from ldslint.engine.terms.term import Value, is_argument, kinds_of, leaves, subterms
from ldslint.engine.trace import Trace
from ldslint.faults import smt
from ldslint.faults.fault import Witness
from ldslint.faults.inputs import MODEST
from ldslint.faults.query import Party, Query
from ldslint.faults.solver import Solver
from ldslint.ir.types import Integer
from ldslint.runner.inputs import DataKind, Inputs
from ldslint.runner.record import Run
from ldslint.runner.run import meets, run_group
from ldslint.runner.values import scalars_in

_LOADED = re.compile(r"(.+)\[(-?\d+)\]")
_MOST_VARIED = 4
_MOST_KEPT = 12
FEW, RADIUS = 8, 3


class Runs:
    def __init__(self, trace: Trace, allowance: int = limits.RUN_STEPS_PER_SCENARIO) -> None:
        self.trace, self._allowance = trace, allowance
        self.steps = 0
        self._recent: dict[str, Run] = {}

    def run(
        self,
        inputs: Inputs,
        is_enough: Callable[[Run], bool] | None = None,
        steps: int | None = None,
    ) -> Run:
        steps = min(steps or limits.STEPS_PER_RUN, self._allowance)
        key = repr(inputs) if not (inputs.spoiled or inputs.see_garbage) else ""
        run = self._recent.get(key)
        if run and (
            (run.steps > steps if run.stopped else True)
            or (is_enough is not None and is_enough(run))
        ):
            return run
        run = run_group(self.trace.kernel, inputs, steps, is_enough)
        self.steps += run.steps
        if key:
            self._recent = dict([*self._recent.items()][-_MOST_KEPT:]) | {key: run}
        return run

    @property
    def is_spent(self) -> bool:
        return self.steps > self._allowance

    @cached_property
    def arguments(self) -> list[str]:
        """The integers that nobody has stated. Those that decide an address come first."""
        trace = self.trace
        names = [
            parameter.name + path
            for parameter in trace.kernel.parameters
            for _, part, path in scalars_in(parameter.type)
            if isinstance(part, Integer) and parameter.name + path not in trace.launch.args
        ]
        places = self.arguments_in([a.address for a in trace.accesses])
        return sorted(names, key=lambda name: name not in places)

    @staticmethod
    def arguments_in(roots: list[Value]) -> set[str]:
        return {term.data.name for term in subterms(roots) if is_argument(term)}

    def inputs(self, others: int, numbers: Mapping[str, int] | None = None, **more: Any) -> Inputs:
        """`others` is the value of each integer that has no other. What is assumed holds."""
        launch = self.trace.launch
        stated = {**(numbers or {}), **launch.args, **self.trace.guessed_sizes}
        for name, (lo, hi) in self.trace.ranges.items():
            stated[name] = min(max(stated.get(name, others), lo), hi)
        inputs = Inputs(
            local_size=launch.local_size,
            sub_group_size=launch.sub_group_size,
            numbers=stated,
            other_integers=others if self.arguments or self.trace.missing else 2,
            local_bytes=launch.local_args,
            num_groups=self._groups,
        )
        inputs = replace(inputs, **more)
        if self.meets_assumptions(inputs):
            return inputs
        return replace(inputs, numbers={**stated, **self._assumed_numbers})

    def meets_assumptions(self, inputs: Inputs) -> bool:
        return meets(self.trace.kernel, inputs, self.trace.assumptions)

    @cached_property
    def _groups(self) -> Shape:
        return self.trace.launch.num_groups or ((1, 1, 1) if self.trace.is_one_group else (2, 2, 2))

    @cached_property
    def _assumed_numbers(self) -> dict[str, int]:
        """Values that meet the assumptions, and are small if they can be."""
        terms = list(filter(is_argument, leaves(*self.trace.assumed)))
        for lowest, highest in (RADIUS, 4 * self.trace.launch.items), (-MODEST, MODEST):
            query = Query(self.trace, None)
            names = [query.value(term, Party("a")) for term in terms]
            query.require(*(smt.between(name, lowest, highest) for name in names))
            if callable(model := Solver(self.trace).solve(query, names)):
                return {t.data.name: model(name) for t, name in zip(terms, names, strict=True)}
        return {}

    def of_witness(self, witness: Witness, others: int, data: DataKind = "mixed") -> Inputs:
        numbers, planted = dict(witness.values), {}
        for name, value in witness.values.items():
            if loaded := _LOADED.fullmatch(name):
                planted[loaded[1], int(loaded[2])] = value
        x, y, z = (numbers.get(f"group{n}", 0) for n in range(3))
        least = self.trace.launch.num_groups or (x + 1, y + 1, z + 1)
        groups = tuple(numbers.get(f"num_groups{n}", least[n]) for n in range(3))
        return self.inputs(
            others, numbers, group=(x, y, z), num_groups=groups, planted=planted, data=data
        )

    def ordinary(self) -> Iterator[Inputs]:
        """Counts that fill groups and that end inside one, small radii, and each kind of data."""
        launch = self.trace.launch
        items, last = launch.items, tuple(count - 1 for count in self._groups)
        width = launch.local_size[0] if 1 < launch.local_size[0] < items else 4 * items
        yield self.inputs(items)
        yield self.inputs(2 * items, data="distinct", group=last)
        yield self.inputs(FEW, data="signed", seed=1)
        yield self.inputs(width, data="small", seed=2)
        yield self.inputs(RADIUS, data="bits", seed=3)
        yield self.inputs(items, data="equal")
        yield self.inputs(FEW, data="zero")

    def brief(self) -> Iterator[Inputs]:
        """Launches whose results tell much, the shorter first."""
        launch = self.trace.launch
        width = launch.local_size[0]
        yield self.inputs(2 * width if width < launch.items else FEW)
        yield self.inputs(RADIUS, data="distinct")
        yield self.inputs(launch.items, data="signed", seed=1)
        yield self.inputs(2 * launch.items, data="small", seed=2)
        yield self.inputs(1, data="bits", seed=3)
        yield self.inputs(FEW, data="zero")
        yield self.inputs(0, seed=4)

    def lopsided(self) -> Iterator[Inputs]:
        """One argument is far larger or smaller than the rest, as a pitch or a radius is."""
        items = self.trace.launch.items
        for name in self.arguments[:_MOST_VARIED] if len(self.arguments) > 1 else ():
            yield self.inputs(FEW, {name: 4 * FEW * items})
            yield self.inputs(items, {name: 1})

    def is_ordinary(self, run: Run) -> bool:
        return run.is_faithful and self.stays_in_range(run)

    def stays_in_range(self, run: Run) -> bool:
        """Not if an argument or a loaded value has taken an index out of range."""
        return not any(m.node in self._led for m in run.overruns.values())

    @cached_property
    def _led(self) -> set[object]:
        """The places at which inputs have a say in where an access goes, or in who makes it."""
        accesses = (a for a in self.trace.accesses if kinds_of(a.address) or a.guard.conditions)
        return {event.site.node for event in accesses} | {copy.node for copy in self.trace.copies}
