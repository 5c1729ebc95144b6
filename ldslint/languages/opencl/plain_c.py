"""Rewrites a declaration as plain C: no attributes, no assembly, and every hole given a role."""

from __future__ import annotations

from ldslint.languages.cfamily.outline import Chunk
from ldslint.languages.opencl.attributes import Attribute, attributes_at
from ldslint.languages.opencl.dialect import Dialect
from ldslint.languages.opencl.roles import Roles
from ldslint.languages.protocol import Hole

OFFSET_OF = "__builtin_offsetof"
OMITTED = "$omitted"  # stands for the middle of `a ?: b`

Piece = tuple[str, int]  # a token's text, and its index in the chunk


class PlainC:
    """The chunk's tokens before `end` as `pieces`, with what was set aside or guessed."""

    def __init__(self, chunk: Chunk, end: int, roles: Roles, dialect: Dialect) -> None:
        self.pieces: list[Piece] = []
        self.attributes: list[Attribute] = []
        self.missing: list[Hole] = []
        self._chunk, self._roles, self._dialect = chunk, roles, dialect
        self._statement_end = -1  # of a macro that is used as a statement, and lacks its `;`
        self._rewrite(end)

    def _rewrite(self, end: int) -> None:
        chunk, dialect, out = self._chunk, self._dialect, self.pieces
        texts = chunk.texts
        words = set(chunk.words)
        at = 0
        while at < end:
            text = dialect.synonyms.get(texts[at], texts[at])
            if texts[at] not in words:
                out.append((text, at))
                if text == "?" and texts[at + 1 : at + 2] == [":"]:
                    out.append((OMITTED, at))
            elif text in dialect.attribute_words and at + 1 in chunk.partner:
                for attribute in attributes_at(chunk, at):
                    self.attributes.append(attribute)
                    if attribute.name in dialect.space_attributes:
                        out.append((dialect.space_attributes[attribute.name], at))
                at = chunk.partner[at + 1]
            elif text in dialect.assembly_words and (call := assembly_call(chunk, at)):
                out += call
                _, at = call[-1]
            elif chunk.is_called_at(at) and self._counts_components(texts[at : at + 4]):
                # A type is no argument in C, but a value of that type is.
                out += [(text, at), *((t, at + 1) for t in ("(", "(", texts[at + 2], ")", "0"))]
                at += 2
            elif self._roles.is_plain(text):
                at = self._name(text, at)
            elif text not in dialect.ignored_words:
                out.append((text, at))
            if at == self._statement_end:
                out.append((";", at))
            at += 1

    def _name(self, text: str, at: int) -> int:
        """Gives the index of the last token that it has dealt with."""
        chunk, roles, out = self._chunk, self._roles, self.pieces
        role = roles.of(chunk, at, out[-1][0] if out else "")
        if role is None:
            out.append((text, at))
            return at
        guess = roles.qualifier_guess(text) if role == "qualifier" else None
        self.missing.append(Hole(text, role, chunk.tokens[at].span, guess))
        last = chunk.partner.get(at + 1, at) if chunk.is_called_at(at) else at
        if role == "qualifier":
            out += [(guess, at)] if guess else []
            return last
        out.append((text, at))
        if role == "type":
            roles.types.add(text)
        elif role == "statement":
            self._statement_end = last
        return at

    def _counts_components(self, texts: list[str]) -> bool:
        """Whether the four texts are `vec_step(type)`."""
        if texts[1::2] != ["(", ")"] or not self._roles.is_type(texts[2]):
            return False
        function = self._dialect.function(texts[0])
        return function is not None and function["kind"] == "component_count"


def assembly_call(chunk: Chunk, word: int) -> list[Piece] | None:
    """`asm("text" : "=r"(a) : "r"(b))` as the call `__asm__("text", &(a), (b))`."""
    texts = chunk.texts
    opener = next((n for n in (word + 1, word + 2) if texts[n : n + 1] == ["("]), None)
    if opener is None or opener not in chunk.partner:
        return None
    close = chunk.partner[opener]
    colon = next((n for n in range(opener, close) if texts[n] == ":"), close)
    text = " ".join(part.strip('"') for part in texts[opener + 1 : colon])
    call = [("__asm__", word), ("(", opener), (f'"{text}"', opener)]
    at = colon
    while at < close:
        if texts[at] == "(" and at in chunk.partner:
            is_output = "=" in texts[at - 1] or "+" in texts[at - 1]
            call += [(",", at), ("&", at)] if is_output else [(",", at)]
            call += [(texts[n], n) for n in range(at, chunk.partner[at] + 1)]
            at = chunk.partner[at]
        at += 1
    return [*call, (")", close)]
