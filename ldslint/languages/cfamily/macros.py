"""Macro definitions and their expansion (C99 6.10.3).

A replacement is pushed back on the input, above its own `Macro` as an end mark. The macro is
switched off until that mark is read, and a use of it met meanwhile is painted for good.
"""

from __future__ import annotations

from dataclasses import dataclass
from operator import attrgetter

from ldslint.base import limits
from ldslint.base.source import CodeError, Span
from ldslint.languages.cfamily.tokens import MacroUse, Token, is_name, tokenize

PRAGMA = "#pragma "  # starts the one token that a `_Pragma` about packing leaves
_DYNAMIC = ("__LINE__", "__FILE__", "__COUNTER__", "_Pragma")
_text_of = attrgetter("text")


@dataclass(slots=True, eq=False, repr=False)
class Macro:
    name: str
    body: list[Token]
    parameters: list[str] | None = None
    is_variadic: bool = False
    is_expanding: bool = False
    is_plain: bool = True  # has no `#`, `##` or `__VA_OPT__`

    def unmarked(self) -> Macro:
        """A copy for another reading, since expansion marks the macros that it is in."""
        return Macro(self.name, self.body, self.parameters, self.is_variadic, False, self.is_plain)


def parse_definition(tokens: list[Token]) -> Macro:
    """`tokens` are those after `#define`, and there is at least one."""
    name, body = tokens[0], tokens[1:]
    if not is_name(name.text):
        raise CodeError("a macro's name must be an identifier", name.span)
    macro = Macro(name.text, body)
    if body and body[0].text == "(" and not body[0].spaced:
        texts = [token.text for token in body]
        if ")" not in texts:
            raise CodeError(f"the parameters of `{name.text}` have no closing `)`", name.span)
        close = texts.index(")")
        names = [text for text in texts[1:close] if text != ","]
        if names and names[-1] == "...":
            macro.is_variadic = True
            is_named = texts[close - 2] not in "(,"  # as in GNU's `rest...`
            names[-1:] = [] if is_named else ["__VA_ARGS__"]
        macro.parameters, macro.body = names, body[close + 1 :]
    macro.is_plain = {"#", "##", "__VA_OPT__"}.isdisjoint(map(_text_of, macro.body))
    return macro


