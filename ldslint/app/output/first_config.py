"""The text of a first ldslint.toml, and the lines for a commit hook and for CI.

Guesses stay comments: as settings they would count as facts, and could turn into false alarms.
"""

import json
import re
import shlex
from collections.abc import Container, Iterator, Mapping, Sequence

from ldslint.app.batch.clashes import clashes_in
from ldslint.app.batch.run import Run
from ldslint.app.checker import FileResult
from ldslint.app.output.folding import missing_names
from ldslint.app.output.text import printable
from ldslint.base.diagnostics import Diagnostic
from ldslint.base.paths import portable_path
from ldslint.base.settings import Settings, rank_of, shape_text

_KEYS = {"include": "include-dirs", "function": "includes"}  # that supply a missing name
_HEAD = f"""\
# Settings for ldslint. Lines that start with `#:` hold what it had to guess.
# Correct them to match the host program, then remove the `#:`.

# target = "{Settings.targets[0]}"  # `ldslint targets` lists the others
"""
_HOOK_LINES = """\
# For .pre-commit-config.yaml, with ldslint on the PATH; then run `pre-commit install`.
repos:
  - repo: local
    hooks:
      - id: ldslint
        name: ldslint
        entry: {check} --force-exclude
        language: system
        files: \\.(cl|clh|ocl|opencl|clinc|cu|cuh|hip|h|hpp|inc|inl|py|c|cc|cpp|cxx)$
        require_serial: true

# For CI, once ldslint is installed. On GitHub, add `--output-format github`.
#   {check}
"""


def render_hook_lines(config: str | None) -> str:
    """`config` is a file that would not be found by its name."""
    check = shlex.join(["ldslint", "check", *(["--config", config] if config else [])])
    return _HOOK_LINES.format(check=printable(check))


def render_first_config(
    results: Sequence[FileResult], run: Run, folder: str, baseline: str | None
) -> str:
    blocks = [_HEAD + (f"baseline = {_quoted(baseline)}\n" if baseline else "")]
    for result in results:
        file = portable_path(result.filename, folder)
        pattern = _quoted("/" + re.sub(r"[\\*?\[\] ]", r"\\\g<0>", file))
        override = f"#: [[overrides]]\n#: files = [{pattern}]\n"
        macros = _guessed_macros(result)
        clashes = clashes_in(result, macros, run)
        if lines := "".join([*_build_guesses(result, macros), *map(_clash, clashes.values())]):
            blocks.append(override + lines)
        blocks += (override + lines for lines in _size_guesses(result, clashes))
    return "\n".join(blocks)


def _guessed_macros(result: FileResult) -> dict[str, str]:
    missing = missing_names(result.diagnostics)
    return {
        each.name: each.guesses[0]
        for each in missing
        if each.guesses and each.option.startswith("-D")
    }


def _build_guesses(result: FileResult, macros: Mapping[str, str]) -> Iterator[str]:
    if macros:
        defines = ", ".join(_quoted(f"{name}={value}") for name, value in macros.items())
        yield f"#: defines = [{defines}]\n"
    for note in result.diagnostics:
        if note.code == "assumption" and "undefined" in note.details:
            tested = ", ".join(note.details["undefined"])
            yield _comment(f"An inactive `#if` hides its local memory. It tests: {tested}")
    for name in missing_names(result.diagnostics):
        if name.name not in macros:
            key = _KEYS.get(name.kind, "defines")
            yield _comment(f"The {name.kind} `{name.name}` is missing: see `{key}`.")


def _clash(found: Diagnostic) -> str:
    size, row = shape_text(found.details["local_size"]), found.place.location.row
    return _comment(
        f"No size is guessed for `{found.kernel}`: with these macros, {size} would give"
        f" {found.code} at line {row}."
    )


def _size_guesses(result: FileResult, left_out: Container[str]) -> Iterator[str]:
    by_size: dict[tuple[int, ...], list[str]] = {}
    for kernel in result.kernels:
        if kernel.local_size_from == "inferred" and kernel.accesses and kernel.name not in left_out:
            by_size.setdefault(kernel.local_size, []).append(_quoted(kernel.name))
    for size, names in by_size.items():
        yield f"#: kernels = [{', '.join(names)}]\n#: local-size = {list(size[: rank_of(size)])}\n"


def _comment(text: str) -> str:
    return f"# {printable(text)}\n"


def _quoted(text: str) -> str:
    """A TOML string. TOML has JSON's escapes, but no surrogate pairs."""
    quoted = json.dumps(text, ensure_ascii=False)
    return "".join(c if printable(c) == c else f"\\u{ord(c):04x}" for c in quoted)
