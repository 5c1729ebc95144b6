"""Writes a swizzle or a rotation into the column of each access."""

from __future__ import annotations

from ldslint.fixes.layout import formulas
from ldslint.fixes.layout.bodies import is_pure, reads_local
from ldslint.fixes.layout.indexes import (
    Basis,
    addends,
    cell_of,
    moving,
    nonzero,
    one_run,
    prove_within,
)
from ldslint.fixes.layout.layouts import Swizzle
from ldslint.fixes.layout.paths import Addend, Use
from ldslint.fixes.layout.subject import Rewrite, Subject, refuse_double_edits
from ldslint.languages.cfamily.edits.refusal import Refusal
from ldslint.languages.cfamily.edits.spelling import Editor, Excerpt, Phrase
from ldslint.languages.cfamily.tokens import extent_of


def shuffle_columns(subject: Subject, layout: Swizzle, editor: Editor) -> Rewrite:
    subject.refuse_hidden()
    subject.refuse_open_size(layout)
    edited: dict[Use, list[Addend]] = {}
    # A row needs no mask where the declaration keeps it small in every build.
    is_small = all(m & m + 1 == 0 and (layout.rows - 1) >> drop <= m for m, drop, _ in layout.keys)
    is_small &= subject.is_settled(subject.dimensions) and not subject.region.is_argument
    modulus = None if layout.keys else subject.modulus(editor)
    for use in subject.uses.all:
        row, columns = _row_and_columns(subject, use, layout)
        edited[use] = columns = moving(columns) if row else []
        if row is not None:
            column, key = _phrases(subject, editor, columns, row)
            unit = columns[0].factor
            if layout.granule // layout.shape.element.size % unit:
                raise Refusal("neighbouring elements are moved as a vector", column.span)
            length = modulus if unit == 1 or not modulus else f"({modulus} / {unit})"
            formulas.shuffle(editor, column, key, layout.in_units(unit), length, is_small=is_small)
    refuse_double_edits(edited, addends if subject.shape.is_flat else iter)
    basis = Basis.PROOF if subject.shape.is_flat else subject.check_subscripts()
    return Rewrite(editor.changes(), 0, doubt=subject.doubt(basis))


def _row_and_columns(
    subject: Subject, use: Use, layout: Swizzle
) -> tuple[Addend | None, list[Addend]]:
    """No row stands for row 0, which stays as it is."""
    use.refuse_walk()
    use.refuse_parting(layout.granule // layout.shape.element.size)
    if subject.shape.is_flat:
        cell = cell_of(use, layout.width)
        prove_within(cell.columns, layout.width - use.length + 1, subject.checked_ranges())
        rows = [product.as_row() for product in cell.rows]
        columns = cell.columns
    else:
        rows, columns = use.at(layout.level), use.at(len(subject.shape.counts) - 1)
    rows = nonzero(rows)
    if rows and (len(rows) > 1 or rows[0].factor != 1 or not columns):
        raise Refusal("an index is not written as one row and one column", use.span)
    return (rows[0] if rows else None), columns


def _phrases(subject: Subject, editor: Editor, columns: list[Addend], row: Addend) -> list[Phrase]:
    """The column, and the row in words that are valid there."""
    run, body, span = one_run(columns), row.body, row.expr.extent.span
    subject.refuse_shared(columns[0].via)
    if not all(is_pure(step.expr) for step in (row, *columns)) or reads_local(row.expr):
        raise Refusal("an index has a side effect, or reads local memory", span)
    is_beside = row.via == columns[0].via
    is_stable = body.is_stable(row.expr) and not subject.census.is_redefined(
        extent_of(row.expr).tokens
    )
    if not is_beside and (body is not columns[0].body or not is_stable):
        raise Refusal("the row is not known where the column is added", span)
    return editor.phrases_together(run, Excerpt.of(body.chunk, row.expr))
