"""What the analysis of a file hands to the rules."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ldslint.base.diagnostics import Verdict
from ldslint.base.settings import HostFacts, Settings
from ldslint.base.source import CodeError, SourceFile, Span
from ldslint.faults.proof import Findings
from ldslint.languages.protocol import Hole, KernelSource, Program, Words

if TYPE_CHECKING:
    from ldslint.analysis.pipeline import Analyzer
    from ldslint.analysis.scenario import Scenario
    from ldslint.analysis.study import Study
    from ldslint.engine.trace import Gap, Launch, Trace
    from ldslint.faults.fault import Doubt
    from ldslint.hardware.description import Target


@dataclass(frozen=True, eq=False, repr=False)
class KernelAnalysis:
    source: KernelSource
    words: Words
    settings: Settings
    facts: HostFacts
    targets: tuple[Target, ...]
    launch: Launch
    local_size_from: str  # attribute, comment, option, config, hint or inferred
    # Empty for a kernel without local memory or barriers; None if it could not be run at all.
    trace: Trace | None = None
    skipped: Gap | None = None  # why there is no trace, or only part of one
    # The faults that hold under every guess, and the doubts that remain.
    findings: Findings = field(default_factory=Findings)
    holes: tuple[Hole, ...] = ()  # the undefined names that it reaches
    # Traces with other values for the names in `guessed`. Sites match by `span` and `op`.
    # They are made on first use, since most kernels have no finding that needs them.
    under_other_guesses: Callable[[], tuple[Trace, ...]] = tuple
    assumptions: tuple[str, ...] = ()
    may_use_group: bool = False  # on another side of its conditionals, at least
    instances_left_out: int = 0  # of its template, past a limit; only the first one counts them
    # These two are worked out only if a selected rule needs them.
    doubts_on_bounds: tuple[Doubt, ...] = ()
    redundant_barriers: tuple[Span, ...] = ()
    # For fixes, which go on from here with further runs.
    study: Study | None = None
    scenario: Scenario | None = None
    examination_work: int = 0  # what it took to get from its trace to its findings

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def span(self) -> Span:
        return self.source.span

    @property
    def guessed(self) -> tuple[str, ...]:
        """The macros and types whose guessed values it rests on."""
        return tuple(hole.name for hole in self.holes if hole.guess)

    @property
    def verdict(self) -> Verdict:
        return self.findings.verdict


@dataclass(frozen=True, eq=False, repr=False)
class FileAnalysis:
    analyzer: Analyzer
    settings: Settings
    program: Program
    kernels: tuple[KernelAnalysis, ...]
    errors: tuple[CodeError, ...]  # where the source cannot be read
    contradictions: tuple[str, ...]  # between stated facts and their kernels
    dependencies: Mapping[str, SourceFile | None]
    has_unseen_options: bool = False  # something shows that the host passes more than was stated
    # The kernels that have to be shown on other sides of the conditionals, with one entry a side.
    further: tuple[FileAnalysis, ...] = ()

    @property
    def source(self) -> SourceFile:
        return self.program.source

    def is_syntax_error(self, error: CodeError) -> bool:
        """Not if a template's field or a missing header may be to blame."""
        return error.is_syntax and not (self.source.is_template or self.program.missing_headers)
