"""Kernel files wrapped in `R"( ... )"`, so that C++ can `#include` them as a string."""

import re
from dataclasses import replace

from ldslint.base.source import Mask, SourceFile

_OPENING = re.compile(
    r"""(?>[\s,]|//[^\r\n]*|/\*.*?\*/|\#[^\r\n]*)*+((?:u8)?R"([^\s()\\"]{0,16})\()""",
    re.DOTALL,
)
_TERMINATOR = re.compile(r"\s*[;,]|")
# One half of a wrapper, alone on its line: the other half is in another file.
_LEFTOVER = re.compile(r"""(?<![^\r\n])[ \t]*(?:R"\w*\(|\)\w*"[;,]?)[ \t]*(?![^\r\n])""")
_ANY_HALF = re.compile(r'R"|\)\w*"')


def is_wrapped(text: str) -> bool:
    """Whether nothing but comments and preprocessor lines comes before an `R"(`."""
    return _OPENING.match(text) is not None


def unwrap(source: SourceFile) -> SourceFile:
    """The file with its wrapper blanked, or the same object if it has none."""
    text = source.text
    if source.mask is not None or '"' not in text or not _ANY_HALF.search(text):
        return source
    pieces, end = [], 0
    while opening := _OPENING.match(text, end):
        pieces += [text[end : opening.start(1)], " " * len(opening[1])]
        end = opening.end()
        closer = f'){opening[2]}"'
        closing = text.find(closer, end)
        if closing < 0:
            break
        after = next(_TERMINATOR.finditer(text, closing + len(closer))).end()
        pieces += [text[end:closing], re.sub(r"\S", " ", text[closing:after])]
        end = after
    pieces.append(_LEFTOVER.sub(lambda half: " " * len(half[0]), text[end:]))
    masked = "".join(pieces)
    return source if masked == text else replace(source, mask=Mask(0, masked), reserved='"')
