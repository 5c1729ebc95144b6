"""Finds the written text behind a run of preprocessed tokens, and collects edits to it.

Text in a macro's body or argument may be expanded many times. An edit to it stands only if
every one of those expansions asks for the same edit.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from ldslint import ir
from ldslint.base.patch import Change
from ldslint.base.source import Span
from ldslint.languages.cfamily.edits.census import Census, Occurrence, Spelling, origins
from ldslint.languages.cfamily.edits.refusal import Refusal
from ldslint.languages.cfamily.outline import CLOSERS, OPENERS, Chunk
from ldslint.languages.cfamily.tokens import (
    MacroUse,
    Token,
    extent_of,
    is_name,
    span_of,
)


class Excerpt(NamedTuple):
    """Preprocessed tokens, both ends included."""

    chunk: Chunk
    first: int
    last: int

    @classmethod
    def of(cls, chunk: Chunk, expr: ir.Expr) -> Excerpt:
        """An operand, with the parentheses around it."""
        return cls(chunk, *chunk.bracketed(extent_of(expr).first, extent_of(expr).last))

    @property
    def tokens(self) -> list[Token]:
        return self.chunk.tokens[self.first : self.last + 1]

    @property
    def neighbours(self) -> tuple[Token, Token]:
        return self.chunk.tokens[self.first - 1], self.chunk.tokens[self.last + 1]

    @property
    def is_enclosed(self) -> bool:
        before, after = self.neighbours
        return before.text in "[(," and after.text in "]),"


class Phrase(NamedTuple):
    """Written text that expands to exactly one run."""

    run: Excerpt
    tokens: tuple[Token, ...]
    context: MacroUse | None  # the expansion whose body holds it
    anchor: Token  # written once for each time that the text is
    occurrences: frozenset[Occurrence]  # what this expansion made of the anchor

    @property
    def span(self) -> Span:
        return Span(self.tokens[0].source, self.tokens[0].start, self.tokens[-1].end)

    @property
    def text(self) -> str:
        """On one line, without comments."""
        gaps = (" " * (n > 0 and token.spaced) for n, token in enumerate(self.tokens))
        return "".join(gap + token.text for gap, token in zip(gaps, self.tokens, strict=True))

    @property
    def is_primary(self) -> bool:
        """Whether it can be any operator's operand as it stands."""
        written = [token.text for token in self.tokens]
        if not _is_primary(written):
            return False
        is_parameter = all(origin.use is not self.context for origin in origins(self.run.tokens[0]))
        expanded = [token.text for token in self.run.tokens]
        return written[0] == "(" or (not is_parameter and _is_primary(expanded))

    @property
    def operand(self) -> str:
        return self.text if self.is_primary else f"({self.text})"


