"""Options as a host passes them to the OpenCL compiler. Those that change no macro are skipped."""

import shlex
from collections.abc import Iterable
from typing import Any

from ldslint.config import values

_FLAGS_WITH_VALUES = ("-include", "--include", "-isystem", "-cl-std=", "-D", "-U", "-I")


def split_flags(value: Any) -> list[str]:
    """A list as it is; a string split as a shell would, but keeping backslashes in paths."""
    if not isinstance(value, str):
        return list(values.texts(value))
    words = shlex.shlex(values.text(value), posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", ""
    return list(words)


def read_flags(words: Iterable[str]) -> dict[str, Any]:
    """The flags as read values of `defines`, `include-dirs`, `includes` and `cl-std`."""
    found: dict[str, Any] = {"defines": (), "include-dirs": (), "includes": ()}
    remaining = iter(words)
    for word in remaining:
        if word == "-cl-fast-relaxed-math":
            found["defines"] += values.defines("__FAST_RELAXED_MATH__")
        flag = next(filter(word.startswith, _FLAGS_WITH_VALUES), None)
        if flag is None:
            continue
        value = word[len(flag) :].lstrip("= ") or next(remaining, "")
        if not value:
            raise ValueError(f"`{flag}` needs a value")
        if flag == "-D":
            found["defines"] += values.defines(value)
        elif flag == "-U":
            found["defines"] += values.undefines(value)
        elif flag == "-cl-std=":
            found["cl-std"] = values.standard(value)
        else:
            found["includes" if flag.endswith("include") else "include-dirs"] += (value,)
    return found
