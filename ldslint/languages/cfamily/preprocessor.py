"""Runs directives, and turns a file with its headers into one list of tokens."""

from __future__ import annotations

import os.path
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache

from ldslint.base import limits
from ldslint.base.settings import PRELUDE_NAME, BuildOptions, Side, UsageError
from ldslint.base.source import CodeError, SourceError, SourceFile, Span
from ldslint.languages.cfamily.conditionals import Conditional, Test
from ldslint.languages.cfamily.conditions import ASKED, Condition
from ldslint.languages.cfamily.includes import Headers
from ldslint.languages.cfamily.macros import PRAGMA, Expander, Macro, parse_definition
from ldslint.languages.cfamily.tokens import Scanner, Token, is_name, span_of, tokenize

SHORT_DEFINE = "\u0111"  # for `define`, where a host's macro leaves no room to spell it out

_IGNORED = frozenset(("line", "warning", "ident", "sccs"))
_LASTING = frozenset(("define", "undef", "pragma"))
_CONDITIONAL = re.compile(r"#(?:\s|/\*.*?\*/)*(?:if|el|endif)", re.DOTALL)


@dataclass(repr=False)
class Preprocessed:
    headers: Headers
    tokens: list[Token] = field(default_factory=list)
    faults: list[CodeError] = field(default_factory=list)
    missing_includes: dict[str, Span] = field(default_factory=dict)
    errors_reached: list[Span] = field(default_factory=list)
    tests: list[Test] = field(default_factory=list)
    side: Side = ()
    defines: list[tuple[str, str | None]] = field(default_factory=list)  # stated and supposed
    defined: set[str] = field(default_factory=set)  # by any `#define` that was reached
    removed: set[str] = field(default_factory=set)  # by `-U` or an `#undef`
    predefined: frozenset[str] = frozenset()
    packing: dict[Token, int] = field(default_factory=dict)  # by `#pragma pack`, at each `{`
    # For each time that a file was read, the ranges of its text that an `#if` left out.
    skipped: dict[SourceFile, list[list[range]]] = field(default_factory=dict)
    # What was read, in order: the text between directives, and the directives that leave a mark.
    read: list[tuple[Scanner, int, int]] = field(default_factory=list)

    @property
    def flattened(self) -> str:
        """With the headers in place and the conditionals settled, but each line as written."""
        return "\n".join(scanner.text[start:end] for scanner, start, end in self.read)

    def is_inactive(self, source: SourceFile, offset: int) -> bool:
        """Whether an `#if` left this place out each time that its file was read."""
        readings = self.skipped.get(source, ())
        return bool(readings) and all(any(offset in r for r in each) for each in readings)


def preprocess(
    source: SourceFile,
    build: BuildOptions,
    predefined: Mapping[str, str],
    headers: Headers | None = None,
) -> Preprocessed:
    preprocessor = _Preprocessor(headers or Headers(source, build))
    preprocessor.result.predefined = frozenset(predefined)
    try:
        preprocessor.define_all([*predefined.items(), *build.defines])
        preprocessor.result.defines += build.defines
        preprocessor.suppose(build.side)
        for name in build.macro_files:
            preprocessor.include_first(name)
        preprocessor.result.tokens.clear()
        if build.prelude:
            preprocessor.run(SourceFile(PRELUDE_NAME, build.prelude))
        for name in build.includes:
            preprocessor.include_first(name)
        preprocessor.run(source)
    except CodeError as fault:
        preprocessor.result.faults.append(fault)
        preprocessor.result.tokens.clear()
    return preprocessor.result


@cache
def _option_macro(name: str, value: str) -> Macro:
    tokens = tokenize(f"{name} {value}")
    try:
        if not name.strip() or not tokens:
            raise UsageError("-D needs the name of a macro")
        return parse_definition(tokens)
    except CodeError as fault:
        raise UsageError(f"-D {name}: {fault.message}") from None


