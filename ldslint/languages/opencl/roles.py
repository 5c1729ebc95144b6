"""Tells from its neighbours what an undefined name must be, for the code to parse."""

from __future__ import annotations

from ldslint.languages.cfamily.keywords import KEYWORDS, PUNCTUATION, QUALIFIERS, TAGS, TYPE_WORDS
from ldslint.languages.cfamily.outline import Chunk, Outline
from ldslint.languages.cfamily.tokens import is_name
from ldslint.languages.opencl.dialect import Dialect
from ldslint.languages.protocol import HoleKind

# An operand follows each of these, and never a part of a declaration.
_OPERATORS = PUNCTUATION.keys() - {"*", ";", "{", "}", "(", ","}
_STATEMENT_WORDS = KEYWORDS.keys() - TYPE_WORDS - QUALIFIERS


class Roles:
    def __init__(self, outline: Outline, dialect: Dialect) -> None:
        self.types: set[str] = set()  # undefined names that have turned out to be types
        self._outline, self._dialect = outline, dialect
        self._qualifiers = (
            QUALIFIERS | dialect.spaces.keys() | dialect.kernel_words | dialect.ignored_words
        ) | {word for word, meant in dialect.synonyms.items() if meant in QUALIFIERS}
        self._reserved = (
            self._qualifiers | KEYWORDS.keys() | dialect.synonyms.keys() | dialect.attribute_words
        ) | dialect.assembly_words

    def is_type(self, word: str) -> bool:
        return (
            word in self._dialect.types
            or word in self._outline.typedefs
            or word in self.types
            or word in TYPE_WORDS
        )

    def is_plain(self, text: str) -> bool:
        """Whether it is a name that is neither reserved nor a type."""
        return is_name(text) and text not in self._reserved and not self.is_type(text)

    def is_undefined_function(self, word: str) -> bool:
        defined = any(chunk.body is not None for chunk in self._outline.by_name.get(word, ()))
        return self.is_plain(word) and not defined and not self._dialect.function(word)

    def may_be_macro(self, word: str, chunk: Chunk) -> bool:
        """Whether it is spelled like one, and nothing declares it."""
        if not (word.isupper() and self.is_plain(word)) or word in self._outline.by_name:
            return False
        before = (chunk.texts[at - 1] for at, text in enumerate(chunk.texts) if text == word)
        return not any(self.is_type(text) or text == "*" for text in before)

    def qualifier_guess(self, word: str) -> str | None:
        guesses = self._dialect.qualifier_guesses.items()
        parts = word.upper().split("_")
        fitting = (meant for start, meant in guesses if any(p.startswith(start) for p in parts))
        return next(fitting, None)

    def of(self, chunk: Chunk, at: int, before: str) -> HoleKind | None:
        """The role of the plain name at `at`, which follows `before`; None for an operand."""
        texts = chunk.texts
        word, following = texts[at], _text(texts, at + 1)
        if before in (".", "->", "goto", *TAGS) or at == chunk.name_at:
            return None
        in_body = chunk.body is not None and at > chunk.body
        starts_statement = in_body and before in (";", "{", "}")
        if following == "(":
            return self._of_call(chunk, at, in_body=in_body, starts_statement=starts_statement)
        if word in self._outline.by_name and word not in chunk.declares:
            return None
        if starts_statement and self._ends_statement(chunk, at):
            return "statement"
        if following in chunk.declares and following in self._outline.typedefs:
            return "type" if before == "typedef" or before in self._qualifiers else None
        if not in_body and _is_lone_parameter(chunk, at, before):
            return "type"  # of a parameter without a name; it may stand for any number of them
        if following == "}" and before == ";":
            return "qualifier"  # stands for further members of a struct
        return self._in_declaration(texts, at, before, in_body)

    def _of_call(
        self, chunk: Chunk, at: int, *, in_body: bool, starts_statement: bool
    ) -> HoleKind | None:
        """No function's call is followed by a name or a brace, but a macro's may be."""
        after = _text(chunk.texts, chunk.partner.get(at + 1, at) + 1)
        if not (is_name(after) or after in "{}") or not self.is_undefined_function(chunk.texts[at]):
            return None
        if in_body:
            return "statement" if starts_statement else None
        return "qualifier" if chunk.name_at is not None and at < chunk.name_at else None

    def _ends_statement(self, chunk: Chunk, at: int) -> bool:
        following = _text(chunk.texts, at + 1)
        word = chunk.texts[at]
        is_placeholder = word.isupper() or word[0] == word[-1] == "_"  # a template's field
        if not is_placeholder or not (is_name(following) or following in "{}"):
            return False
        if following in "{}" or following in _STATEMENT_WORDS:
            return True
        return chunk.tokens[at].span.location.row < chunk.tokens[at + 1].span.location.row

    def _in_declaration(
        self, texts: list[str], at: int, before: str, in_body: bool
    ) -> HoleKind | None:
        if in_body and before in _OPERATORS and _text(texts, at - 2) not in TAGS:
            return None
        has_type = self.is_type(before) or before == "*" or _text(texts, at - 2) in TAGS
        opens = before in ("", ";", "{", "}", "(", ",") or before in self._qualifiers
        ahead = self._skip(texts, at + 1, self._qualifiers)
        following, after = _text(texts, ahead), _text(texts, ahead + 1)
        if has_type:
            # As in `float ALIGNED x`, or in a parameter `float *restricted x`.
            may_qualify = texts[at].isupper() or (before == "*" and not in_body)
            return "qualifier" if may_qualify and self.is_plain(following) else None
        if not opens:
            trails = self.is_plain(before) and not in_body and following in "),"
            return "qualifier" if trails and self._ends_parameter(texts, at) else None
        if self.is_type(following) or following in self._dialect.attribute_words:
            return "qualifier" if self.is_type(following) or not in_body else None
        if self.is_plain(following):
            another = self.is_plain(after) or after == "*" or after in self._qualifiers
            return "qualifier" if another else "type"
        if following == "*":
            return "type" if self._starts_pointer(texts, at, before, in_body) else None
        has_operand = self.is_plain(after) or after[0].isdigit()
        is_cast = before == "(" and following == ")" and has_operand
        caller = _text(texts, at - 2)
        return "type" if is_cast and (caller == "return" or not is_name(caller)) else None

    def _ends_parameter(self, texts: list[str], at: int) -> bool:
        earlier = _text(texts, at - 2)
        return self.is_type(earlier) or earlier == "*" or earlier in self._qualifiers

    def _starts_pointer(self, texts: list[str], at: int, before: str, in_body: bool) -> bool:
        """Tells `T *p` and `(T *)` from a product."""
        name = self._skip(texts, at + 1, self._qualifiers | {"*"})
        if before in self._qualifiers or _text(texts, name) == ")":
            return True
        ends = _text(texts, name + 1)
        if not self.is_plain(_text(texts, name)):
            return False
        if before not in ("(", ","):
            return ends in "=;[(," and _text(texts, at - 2) not in ("=", ",", "{")
        if in_body:
            return ends == "=" and _text(texts, at - 2) == "for"
        earlier = texts[:at]
        return ends in ",)[" and "=" not in earlier and earlier.count("[") == earlier.count("]")

    @staticmethod
    def _skip(texts: list[str], at: int, words: frozenset[str] | set[str]) -> int:
        while _text(texts, at) in words:
            at += 1
        return at


def _is_lone_parameter(chunk: Chunk, at: int, before: str) -> bool:
    if chunk.body is None or chunk.name_at is None or before not in ("(", ","):
        return False
    if not chunk.name_at < at < chunk.partner.get(chunk.name_at + 1, 0):
        return False
    earlier = chunk.texts[chunk.name_at : at]
    return earlier.count("(") - earlier.count(")") <= 1 and chunk.texts[at + 1] in (",", ")")


def _text(texts: list[str], at: int) -> str:
    """Past either end, a text that no test looks for."""
    return texts[at] if 0 <= at < len(texts) else "#"
