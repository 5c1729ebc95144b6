"""What `explain`, `occupancy` and `tune` share: the kernels of one file, or why there are none."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ldslint.app.batch.idle_settings import idle_settings
from ldslint.app.checker import check_file
from ldslint.app.cli.streams import tell, write_output
from ldslint.app.config.project import Project
from ldslint.app.config.resolved import FileConfig
from ldslint.app.output.text import headline, printable, where, with_instance
from ldslint.base.diagnostics import RANK, Diagnostic, KernelSummary
from ldslint.base.frozen import frozen
from ldslint.base.settings import UsageError, shape_text
from ldslint.base.source import SourceFile

if TYPE_CHECKING:
    from ldslint.analysis.results import FileAnalysis, KernelAnalysis

FormatOption = Annotated[Literal["full", "json"], typer.Option(help="How to print.")]
_UNSTATED = {
    "inferred": "inferred",
    "hint": "hinted",
    "launch": "as launched",
    "recorded": "as recorded",
}


@frozen
class Inspection:
    kernels: list[tuple[KernelAnalysis, KernelSummary]]
    remarks: list[Diagnostic]  # what was guessed, and what was not understood
    analyses: Sequence[FileAnalysis] = ()  # one for each program in the file

    def paragraphs(self, blocks: list[list[str]]) -> str:
        """In the words of the file's language."""
        text = paragraphs(blocks)
        return self.kernels[0][0].words.say(text) if self.kernels else text

    def finish(self, text: str) -> None:
        """Print the answer, and exit with 1 if part of the file is missing from it."""
        write_output(text)
        for remark in self.remarks:
            tell(remark.severity, f"{where(remark.place)}: {headline(remark)}")
        if any(RANK[remark.severity] >= RANK["warning"] for remark in self.remarks):
            raise typer.Exit(1)


def inspect(project: Project, source: SourceFile, config: FileConfig) -> Inspection:
    """Analyzes the file under the first variant of its configuration."""
    analyses: list[FileAnalysis] = []
    config = FileConfig(config.variants, (("select", ("assumption",)),), most_variants=1)
    result = check_file(source, config, analyses.append)
    if result.errors:
        raise UsageError(f"{source.name}: {result.errors[0]}")
    for warning in idle_settings(project, [result]):
        tell("warning", warning)
    kernels = [kernel for analysis in analyses for kernel in analysis.kernels]
    return Inspection(list(zip(kernels, result.kernels, strict=True)), result.diagnostics, analyses)


def heading(kernel: KernelSummary, target: str) -> str:
    origin = _UNSTATED.get(kernel.local_size_from, "as stated")
    facts = [f"{shape_text(kernel.local_size)} work-items, {origin}", target]
    facts += [f"variant {kernel.variant}"] if kernel.variant else []
    name = with_instance(kernel.name, kernel.instance)
    return printable(f"{where(kernel.place)} `{name}` ({'; '.join(facts)})")


def paragraphs(blocks: list[list[str]]) -> str:
    return "\n".join("".join(f"{line}\n" for line in block) for block in blocks)
