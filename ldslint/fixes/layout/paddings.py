"""Writes a padding into the length of a row, or into the pitch that flat indexes spell."""

from __future__ import annotations

from ldslint.fixes.layout import formulas, pointers
from ldslint.fixes.layout.indexes import (
    Basis,
    addends,
    cell_of,
    check_subscripts,
    nonzero,
    prove_within,
    sum_range,
)
from ldslint.fixes.layout.layouts import PIECE, Padding
from ldslint.fixes.layout.paths import Addend, Tile, Use
from ldslint.fixes.layout.subject import Rewrite, Subject, refuse_double_edits
from ldslint.ir.tree import literal_of
from ldslint.languages.cfamily.edits.refusal import Refusal
from ldslint.languages.cfamily.edits.spelling import Editor, Excerpt


def pad_dimension(subject: Subject, layout: Padding, editor: Editor) -> Rewrite:
    subject.refuse_hidden(allows_subscripts=True)
    for run in subject.lengths(layout.level):
        formulas.grow(editor, editor.phrase(run), layout.extra)
    edited: dict[Use, list[Addend]] = {use: [] for use in subject.uses.all}
    basis = Basis.PLAIN
    for use in subject.uses.all:
        try:
            own = check_subscripts(use, subject.shape.counts, subject.checked_ranges())
            basis = max(basis, own)
        except Refusal:
            last = subject.shape.last_level
            if layout.level < last or not pointers.starts_at_origin(use, last):
                raise
            edited[use] = _walk_across_rows(subject, use, layout, editor)
    refuse_double_edits(edited, iter)
    _widen_tiles(subject, layout, editor)
    return Rewrite(
        editor.changes(), layout.added_bytes, doubt=subject.doubt(basis, suits_any_size=True)
    )


def _walk_across_rows(subject: Subject, use: Use, layout: Padding, editor: Editor) -> list[Addend]:
    subject.checked_ranges()
    use.refuse_walk()
    use.refuse_parting(layout.granule // layout.shape.element.size)
    subject.refuse_hidden()
    subject.refuse_shared(use.via)
    pointers.skip_padding(editor, use, subject.modulus(editor), layout.extra)
    return nonzero(use.steps)


def _widen_tiles(subject: Subject, layout: Padding, editor: Editor) -> None:
    """Gives the new pitch to the calls that move a tile, whose rows must stay aligned."""
    for step in subject.steps:
        if isinstance(tile := step.expr, Tile):
            subject.refuse_shared(step.via)
            is_by_rows = layout.level == layout.shape.last_level
            if not is_by_rows or literal_of(tile.pitch) != layout.width or layout.granule % PIECE:
                raise Refusal("a tile's pitch does not suit the padded rows", tile.extent.span)
            formulas.grow(
                editor, editor.phrase(Excerpt.of(step.body.chunk, tile.pitch)), layout.extra
            )


def pad_pitch(subject: Subject, layout: Padding, editor: Editor) -> Rewrite:
    subject.refuse_hidden()
    pitch, last_row = layout.width + layout.extra, 0
    for use in subject.uses.all:
        cell = cell_of(use, layout.width)
        prove_within(cell.columns, layout.width - use.length + 1, subject.checked_ranges())
        for product in cell.rows:
            subject.refuse_shared(product.step.via)
            formulas.widen(editor, product, layout.extra)
        rows = sum_range(
            (s for s in addends(use.steps) if s not in cell.columns), subject.checked_ranges()
        )
        last_row = max(last_row, rows.high // layout.width if rows else subject.shape.counts[0])
    _widen_tiles(subject, layout, editor)
    # Spare room may be meant for a larger group, unless the kernel accepts no other size.
    is_only_size = bool(subject.bench.function.required_size and subject.region.size)
    has_room = (
        is_only_size
        and len(subject.roots) == 1
        and (last_row + 1) * pitch <= subject.shape.counts[0]
    )
    if not has_room:
        subject.enlarge(layout, editor)
    added = 0 if has_room else layout.added_bytes
    return Rewrite(editor.changes(), added, doubt=subject.doubt(Basis.PROOF))
