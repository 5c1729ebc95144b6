"""Loads `grammar/cuda/`, and says how the compiler for one GPU reads a program."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

from ldslint.base.settings import BuildOptions, Device
from ldslint.base.source import SourceFile
from ldslint.languages.cfamily.grammar import grammar_folder
from ldslint.languages.cfamily.includes import Headers
from ldslint.languages.cfamily.preprocessor import Preprocessed, preprocess
from ldslint.languages.cuda.unit import Launcher

_INSTRUCTION = re.compile(r"[\s{}]*(?:@(!?%?\w+)\s+)?([^\s\[{]+)\s*(.*?)\s*", re.DOTALL)
_OPERAND = re.compile(r"\{[^}]*\}|\[[^]]*\]|[^,\s][^,]*")
_GROUP_KINDS = ("barrier", "load_matrix", "store_matrix")
_USUAL_ARCHITECTURE = 900


@cache
def _text(name: str) -> str:
    return (grammar_folder() / "cuda" / name).read_text(encoding="ascii")


@cache
def _table(name: str) -> dict[str, Any]:
    return tomllib.loads(_text(f"{name}.toml"))


class Instruction(NamedTuple):
    name: str
    guard: str | None
    operands: list[str]
    entry: dict[str, Any]  # of the table, with the groups that its name matched; empty if unknown


class Dialect:
    """An AMD target reads CUDA as HIP would, and an NVIDIA target reads HIP as CUDA."""

    def __init__(self, device: Device) -> None:
        self.device = device
        self.vendor = "nvidia" if device.name.startswith("sm_") or device.isa == "nvptx" else "amd"
        language = _table("language")
        self.arguments: list[str] = [*language["clang"][self.vendor], *language["clang"]["both"]]
        self.launchers = {name: Launcher(**each) for name, each in language["launchers"].items()}
        self._provided_headers = re.compile(language["provided_headers"])

    def preprocess(
        self, main: SourceFile, build: BuildOptions, checked: SourceFile
    ) -> Preprocessed:
        """`checked` is the file that ldslint was asked about, which `main` may include."""
        headers = Headers(main, build, self._provided_headers, checked)
        return preprocess(main, build, self._predefined(), headers)

    def _predefined(self) -> dict[str, str]:
        tables, name = _table("macros"), self.device.name
        macros: dict[str, str] = tables["both"] | tables["hip"] | tables[self.vendor]
        if self.vendor == "nvidia":
            found = re.match(r"sm_(\d+)", name)
            number = str(10 * int(found[1]) if found else _USUAL_ARCHITECTURE)
            return macros | {"__CUDA_ARCH__": number, "__CUDA_ARCH_LIST__": number}
        waves = ("__AMDGCN_WAVEFRONT_SIZE", "__AMDGCN_WAVEFRONT_SIZE__")
        macros |= dict.fromkeys(waves, str(self.device.wave))
        return macros | dict.fromkeys(tables["architectures"].get(name, ()), "1")

    def prelude(self, tokens: Iterable[str]) -> str:
        """The parts of it that a program with these tokens may need."""
        files = _table("language")["prelude"].items()
        text = " ".join(["", *tokens])
        needed = (name for name, sign in files if re.search(sign, text))
        return (
            f"#define WARP {min(self.device.wave, 64)}\n#define AMD {int(self.vendor == 'amd')}\n"
            "#pragma clang force_cuda_host_device begin\n"
            + "".join(_text(f"prelude/{name}") for name in needed)
            + "#pragma clang force_cuda_host_device end\n#undef WARP\n#undef AMD\n#undef MEANS\n"
        )

    @staticmethod
    @cache
    def builtin(name: str) -> str:
        """The meaning of a function that clang declares itself. Empty if there is none."""
        table: dict[str, str] = _table("language")["builtins"]
        return next((words for pattern, words in table.items() if re.fullmatch(pattern, name)), "")

    @staticmethod
    @cache
    def instructions(assembly: str) -> list[Instruction]:
        assembly = re.sub(r"//.*|/\*.*?\*/", "", assembly)
        lines = re.split(r";|\n(?=\s*[sv]_)", assembly)  # AMD's instructions need no semicolon.
        found = []
        for line in (line for line in lines if line.strip("{} \t\n")):
            parts = _INSTRUCTION.fullmatch(line)
            guard, name, rest = parts.groups() if parts else (None, line.strip(), "")
            operands = [operand.strip() for operand in _OPERAND.findall(rest)]
            found.append(Instruction(name, guard, operands, _entry_for(name)))
        return found

    def knows_assembly(self, assembly: str) -> bool:
        return all(each.entry for each in self.instructions(assembly))

    def assembly_uses_group(self, assembly: str) -> bool:
        return any(
            each.entry.get("kind") in _GROUP_KINDS
            or "shared" in each.name
            or "bar" in each.name[:3]
            for each in self.instructions(assembly)
        )


def _entry_for(name: str) -> dict[str, Any]:
    for entry in _table("assembly")["instruction"]:
        if found := re.fullmatch(entry["pattern"], name):
            return {**entry, **found.groupdict()}
    return {}
