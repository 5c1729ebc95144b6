"""Splits a branch that only part of the group takes, so that a barrier fits between the pieces."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence

from ldslint.fixes.candidate import Change
from ldslint.fixes.races import writing
from ldslint.fixes.races.stage import Stage
from ldslint.fixes.races.structure import Point, is_braced, token_after
from ldslint.fixes.races.syntax import changeable_in, is_steady
from ldslint.fixes.races.writing import Unwritable, text_of
from ldslint.frontend import ir, types
from ldslint.frontend.tree import as_written, expressions_in
from ldslint.source import Span

_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}


def split_branch(stage: Stage, at: Point, cuts: Sequence[Point]) -> list[Change]:
    """Cuts the `if` at `at`, or takes a first step to that end. Raises `Unwritable`.

    A cut at the start of the `else` parts it from the other branch.
    """
    branch = at.statement
    if not isinstance(branch, ir.If) or branch.extent.tokens[0].text != "if":
        raise Unwritable
    if not is_braced(at.block):
        return stage.structure.insertion(at.block, {0: []})
    function = stage.structure.functions[at.block]
    if not is_steady(branch.test, changeable_in(branch, function)):
        name, test = stage.names.fresh("taken"), text_of(branch.test.extent)
        if isinstance(branch.test, ir.Then):
            raise Unwritable
        line = f"const bool {name} = {test.text};"
        return [*stage.structure.preamble(at, line), (test, name)]
    if any(cut.block is branch.otherwise for cut in cuts):
        stage.is_unsafe |= Point(branch.otherwise, 0) in cuts  # either branch could go first
        return _without_else(stage, branch)
    return _cut(stage, at, branch, sorted({cut.number for cut in cuts}))


def _without_else(stage: Stage, branch: ir.If) -> list[Change]:
    otherwise = branch.otherwise
    if not is_braced(otherwise) and isinstance(otherwise.body[0], ir.If):
        return stage.structure.insertion(otherwise, {0: []})
    stream, at = branch.extent.stream, otherwise.extent.first - 1
    word, gap = writing.written(stream, at, at), writing.between(stream, at)
    head = f"if ({_negated(branch.test)})"
    if writing.starts_line(word) or gap.text.strip():
        return [(word, head)]
    return [(Span(word.source, gap.start, word.end), writing.line_break(branch.extent.span) + head)]


def _negated(test: ir.Expr) -> str:
    text = text_of(test.extent).text
    if isinstance(test, ir.Binary) and isinstance(test.left.type, types.Integer):
        later = test.extent.stream[test.left.extent.last + 1 :]
        operator = next(token for token in later if token.text != ")")
        if test.op in _OPPOSITES and operator.use is None:
            at = operator.start - test.extent.span.start
            return text[:at] + _OPPOSITES[test.op] + text[at + len(test.op) :]
    is_name = isinstance(test, ir.Name) and test.extent.tokens[0].use is None
    return f"!{text}" if is_name else f"!({text})"


def _cut(stage: Stage, at: Point, branch: ir.If, numbers: list[int]) -> list[Change]:
    block, stream = branch.then, branch.extent.stream
    if block.labels or not is_braced(block) or not 0 < numbers[0] <= numbers[-1] < len(block.body):
        raise Unwritable
    indent = writing.indentation(branch.extent.span)
    head = writing.written(stream, branch.extent.first, block.extent.first - 1).text
    starts = [token_after(Point(block, number)) for number in numbers]
    edits, hoisted = _hoist(stage, branch, starts)
    for start, lines in zip(starts, hoisted[1:], strict=True):
        reopened = ["}", *lines, head + writing.opening_brace(stream, indent)]
        edits.append(writing.insertion(stream, start, reopened, indent))
    return edits + (
        stage.structure.insertion(at.block, {at.number: hoisted[0]}) if hoisted[0] else []
    )


def _hoist(stage: Stage, branch: ir.If, starts: list[int]) -> tuple[list[Change], list[list[str]]]:
    """Declares in front of each piece those of its variables that later pieces use."""
    block, stream = branch.then, branch.extent.stream
    declarations = [statement for statement in block.body if isinstance(statement, ir.Declare)]
    unmoved = changeable_in(branch, stage.structure.functions[block]) | set(block.variables)
    outside = {t.text for t in (*stream[: block.extent.first], *stream[block.extent.last :])}
    edits: list[Change] = []
    hoisted: list[list[str]] = [[] for _ in range(len(starts) + 1)]
    for declaration in declarations:
        variable, initial = declaration.variable, declaration.initial
        piece = bisect_right(starts, declaration.extent.first)
        later = stream[starts[piece] : block.extent.last] if piece < len(starts) else ()
        if all(token.text != variable.name for token in later):
            continue
        is_listed = sum(d.extent.first == declaration.extent.first for d in declarations) > 1
        if is_listed or variable.name in outside:
            raise Unwritable
        if initial is None or (is_steady(initial, unmoved) and not _divides(initial)):
            hoisted[piece].append(text_of(declaration.extent).text)
            edits.append(writing.removal(declaration.extent))
        else:
            start = writing.written(stream, declaration.extent.first, variable.extent.last)
            hoisted[piece].append(f"{_assignable(start.text, variable)} = 0;")
            edits.append((start, variable.name))
    return edits, hoisted


def _assignable(declaration: str, variable: ir.Variable) -> str:
    if isinstance(variable.type, types.Array | types.Struct):
        raise Unwritable
    target, star, own = declaration.rpartition("*")
    return target + star + re.sub(r"\bconst\s+", "", own)


def _divides(expr: ir.Expr) -> bool:
    """The branch may be what keeps a divisor from being zero."""
    divisions = (e for e in expressions_in(expr) if isinstance(e, ir.Binary) and e.op in ("/", "%"))
    return any(not isinstance(as_written(e.right), ir.Literal) for e in divisions)
