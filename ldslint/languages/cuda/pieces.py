"""Cuts C++ into declarations by its brackets alone, so that an error costs only one of them.

Namespaces are opened, and so are classes that define functions. The pieces cover all tokens.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

KERNEL, DEVICE, SHARED = "__global__", "__device__", "__shared__"
CLASS_KEYS = ("struct", "class", "union")
ATTRIBUTES = frozenset(
    ("__attribute__", "__launch_bounds__", "__align__", "alignas", "__declspec", "decltype",
     "noexcept", "requires", "__cluster_dims__", "__maxnreg__", "sizeof", "explicit", "throw")
)  # fmt: skip
_OPENERS = {"(": ")", "[": "]", "{": "}"}
_ANGLES = {"<": 1, ">": -1, ">>": -2}

Run = tuple[int, int]  # of tokens, without the second


def is_word(text: str) -> bool:
    return text[:1].isalpha() or text[:1] in ("_", "$")


class Texts:
    """The text of each token, and how the brackets pair up."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.all = [*texts, "", ""]
        self.partner: dict[int, int] = {}
        opened: list[int] = []
        for at, text in enumerate(texts):
            if text in _OPENERS:
                opened.append(at)
            elif text in ")]}" and text:
                while text == "}" and opened and texts[opened[-1]] != "{":
                    opened.pop()
                if opened and _OPENERS[texts[opened[-1]]] == text:
                    self.partner[at] = opened.pop()
                    self.partner[self.partner[at]] = at

    def __getitem__(self, at: int) -> str:
        return self.all[at]

    def after(self, at: int) -> int:
        """The next token, or the one after the bracket that opens here."""
        return max(at, self.partner.get(at, at)) + 1

    def after_angles(self, at: int) -> int | None:
        """None if the `<` here opens no list of a template."""
        depth = 0
        while self.all[at] and self.all[at] not in (";", ")", "]", "}"):
            if (depth := depth + _ANGLES.get(self.all[at], 0)) <= 0:
                return at + 1
            at = self.after(at)
        return None

    def before_angles(self, at: int) -> int:
        """The `<` of the `>` here."""
        depth = 0
        while at > 0 and (depth := depth + _ANGLES.get(self.all[at], 0)) and self.all[at] != ";":
            at = min(at, self.partner.get(at, at)) - 1
        return at

    def split(self, start: int, end: int) -> list[Run]:
        """At the commas that are in no bracket, nor in what looks like a template's list."""
        runs, at = [], start
        while at < end:
            if self.all[at] == ",":
                runs.append((start, at))
                start = at + 1
            close = self.after_angles(at) if self.all[at] == "<" else None
            is_list = close and close <= end and self.all[close] in ("(", ")", ":", "{", ",", ">>")
            at = close if close and is_list else self.after(at)
        return [*runs, (start, end)] if start < end else runs

    def statement_around(self, at: int) -> Run:
        start = end = at
        while start and self.all[start - 1] not in (";", "{", "}"):
            start -= 1
        while self.all[end] not in (";", "{", "}", ""):
            end += 1
        return start, end


@dataclass(frozen=True, eq=False)
class Piece:
    first: int
    end: int
    namespaces: tuple[str, ...] = ()
    owners: tuple[Piece, ...] = ()  # the heads of the classes that it lies in
    name_at: int | None = None  # of a function, or of the class whose head it is
    body: int | None = None  # where a function's body opens
    parameters: Run | None = None  # of a template, within its angles
    is_kernel: bool = False
    is_device: bool = False  # it may run on the GPU

    @property
    def is_generic(self) -> bool:
        """Whether it is a template, or lies in one."""
        return any(each.parameters for each in (self, *self.owners))

    def moved(self, by: int, owners: tuple[Piece, ...]) -> Piece:
        name_at, body = (None if at is None else at + by for at in (self.name_at, self.body))
        parameters = self.parameters and (self.parameters[0] + by, self.parameters[1] + by)
        return Piece(
            self.first + by, self.end + by, self.namespaces, owners, name_at, body, parameters,
            self.is_kernel, self.is_device,
        )  # fmt: skip


