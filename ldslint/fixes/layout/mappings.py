"""Writes a skew, a swizzle or an interleaving around each whole index, in place or as a macro."""

from __future__ import annotations

from typing import NamedTuple

from ldslint.base.patch import Change
from ldslint.fixes.layout import declarations, formulas, pointers
from ldslint.fixes.layout.bodies import is_pure, reads_local
from ldslint.fixes.layout.indexes import Basis, nonzero, one_run
from ldslint.fixes.layout.layouts import Padding, Reindexing
from ldslint.fixes.layout.paths import Addend, Use
from ldslint.fixes.layout.subject import Rewrite, Subject, refuse_double_edits
from ldslint.languages.cfamily.edits.refusal import Refusal
from ldslint.languages.cfamily.edits.spelling import Editor, Phrase

# From this many edited indexes on, the formula gets a name.
_MACRO_FROM = 3


class _Index(NamedTuple):
    phrase: Phrase
    offset: str | None = None  # the words for what is to be added to it
    unit: int = 1  # the elements that it counts as one


def map_indexes(subject: Subject, layout: Reindexing, editor: Editor) -> Rewrite:
    subject.refuse_hidden()
    if isinstance(layout, Padding):
        subject.enlarge(layout, editor)
    else:
        subject.refuse_open_size(layout)
    granule = layout.granule // layout.shape.element.size
    basis = Basis.PLAIN if subject.shape.is_flat else subject.check_subscripts()
    edited: dict[Use, list[Addend]] = {}
    for use in subject.uses.all:
        edited[use] = steps = nonzero(use.at(layout.level))
        use.refuse_walk()
        use.refuse_parting(granule)
        if steps and granule % steps[0].factor:
            raise Refusal("neighbouring elements are moved as a vector", use.span)
        if not all(is_pure(step.expr) for step in steps):
            raise Refusal("an index has a side effect", use.span)
        subject.refuse_shared(steps[-1].via if steps else ())
    try:
        indexes = _whole_indexes(editor, edited)
    except Refusal as refusal:
        indexes = _rebased_indexes(subject, editor, edited, refusal)
    changes = [*_write_formula(subject, layout, editor, indexes), *editor.changes()]
    return Rewrite(changes, layout.added_bytes, is_by_rows=False, doubt=subject.doubt(basis))


def _rebased_indexes(
    subject: Subject, editor: Editor, edited: dict[Use, list[Addend]], obstacle: Refusal
) -> list[_Index]:
    """Each pointer keeps its old value, and only tells how far into the array it is."""
    direct = {use: steps for use, steps in edited.items() if len(use.via) == 1}
    try:
        rebased = [pointers.rebase(editor, u, subject.uses) for u in edited if u not in direct]
    except Refusal:
        raise obstacle from None
    return [*_whole_indexes(editor, direct), *(_Index(*each) for each in rebased)]


def _write_formula(
    subject: Subject, layout: Reindexing, editor: Editor, indexes: list[_Index]
) -> list[Change]:
    """Returns the `#define`, if it takes one."""
    phrases = [index.phrase for index in indexes]
    can_repeat = not any(reads_local(step.expr) for step in subject.steps)
    can_repeat &= not any(index.offset or index.unit > 1 for index in indexes)
    is_brief = len({p.span for p in phrases}) < _MACRO_FROM and all(
        len(p.tokens) <= 3 for p in phrases
    )
    is_embedded = subject.bench.program.source.mask is not None
    if can_repeat and (is_brief or is_embedded):
        for phrase in phrases:
            formulas.map_in_place(editor, phrase, layout)
        return []
    name = f"{subject.name.upper().strip('_')}_INDEX"
    if all(phrase.tokens[0].text == name for phrase in phrases):
        raise Refusal(f"`{name}` rearranges it already")
    while subject.census.is_taken(name):
        name += "_"
    for phrase, offset, unit in indexes:
        if unit > 1:
            formulas.call_in_units(editor, phrase, name, unit)
        else:
            formulas.call(editor, phrase, name, offset)
    text = formulas.definition(name, subject.name, layout)
    return [(declarations.above({phrase.run.chunk for phrase in phrases}, subject.census), text)]


def _whole_indexes(editor: Editor, edited: dict[Use, list[Addend]]) -> list[_Index]:
    refuse_double_edits(edited, iter)
    return [
        _Index(editor.phrase(one_run(steps)), unit=steps[0].factor)
        for steps in edited.values()
        if steps
    ]
