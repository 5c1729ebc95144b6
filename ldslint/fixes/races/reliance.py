"""Whether a fix for races, which suits this build and launch, might not suit another."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ldslint.base.patch import Patch
from ldslint.engine.trace import Sync, Trace
from ldslint.fixes.races.stage import Stage
from ldslint.fixes.remedy import is_size_guessed
from ldslint.fixes.trial import is_uniform
from ldslint.ir.intrinsics import Scope
from ldslint.languages.cfamily.edits.census import Census, macros_behind
from ldslint.languages.cfamily.outline import Chunk

# Large and prime, so that no test of a local id and no strided loop suits them by chance.
_AWKWARD_SHAPES = ((1031, 1, 1), (67, 61, 1), (17, 13, 11))


def may_diverge(stage: Stage, census: Census, new_syncs: Callable[[Trace], Iterator[Sync]]) -> bool:
    """Whether the group reaches a new barrier only thanks to values that may change."""
    bench, launch = stage.bench, stage.trace.launch
    tokens = (token for chunk in _functions(stage) for token in chunk.tokens)
    if is_size_guessed(stage.kernel) or not census.is_settled(tokens):
        shape = _AWKWARD_SHAPES[max(bench.dimensions, default=0)]
    elif launch.args or launch.num_groups or stage.trace.uses_sub_groups:
        shape = launch.local_size
    else:
        return False
    trace = bench.run_openly(shape)
    widths = {Scope.SUB_GROUP: trace.launch.sub_group_size}
    reached = (is_uniform(sync, trace, widths.get(sync.scope, 0)) for sync in new_syncs(trace))
    return trace.cut_short is not None or not all(reached)


def meets_other_builds(start: Stage, patch: Patch) -> bool:
    """Whether `#if` changes a function on the way to an edit, or hides another way there."""
    census, spans = start.census, [span for span, _ in patch.changes]
    macros = {name for span in spans for name in census.macros_at(span)}
    functions = _functions(start)
    edited = {chunk for chunk in functions if any(map(chunk.span.holds, spans))}
    edited |= {chunk for chunk in functions if _uses(chunk, macros)}
    outline = start.bench.program.outline
    callers = [chunk for chunk in functions if not edited.isdisjoint(outline.reach(chunk))]
    names = [*macros, *(chunk.name.text for chunk in callers if chunk is not start.bench.chunk)]
    is_hidden = any(census.has_rivals(name) or any(census.hidden(name)) for name in names)
    return is_hidden or any(census.has_conditional(chunk.span) for chunk in callers)


def _functions(stage: Stage) -> list[Chunk]:
    reached = stage.bench.program.outline.reach(stage.bench.chunk)
    return [chunk for chunk in reached if chunk.body is not None]


def _uses(chunk: Chunk, macros: set[str]) -> bool:
    return bool(macros) and not macros.isdisjoint(macros_behind(chunk.tokens))