class _Preprocessor:
    def __init__(self, headers: Headers) -> None:
        self.result = Preprocessed(headers)
        self._expander = Expander(self.result.faults)
        self._macros = self._expander.macros
        self._scanners: dict[SourceFile, Scanner] = {}
        self._only_once: set[str] = set()  # real paths
        self._pushed: dict[str, list[Macro | None]] = {}
        self._pack: int | None = None  # the largest alignment that `#pragma pack` allows
        self._pushed_packs: list[tuple[str | None, int | None]] = []  # each with its label
        self._depth = self._includes = 0
        self._supposed: dict[str, int | None] = {}  # that the source has left as they were

    def define_all(self, defines: list[tuple[str, str | None]]) -> None:
        for name, value in defines:
            if value is None:
                self._undefine(name)
            else:
                macro = _option_macro(name, value).unmarked()
                self._macros[macro.name] = macro

    def suppose(self, side: Side) -> None:
        self.define_all([(name, str(value)) for name, value in side if value is not None])
        self.result.defines += [(name, str(1 if value is None else value)) for name, value in side]
        self.result.side, self._supposed = side, dict(side)

    def _undefine(self, name: str) -> None:
        self._macros.pop(name, None)
        self._supposed.pop(name, None)
        self.result.removed.add(name)

    def include_first(self, name: str) -> None:
        try:
            header = self.result.headers.find(name, "")
        except SourceError as error:
            raise UsageError(f"--include {name}: {error}") from None
        if header is None:
            raise UsageError(f"--include {name}: no such file")
        self.run(header)

    def run(self, source: SourceFile) -> None:
        if source not in self._scanners:
            self._scanners[source] = Scanner(source)
        scanner = self._scanners[source]
        open_ifs: list[Conditional] = []
        skipped: list[range] = []
        self.result.skipped.setdefault(source, []).append(skipped)
        at = skipped_from = 0
        while True:
            start, end = scanner.next_directive(at) or (len(scanner.text), None)
            skipping = next((c for c in open_ifs if not c.is_active), None)
            if skipping:
                skipping.skipped.append(scanner.text[at : end or start])
            else:
                self._emit(scanner.tokens(at, start), may_continue=end is not None)
                self.result.read.append((scanner, at, start))
            if end is None:
                break
            at = end
            if not skipping or _CONDITIONAL.match(scanner.text, start):
                line = scanner.tokens(start, end)
                if skipping:
                    skipped.append(range(skipped_from, line[0].start))
                elif len(line) > 1 and line[1].text in _LASTING:
                    self.result.read.append((scanner, start, end))
                skipped_from = line[-1].end
                self._guarded_directive(line, open_ifs)
        self.result.faults += [CodeError("`#if` has no `#endif`", c.span) for c in open_ifs]

    def _emit(self, tokens: list[Token], *, may_continue: bool) -> None:
        expander = self._expander
        if tokens and tokens[-1].text.startswith("/*"):
            start = tokens.pop()
            span = Span(start.source, start.start, start.start + 2)
            self.result.faults.append(CodeError("the comment never ends", span))
        if expander.unfinished:
            tokens, expander.unfinished = expander.unfinished + tokens, []
        expanded = expander.expand(tokens, may_continue=may_continue)
        if expander.has_pragmas:
            self._keep_around_pragmas(expanded)
        else:
            self._keep(expanded)
        if len(self.result.tokens) > limits.TOKENS:
            message = f"the program is longer than the limit of {limits.TOKENS:,} tokens"
            raise CodeError(message, tokens[-1].span, is_syntax=False)

    def _keep_around_pragmas(self, tokens: list[Token]) -> None:
        for token in tokens:
            if token.text.startswith(PRAGMA):
                self._pragma(token, tokenize(token.text)[2:])
            else:
                self._keep([token])

    def _keep(self, tokens: list[Token]) -> None:
        self.result.tokens += tokens
        if pack := self._pack:
            self.result.packing |= {token: pack for token in tokens if token.text == "{"}

    def _guarded_directive(self, line: list[Token], open_ifs: list[Conditional]) -> None:
        try:
            if len(line) > 1:
                self._directive(line, open_ifs)
        except CodeError as fault:
            if not fault.is_syntax:
                raise
            self.result.faults.append(fault)

    def _directive(self, line: list[Token], open_ifs: list[Conditional]) -> None:
        word, rest = line[1], line[2:]
        name = "define" if word.text == SHORT_DEFINE else word.text
        if name in ("if", "ifdef", "ifndef"):
            is_skipped = not all(c.is_active for c in open_ifs)
            if len(open_ifs) >= limits.NESTING:
                message = f"`#if` nests past the limit of {limits.NESTING}"
                raise CodeError(message, word.span, is_syntax=False)
            open_ifs.append(Conditional(span_of(line), is_settled=is_skipped))
            self._branch(open_ifs[-1], word, rest)
        elif name in ("elif", "elifdef", "elifndef", "else", "endif"):
            self._continue_if(word, rest, open_ifs)
        elif not all(c.is_active for c in open_ifs) or name in _IGNORED or name.isdigit():
            return
        elif name == "error":
            self.result.errors_reached.append(span_of(line))
        elif name == "pragma":
            self._pragma(word, rest)
        elif name not in ("define", "undef", "include"):
            raise CodeError(f"`#{name}` is no directive", word.span)
        elif not rest:
            raise CodeError(f"`#{name}` needs a name", word.span)
        elif name == "define":
            self._macros[rest[0].text] = parse_definition(rest)
            self._supposed.pop(rest[0].text, None)
            self.result.defined.add(rest[0].text)
        elif name == "undef":
            self._undefine(rest[0].text)
        else:
            self._include(rest)

    def _pragma(self, word: Token, tokens: list[Token]) -> None:
        match [token.text for token in tokens]:
            case ["once", *_]:
                self._only_once.add(os.path.realpath(word.source.name))
            case ["push_macro", "(", quoted, ")"]:
                self._pushed.setdefault(quoted, []).append(self._macros.get(quoted.strip('"')))
            case ["pop_macro", "(", quoted, ")"] if self._pushed.get(quoted):
                self._macros.pop(quoted.strip('"'), None)
                if macro := self._pushed[quoted].pop():
                    self._macros[macro.name] = macro
            case ["pack", "(", *_, ")"]:
                self._set_pack([token.text for token in self._expander.expand(tokens[2:-1])])

    def _set_pack(self, arguments: list[str]) -> None:
        label, pushed = next(filter(is_name, arguments[1:]), None), self._pushed_packs
        if "push" in arguments:
            pushed.append((label, self._pack))
        elif "pop" in arguments:
            if found := [n for n, (name, _) in enumerate(pushed) if label in (None, name)]:
                self._pack = pushed[found[-1]][1]
                del pushed[found[-1] :]
        if not arguments or arguments[-1] in ("0", "1", "2", "4", "8", "16"):
            self._pack = int(arguments[-1]) if arguments else None

    def _continue_if(self, word: Token, rest: list[Token], open_ifs: list[Conditional]) -> None:
        if not open_ifs or (open_ifs[-1].has_else and word.text != "endif"):
            raise CodeError(f"`#{word.text}` belongs to no `#if`", word.span)
        if word.text != "endif":
            self._branch(open_ifs[-1], word, rest)
            return
        closed = open_ifs.pop()
        closed.span = Span(word.source, closed.span.start, word.end)

    def _branch(self, conditional: Conditional, word: Token, rest: list[Token]) -> None:
        conditional.has_else = word.text == "else"
        conditional.is_active = False
        if not conditional.is_settled:
            holds = conditional.has_else or self._test(conditional, word, rest)
            conditional.is_active = conditional.is_settled = holds

    def _test(self, conditional: Conditional, word: Token, rest: list[Token]) -> bool:
        # Supposed macros keep their names here, so that the test can be tried with other values.
        macros = self._macros
        hidden = {name: macros.pop(name) for name in self._supposed if name in macros}
        try:
            tokens = self._expanded_test(word, rest)
        finally:
            macros.update(hidden)
        holds = Condition(word, tokens, self._supposed).holds()
        self.result.tests.append(Test(conditional, [word, *rest], tokens, holds))
        return holds

    def _expanded_test(self, word: Token, rest: list[Token]) -> list[Token]:
        if word.text.endswith("def"):
            if not rest:
                raise CodeError(f"`#{word.text}` needs a name", word.span)
            negation = [replace(word, text="!")] * word.text.endswith("ndef")
            return [*negation, replace(rest[0], text=self._is_defined(rest[0].text))]
        # `defined` is settled again afterwards, since compilers let a macro expand to it.
        expanded = self._expander.expand(self._settle_operators(rest), is_test=True)
        return self._settle_operators(expanded)

    def _is_defined(self, name: str) -> str:
        if name in self._macros or name in self.result.removed:
            return str(int(name in self._macros))
        return ASKED + name

    def _settle_operators(self, tokens: list[Token]) -> list[Token]:
        """Replaces each `defined` and `__has_include`, with its operand, by one token."""
        out: list[Token] = []
        texts = [token.text for token in tokens] + ["?", "?"]
        at = 0
        while at < len(tokens):
            token, bracketed = tokens[at], texts[at + 1] == "("
            at += 1
            if token.text == "defined" and is_name(texts[at + bracketed]):
                answer = self._is_defined(texts[at + bracketed])
                at += 3 if bracketed else 1
            elif token.text == "__has_include" and ")" in texts[at + 2 :]:
                close = texts.index(")", at + 2)
                name, header = self._find_header(tokens[at + 1 : close])
                answer = str(int(header is not None or self.result.headers.is_provided(name)))
                at = close + 1
            else:
                out.append(token)
                continue
            out.append(replace(token, text=answer))
        return out

    def _find_header(self, tokens: list[Token]) -> tuple[str, SourceFile | None]:
        span = span_of(tokens)
        if tokens[0].text[0] not in '"<':
            tokens = self._expander.expand(tokens)
        spelled = "".join(token.text for token in tokens)
        # With an undefined macro in it, the name is whatever part looks like a file's.
        found = re.match(r'"(.+?)"|<(.+?)>', spelled) or re.search(r"([\w.-]+\.\w+)", spelled)
        name = found[found.lastindex or 0] if found else spelled
        beside = os.path.dirname(span.source.name)
        try:
            return name, self.result.headers.find(name, beside, is_angled=spelled.startswith("<"))
        except SourceError as error:
            raise CodeError(f"cannot read `{name}`: {error}", span) from None

    def _include(self, tokens: list[Token]) -> None:
        name, header = self._find_header(tokens)
        if header is None:
            if not self.result.headers.is_provided(name):
                self.result.missing_includes.setdefault(name, span_of(tokens))
            return
        if self._only_once and os.path.realpath(header.name) in self._only_once:
            return
        self._includes += 1
        if self._depth >= limits.INCLUDE_DEPTH or self._includes > limits.INCLUDES:
            message = (
                f"`#include` goes past the limit of {limits.INCLUDE_DEPTH} levels"
                f" or {limits.INCLUDES:,} uses"
            )
            raise CodeError(message, span_of(tokens), is_syntax=False)
        self._depth += 1
        self.run(header)
        self._depth -= 1
