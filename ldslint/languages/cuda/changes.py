"""Tells by the tokens which variables of a host function may change.

clang drops much of the host's code, so its tree cannot show that a variable keeps its value.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Container

from ldslint.languages.cuda.pieces import Texts, is_word

_CHANGES = re.compile(r"(?:[-+*/%&|^]|<<|>>)?=|\+\+|--")
_TAKES_VALUES = re.compile(
    r"(?:cuda|hip)[A-Z]\w+|\w*printf|\w*CHECK\w*|\w*alloc|mem\w+|dim3|min|max|if|while|switch|sizeof"
)


def changes_in(texts: Texts, first: int, last: int, reads: Container[int]) -> dict[str, list[int]]:
    """Where each name may be changed. `reads` are places at which it is known to be only read."""
    found = defaultdict(list)
    for at in range(first, last):
        if is_word(texts[at]) and texts[at - 1] not in (".", "->") and at not in reads:
            if _may_change(texts, at):
                found[texts[at]].append(at)
    return found


def _may_change(texts: Texts, at: int) -> bool:
    start, end = at, at + 1
    while True:
        if texts[end] in (".", "["):
            end = end + 2 if texts[end] == "." else texts.after(end)
        elif texts[start - 1] == "(" and texts[end] == ")" and not is_word(texts[start - 2]):
            start, end = start - 1, end + 1
        else:
            break
    before, after = texts[start - 1], texts[end]
    is_binary = is_word(texts[start - 2]) or texts[start - 2][:1].isdigit()
    is_written = _CHANGES.fullmatch(after) or before in ("++", "--", ">>")  # `>>` reads a stream.
    has_method_called = after == "(" and end > at + 1
    gets_reference = before in ("=", ":") and texts[start - 3] in ("&", "&&")
    if is_written or has_method_called or gets_reference or (before == "&" and not is_binary):
        return True
    if before not in ("(", ",", "{") or after not in (")", ",", "}"):
        return False
    # It is a whole argument, which the function may take by reference.
    while start and texts[start] not in ("(", "{"):
        start = min(start - 1, texts.partner.get(start - 1, start) - 1) if start > 1 else 0
    return not _TAKES_VALUES.fullmatch(texts[start - 1])
