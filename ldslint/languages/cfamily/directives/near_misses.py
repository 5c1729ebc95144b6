"""Comments that look as if they were meant to be directives, and are none."""

import re
from collections.abc import Iterator

from ldslint.base.source import SourceFile, Span
from ldslint.languages.cfamily.directives.syntax import (
    FORMS,
    Mistake,
    comments_in,
    directives_in,
    mistakes_in,
)
from ldslint.languages.protocol import Directive

_KEYWORDS = "|".join(keyword.replace("-", "[-_ ]?") for keyword in FORMS)
# A word, a keyword, and the start of what that keyword takes.
_LOOKALIKE = re.compile(
    rf"(?<![\w-])(l[\w-]{{4,8}}|lds lint|dslint)\b[ \t]*[:;=,.-]?[ \t]*(?:{_KEYWORDS})"
    r"(?:[ \t]*[=:\[(\d]|[ \t]+[^\r\n]*?[=<>]|[ \t]+[A-Z_]+\b|[ \t]*(?=[\r\n]|\Z))",
    re.IGNORECASE,
)
_COMMENT_MARK = re.compile(r"/[/*]")
_ALIKE = 0.8  # as difflib measures it: one wrong, missing or swapped letter


def near_misses(source: SourceFile) -> Iterator[Span]:
    lookalikes = [
        (match, comment)
        for comment in comments_in(source)
        for match in _LOOKALIKE.finditer(source.code, comment.start, comment.end)
    ]
    if not lookalikes:
        return
    from difflib import get_close_matches

    read: list[Directive | Mistake] = [*directives_in(source), *mistakes_in(source, ())]
    rows = {each.span.location.row for each in read}
    for match, comment in lookalikes:
        span = Span(source, match.start(), match.end())
        is_alike = get_close_matches(match[1].lower(), ["ldslint"], cutoff=_ALIKE)
        if is_alike and span.location.row not in rows and not _is_nested(span, comment):
            yield span


def _is_nested(span: Span, comment: Span) -> bool:
    """Whether it stands in a comment that was itself commented out."""
    line_start = span.source.line_starts[span.location.row - 1]
    return bool(
        _COMMENT_MARK.search(span.source.code, max(comment.start + 2, line_start), span.start)
    )
