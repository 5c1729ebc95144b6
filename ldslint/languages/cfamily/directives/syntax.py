"""Finds the directives in a file's comments and reads their arguments."""

import re
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from ldslint.base import limits
from ldslint.base.settings import Shape
from ldslint.base.sizes import BadSize, read_sizes
from ldslint.base.source import FILLER, SourceFile, Span
from ldslint.base.suggestions import unknown
from ldslint.languages.cfamily.wrapper import unwrap
from ldslint.languages.protocol import Directive

_COMMENT_OR_LITERAL = re.compile(
    r"""//[^\r\n]* | /\*.*?(?:\*/|\Z)
    | "(?>[^"\\\r\n]|\\.)*+"? | '(?>[^'\\\r\n]|\\.)*+'?""",
    re.DOTALL | re.VERBOSE,
)
# A directive opens a comment or one of its lines, or is a further comment within one.
# `//` or ` -- ` starts a remark.
_DIRECTIVES = re.compile(
    rf"(?:(?<!/)/[/*][/!]*+|[\r\n])[ \t*{FILLER}]*+ldslint:((?:(?!\*/|//|\s--\s)[^\r\n])*)"
)
_CONDITIONAL = re.compile(r"(?<![^\r\n])[ \t]*#[ \t]*(if|endif)")
# Words after a list of rules are its reason, and may hold a `;`.
_ONE_DIRECTIVE = re.compile(
    rf"[\w-]*ignore\s*\[[^]]*\]\s*+[^;].*|[^;\s{FILLER}](?:[^;]*[^;\s{FILLER}])?"
)
_KEYWORD = re.compile(r"[\w-]*")
_INTEGER = r"[-+]?(?:0[xX][0-9a-fA-F]{1,16}|[0-9]{1,20})"
_ARGUMENT = r"[^\W\d](?:[\w.\[\]]|->)*"


class Mistake(NamedTuple):
    """A directive that cannot be followed."""

    span: Span
    message: str

    def __str__(self) -> str:
        at = self.span.location
        return f"{self.span.source.name}:{at.row}:{at.column}: {self.message}"


def _groups(pattern: str, text: str) -> tuple[str, ...]:
    match = re.fullmatch(pattern, text)
    if not match:
        raise ValueError(text)
    return match.groups()


def _integer(text: str) -> int:
    return int(text, 16 if "x" in text.lower() else 10)


def _rules(text: str) -> tuple[str, ...]:
    (names,) = _groups(r"\[\s*([\w-]+(?:\s*,\s*[\w-]+)*)[\s,]*\].*", text)
    return tuple(dict.fromkeys(name.strip() for name in names.split(",")))


def _sizes(text: str) -> tuple[Shape, ...]:
    return read_sizes(text.removeprefix("="))


def _nothing(text: str) -> None:
    _groups("", text)


def _run_length(text: str) -> int:
    (length,) = map(int, _groups(r"=?\s*([1-9][0-9]{0,8})", text))
    if length > limits.GROUP_SIZE:
        raise BadSize(f"{length} work-items are above the limit of {limits.GROUP_SIZE}")
    return length


def _argument(text: str) -> tuple[str, int]:
    name, value = _groups(rf"({_ARGUMENT})\s*=\s*({_INTEGER})", text)
    return name, _integer(value)


def _local_argument(text: str) -> tuple[str, int | str]:
    name, size = _groups(rf"({_ARGUMENT})\s*=\s*([^=].*)", text)
    if not re.fullmatch(_INTEGER, size):
        return name, size
    if _integer(size) <= 0:
        raise ValueError(text)
    return name, _integer(size)


def _expression(text: str) -> str:
    return _groups(r"([^=].*)", text)[0]


def _macro(text: str) -> tuple[str, str]:
    name, value = _groups(r"([^\W\d]\w*(?:\([^()]*\))?)\s*(?:=\s*(.*))?", text)
    return name, "1" if value is None else value


