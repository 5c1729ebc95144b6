"""Runs and examines one kernel under any scenario, and does each only once."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from math import prod
from typing import TYPE_CHECKING, Any

from ldslint import ir
from ldslint.analysis.byte_counts import bytes_of
from ldslint.analysis.examination import examined
from ldslint.analysis.scenario import Build, Scenario
from ldslint.analysis.shapes import Inference, Shapes
from ldslint.base import limits
from ldslint.base.settings import HostFacts, Shape, UsageError
from ldslint.base.source import CodeError
from ldslint.engine.machine import RunOptions
from ldslint.engine.run import run_kernel
from ldslint.engine.trace import Launch, Trace
from ldslint.faults.proof import Findings, Seeker, prove
from ldslint.faults.z3_link import Z3Link
from ldslint.languages.protocol import KernelSource

if TYPE_CHECKING:
    from ldslint.faults.concrete.launches import Runs

_AWKWARD_SUB_GROUP = 7  # so that no test of a sub-group's id comes out alike by chance


class Study:
    """Its methods raise `CodeError` if the kernel cannot be read in the build that they ask for."""

    def __init__(
        self,
        read: Callable[[Build], KernelSource],
        facts: HostFacts,
        wave: int,
        seekers: Sequence[Seeker],
        *,
        follows_global: bool,
    ) -> None:
        """`read` gives the kernel in a build, under the first guesses."""
        self.facts = facts
        self._read, self._wave, self.seekers = read, wave, seekers
        self._follows_global = follows_global
        self.shapes: dict[Build, Shapes] = {}  # where the size had to be inferred
        self._traces: dict[Scenario, Trace] = {}
        self._findings: dict[Scenario, Findings] = {}
        self._runs: list[Runs] = []
        self.link = Z3Link()
        self.steps = 0
        self.source = cache(self._source)
        self.options = cache(self._options)

    @property
    def is_spent(self) -> bool:
        """Once it is, no scenario is run that a result can do without."""
        return self.steps > limits.STEPS_PER_STUDY

    @property
    def work(self) -> int:
        """Of the engine, the solver and the runner together, in the time of an engine's step."""
        return self.steps + self.link.work + sum(each.steps for each in self._runs)

    def _source(self, build: Build) -> KernelSource:
        if build.guesses:
            return self.source(replace(build, guesses=0)).under_guesses(build.guesses)
        return self._read(build)

    def stated_size(self, build: Build) -> tuple[Shape | None, str]:
        """With where it comes from."""
        function = self.source(build).function()
        if function.required_size:
            return function.required_size, "attribute"
        if self.facts.local_size:
            return self.facts.local_size, self.facts.local_size_from
        if self.facts.recorded:
            return max((each.local_size for each in self.facts.recorded), key=prod), "recorded"
        return function.hinted_size, "hint" if function.hinted_size else "inferred"

    def stated_sub_group(self, build: Build) -> int | None:
        return self.source(build).function().sub_group_size or self.facts.sub_group_size

    def scenario(self, build: Build, size: Shape | None = None) -> Scenario:
        """The likeliest one for this build."""
        sub_group = self.stated_sub_group(build) or self._wave
        size = size or self.stated_size(build)[0]
        if size is None and build not in self.shapes:
            source = self.source(build)
            self.shapes[build] = Inference(
                lambda s: self.trace(Scenario(build, s, sub_group)),
                source.dimensions,
                source.function().largest_group,
            )
        return self.as_recorded(Scenario(build, size or self.shapes[build].best, sub_group))

    def as_recorded(self, scenario: Scenario) -> Scenario:
        """With the local arguments on which all the recorded launches of its size agree."""
        launches = (each for each in self.facts.recorded if each.local_size == scenario.local_size)
        sets = [set(each.local_args) for each in launches] or [set()]
        return replace(scenario, local_args=tuple(sorted(set.intersection(*sets))))

    def launch(self, scenario: Scenario) -> Launch:
        facts, size = self.facts, scenario.local_size
        args = {**facts.args, **dict(scenario.args)}
        local_args = dict(scenario.local_args)
        for name, stated in facts.local_args.items():
            if count := bytes_of(stated, self.source(scenario.build), size, args):
                local_args[name] = count
        return Launch(
            size,
            scenario.sub_group_size,
            facts.num_groups or scenario.num_groups,
            args,
            local_args,
            full_groups=bool(facts.full_groups),
            lockstep=facts.lockstep or 0,
        )

    def _options(self, build: Build) -> RunOptions:
        sizes = self.source(build).guessed_sizes()
        conditions = (self.condition(build, text) for text in self.facts.assumptions)
        return RunOptions(
            guessed_sizes=sizes,
            assumptions=tuple(filter(None, conditions)),
            follows_global=self._follows_global,
            # In lockstep another work-item may store between a store and its load, with no race.
            forwards=not self.facts.lockstep,
        )

    def condition(self, build: Build, text: str) -> ir.Expr | None:
        """None if it speaks of arguments that this kernel does not have."""
        try:
            return self.source(build).condition(text)
        except CodeError:
            raise UsageError(f"assume {text}: this is not a C expression") from None

    def trace(self, scenario: Scenario) -> Trace:
        if scenario not in self._traces:
            self._traces[scenario] = self.run(scenario)
        return self._traces[scenario]

    def run(self, scenario: Scenario, launch: Launch | None = None, **changes: Any) -> Trace:
        """With `changes` to the options of the engine. The trace is not kept."""
        options = replace(self.options(scenario.build), **changes)
        more = filter(None, (self.condition(scenario.build, each) for each in scenario.assumptions))
        options = replace(options, assumptions=(*options.assumptions, *more))
        function = self.source(scenario.build).function()
        trace = run_kernel(function, launch or self.launch(scenario), options)
        self.steps += trace.steps
        return trace

    def run_openly(self, scenario: Scenario, **changes: Any) -> Trace:
        """Without the stated arguments and counts, which are often just one of the host's cases."""
        sub_group = self.stated_sub_group(scenario.build) or _AWKWARD_SUB_GROUP
        launch = Launch(scenario.local_size, sub_group, local_args=self.launch(scenario).local_args)
        return self.run(scenario, launch, **changes)

    def findings(self, scenario: Scenario) -> Findings:
        if scenario not in self._findings:
            self._findings[scenario] = examined(self, scenario)
        return self._findings[scenario]

    def prove(self, trace: Trace, **options: Any) -> Findings:
        return prove(trace, link=self.link, **options)

    def runs(self, scenario: Scenario, allowance: int = limits.RUN_STEPS_PER_SCENARIO) -> Runs:
        from ldslint.faults.concrete.launches import Runs

        self._runs.append(Runs(self.trace(scenario), allowance))
        return self._runs[-1]
