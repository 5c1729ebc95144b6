"""Makes clang instantiate a template that no readable launch names."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ldslint.languages.cfamily.sizes import guessed_size
from ldslint.languages.cuda.clang.text import Rewrite, Word
from ldslint.languages.cuda.pieces import ATTRIBUTES, DEVICE, KERNEL, Piece, Run, Texts, is_word
from ldslint.languages.cuda.unit import Guess

PROBE = "__instance_"  # starts the name of a variable that holds an instance's address
_QUALIFIERS = frozenset((KERNEL, DEVICE, "__host__", "extern", "template", "static", "inline"))
_INDEX = re.compile(r"(?i:index|idx|offset|size|int|label)|^I$")
_FUNCTOR = re.compile(r"(?i:func|op$|^op|^fn?$|lambda)")
_PACK = re.compile(r"(?:^|(?<=, ))<(.*)>$")  # as clang prints it
_NUMBERS = re.compile(r"int|unsigned|long|short|char|auto|\w+_t|uint")


def is_explicit_instance(texts: Texts, piece: Piece) -> bool:
    at = piece.first + (texts[piece.first] == "extern")
    return texts[at] == "template" and texts[at + 1] != "<" and piece.name_at is not None


def explicit_instance(texts: Texts, piece: Piece) -> Rewrite:
    """libclang does not list explicit instantiations, so this takes the address of one."""
    assert piece.name_at is not None
    name = piece.name_at
    opens = texts.after_angles(name + 1) or name if texts[name + 1] == "<" else name + 1
    while texts.all[name - 2 : name] == [":", ":"]:
        name -= 3
    result: list[Word] = []
    at = piece.first
    while at < name:
        if texts[at] in ATTRIBUTES:
            at = texts.after(at + 1) - 1
        elif texts[at] not in _QUALIFIERS:
            result.append(at)
        at += 1
    cast = [*result, "(*)", *range(opens, texts.after(opens))]
    words = [f"auto {PROBE}{piece.first} = static_cast<", *cast, ">(&", *range(name, opens), ");"]
    return Rewrite(piece.end, words)


def probe(texts: Texts, piece: Piece, label: str, lists: list[str]) -> str:
    """`lists` has the arguments of each class around the kernel, and then its own."""
    names = [
        texts[each.name_at or 0] + (f"<{arguments}>" if each.parameters else "")
        for each, arguments in zip((*piece.owners, piece), lists, strict=True)
    ]
    opened = "".join(f"namespace {name} {{ " for name in piece.namespaces)
    return f"\n{opened}auto {PROBE}{label} = &{'::'.join(names)};{'}' * len(piece.namespaces)}"


def stated_lists(texts: Texts, piece: Piece, text: str) -> list[str]:
    """A comment names the arguments of a kernel's classes first, as `instance` is printed."""
    text = _PACK.sub(r"\1", text.replace("(anonymous namespace)::", "")).strip(", ")
    given = re.findall(r"(?:<[^<>]*>|[^,])+", text)
    lists = []
    for owner in piece.owners:
        count = len(texts.split(*owner.parameters)) if owner.parameters else 0
        lists.append(",".join(given[:count]))
        given = given[count:]
    return [*lists, ",".join(given)]


def guessed_lists(texts: Texts, piece: Piece, number: int) -> tuple[list[str], list[Guess]]:
    by_level = [
        list(_guesses(texts, each.parameters, number)) if each.parameters else []
        for each in (*piece.owners, piece)
    ]
    lists = [", ".join(guess.value or "" for guess in guesses) for guesses in by_level]
    return lists, [guess for guesses in by_level for guess in guesses]


def _guesses(texts: Texts, parameters: Run, number: int) -> Iterator[Guess]:
    runs = texts.split(*parameters)
    for rank, (start, end) in enumerate(runs):
        words = texts.all[start:end]
        if "=" in words or "..." in words:
            return
        name = words[-1] if is_word(words[-1]) else ""
        if words[0] in ("typename", "class") and len(words) <= 2:
            value = _type_for(name, number)
        elif "bool" in words:
            value = ("false", "true")[(number + rank * (number > 1)) % 2]
        elif any(map(_NUMBERS.fullmatch, words[:-1])):
            value = str(guessed_size(name, rank, number, is_alone=len(runs) <= 2))
        else:
            value = f"({''.join(w for w in words[:-1] if w != 'const')})0"
        yield Guess(name, "parameter", end - 1, value)


def _type_for(name: str, number: int) -> str:
    if _FUNCTOR.search(name):
        return "__any_function"
    return "int" if _INDEX.search(name) else ("float", "double")[number % 2]