FORMS: dict[str, tuple[Callable[[str], Any], str]] = {
    "ignore": (_rules, "ignore[RULE, ...]"),
    "kernel-ignore": (_rules, "kernel-ignore[RULE, ...]"),
    "file-ignore": (_rules, "file-ignore[RULE, ...]"),
    "local-size": (_sizes, "local-size=X[,Y[,Z]]"),
    "local-arg": (_local_argument, "local-arg NAME=BYTES"),
    "arg": (_argument, "arg NAME=INTEGER"),
    "full-groups": (_nothing, "full-groups"),
    "lockstep": (_run_length, "lockstep=N"),
    "assume": (_expression, "assume EXPRESSION"),
    "instance": (_expression, "instance ARGUMENTS"),
    "define": (_macro, "define NAME[=VALUE]"),
}


def _read(text: str, span: Span, comment: Span) -> Directive | Mistake:
    keyword = _KEYWORD.findall(text)[0]
    if keyword not in FORMS:
        return Mistake(span, unknown("directive", keyword or text, FORMS))
    reader, form = FORMS[keyword]
    try:
        return Directive(keyword, reader(text[len(keyword) :].strip()), span, comment)
    except BadSize as error:
        return Mistake(span, str(error))
    except ValueError:
        return Mistake(span, f"cannot read the directive `{text}`; write `{form}`")


@lru_cache(maxsize=16)
def comments_in(source: SourceFile) -> tuple[Span, ...]:
    start, code = source.window
    found = _COMMENT_OR_LITERAL.finditer(source.code, start, start + len(code))
    return tuple(Span(source, *match.span()) for match in found if match[0].startswith("/"))


def directives_in(source: SourceFile) -> list[Directive]:
    """The well-formed ones, in the order of the text."""
    return [found for found in _scan(source) if isinstance(found, Directive)]


def mistakes_in(source: SourceFile, rules: Collection[str]) -> Iterator[Mistake]:
    """The malformed directives, and each name in a suppression that is none of `rules`."""
    for found in _scan(source):
        if isinstance(found, Mistake):
            yield found
        elif found.is_suppression:
            for name in found.value:
                if name not in rules:
                    yield Mistake(found.span, unknown("rule", name, rules))


def _scan(source: SourceFile) -> tuple[Directive | Mistake, ...]:
    return _read_comments(source) if "ldslint:" in source.window.code else ()


@lru_cache(maxsize=16)
def _read_comments(source: SourceFile) -> tuple[Directive | Mistake, ...]:
    source = unwrap(source)
    found: list[Directive | Mistake] = []
    for comment in comments_in(source):
        for line in _DIRECTIVES.finditer(source.code, comment.start, comment.end):
            if _is_commented_out(line, comment):
                continue
            parts = list(_ONE_DIRECTIVE.finditer(source.code, *line.span(1)))
            if not parts:
                found.append(Mistake(comment, "`ldslint:` is followed by no directive"))
            for part in parts:
                span = Span(source, *part.span())
                found.append(_read(part[0].replace(FILLER, ""), span, comment))
    return tuple(found)


def _is_commented_out(line: re.Match[str], comment: Span) -> bool:
    """A comment within a comment counts only as a second remark, and not after dead code."""
    if line.start() == comment.start or line[0][0] != "/":
        return False
    code = comment.source.code
    before = code[comment.start + 2 : line.start()].strip()
    is_remark = before and not before.endswith((";", "{", "}", ")"))
    return code.startswith("/*", comment.start) or not (is_remark or follows_code(comment))


def follows_code(comment: Span) -> bool:
    """Whether its line holds code in front of it."""
    start = comment.source.line_starts[comment.location.row - 1]
    return bool(without_comments(comment.source)[start : comment.start].strip())


def is_under_conditional(span: Span) -> bool:
    before = _CONDITIONAL.findall(without_comments(span.source), 0, span.start)
    return before.count("if") > before.count("endif")


@lru_cache(maxsize=16)
def without_comments(source: SourceFile) -> str:
    """The code at its own length, with blanks in place of comments."""
    pieces, end = [], 0
    for comment in comments_in(source):
        pieces += [source.code[end : comment.start], " " * (comment.end - comment.start)]
        end = comment.end
    return "".join([*pieces, source.code[end:]]).replace(FILLER, " ")
