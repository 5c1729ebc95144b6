"""The default format: each finding with its source, its witness and its remedy."""

from collections.abc import Iterator, Sequence
from textwrap import wrap
from typing import NamedTuple

from ldslint.app.batch.report import Report
from ldslint.app.batch.texts import Texts
from ldslint.app.output.excerpt import excerpt
from ldslint.app.output.folding import Fold, MissingName, fold_conflicts, fold_missing
from ldslint.app.output.order import gravity_order
from ldslint.app.output.summary import costliest_conflicts, summary_line
from ldslint.app.output.text import circumstances, paint, printable, remarks, where
from ldslint.base.diagnostics import Diagnostic, Place
from ldslint.base.prose import plural

_MOST_LISTED = 8
_COLUMNS = 100


def render_full(report: Report, texts: Texts, color: bool) -> str:
    page = _Page(texts, color)
    diagnostics, missing = fold_missing(report.diagnostics)
    folds = sorted(fold_conflicts(diagnostics), key=lambda fold: gravity_order(fold.shown))
    blocks = ["\n".join(page.finding(fold)) for fold in folds]
    if missing:
        blocks.append("\n".join(page.missing(missing)))
    summary = "\n".join([*costliest_conflicts(report), summary_line(report)])
    return "\n\n".join([*blocks, summary]) + "\n"


class _Mark(NamedTuple):
    place: Place
    label: str
    underline: str
    style: str


class _Page(NamedTuple):
    texts: Texts
    color: bool

    def finding(self, fold: Fold) -> Iterator[str]:
        diagnostic = fold.shown
        place = diagnostic.place
        marks = [_Mark(place, diagnostic.label, "^", diagnostic.severity)]
        marks += [_Mark(other.place, other.message, "-", "frame") for other in diagnostic.related]
        margin = " " * max(2, *(len(str(mark.place.location.row)) for mark in marks))
        yield self._title(diagnostic, diagnostic.message)
        yield self._framed(margin + "-->", f"{where(place)} {circumstances(diagnostic)}")
        for filename in dict.fromkeys(mark.place.filename for mark in marks):
            here = [mark for mark in marks if mark.place.filename == filename]
            if filename != place.filename:
                yield self._framed(margin + ":::", where(here[0].place))
            yield self._framed(margin + " |")
            yield from self._marked_lines(sorted(here, key=lambda mark: mark.place), margin)
        for remark in [*_other_sites(fold), *remarks(diagnostic), *_fix_hint(diagnostic)]:
            yield self._framed(margin + " =", remark)

    def missing(self, names: Sequence[MissingName]) -> Iterator[str]:
        files = {file for missing in names for file in missing.files}
        message = f"{plural(len(files), 'file')} use names that only the host defines"
        yield self._title(names[0].notes[0], message)
        for missing in names:
            first, *more = missing.files
            users = f"{first} and {len(more)} more" if more else first
            guess = f", taken as {_listed(missing.guesses)}" if missing.guesses else ""
            line = f"{missing.kind} `{missing.name}` in {users}{guess}: {missing.option}"
            yield self._framed("   =", line)
        yield self._framed("   =", "help: `ldslint init` writes a configuration to fill in")

    def _marked_lines(self, marks: Sequence[_Mark], margin: str) -> Iterator[str]:
        last_row, last_text = 0, ""
        for mark, text, indent in self._drawn(marks):
            row = mark.place.location.row
            if 0 < last_row < row - 1:
                yield self._framed("...")
            if (row, text) != (last_row, last_text):
                yield self._framed(f"{row:>{len(margin)}} |", text)
            last_row, last_text = row, text
            room = _COLUMNS - len(f"{margin} | ")
            for start, part in _underlined(mark, indent, room):
                painted = paint(part, mark.style, self.color)
                yield f"{self._framed(margin + ' |')} {' ' * start}{painted}"

    def _drawn(self, marks: Sequence[_Mark]) -> list[tuple[_Mark, str, int]]:
        """Each with its text and indent. Neighbours that say the same share one underline."""
        drawn: list[tuple[_Mark, str, int]] = []
        for mark in marks:
            row = mark.place.location.row
            text, indent, length = excerpt(self.texts.line(mark.place.filename, row), mark.place)
            mark = mark._replace(underline=mark.underline * length)
            if drawn:
                last, last_text, start = drawn[-1]
                gap = indent - start - len(last.underline)
                is_alike = (last.label, last.style) == (mark.label, mark.style)
                if is_alike and (last.place.location.row, last_text) == (row, text) and gap >= 0:
                    mark = last._replace(underline=last.underline + " " * gap + mark.underline)
                    indent = start
                    drawn.pop()
            drawn.append((mark, text, indent))
        return drawn

    def _title(self, diagnostic: Diagnostic, message: str) -> str:
        kind = paint(f"{diagnostic.severity}[{diagnostic.code}]", diagnostic.severity, self.color)
        return kind + paint(f": {printable(message)}", "bold", self.color)

    def _framed(self, frame: str, text: str = "") -> str:
        return f"{paint(frame, 'frame', self.color)} {printable(text)}".rstrip()


def _underlined(mark: _Mark, indent: int, room: int) -> list[tuple[int, str]]:
    """Each line with its indent. A label that has no room beside the underline goes below it."""
    underline, label = mark.underline, printable(mark.label)
    if indent + len(f"{underline} {label}") <= room or not label:
        return [(indent, f"{underline} {label}".rstrip())]
    lines = wrap(label, room, break_long_words=False, break_on_hyphens=False)
    start = max(min(indent, room - max(map(len, lines))), 0)
    return [(indent, underline), *((start, line) for line in lines)]


def _other_sites(fold: Fold) -> Iterator[str]:
    if fold.others:
        sites = [
            f"{other.place.location.row}:{other.place.location.column} "
            f"({other.details['degree']}-way)"
            for other in fold.others
        ]
        yield f"`{fold.shown.details['array']}` also conflicts at {_listed(sites)}"


def _fix_hint(diagnostic: Diagnostic) -> Iterator[str]:
    if diagnostic.fix and "--fix" not in diagnostic.help:
        flags = "--fix" if diagnostic.fix.applicability == "safe" else "--fix --unsafe-fixes"
        yield f"fix: {diagnostic.fix.message} ({flags})"


def _listed(items: Sequence[str]) -> str:
    rest = len(items) - _MOST_LISTED
    return ", ".join(items[:_MOST_LISTED]) + (f" and {rest} more" if rest > 0 else "")
