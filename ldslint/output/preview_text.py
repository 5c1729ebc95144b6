"""The part of `explain` that follows the fix."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from textwrap import wrap

from ldslint.fixes.patch import Patch
from ldslint.fixes.preview import Preview
from ldslint.output.site_text import site_lines
from ldslint.output.text import printable
from ldslint.source import SourceFile

_COLUMNS = 80
_MOST_EDITED_LINES = 8


def preview_lines(preview: Preview) -> list[str]:
    if not preview.candidate.edits:
        return _wrapped(f"no fix to apply: {preview.candidate.help}")
    lines = [*_wrapped(f"after the fix: {preview.candidate.message}"), ""]
    edited = list(_edited_lines(preview.patch))
    lines += [line for each in edited[:_MOST_EDITED_LINES] for line in _wrapped(each, " " * 8)]
    if len(edited) > _MOST_EDITED_LINES:
        lines.append(f"  and {len(edited) - _MOST_EDITED_LINES} more; `check --diff` shows all")
    before, after = (totals.cycles for totals in preview.kernel_totals)
    lines += ["", f"  a group's local-memory cycles go from {before} to {after}"]
    for cost in preview.sites:
        lines += ["", *_wrapped(" ".join(cost.site.span.text.split()))]
        lines += [f"  {line}".rstrip() for line in site_lines(cost)]
    return lines


def _wrapped(text: str, indent: str = "  ") -> list[str]:
    return wrap(printable(text), _COLUMNS, subsequent_indent=indent, break_on_hyphens=False)


def _edited_lines(patch: Patch) -> Iterator[str]:
    """Each new or changed line, with the row that it will have."""
    for name, original in patch.originals.items():
        old, new = _stripped_lines(original), _stripped_lines(patch.edited[name])
        if len(patch.originals) > 1:
            yield f"  in {name}:"
        for kind, _, _, start, end in SequenceMatcher(None, old, new).get_opcodes():
            rows = range(start, end) if kind != "equal" else ()
            yield from (f"{at + 1:>5} | {new[at]}" for at in rows if new[at])


def _stripped_lines(source: SourceFile) -> list[str]:
    return [source.line(row + 1).strip() for row in range(len(source.line_starts))]
