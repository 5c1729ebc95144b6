"""Applies edits to text in memory, and carries places and further edits across them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from ldslint.base.source import LINE_END, Mask, SourceFile, Span

# The text that replaces a span; an empty span inserts. Write line ends as "\n".
Change = tuple[Span, str]


class _Splice(NamedTuple):
    start: int
    end: int
    text: str

    @property
    def growth(self) -> int:
        return len(self.text) - (self.end - self.start)


class Patch:
    """Edits to any number of files. Insertions at one place keep their order."""

    def __init__(self, changes: Iterable[Change] = ()) -> None:
        self.originals: dict[str, SourceFile] = {}
        self._splices: dict[str, list[_Splice]] = {}
        for span, text in sorted(dict.fromkeys(changes), key=lambda c: (c[0].start, c[0].end)):
            source = self.originals.setdefault(span.source.name, span.source)
            splice = _Splice(span.start, span.end, _with_line_ends(text, source, span.start))
            self._splices.setdefault(source.name, []).append(splice)

    @property
    def changes(self) -> list[Change]:
        return [
            (Span(self.originals[name], start, end), text)
            for name, splices in self._splices.items()
            for start, end, text in splices
        ]

    @property
    def overlaps(self) -> bool:
        return any(a.end > b.start for each in self._splices.values() for a, b in pairwise(each))

    @cached_property
    def edited(self) -> dict[str, SourceFile]:
        return {name: self.apply(source) for name, source in self.originals.items()}

    def apply(self, source: SourceFile) -> SourceFile:
        splices = self._splices.get(source.name, ())
        mask = source.mask and Mask(0, _spliced(source.code, splices))
        return replace(source, text=_spliced(source.text, splices), mask=mask)

    @property
    def written(self) -> list[Span]:
        """Where the new text lies in the edited files."""
        spans = []
        for name, splices in self._splices.items():
            shift = 0
            for splice in splices:
                start = splice.start + shift
                spans.append(Span(self.edited[name], start, start + len(splice.text)))
                shift += splice.growth
        return spans

    def origin(self, span: Span) -> Span:
        """Where a span of the edited text was. New text stands for all that it replaced."""
        name = span.source.name
        if name not in self.originals:
            return span
        start, end, shift = span.start, span.end, 0
        for splice in self._splices[name]:
            low = splice.start + shift
            high = low + len(splice.text)
            shift += splice.growth
            if span.start >= low:
                start = splice.start if span.start < high else span.start - shift
            if span.end > low:
                end = splice.end if span.end < high else span.end - shift
        return Span(self.originals[name], start, end)

    def then(self, later: Patch) -> Patch:
        """One patch that does this one and then `later`, which edits this one's result."""
        changes = []
        for name, source in (later.originals | self.originals).items():
            middle = self.edited.get(name, source).text
            merged = _composed(self._splices.get(name, []), later._splices.get(name, []), middle)
            changes += [(Span(source, start, end), text) for start, end, text in merged]
        return Patch((span, text) for span, text in changes if text != span.text)


def _spliced(text: str, splices: Sequence[_Splice], start: int = 0, end: int | None = None) -> str:
    pieces = []
    for splice in splices:
        pieces += [text[start : splice.start], splice.text]
        start = splice.end
    return "".join([*pieces, text[start:end]])


def _composed(first: list[_Splice], second: list[_Splice], middle: str) -> list[_Splice]:
    """Edits of the two lists that touch each other in the `middle` text become one."""
    marks: list[tuple[int, int, int, _Splice | None]] = [(s.start, s.end, 0, s) for s in second]
    shift = 0
    for splice in first:
        at = splice.start + shift
        marks.append((at, at + len(splice.text), splice.growth, None))
        shift += splice.growth
    marks.sort(key=lambda mark: mark[:2])
    composed, shift = [], 0
    while marks:
        low = high = marks[0][0]
        start, inside = low - shift, []
        while marks and marks[0][0] <= high:
            _, end, growth, later = marks.pop(0)
            high, shift = max(high, end), shift + growth
            inside += [later] if later else []
        composed.append(_Splice(start, high - shift, _spliced(middle, inside, low, high)))
    return composed


def _with_line_ends(text: str, source: SourceFile, at: int) -> str:
    """New lines end as the line that is edited does."""
    if "\n" not in text or "\r" in text:
        return text
    found = LINE_END.search(source.text, at) or LINE_END.search(source.text)
    return text.replace("\n", found[0]) if found else text