class Editor:
    """With `prefers_bodies`, a macro's body is edited once; otherwise each of its uses is."""

    def __init__(self, census: Census, *, prefers_bodies: bool = True) -> None:
        self._census, self._prefers_bodies = census, prefers_bodies
        self._edits: dict[tuple[Spelling, tuple[Change, ...]], set[Occurrence]] = defaultdict(set)

    def phrase(self, run: Excerpt) -> Phrase:
        return self.phrases_together(run)[0]

    def phrases_together(self, *runs: Excerpt) -> list[Phrase]:
        """In one context, so that the text of one means the same in the place of another."""
        choices = [self._phrases(run) for run in runs]
        for context in choices[0]:
            if all(context in each for each in choices):
                return [each[context] for each in choices]
        raise Refusal("macros hide where an index is written", span_of(runs[0].tokens))

    def wrap(self, phrase: Phrase, before: str, after: str) -> None:
        source, start, end = phrase.span.source, phrase.span.start, phrase.span.end
        insertions = (Span(source, start, start), before), (Span(source, end, end), after)
        self._add(phrase, tuple(change for change in insertions if change[1]))

    def replace(self, phrase: Phrase, text: str) -> None:
        self._add(phrase, ((phrase.span, text),))

    def changes(self) -> list[Change]:
        for ((source, start), changes), covered in self._edits.items():
            if not covered.issuperset(self._census.occurrences[source, start]):
                raise Refusal("a macro that indexes it has other uses", changes[0][0])
        return [change for _, changes in self._edits for change in changes]

    def _add(self, phrase: Phrase, changes: tuple[Change, ...]) -> None:
        if phrase.context:
            macro = phrase.context.name.text
            if self._census.has_rivals(macro) or any(self._census.hidden(macro)):
                raise Refusal(f"`#if` hides a use or a definition of `{macro}`", phrase.span)
        self._edits[(phrase.anchor.source, phrase.anchor.start), changes] |= phrase.occurrences

    def _phrases(self, run: Excerpt) -> dict[MacroUse | None, Phrase]:
        outer = [self._from_within(run, origin.use) for origin in reversed(origins(run.tokens[0]))]
        inner = [self._from_neighbours(run)]
        found: dict[MacroUse | None, Phrase] = {}
        for phrase in filter(None, inner + outer if self._prefers_bodies else outer + inner):
            found.setdefault(phrase.context, phrase)
        return found

    def _from_neighbours(self, run: Excerpt) -> Phrase | None:
        """The only way to find text that begins or ends with a macro's parameter."""
        before, after = run.neighbours
        if before.use is not after.use or before.source is not after.source:
            return None
        tokens = self._written(Span(before.source, before.end, after.start))
        occurrence = frozenset([(run.chunk, run.first - 1)])
        return Phrase(run, tokens, before.use, before, occurrence) if tokens else None

    def _from_within(self, run: Excerpt, context: MacroUse | None) -> Phrase | None:
        def lifted(tokens: Sequence[Token]) -> Iterator[Token]:
            return (each for token in tokens for each in origins(token) if each.use is context)

        parts = list(lifted(run.tokens))
        if not any(lifted(run.tokens[-1:])) or len({part.source for part in parts}) > 1:
            return None
        if parts[0].source not in self._census.files:
            return None
        span = Span(parts[0].source, min(p.start for p in parts), max(map(self._end_of, parts)))
        tokens = self._written(span)
        if not tokens or any(span.holds(each.spelling) for each in lifted(run.neighbours)):
            return None
        occurrences = frozenset((run.chunk, at) for at in range(run.first, run.last + 1))
        return Phrase(run, tokens, context, parts[0], occurrences)

    def _end_of(self, token: Token) -> int:
        """Where it ends; for a name that is called, where its arguments end."""
        file = self._census.files[token.source]
        at, depth = file.index(token.end), 0
        if is_name(token.text) and at < len(file.tokens) and file.tokens[at].text == "(":
            for index in range(at, len(file.tokens)):
                depth += _nesting(file.tokens[index].text)
                if not depth:
                    return file.tokens[index].end
        return token.end

    def _written(self, span: Span) -> tuple[Token, ...]:
        """The span's tokens, if they form one balanced piece that no `#` or `##` touches."""
        if (file := self._census.files.get(span.source)) is None:
            return ()
        first, end = file.index(span.start), file.index(span.end)
        tokens = file.tokens[first:end]
        depths = list(accumulate(_nesting(token.text) for token in tokens))
        if not tokens or min(depths) < 0 or depths[-1]:
            return ()
        if any(t.text == "," and not depth for t, depth in zip(tokens, depths, strict=True)):
            return ()
        around = [t.text for t in file.tokens[max(first - 1, 0) : end + 1]]
        return () if "##" in around or "#" in around[:-1] else tuple(tokens)


def _nesting(text: str) -> int:
    return (text in OPENERS) - (text in CLOSERS)


def _is_primary(texts: list[str]) -> bool:
    """A name, a number or a parenthesis; a name may have calls, subscripts and members."""
    depths = accumulate(map(_nesting, texts))
    outside = [text for text, depth in zip(texts, depths, strict=True) if not depth]
    if texts[0] == "(":
        return len(outside) == 1
    return all(
        text in (")", "]", ".", "->") or text[0].isalnum() or is_name(text) for text in outside
    )
