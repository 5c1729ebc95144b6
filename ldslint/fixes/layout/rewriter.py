"""Writes a layout into the declaration of an array and into every index."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from ldslint.analysis.launches import Launcher
from ldslint.engine.trace import Region
from ldslint.fixes.candidate import Change
from ldslint.fixes.layout import declarations, formulas, pointers
from ldslint.fixes.layout.bodies import is_pure, reads_local
from ldslint.fixes.layout.indexes import (
    addends,
    cell_of,
    check_subscripts,
    moving,
    nonzero,
    one_run,
    products,
    prove_within,
    sum_range,
)
from ldslint.fixes.layout.layouts import Padding, Shape, Shuffle
from ldslint.fixes.layout.ranges import Ranges
from ldslint.fixes.layout.refusal import Refusal
from ldslint.fixes.layout.spelling import Editor, Phrase, Run
from ldslint.fixes.layout.uses import Step, Use, Uses
from ldslint.frontend import ir
from ldslint.frontend.tokens import is_name

# From this many edited indexes on, the formula gets a name.
_MACRO_FROM = 3

# With the words for an offset that is to be added to it.
_Index = tuple[Phrase, str | None]


class Rewrite(NamedTuple):
    changes: list[Change]
    added_bytes: int
    is_by_rows: bool = True  # or else it maps whole flat indexes
    rests_on_build: bool = False  # on values that another `-D` could change


class Rewriter:
    """Raises `Refusal` if the uses of the array cannot all be found."""

    def __init__(self, launcher: Launcher, region: Region, shape: Shape) -> None:
        self._launcher, self._region, self._shape = launcher, region, shape
        self._uses = Uses(launcher.program, launcher.chunk, region.variable, len(shape.counts))
        self._census = self._uses.census
        self._steps = list(dict.fromkeys(step for use in self._uses.all for step in use.steps))

    @property
    def pitches(self) -> set[int]:
        return {product.pitch for step in addends(self._steps) for product in products(step)}

    def ways(self, layout: Padding | Shuffle) -> Iterator[Callable[[], Rewrite]]:
        """Each gives one spelling of the layout, or raises `Refusal`."""
        methods: list[Callable[[Editor], Rewrite]] = []
        if not layout.is_within_rows or (self._shape.is_flat and layout.width in self.pitches):
            if isinstance(layout, Shuffle):
                methods.append(partial(self._shuffle_columns, layout))
            else:
                pad = self._pad_pitch if self._shape.is_flat else self._pad_dimension
                methods.append(partial(pad, layout))
        if layout.is_within_rows:
            methods.append(partial(self._map_indexes, layout))
        for method in methods:
            yield partial(self._either_place, method)

    def _either_place(self, method: Callable[[Editor], Rewrite]) -> Rewrite:
        try:
            return method(Editor(self._census))
        except Refusal as refusal:
            try:
                return method(Editor(self._census, prefers_bodies=False))
            except Refusal:
                raise refusal from None

    @cached_property
    def _ranges(self) -> Ranges:
        steps = addends(self._steps) if self._shape.is_flat else self._steps
        return Ranges(self._launcher, [step.expr for step in steps])

    def _checked_ranges(self) -> Ranges:
        if not self._ranges.is_complete:
            raise Refusal("the kernel is too long to check its indexes")
        return self._ranges

    @cached_property
    def _dimensions(self) -> list[Run]:
        return declarations.dimensions(self._uses.kernel.chunk, self._region.variable)

    def _is_settled(self, runs: Sequence[Run]) -> bool:
        return declarations.is_settled(runs, self._launcher.program)

    @cached_property
    def _varies_by_build(self) -> bool:
        bodies = {holder.body for holder in self._uses.holders.values()}
        is_switched = any(self._census.has_conditional(body.function.whole.span) for body in bodies)
        runs = [Run.of(step.body.chunk, step.expr) for step in self._steps]
        return is_switched or not self._is_settled([*runs, *self._dimensions])

    def _refuse_hidden(self, *, allows_subscripts: bool = False) -> None:
        for holder, token in self._uses.hidden():
            rank = len(self._shape.counts)
            is_plain = holder.variable is self._region.variable and token.text == self._region.name
            if not (allows_subscripts and is_plain and self._census.is_element(token, rank)):
                raise Refusal(f"another build may use `{token.text}` in other ways", token.span)

    def _refuse_shared(self, via: Sequence[ir.Variable]) -> None:
        for variable in via:
            if variable in self._uses.shared:
                function = self._uses.holders[variable].body.function
                raise Refusal(f"`{function.name}` also serves other memory", function.extent.span)

    def _pad_dimension(self, layout: Padding, editor: Editor) -> Rewrite:
        self._refuse_hidden(allows_subscripts=True)
        for run in self._lengths(layout.level):
            formulas.grow(editor, editor.phrase(run), layout.extra)
        edited: dict[Use, list[Step]] = {use: [] for use in self._uses.all}
        is_proved = False
        for use in self._uses.all:
            try:
                is_proved |= check_subscripts(use, self._shape.counts, self._checked_ranges())
            except Refusal:
                last = self._shape.last_level
                if layout.level < last or not pointers.starts_at_origin(use, last):
                    raise
                edited[use] = self._walk_across_rows(use, layout, editor)
        _refuse_double_edits(edited, iter)
        rests_on_build = is_proved and self._varies_by_build
        return Rewrite(editor.changes(), layout.added_bytes, rests_on_build=rests_on_build)

    def _lengths(self, level: int) -> Iterator[Run]:
        """Each place that states the length of an inner dimension."""
        for holder in self._uses.holders.values():
            if holder.level < level:
                self._refuse_shared(holder.via)
                yield declarations.dimension_of(holder, level, self._shape, self._uses)

    def _walk_across_rows(self, use: Use, layout: Padding, editor: Editor) -> list[Step]:
        self._checked_ranges()
        self._refuse_hidden()
        self._refuse_shared(use.via)
        pointers.skip_padding(editor, use, self._modulus(editor), layout.extra)
        return nonzero(use.steps)

    def _check_subscripts(self) -> bool:
        counts, ranges = self._shape.counts, self._checked_ranges()
        proofs = [check_subscripts(use, counts, ranges) for use in self._uses.all]
        return any(proofs)

    def _pad_pitch(self, layout: Padding, editor: Editor) -> Rewrite:
        self._refuse_hidden()
        pitch, last_row = layout.width + layout.extra, 0
        for use in self._uses.all:
            cell = cell_of(use, layout.width)
            prove_within(cell.columns, layout.width - use.length + 1, self._checked_ranges())
            for product in cell.rows:
                self._refuse_shared(product.step.via)
                formulas.widen(editor, product, layout.extra)
            rows = sum_range((product.step for product in cell.rows), self._ranges)
            last_row = max(last_row, rows.high // layout.width if rows else self._shape.counts[0])
        has_room = bool(self._region.size) and (last_row + 1) * pitch <= self._shape.counts[0]
        if not has_room:
            self._enlarge(layout, editor)
        added = 0 if has_room else layout.added_bytes
        return Rewrite(editor.changes(), added, rests_on_build=self._varies_by_build)

    def _enlarge(self, layout: Padding, editor: Editor) -> None:
        if self._region.is_argument:
            raise Refusal("the host sets its size")
        if not self._dimensions:
            raise Refusal("a typedef gives its size", self._region.variable.extent.span)
        for run in self._lengths(layout.level) if layout.level else self._dimensions:
            declarations.enlarge(editor, run, layout, self._uses)

    def _refuse_open_size(self, layout: Shuffle) -> None:
        """XOR stays inside an array only if the size suits it."""
        if self._region.size is None:
            raise Refusal("the host sets its size")
        is_declared = self._region.is_argument or len(self._dimensions) == len(self._shape.counts)
        if not is_declared or (layout.mask and not self._is_settled(self._dimensions[-1:])):
            raise Refusal("its size depends on the build", self._region.variable.extent.span)

    def _shuffle_columns(self, layout: Shuffle, editor: Editor) -> Rewrite:
        self._refuse_hidden()
        self._refuse_open_size(layout)
        edited: dict[Use, list[Step]] = {}
        # A row needs no mask where the declaration keeps it small in every build.
        is_small = (layout.rows - 1) >> layout.drop <= layout.mask
        is_small &= self._is_settled(self._dimensions) and not self._region.is_argument
        modulus = None if layout.mask else self._modulus(editor)
        for use in self._uses.all:
            row, columns = self._row_and_columns(use, layout)
            edited[use] = columns = moving(columns) if row else []
            if row is not None:
                column, key = self._phrases(editor, columns, row)
                formulas.shuffle(editor, column, key, layout, modulus, is_small=is_small)
        _refuse_double_edits(edited, addends if self._shape.is_flat else iter)
        is_proved = self._shape.is_flat or self._check_subscripts()
        return Rewrite(editor.changes(), 0, rests_on_build=is_proved and self._varies_by_build)

    def _modulus(self, editor: Editor) -> str:
        """The row's length, as the declaration spells it."""
        if self._region.is_argument or len(self._dimensions) < len(self._shape.counts):
            raise Refusal("the length of a row has no name")
        length = editor.phrase(self._dimensions[-1])
        is_in_helper = any(step.body is not self._uses.kernel for step in self._steps)
        if is_in_helper and any(is_name(token.text) for token in length.run.tokens):
            raise Refusal("the length of a row has no name in other functions")
        if length.context:
            raise Refusal("a macro declares it", length.span)
        bodies = {holder.body for holder in self._uses.holders.values()}
        names = {variable.name for body in bodies for variable in body.variables}
        is_shadowed = any(token.text in names for token in (*length.tokens, *length.run.tokens))
        if is_shadowed or self._census.is_redefined(length.run.tokens):
            raise Refusal("the length of a row has no one name", length.span)
        return length.operand

    def _row_and_columns(self, use: Use, layout: Shuffle) -> tuple[Step | None, list[Step]]:
        """No row stands for row 0, which stays as it is."""
        span = use.steps[-1].expr.extent.span if use.steps else None
        if use.length > 1:
            raise Refusal("neighbouring elements are moved as a vector", span)
        if self._shape.is_flat:
            cell = cell_of(use, layout.width)
            prove_within(cell.columns, layout.width, self._checked_ranges())
            rows = [product.as_row() for product in cell.rows]
            columns = cell.columns
        else:
            rows, columns = use.at(layout.level), use.at(len(self._shape.counts) - 1)
        rows = nonzero(rows)
        if rows and (len(rows) > 1 or rows[0].factor != 1 or not columns):
            raise Refusal("an index is not written as one row and one column", span)
        return (rows[0] if rows else None), columns

    def _phrases(self, editor: Editor, columns: list[Step], row: Step) -> list[Phrase]:
        """The column, and the row in words that are valid there."""
        run, body, span = one_run(columns), row.body, row.expr.extent.span
        self._refuse_shared(columns[0].via)
        if not all(is_pure(step.expr) for step in (row, *columns)) or reads_local(row.expr):
            raise Refusal("an index has a side effect, or reads local memory", span)
        is_beside = row.via == columns[0].via
        is_stable = body.is_stable(row.expr) and not self._census.is_redefined(
            row.expr.extent.tokens
        )
        if not is_beside and (body is not columns[0].body or not is_stable):
            raise Refusal("the row is not known where the column is added", span)
        return editor.phrases_together(run, Run.of(body.chunk, row.expr))

    def _map_indexes(self, layout: Padding | Shuffle, editor: Editor) -> Rewrite:
        self._refuse_hidden()
        if isinstance(layout, Shuffle):
            self._refuse_open_size(layout)
        else:
            self._enlarge(layout, editor)
        is_proved = not self._shape.is_flat and self._check_subscripts()
        edited: dict[Use, list[Step]] = {}
        for use in self._uses.all:
            edited[use] = steps = nonzero(use.at(layout.level))
            span = use.steps[-1].expr.extent.span if use.steps else None
            if use.length > 1:
                raise Refusal("neighbouring elements are moved as a vector", span)
            if not all(is_pure(step.expr) for step in steps):
                raise Refusal("an index has a side effect", span)
            self._refuse_shared(steps[-1].via if steps else ())
        try:
            indexes = _whole_indexes(editor, edited)
        except Refusal as refusal:
            indexes = self._rebased_indexes(editor, edited, refusal)
        changes = [*self._write_formula(layout, editor, indexes), *editor.changes()]
        rests_on_build = is_proved and self._varies_by_build
        return Rewrite(changes, layout.added_bytes, is_by_rows=False, rests_on_build=rests_on_build)

    def _rebased_indexes(
        self, editor: Editor, edited: dict[Use, list[Step]], obstacle: Refusal
    ) -> list[_Index]:
        """Each pointer keeps its old value, and only tells how far into the array it is."""
        direct = {use: steps for use, steps in edited.items() if len(use.via) == 1}
        try:
            rebased = [pointers.rebase(editor, u, self._uses) for u in edited if u not in direct]
        except Refusal:
            raise obstacle from None
        return [*_whole_indexes(editor, direct), *rebased]

    def _write_formula(
        self, layout: Padding | Shuffle, editor: Editor, indexes: list[_Index]
    ) -> list[Change]:
        """Returns the `#define`, if it takes one."""
        phrases = [phrase for phrase, _ in indexes]
        can_repeat = not any(reads_local(step.expr) for step in self._steps)
        can_repeat &= not any(offset for _, offset in indexes)
        is_brief = len({p.span for p in phrases}) < _MACRO_FROM and all(
            len(p.tokens) <= 3 for p in phrases
        )
        is_embedded = self._launcher.program.source.masked is not None
        if can_repeat and (is_brief or is_embedded):
            for phrase in phrases:
                formulas.map_in_place(editor, phrase, layout)
            return []
        name = f"{self._region.name.upper().strip('_')}_INDEX"
        while self._census.is_taken(name):
            name += "_"
        for phrase, offset in indexes:
            formulas.call(editor, phrase, name, offset)
        text = formulas.definition(name, self._region.name, layout)
        return [(declarations.above({phrase.run.chunk for phrase in phrases}, self._census), text)]


def _whole_indexes(editor: Editor, edited: dict[Use, list[Step]]) -> list[_Index]:
    _refuse_double_edits(edited, iter)
    return [(editor.phrase(one_run(steps)), None) for steps in edited.values() if steps]


def _refuse_double_edits(
    edited: dict[Use, list[Step]], parts: Callable[[Sequence[Step]], Iterator[Step]]
) -> None:
    """Accesses through one pointer share the steps that made it, and so the edits there."""
    changed = {step.expr for steps in edited.values() for step in steps}
    for use, steps in edited.items():
        own = {step.expr for step in steps}
        for step in parts(use.steps):
            if step.expr in changed - own:
                raise Refusal("an index is added up in several places", step.expr.extent.span)
