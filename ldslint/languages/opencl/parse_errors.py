"""Words and places the fault in a declaration that does not parse."""

from __future__ import annotations

from ldslint.base import limits
from ldslint.base.source import CodeError
from ldslint.languages.cfamily.outline import OPENERS, Chunk
from ldslint.languages.cfamily.tokens import Token
from ldslint.languages.opencl.roles import Roles
from ldslint.languages.protocol import Hole

_UNSUPPORTED = {"(^", "=^", ",^", "<:", "<%"}  # pairs of tokens that open a block or a digraph
_LONGEST_QUOTE = 40


def too_deep(token: Token) -> CodeError:
    message = f"the code nests past the limit of {limits.NESTING} levels"
    return CodeError(message, token.span, is_syntax=False)


def unexpected(text: str, token: Token) -> CodeError:
    return CodeError(f"unexpected {_quoted(text)}", token.span)


def located(chunk: Chunk, error: str, furthest: int) -> CodeError:
    """`error` is pycparser's message, and `furthest` the last token that it read."""
    place, _, problem = error.partition(": ")
    index = place.strip(":").partition(":")[0]
    at = int(index) if index.isdigit() else furthest
    token = chunk.tokens[at]
    unclosed = [
        n for n, text in enumerate(chunk.texts) if text in OPENERS and n not in chunk.partner
    ]
    if problem == "At end of input" or (unclosed and at == len(chunk.tokens) - 1):
        if unclosed:
            opener = chunk.tokens[unclosed[-1]]
            return CodeError(f"this `{opener.text}` is never closed", opener.span)
        return CodeError(f"expected `;` after {_quoted(token.text)}", token.span)
    previous = chunk.tokens[max(at - 1, 0)]
    if problem.startswith("before") and previous.span.location.row < token.span.location.row:
        return CodeError(f"expected `;` or a bracket after {_quoted(previous.text)}", previous.span)
    if not problem or problem.startswith(("before", "Invalid")):
        return unexpected(token.text, token)
    return CodeError(problem[0].lower() + problem[1:], token.span)


def excuse_for(fault: CodeError, chunk: Chunk, holes: list[Hole], roles: Roles) -> str | None:
    """Why code that does not parse may be right all the same."""
    row, texts = fault.span.location.row, chunk.texts
    line = [at for at, token in enumerate(chunk.tokens) if token.span.location.row == row]
    names = [hole.name for hole in holes if hole.span.location.row == row]
    called = (texts[at] for at in line if chunk.is_called_at(at) and at != chunk.name_at)
    names += [name for name in called if name.isupper() and roles.is_undefined_function(name)]
    names += _macros_beside(fault, chunk, roles)
    if names:
        return f"{fault.message}, perhaps because `{names[0]}` is undefined"
    pairs = {texts[at - 1] + texts[at] for at in line}
    words = {texts[at] for at in line}
    if pairs & _UNSUPPORTED or ("..." in words and words & {"case", "["}):
        return "blocks, ranges of cases or elements, and digraphs are not supported"
    return None


def _macros_beside(fault: CodeError, chunk: Chunk, roles: Roles) -> list[str]:
    """Undeclared names in capitals at the fault: each may be an operator, a bracket or a `;`."""
    at = next((n for n, token in enumerate(chunk.tokens) if token.span == fault.span), None)
    beside = () if at is None else chunk.texts[max(at - 1, 0) : at + 2]
    return [word for word in beside if roles.may_be_macro(word, chunk)]


def _quoted(text: str) -> str:
    return f"`{text[:_LONGEST_QUOTE]}`"
