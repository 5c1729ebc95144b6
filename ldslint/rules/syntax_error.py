"""Source that is not valid in its language."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ldslint.base.diagnostics import Diagnostic, Place
from ldslint.rules.rule import Rule

if TYPE_CHECKING:
    from ldslint.analysis.results import FileAnalysis


def _check(analysis: FileAnalysis) -> Iterator[Diagnostic]:
    for error in analysis.errors:
        if analysis.is_syntax_error(error):
            yield Diagnostic(RULE.name, RULE.severity, error.message, Place.of(error.span))


RULE = Rule(
    name="syntax-error",
    severity="error",
    summary="the source is not valid in its language, whatever the host might define",
    manual="""\
An error costs only the declaration that holds it; the file's other kernels are still checked.
Code that merely lacks the host's macros, types or headers is no syntax error: see `assumption`.

ldslint does not replace a compiler. In OpenCL it does not check types, and it parses a function in
a header, or in a very long file, only if a kernel with local memory needs it.

## What to do

Mend the code at that place. If the file is in another language, pass `--language`.
""",
    check_file=_check,
)
