"""The one way in: a source file and its settings give a frozen report on each kernel.

The stages for one kernel are, in order: choose its likeliest scenario and run it; examine that run
and the rivals of each guess; and add what only some rules need.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import starmap
from typing import Literal

from ldslint.analysis.agreement import agreed_findings, guessed_scenarios, set_aside, united
from ldslint.analysis.conditions import bounds_with_conditions, with_conditions
from ldslint.analysis.facts import check_facts, unused_assumptions, with_facts, with_launch
from ldslint.analysis.launches import other_sizes, under_every_launch
from ldslint.analysis.readings import Readings, namesake
from ldslint.analysis.redundancy import redundant_barriers
from ldslint.analysis.results import FileAnalysis, KernelAnalysis
from ldslint.analysis.scenario import Build, Scenario
from ldslint.analysis.shapes import SettledShapes
from ldslint.analysis.study import Study
from ldslint.analysis.unseen_options import OnEverySide, shows_unseen_options
from ldslint.base import limits
from ldslint.base.frozen import frozen
from ldslint.base.prose import series
from ldslint.base.settings import (
    PRELUDE_NAME,
    Device,
    Settings,
    Side,
    UsageError,
    shape_text,
    side_text,
)
from ldslint.base.source import CodeError, SourceFile, Span
from ldslint.engine.terms.algebra import Algebra
from ldslint.engine.trace import Gap, Launch, Trace
from ldslint.faults.fault import OVERRUN, UNSTORED, Doubt
from ldslint.faults.proof import Findings, Seeker, prove
from ldslint.hardware.description import Target
from ldslint.hardware.targets import resolve_target
from ldslint.languages.protocol import Hole, KernelSource, Language, Program

Extra = Literal["conditions", "redundancy"]  # a stage that runs only if a rule needs it

_USUAL_SHAPE = (64, 1, 1)
_MISFITS = (OVERRUN, UNSTORED)


@frozen
class Analyzer:
    language: Language
    seekers: tuple[Seeker, ...] = ()
    extras: frozenset[Extra] = frozenset()
    # Also runs kernels without local memory, and follows global accesses. It seeks no faults.
    only_traces: bool = False

    def analyze(
        self, source: SourceFile, settings: Settings, like: FileAnalysis | None = None
    ) -> FileAnalysis:
        """`like` is an analysis of the source before an edit, whose inferred sizes are kept.

        Raises `UsageError`. A fact that does not fit its kernel costs only that kernel.
        """
        if not settings.are_targets_stated:
            settings = replace(settings, targets=(self.language.default_target,))
        programs: dict[tuple[Device, Side], Program] = {}
        return _File(self, source, settings, like, programs).analysis()


class _File:
    def __init__(
        self,
        analyzer: Analyzer,
        source: SourceFile,
        settings: Settings,
        like: FileAnalysis | None,
        programs: dict[tuple[Device, Side], Program],
    ) -> None:
        """`programs` holds each reading of the file that has been made."""
        self._analyzer, self._source, self._settings = analyzer, source, settings
        self._like, self._programs = like, programs
        self._earlier = {kernel.source.key: kernel.study for kernel in like.kernels} if like else {}
        self._targets: tuple[Target, ...] = tuple(map(resolve_target, settings.targets))
        self._devices = [t.device(is_stated=settings.are_targets_stated) for t in self._targets]
        self._program = self._read(settings.build.side)
        self._contradictions: list[str] = []

    def _read(self, side: Side, target: int = 0) -> Program:
        key = self._devices[target], side
        if key not in self._programs:
            build = replace(self._settings.build, device=key[0], side=side)
            self._programs[key] = self._analyzer.language.read(self._source, build)
        return self._programs[key]

    def analysis(self) -> FileAnalysis:
        program, settings, side = self._program, self._settings, self._settings.build.side
        own = (each for each in program.kernels() if each.span.source.name != PRELUDE_NAME)
        traced: list[KernelAnalysis] = []
        for source in (each for each in own if settings.selects(each.name)):
            traced += [self._traced(source)] if self._has_room_for(source, traced) else []
        readings = Readings(self._read, side) if self._has_unseen_options(traced) else None
        elsewhere: dict[Side, list[str]] = {}
        if readings and not side:
            elsewhere = readings.elsewhere([kernel.source for kernel in traced], settings.selects)
        moved = {name for names in elsewhere.values() for name in names}
        kernels: list[KernelAnalysis] = []
        for kernel in (each for each in traced if each.name not in moved):
            if self._has_room_for(kernel.source, kernels):
                kernels.append(self._examined(kernel, readings))
        further = tuple(starmap(self._on_side, elsewhere.items()))
        return FileAnalysis(
            self._analyzer,
            settings,
            program,
            tuple(self._with_left_out(kernels)),
            () if side else tuple(program.errors()),  # No host need ever build that side.
            tuple(self._contradictions),
            {k: v for each in self._programs.values() for k, v in each.dependencies.items()},
            has_unseen_options=readings is not None,
            further=further,
        )

    def _has_room_for(self, source: KernelSource, done: Sequence[KernelAnalysis]) -> bool:
        """A template gets no further instance once it has taken much work."""
        if source.instance is None or any(d.keyword == "instance" for d in source.directives):
            return True
        earlier = [each for each in done if each.span == source.span]
        if self._like:
            return not earlier or source.key in self._earlier
        if any(each.source.instance == source.instance for each in earlier):
            return True
        return sum(each.study.work for each in earlier if each.study) < limits.INSTANCE_WORK

    def _with_left_out(self, kernels: Sequence[KernelAnalysis]) -> Iterator[KernelAnalysis]:
        """The first instance of each template counts those that were not checked."""
        unchecked: dict[Span, set[str | None]] = defaultdict(set)
        for source in self._program.kernels():
            unchecked[source.span].add(source.instance)
        for kernel in kernels:
            unchecked[kernel.span].discard(kernel.source.instance)
        for kernel in kernels:
            count = len(unchecked.pop(kernel.span, ())) + kernel.source.instances_left_out
            yield replace(kernel, instances_left_out=count) if count else kernel

    def _has_unseen_options(self, kernels: Sequence[KernelAnalysis]) -> bool:
        if self._like and self._like.has_unseen_options:
            return True  # Other kernels than these may have shown it.
        sources = [kernel.source for kernel in kernels]
        return shows_unseen_options(self._program, self._settings.build, sources)

    def _on_side(self, side: Side, kernels: Sequence[str]) -> FileAnalysis:
        build = replace(self._settings.build, side=side)
        settings = replace(self._settings, build=build, kernels=tuple(kernels))
        return _File(self._analyzer, self._source, settings, None, self._programs).analysis()

    def _compiled_for(self, own: KernelSource, build: Build) -> KernelSource:
        if build == Build():
            return own
        side = self._settings.build.side if build.side is None else build.side
        if other := namesake(self._read(side, build.target), own):
            return other
        raise CodeError("this target has no such kernel", own.span, is_syntax=False)

    def _examined(self, kernel: KernelAnalysis, readings: Readings | None) -> KernelAnalysis:
        if kernel.skipped is None and (error := kernel.source.damage()):
            kernel = replace(kernel, skipped=Gap(error.span, error.message, hides_effects=False))
        if kernel.study is None or kernel.scenario is None or kernel.trace is None:
            doubts = (Doubt(kernel.skipped.span, kernel.skipped.reason),) if kernel.skipped else ()
            return replace(kernel, findings=Findings(doubts=doubts))
        study, scenario, trace = kernel.study, kernel.scenario, kernel.trace
        kernel = replace(kernel, assumptions=tuple(self._assumptions(kernel, study, trace)))
        if self._analyzer.only_traces:
            return kernel
        # These tell which conflicts rest on a guess. On a supposed side, all do.
        holes = (
            _own_holes(kernel.source) if trace.accesses and not self._settings.build.side else ()
        )
        guessed = partial(guessed_scenarios, study, scenario, holes, for_costs=True)
        others = cache(lambda: tuple(map(study.trace, guessed())))
        work_before = study.work
        findings = self._findings(study, scenario, trace)
        if kernel.skipped:
            doubt = Doubt(kernel.skipped.span, kernel.skipped.reason)
            findings = replace(findings, doubts=(*findings.doubts, doubt))
        if readings:
            program, examine = self._program, partial(self._findings_on, study)
            lacks = kernel.holes or program.errors_reached or program.missing_headers
            stands = not (lacks or readings.start)
            sides = OnEverySide(study, scenario, readings, examine, builds_as_it_stands=stands)
            findings = sides.settled(findings)
            kernel = replace(kernel, may_use_group=sides.uses_group)
        one_of_a_kind = {each.fault.kind: each for each in reversed(findings.unsettled)}
        findings = replace(findings, unsettled=tuple(one_of_a_kind.values()))
        work = study.work - work_before
        kernel = replace(
            kernel, findings=findings, under_other_guesses=others, examination_work=work
        )
        return self._with_extras(kernel, study, scenario)

    def _traced(self, source: KernelSource) -> KernelAnalysis:
        analyzer, settings = self._analyzer, self._settings
        general = with_launch(settings.host_of(source.name), source)
        facts = with_facts(general, source.directives)
        launch = Launch(facts.local_size or _USUAL_SHAPE)
        origin = facts.local_size_from if facts.local_size else "inferred"
        words = analyzer.language.words
        kernel = KernelAnalysis(source, words, settings, facts, self._targets, launch, origin)
        read, wave = partial(self._compiled_for, source), self._targets[0].wave
        study = Study(read, facts, wave, analyzer.seekers, follows_global=analyzer.only_traces)
        if earlier := self._earlier.get(source.key):
            study.shapes |= {build: SettledShapes(each) for build, each in earlier.shapes.items()}
            study.link = earlier.link.continued()
        try:
            kernel = replace(kernel, local_size_from=study.stated_size(Build())[1], study=study)
            scenario, trace = self._likeliest(study, Build())
            if source.uses_group or analyzer.only_traces:
                check_facts(study, trace, general)
        except CodeError as error:
            kernel = replace(kernel, skipped=Gap(error.span, error.message, hides_effects=True))
        except UsageError as error:
            self._contradictions.append(str(error))
            reason = "what is stated of it does not fit it"
            return replace(kernel, study=None, skipped=Gap(source.span, reason, hides_effects=True))
        else:
            ran = None if trace.cut_short and not trace.steps else trace
            kernel = replace(
                kernel, launch=trace.launch, trace=ran, scenario=scenario, skipped=trace.cut_short
            )
            targets = tuple(_opted_in(target, source, trace) for target in self._targets)
            kernel = replace(kernel, targets=targets)
        return replace(kernel, holes=_holes(source))

    def _likeliest(self, study: Study, build: Build) -> tuple[Scenario, Trace]:
        """A kernel that cannot reach the group is not run."""
        source = study.source(build)
        if source.uses_group or self._analyzer.only_traces:
            scenario = study.scenario(build)
            return scenario, study.trace(scenario)
        scenario = study.scenario(build, study.stated_size(build)[0] or _USUAL_SHAPE)
        launch = study.launch(scenario)
        return scenario, Trace(source.function(), launch, Algebra(scenario.local_size))

    def _assumptions(self, kernel: KernelAnalysis, study: Study, trace: Trace) -> Iterator[str]:
        if side := self._settings.build.side:
            yield side_text(side)
        for hole in kernel.holes:
            yield f"{hole.name}={hole.guess}" if hole.guess else f"{hole.name} is unknown"
        if launch := kernel.source.launch:
            yield f"launched at {launch.span.source.name}:{launch.span.location.row}"
        if trace.uses_sub_groups:
            yield f"sub-groups of {kernel.launch.sub_group_size}"
        yield from (f"{name} == {kernel.facts.args[name]}" for name in sorted(trace.stated))
        if kernel.scenario and (others := other_sizes(study, kernel.scenario)):
            sizes = [*reversed(others), kernel.launch.local_size]
            yield f"{series(list(map(shape_text, sizes)), 'or')} work-items"
        if kernel.facts.full_groups:
            yield "full-groups"
        if kernel.facts.lockstep:
            yield f"lockstep={kernel.facts.lockstep}"
        found = self._program.found_by_search
        yield from (f"{name} is {path}, found by a search" for name, path in found.items())
        unused = unused_assumptions(study)
        yield from (text for text in kernel.facts.assumptions if text not in unused)

    def _findings(self, study: Study, scenario: Scenario, trace: Trace) -> Findings:
        source = study.source(scenario.build)
        holes = _holes(source)
        guessed = [hole.name for hole in holes if hole.guess]
        if source.uses_group:
            examine = partial(agreed_findings, study, holes=_own_holes(source))
            findings = under_every_launch(study, scenario, examine)
            if any(hole.kind in ("size", "parameter") for hole in holes):
                # Guessed sizes need not agree, so a bound or a gap may be their doing.
                words = f"with guesses for {', '.join(guessed)}; pass -D"
                findings = set_aside(findings, lambda f: words if f.kind in _MISFITS else None)
            findings = self._on_other_devices(study, scenario, findings)
        else:
            findings = prove(trace)
        doubts = [Doubt(span, reason) for span, reason in source.unclear()]
        if guessed:
            names = ", ".join(f"`{name}`" for name in guessed)
            doubts.append(Doubt(source.span, f"nothing is proved from a guess at {names}"))
        return replace(findings, doubts=(*findings.doubts, *doubts))

    def _findings_on(self, study: Study, side: Side) -> tuple[Scenario, Findings]:
        """Raises `CodeError`, since a side that cannot be read says nothing of any fault."""
        scenario, trace = self._likeliest(study, Build(side=side))
        if stop := trace.cut_short:
            raise CodeError(stop.reason, stop.span)
        if error := study.source(scenario.build).damage():
            raise error
        return scenario, self._findings(study, scenario, trace)

    def _on_other_devices(self, study: Study, chosen: Scenario, own: Findings) -> Findings:
        """Each target is stated, so a fault on any is a fault, and a proof has to hold on all."""
        devices = [replace(device, wave=0) for device in self._devices]
        for number, device in enumerate(devices):
            if device in devices[:number] or not (number and self._program.rests_on_device):
                continue
            try:
                build = replace(chosen.build, target=number)
                width = study.stated_sub_group(build) or chosen.sub_group_size
                theirs = study.findings(replace(chosen, build=build, sub_group_size=width))
            except CodeError as error:
                theirs = Findings(doubts=(Doubt(error.span, error.message),))
            own = united(own, theirs)
        return own

    def _with_extras(
        self, kernel: KernelAnalysis, study: Study, scenario: Scenario
    ) -> KernelAnalysis:
        assert kernel.trace is not None
        extras, trace = self._analyzer.extras, kernel.trace
        if "conditions" in extras:
            doubts = with_conditions(study, scenario, kernel.findings.doubts)
            bounds = tuple(bounds_with_conditions(study, scenario))
            kernel = replace(
                kernel, findings=replace(kernel.findings, doubts=doubts), doubts_on_bounds=bounds
            )
        if "redundancy" in extras and kernel.verdict == "proved" and not kernel.findings.faults:
            kernel = replace(
                kernel,
                redundant_barriers=tuple(redundant_barriers(study, scenario))
                if trace.syncs
                else (),
            )
        return kernel


def _own_holes(source: KernelSource) -> tuple[Hole, ...]:
    return tuple(source.holes()) if source.uses_group else ()


def _holes(source: KernelSource) -> tuple[Hole, ...]:
    """A macro that a side supposes is a guess too, once the code uses its value."""
    return (*_own_holes(source), *source.supposed()) if source.uses_group else ()


def _opted_in(target: Target, source: KernelSource, trace: Trace) -> Target:
    """Only an array that the launch sizes can take a group past its usual limit."""
    pools = [region for region in trace.regions if region.variable.is_sized_by_launch]
    fixed = trace.known_bytes - sum(region.size or 0 for region in pools)
    may_ask = bool(pools) and (source.launch is None or source.launch.may_opt_in)
    return target.opted_in if may_ask and fixed <= target.max_group_bytes else target