def cut(texts: Texts) -> list[Piece]:
    return list(_pieces(texts, Piece(0, len(texts.all) - 2)))


def _pieces(texts: Texts, scope: Piece) -> Iterator[Piece]:
    at = scope.first
    while at < scope.end:
        for piece in _declaration(texts, replace(scope, first=at)):
            yield piece
            at = piece.end


def _declaration(texts: Texts, piece: Piece) -> Iterator[Piece]:
    """The one that starts `piece`, which reaches to the end of the scope."""
    at, limit = piece.first, piece.end
    has_initializer = has_colon = False
    key = None  # of a class
    while at < limit and (text := texts[at]) != ";":
        if text == "template" and texts[at + 1] == "<" and (end := texts.after_angles(at + 1)):
            piece, at = replace(piece, parameters=(at + 2, end - 1), name_at=None), end
            continue
        if text == "{" and not has_initializer:
            is_member_value = has_colon and texts[at - 1] not in (")", "}", "...")
            if piece.name_at is not None and not is_member_value:
                yield replace(piece, end=_end_of_body(texts, at, limit), body=at)
                return
            if inner := _opened(texts, replace(piece, name_at=None), at, key):
                yield from inner
                return
        elif text in (KERNEL, DEVICE, "constexpr") and not has_initializer:
            piece = replace(piece, is_kernel=piece.is_kernel or text == KERNEL, is_device=True)
            piece = replace(piece, name_at=None)
        elif text == "operator" and piece.name_at is None:
            piece, at = replace(piece, name_at=at), at + 1 + (texts[at + 1] == "(")
        elif text == "(" and piece.name_at is None and not has_initializer and at > piece.first:
            name = texts.before_angles(at - 1) - 1 if texts[at - 1] in (">", ">>") else at - 1
            if name >= piece.first and is_word(texts[name]) and texts[name] not in ATTRIBUTES:
                piece = replace(piece, name_at=name)
        elif text == "<" and piece.name_at is None and not has_initializer:
            at = (texts.after_angles(at) or at + 1) - 1
        key = at if text in CLASS_KEYS and key is None else key
        has_initializer |= text == "="
        has_colon |= text == ":" and texts[at - 1] in (")", "noexcept") and texts[at + 1] != ":"
        at = texts.after(at)
    yield replace(piece, end=min(at + 1, limit), is_kernel=False)


def _end_of_body(texts: Texts, at: int, limit: int) -> int:
    """One that is never closed ends at the next kernel."""
    close = texts.partner.get(at, limit - 1)
    return texts.all.index(KERNEL, at) if KERNEL in texts.all[at:close] else close + 1


def _opened(texts: Texts, head: Piece, brace: int, key: int | None) -> list[Piece]:
    """The pieces of the namespace or the class that opens here. Of a plain struct, none."""
    close = min(texts.partner.get(brace, head.end), head.end)
    words = texts.all[head.first : brace]
    head = replace(head, end=brace + 1)
    scope = Piece(brace + 1, close, head.namespaces, head.owners)
    if "namespace" in words:
        names = filter(is_word, words[words.index("namespace") + 1 :])
        scope = replace(scope, namespaces=(*head.namespaces, *names))
    elif key is not None and "enum" not in words:
        name = key + 1
        while texts[name] in ATTRIBUTES:
            name = texts.after(name + 1)
        head = replace(head, name_at=name)
        scope = replace(scope, owners=(*head.owners, head))
    elif words[-2:-1] != ["extern"]:
        return []
    inner = list(_pieces(texts, scope))
    if scope.owners != head.owners and all(piece.body is None for piece in inner):
        return []
    return [head, *inner, *([Piece(close, close + 1)] if texts[close] == "}" else [])]
