"""What the analysis of a file hands to the rules."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from ldslint.diagnostics import Verdict
from ldslint.engine.trace import Gap, Launch, Trace
from ldslint.frontend.program import Program
from ldslint.settings import Settings
from ldslint.source import SourceFile, Span

if TYPE_CHECKING:
    from ldslint.faults.fault import Findings
    from ldslint.hardware.targets import Target


@dataclass(eq=False)
class KernelAnalysis:
    name: str
    span: Span  # its name
    whole: Span
    settings: Settings
    targets: tuple[Target, ...]
    launch: Launch
    local_size_from: str  # attribute, comment, option, config, hint or inferred
    # Empty for a kernel without local memory or barriers; None if it could not be run at all.
    trace: Trace | None
    skipped: Gap | None = None  # why there is no trace, or only part of one
    guessed: tuple[str, ...] = ()  # macros and types whose guessed values it rests on

    @cached_property
    def findings(self) -> Findings:
        """The faults that hold under every guess, and the doubts that remain."""
        from ldslint.analysis.agreement import agreed_findings

        return agreed_findings(self)

    @property
    def verdict(self) -> Verdict:
        return self.findings.verdict

    @property
    def assumptions(self) -> tuple[str, ...]:
        return ()

    @cached_property
    def under_other_guesses(self) -> list[Trace]:
        """Traces with other values for the names in `guessed`. Sites match by `span` and `op`."""
        return []


@dataclass(eq=False)
class FileAnalysis:
    source: SourceFile
    settings: Settings
    # `program.dependencies` maps each path that was looked for to its `SourceFile`, or to None.
    program: Program
    kernels: list[KernelAnalysis] = field(default_factory=list)
