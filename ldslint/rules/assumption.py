"""What had to be guessed, and what to pass instead."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ldslint.base.diagnostics import Diagnostic, Place
from ldslint.base.prose import series
from ldslint.base.settings import side_text
from ldslint.base.source import Span
from ldslint.faults.fault import span_of
from ldslint.hardware.targets import launch_misfits
from ldslint.languages.protocol import Hole
from ldslint.rules.causes import rule_of
from ldslint.rules.rule import Rule

if TYPE_CHECKING:
    from ldslint.analysis.results import FileAnalysis, KernelAnalysis

_MOST_NAMED = 8
_MOST_QUOTED = 80


def _note(message: str, span: Span, advice: str = "", **details: object) -> Diagnostic:
    return Diagnostic(
        RULE.name, RULE.severity, message, Place.of(span), details=details, help=advice
    )


def _option(missing: Hole) -> str:
    if missing.kind == "include":
        return f"-I <folder of {missing.name}>"
    if missing.kind == "function":
        return f"--include <file that defines {missing.name}>"
    return f"-D {missing.name}={missing.guess or '...'}"


def _holes(analysis: FileAnalysis) -> Iterator[Diagnostic]:
    headers, errors = analysis.program.missing_headers, analysis.program.errors_reached
    missing = [Hole(name, "include", span) for name, span in headers.items()]
    holes = (hole for kernel in analysis.kernels for hole in kernel.holes)
    missing += dict.fromkeys(hole for hole in holes if hole.kind != "parameter")
    may_use_group = headers or any(kernel.source.uses_group for kernel in analysis.kernels)
    if not may_use_group or not (missing or errors):
        return
    spans = [*(each.span for each in missing), *errors]
    span = next((s for s in spans if s.source is analysis.source), Span(analysis.source, 0, 0))
    options = " ".join(dict.fromkeys(map(_option, missing[:_MOST_NAMED]))) or "-D ..."
    records = [
        {"name": m.name, "kind": m.kind, "guess": m.guess, "option": _option(m)} for m in missing
    ]
    message = "; ".join(_clauses(missing, errors))
    yield _note(message, span, f"pass what the host passes: {options}", missing=records)


def _clauses(missing: Sequence[Hole], errors: Sequence[Span]) -> Iterator[str]:
    if missing:
        named = [f"`{m.name}` (taken as {m.guess})" if m.guess else f"`{m.name}`" for m in missing]
        more = f" and {len(named) - _MOST_NAMED} more" if len(named) > _MOST_NAMED else ""
        yield f"not defined or not found: {', '.join(named[:_MOST_NAMED])}{more}"
    if errors:
        directive = " ".join(errors[0].text.split())
        yield f"`{directive[:_MOST_QUOTED]}` is reached"


def _hidden(analysis: FileAnalysis) -> Iterator[Diagnostic]:
    if analysis.settings.kernels or any(map(_may_use_local_memory, analysis.kernels)):
        return
    hiding = [] if analysis.further else analysis.program.hiding_local_memory()
    if not hiding:
        return
    names = list(dict.fromkeys(name for conditional in hiding for name in conditional.undefined))
    listed = ", ".join(f"`{name}`" for name in names[:_MOST_NAMED])
    first = hiding[0].span
    yield _note(
        f"an inactive `#if` hides all local memory, so none was checked: it tests {listed}",
        first._replace(end=first.start + len(first.text.splitlines()[0])),
        f"pass what the host passes, such as -D {names[0]}=1",
        undefined=names,
    )


def _may_use_local_memory(kernel: KernelAnalysis) -> bool:
    return bool(kernel.skipped or kernel.may_use_group or (kernel.trace and kernel.trace.regions))


def _supposed(analysis: FileAnalysis) -> Iterator[Diagnostic]:
    if (side := analysis.settings.build.side) and analysis.kernels:
        names = series([f"`{kernel.name}`" for kernel in analysis.kernels], "and")
        yield _note(
            f"an `#if` hides the local memory of {names}, so {side_text(side)} was supposed",
            analysis.kernels[0].span,
            "pass the host's -D options",
            undefined=[name for name, _ in side],
        )


def _check_file(analysis: FileAnalysis) -> Iterator[Diagnostic]:
    yield from _holes(analysis)
    yield from _supposed(analysis)
    yield from _hidden(analysis)


def _instances(kernel: KernelAnalysis) -> Iterator[Diagnostic]:
    advice = "name those that matter above the kernel: `// ldslint: instance ARGUMENTS`"
    if guesses := [f"{h.name} = {h.guess}" for h in kernel.holes if h.kind == "parameter"]:
        message = (
            f"no instance of this template was found, so one was guessed: {', '.join(guesses)}"
        )
        yield _note(message, kernel.span, advice)
    if count := kernel.instances_left_out:
        message = f"a limit left at least {count} of this template's instances unchecked"
        yield _note(message, kernel.span, advice, left_out=count)


def _check_kernel(kernel: KernelAnalysis) -> Iterator[Diagnostic]:
    for fault, words in kernel.findings.unsettled:
        rule = rule_of(fault).name
        yield _note(f"{rule} shows here {words}", span_of(fault.event), rule=rule)
    yield from _instances(kernel) if kernel.source.uses_group else ()
    trace = kernel.trace
    if trace and trace.accesses:
        has_barrier = any(sync.kind == "barrier" for sync in trace.syncs)
        is_stated = kernel.local_size_from != "inferred"
        size = kernel.launch.local_size if is_stated else (1, 1, 1)
        for target in kernel.targets:
            if misfits := launch_misfits(target, size, has_barrier):
                yield replace(_note("; ".join(misfits), kernel.span), target=target.name)


RULE = Rule(
    name="assumption",
    severity="note",
    summary="something had to be guessed, or a result depends on a guess",
    manual="""\
Most kernels do not compile without their host's options. ldslint goes on without them, and says so:

- A macro, type, function or header is missing, or an `#error` is reached. A size or a type is then
  guessed, and other values stay unknown. A guess never gives a proof.
- A template has no instance, so one was guessed, or it has so many that some were left out.
- An inactive `#if` hides local memory, so it was checked under supposed macros, or not at all.
- A fault shows under only some of the guessed macros, work-group sizes or sub-group sizes, or on
  only some sides of the conditionals.
- The launch does not fit the target.

## What to do

Pass what the host passes, with `-D`, `-I`, `--include`, `--build-options` or `--local-size`.
`ldslint init` writes a first configuration from these notes, and `ldslint record` takes the facts
from a run of an OpenCL host.
""",
    check_kernel=_check_kernel,
    check_file=_check_file,
)