def _quoted(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"')


def _stringified(tokens: list[Token]) -> str:
    pieces = (
        " " * (token.spaced and n > 0)
        + (_quoted(token.text) if token.text[-1] in "\"'" else token.text)
        for n, token in enumerate(tokens)
    )
    return f'"{"".join(pieces)}"'


def _ends_in_defined(tokens: list[Token]) -> bool:
    texts = [token.text for token in tokens[-2:]]
    return texts[-1:] == ["defined"] or texts == ["defined", "("]


def _made(text: str, like: Token, use: MacroUse) -> Token:
    return Token(text, like.source, like.start, like.end, like.spaced, use)


class Expander:
    def __init__(self, faults: list[CodeError]) -> None:
        self.macros: dict[str, Macro] = {name: Macro(name, []) for name in _DYNAMIC}
        self.macros["_Pragma"].parameters = ["text"]
        self.unfinished: list[Token] = []  # a use whose arguments go on past a directive
        self.has_pragmas = False
        self._faults = faults
        self._produced = self._depth = self._counter = 0

    def expand(
        self, tokens: list[Token], *, may_continue: bool = False, is_test: bool = False
    ) -> list[Token]:
        """In the test of an `#if`, the operand of `defined` is left alone."""
        macros = self.macros
        if macros.keys().isdisjoint(map(_text_of, tokens)):
            return tokens
        out: list[Token] = []
        pending: list[Token | Macro] = list(reversed(tokens))
        while pending:
            token = pending.pop()
            if isinstance(token, Macro):
                token.is_expanding = False
            elif token.text not in macros or token.painted or (is_test and _ends_in_defined(out)):
                out.append(token)
            elif (macro := macros[token.text]).is_expanding:
                token.painted = True
                out.append(token)
            elif macro.parameters is None:
                self._push(macro, token, token, [], pending)
            elif not self._opens_arguments(pending):
                out.append(token)
            else:
                self._call(macro, token, pending, may_continue)
        return out

    @staticmethod
    def _opens_arguments(pending: list[Token | Macro]) -> bool:
        while pending and isinstance(mark := pending[-1], Macro):
            mark.is_expanding = False
            pending.pop()
        return bool(pending) and isinstance(top := pending[-1], Token) and top.text == "("

    def _call(
        self, macro: Macro, name: Token, pending: list[Token | Macro], may_continue: bool
    ) -> None:
        wanted = len(macro.parameters or ())
        read = [name]
        arguments: list[list[Token]] = [[]]
        depth = 0
        while pending:
            token = pending.pop()
            if isinstance(token, Macro):
                token.is_expanding = False
                continue
            read.append(token)
            text = token.text
            if text == "(":
                depth += 1
                if depth == 1:
                    continue
            elif text == ")":
                depth -= 1
                if depth == 0:
                    if self._fit(macro, name, arguments):
                        self._push(macro, name, token, arguments, pending)
                    return
            elif text == "," and depth == 1:
                if not macro.is_variadic or len(arguments) < wanted:
                    arguments.append([])
                    continue
            elif text in self.macros and self.macros[text].is_expanding:
                token.painted = True
            arguments[-1].append(token)
        if may_continue:
            self.unfinished = read
        else:
            self._faults.append(CodeError(f"the use of `{name.text}` never ends", name.span))

    def _fit(self, macro: Macro, name: Token, arguments: list[list[Token]]) -> bool:
        wanted = len(macro.parameters or ())
        if macro.is_variadic and wanted == 1 and arguments == [[]]:
            arguments.clear()
        is_empty_call = not wanted and arguments == [[]]
        if is_empty_call or wanted - macro.is_variadic <= len(arguments) <= wanted:
            return True
        message = f"the macro `{name.text}` takes {wanted} arguments, not {len(arguments)}"
        self._faults.append(CodeError(message, name.span))
        return False

    def _push(
        self,
        macro: Macro,
        name: Token,
        close: Token,
        arguments: list[list[Token]],
        pending: list[Token | Macro],
    ) -> None:
        span = name.span
        if close is not name and (end := close.span).source is span.source and end.end > span.end:
            span = Span(span.source, span.start, end.end)
        use = MacroUse(name, span)
        if macro.name == "_Pragma":
            replacement = self._pragma(use, arguments[0])
        elif macro.name in _DYNAMIC:
            replacement = self._dynamic(name, use)
        else:
            replacement = self._substitute(macro, use, arguments)
        self._produced += len(replacement) + 1
        if self._produced > limits.MACRO_TOKENS:
            message = f"macros expand past the limit of {limits.MACRO_TOKENS:,} tokens"
            raise CodeError(message, span, is_syntax=False)
        if replacement and replacement[0].spaced != name.spaced:
            replacement[0] = _respaced(replacement[0], name.spaced)
        macro.is_expanding = True
        pending.append(macro)
        pending.extend(reversed(replacement))

    def _pragma(self, use: MacroUse, argument: list[Token]) -> list[Token]:
        text = "".join(token.text.strip('"') for token in self.expand(argument))
        if text.lstrip().startswith("pop_macro"):
            message = "`pop_macro` is supported only after `#pragma`"
            self._faults.append(CodeError(message, use.span, is_syntax=False))
        if not text.lstrip().startswith("pack"):
            return []
        self.has_pragmas = True
        return [Token(PRAGMA + text, use.name.source, use.name.start, use.name.end, use=use)]

    def _dynamic(self, name: Token, use: MacroUse) -> list[Token]:
        if name.text == "__LINE__":
            return [_made(str(use.span.location.row), name, use)]
        if name.text == "__FILE__":
            return [_made(f'"{_quoted(use.span.source.name)}"', name, use)]
        if name.text == "__COUNTER__":
            self._counter += 1
            return [_made(str(self._counter - 1), name, use)]
        return []

    def _substitute(self, macro: Macro, use: MacroUse, arguments: list[list[Token]]) -> list[Token]:
        raw = dict(zip(macro.parameters or (), [*arguments, []], strict=False))
        if not macro.is_plain:
            return self._substitute_with_operators(macro, use, raw, len(arguments) < len(raw))
        expanded: dict[str, list[Token]] = {}
        out: list[Token] = []
        for token in macro.body:
            text = token.text
            if text not in raw:
                out.append(Token(text, token.source, token.start, token.end, token.spaced, use))
                continue
            if text not in expanded:
                expanded[text] = self._expand_argument(raw[text], use)
            out += _placed(expanded[text], token)
        return out

    def _expand_argument(self, tokens: list[Token], use: MacroUse) -> list[Token]:
        if self._depth >= limits.MACRO_NESTING:
            message = f"macro uses nest past the limit of {limits.MACRO_NESTING}"
            raise CodeError(message, use.span, is_syntax=False)
        self._depth += 1
        expanded = self.expand(tokens)
        self._depth -= 1
        return expanded

    def _substitute_with_operators(
        self, macro: Macro, use: MacroUse, raw: dict[str, list[Token]], omits_rest: bool
    ) -> list[Token]:
        rest = macro.parameters[-1] if macro.is_variadic and macro.parameters else None
        body = macro.body
        if rest and any(token.text == "__VA_OPT__" for token in body):
            body = _resolve_optional(body, bool(self._expand_argument(raw[rest], use)))
        texts = [token.text for token in body] + [""]
        out: list[Token] = []
        pasting = left_is_empty = False
        at = 0
        while at < len(body):
            token = body[at]
            at += 1
            if token.text == "##" and 1 < at < len(body):
                pasting = True
                continue
            if token.text == "#" and texts[at] in raw:
                piece = [_made(_stringified(raw[texts[at]]), token, use)]
                at += 1
            elif token.text not in raw:
                piece = [_made(token.text, token, use)]
            elif pasting or texts[at] == "##":
                piece = _placed(raw[token.text], token)
            else:
                piece = _placed(self._expand_argument(raw[token.text], use), token)
            joins = pasting and not left_is_empty
            if joins and token.text == rest and out[-1].text == ",":
                # GNU: `, ## __VA_ARGS__` loses its comma when the argument is left out.
                out[-1:] = [] if omits_rest else [out[-1], *piece]
                joins = False
            elif joins and piece:
                joined = tokenize(out[-1].text + piece[0].text) or [out[-1], piece[0]]
                out[-1:] = [_made(part.text, out[-1], use) for part in joined] + piece[1:]
            else:
                out += piece
            pasting, left_is_empty = False, not piece and not joins
        return out


def _respaced(token: Token, spaced: bool) -> Token:
    return Token(token.text, token.source, token.start, token.end, spaced, token.use, token.painted)


def _placed(argument: list[Token], parameter: Token) -> list[Token]:
    """The argument as it stands in for the parameter. Its tokens keep their own places."""
    if argument and argument[0].spaced != parameter.spaced:
        return [_respaced(argument[0], parameter.spaced), *argument[1:]]
    return argument


def _resolve_optional(body: list[Token], keep: bool) -> list[Token]:
    """Keeps or drops what each `__VA_OPT__(...)` holds."""
    out: list[Token] = []
    tokens = iter(body)
    for token in tokens:
        if token.text != "__VA_OPT__":
            out.append(token)
            continue
        depth, held = 0, []
        for inner in tokens:
            held.append(inner)
            depth += (inner.text == "(") - (inner.text == ")")
            if not depth:
                break
        out += held[1:-1] if keep else []
    return out
