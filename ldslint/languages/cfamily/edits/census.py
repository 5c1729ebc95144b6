"""The program as it is written, with the text that `#if` leaves out and every `#define`."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

from ldslint.base.source import SourceFile, Span
from ldslint.languages.cfamily.outline import Chunk
from ldslint.languages.cfamily.program import TokenProgram
from ldslint.languages.cfamily.tokens import Scanner, Token, is_name

Spelling: TypeAlias = tuple[SourceFile, int]
Occurrence: TypeAlias = tuple[Chunk, int]

# Before an element: a cast to a reference, the declaration of one, `&(`, or a `return`.
_BINDS = re.compile(r"& (?:[>()]|\w+ [={(](?!=))|\breturn[ (]*$")


class Definition(NamedTuple):
    name: str
    span: Span
    words: frozenset[str]  # without its parameters
    is_conditional: bool


class HashLine(NamedTuple):
    word: str
    start: int


class WrittenFile:
    def __init__(self, source: SourceFile) -> None:
        self.source = source
        self.tokens: list[Token] = []
        self.code: list[Token] = []  # outside `#define`
        self.directives: list[HashLine] = []
        self.definitions: list[Definition] = []
        self._depth = 0
        scanner, at = Scanner(source), 0
        while found := scanner.next_directive(at):
            self._add_code(scanner.tokens(at, found[0]))
            self._add_directive(scanner.tokens(*found))
            at = found[1]
        self._add_code(scanner.tokens(at))
        self._starts = [token.start for token in self.tokens]

    def index(self, offset: int) -> int:
        """Of the first token that starts there or later."""
        return bisect_left(self._starts, offset)

    def directives_in(self, span: Span) -> list[str]:
        return [word for word, start in self.directives if span.start <= start < span.end]

    def _add_code(self, tokens: list[Token]) -> None:
        self.tokens += tokens
        self.code += tokens

    def _add_directive(self, line: list[Token]) -> None:
        word = line[1].text if len(line) > 1 else ""
        self.directives.append(HashLine(word, line[0].start))
        self._depth += word.startswith("if") - (word == "endif")
        if word == "define" and len(line) > 2:
            if len(self.tokens) == len(line) == 3 and self.tokens[1].text == "ifndef":
                self._depth -= 1  # an include guard
            self.definitions.append(self._definition(line[2], line[3:]))
        elif word in ("if", "elif"):
            self.code += line[2:]
        self.tokens += line

    def _definition(self, name: Token, rest: list[Token]) -> Definition:
        texts = [token.text for token in rest]
        has_parameters = ")" in texts and texts[0] == "(" and not rest[0].spaced
        parameters = texts[: texts.index(")")] if has_parameters else []
        span = Span(self.source, name.start, (rest or [name])[-1].end)
        return Definition(name.text, span, frozenset(texts) - set(parameters), self._depth > 0)


class Census:
    def __init__(self, program: TokenProgram) -> None:
        self._predefined = program.preprocessed.predefined
        self._has_references = program.has_references
        self.files = {source: WrittenFile(source) for source in program.sources}
        self.definitions: dict[str, list[Definition]] = defaultdict(list)
        self._users: dict[str, set[str]] = defaultdict(set)
        self._mentions: dict[str, list[Token]] = defaultdict(list)
        for file in self.files.values():
            for definition in file.definitions:
                self.definitions[definition.name].append(definition)
                for word in definition.words:
                    self._users[word].add(definition.name)
            for token in file.code:
                if is_name(token.text):
                    self._mentions[token.text].append(token)
        # The tokens of the program that each written token gives rise to.
        self.occurrences: dict[Spelling, list[Occurrence]] = defaultdict(list)
        for chunk in program.outline.chunks:
            for at, token in enumerate(chunk.tokens):
                for origin in origins(token):
                    self.occurrences[origin.source, origin.start].append((chunk, at))

    def is_taken(self, name: str) -> bool:
        return any(name in table for table in (self.definitions, self._users, self._mentions))

    def has_conditional(self, span: Span) -> bool:
        return "endif" in self.files[span.source].directives_in(span)

    def macros_at(self, span: Span) -> list[str]:
        """Those in whose definitions it lies."""
        file = self.files.get(span.source)
        return [each.name for each in file.definitions if each.span.holds(span)] if file else []

    def is_redefined(self, tokens: Iterable[Token]) -> bool:
        """Whether their text may mean something else in another place."""
        definitions = (self.definitions.get(macro, ()) for macro in macros_behind(tokens))
        return any(len(each) > 1 for each in definitions)

    def mentions(self, name: str, within: Span | None = None) -> Iterator[Token]:
        """Where it is written, or a macro that leads to it."""
        for each in self._with_users(name):
            for token in self._mentions.get(each, ()):
                if within is None or within.holds(token.spelling):
                    yield token

    def hidden(self, name: str, within: Span | None = None) -> Iterator[Token]:
        """Mentions of it, also through macros, that another build may compile differently."""
        names = self._with_users(name)
        for token in self.mentions(name, within):
            is_seen = (token.source, token.start) in self.occurrences
            if not is_seen or (token.text != name and self._has_rival(names, token.text)):
                yield token

    def _with_users(self, name: str) -> list[str]:
        names = [name]
        for each in names:
            names += sorted(self._users.get(each, set()) - set(names))
        return names

    def is_element(self, name: Token, rank: int) -> bool:
        """Whether it is written `name[i][j]`, with `rank` subscripts, and is no address."""
        file = self.files[name.source]
        at = file.index(name.start)
        before = (file.tokens[n].text for n in range(at - 1, -1, -1))
        if next((text for text in before if text != "("), "") == "&":
            return False
        if any(self.definitions.get(caller) for caller in _callers(file.tokens, at)):
            return False  # a macro may take its argument's address
        if _is_declared(file.tokens, at):
            return False
        if rank > 1 and [token.text for token in file.tokens[at + 1 : at + 4]] == ["[", "0", "]"]:
            return False  # `name[0][i]` may walk across the rows
        depth, following = 0, ""
        for token in file.tokens[at + 1 :]:
            following = token.text
            if not depth and following != "[":
                break
            depth += (following == "[") - (following == "]")
            rank -= not depth
        return rank <= 0 and not (self._has_references and self._may_bind(file, at, following))

    def _may_bind(self, file: WrittenFile, at: int, following: str) -> bool:
        """Whether a reference may be bound to the element, which takes its address unseen."""
        if following not in (")", ",", ";", ":", "}", ".") and file.tokens[at - 1].text != ")":
            return False  # it is an operand, or is assigned to
        start = at
        while start and file.tokens[start - 1].text not in (";", "}"):
            start -= 1
        head = " ".join(token.text for token in file.tokens[start:at])
        is_argument = file.tokens[at - 1].text in ("(", ",")
        caller = next(_callers(file.tokens, at), "") if is_argument else ""
        written = ((self.files[each.source], each) for each in self._mentions.get(caller, ()))
        return (
            _BINDS.search(head) is not None
            or caller in (">", ")")
            or any(_may_be_declared(own.tokens, own.index(each.start)) for own, each in written)
        )

    def _has_rival(self, related: list[str], macro: str) -> bool:
        """Whether it, or one of the `related` macros under it, has rival definitions."""
        reached = [macro]
        for name in reached:
            words = {word for each in self.definitions.get(name, ()) for word in each.words}
            reached += [word for word in related[1:] if word in words and word not in reached]
        return any(map(self.has_rivals, reached))

    def has_rivals(self, macro: str) -> bool:
        """Whether an `#if` chooses between its definitions."""
        definitions = self.definitions.get(macro, [])
        return len(definitions) > 1 and any(each.is_conditional for each in definitions)

    def is_settled(self, tokens: Iterable[Token]) -> bool:
        """Whether no build option can change these tokens."""
        return all(
            (definitions := self.definitions.get(macro))
            and not any(each.is_conditional for each in definitions)
            for macro in macros_behind(tokens) - self._predefined
        )


def census_of(program: TokenProgram) -> Census:
    if program.census is None:
        program.census = Census(program)
    return program.census


def _is_declared(tokens: list[Token], at: int) -> bool:
    """Whether a type stands before the name, or a comma outside all brackets."""
    before = tokens[at - 1].text
    if before == ",":
        return not any(_callers(tokens, at))
    return is_name(before) and before not in ("return", "else", "do")


def _may_be_declared(tokens: list[Token], at: int) -> bool:
    """Of a name that is called: whether this may be its declaration, or a member's name."""
    return tokens[at - 1].text in ("*", "&", ">", ".", "->", "::") or _is_declared(tokens, at)


def _callers(tokens: list[Token], at: int) -> Iterator[str]:
    """What stands before each parenthesis that is open here."""
    depth = 0
    while (at := at - 1) > 0 and tokens[at].text not in (";", "{", "}"):
        depth += (tokens[at].text == ")") - (tokens[at].text == "(")
        if depth < 0:
            depth = 0
            yield tokens[at - 1].text


def origins(token: Token) -> list[Token]:
    """The token, and the names of the macros that produced it, innermost first."""
    chain = [token]
    while use := chain[-1].use:
        chain.append(use.name)
    return chain


def macros_behind(tokens: Iterable[Token]) -> set[str]:
    return {name.text for token in tokens for name in origins(token)[1:]}
