"""Options as a host passes them to the OpenCL compiler. Those that change no macro are skipped."""

import re
from collections.abc import Iterable
from typing import Any

from ldslint.app.config import values

# The lists of paths that flags can add to.
FOLDER_KEYS = ("quote-dirs", "include-dirs", "system-dirs")
FILE_KEYS = ("macro-files", "includes")

# Each takes the next word as its value, or what follows it in the same word.
_SHORT_FLAGS = {
    "-D": "define",
    "-U": "undefine",
    "-I": "include-dirs",
    "-iquote": "quote-dirs",
    "-isystem": "system-dirs",
    "-idirafter": "system-dirs",
    "-imacros": "macro-files",
    "-include": "includes",
}
# The usual flag for each list of paths: the first, where there are several.
PATH_FLAGS = {
    key: next(flag for flag, meaning in _SHORT_FLAGS.items() if meaning == key)
    for key in (*FOLDER_KEYS, *FILE_KEYS)
}
# Each takes the next word as its value, or what follows an `=`.
_LONG_FLAGS = {
    "--define-macro": "define",
    "--undefine-macro": "undefine",
    "--include-directory": "include-dirs",
    "--include-directory-after": "system-dirs",
    "--imacros": "macro-files",
    "--include": "includes",
    "-cl-std": "cl-std",
    "-std": "std",
    "--std": "std",
    # These only begin like one of the short flags, or have a value that may look like a flag.
    "-include-pch": "",
    "-isystem-after": "",
    "-mllvm": "",
    "-Xlinker": "",
    "-Xassembler": "",
}
_WORD = re.compile(r'(?:\\"|"(?:\\"|[^"])*"|[^\s"])+|(?P<unclosed>")')
_CHARACTER = re.compile(r"'(?:[^'\\]|\\.)'")


def split_flags(value: Any) -> list[str]:
    """A list as it is. In a string, only double quotes group words: no shell ever sees it."""
    if not isinstance(value, str):
        return list(values.texts(value))
    words = list(_WORD.finditer(_CHARACTER.sub(_as_one_word, values.text(value))))
    if any(word["unclosed"] for word in words):
        raise ValueError("a double quote is never closed")
    return [re.sub(r'\\(")|"', r"\1", word[0]) for word in words]


def _as_one_word(character: re.Match[str]) -> str:
    return {"' '": r"'\40'", "'\"'": r"'\42'"}.get(character[0], character[0])


def read_flags(words: Iterable[str]) -> dict[str, Any]:
    """The flags as read values of `defines`, `cl-std`, and the lists of paths."""
    found: dict[str, Any] = dict.fromkeys(("defines", *PATH_FLAGS), ())
    remaining = (word for word in words if word != "-Xclang")
    for word in remaining:
        if word == "-cl-fast-relaxed-math":
            found["defines"] += values.defines("__FAST_RELAXED_MATH__")
        flag, _, value = word.partition("=")
        if flag not in _LONG_FLAGS:
            flag = next(filter(word.startswith, _SHORT_FLAGS), "")
            value = word[len(flag) :].lstrip("= ")
        if flag:
            value = value or next(remaining, "")
            if not value:
                raise ValueError(f"`{flag}` needs a value")
            _add(found, (_SHORT_FLAGS | _LONG_FLAGS)[flag], value)
    return found


def _add(found: dict[str, Any], meaning: str, value: str) -> None:
    if meaning == "define":
        found["defines"] += values.defines(value)
    elif meaning == "undefine":
        found["defines"] += values.undefines(value)
    elif meaning == "cl-std" or (meaning == "std" and value.upper() in values.STANDARDS):
        found["cl-std"] = values.standard(value)
    elif meaning in PATH_FLAGS:
        # A path that was quoted for a shell is still meant as that path.
        found[meaning] += (value.removeprefix("'").removesuffix("'"),)
