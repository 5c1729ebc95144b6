"""CUDA and HIP as `Language`s. All else in this package is loaded only when a file needs it."""

from __future__ import annotations

import os.path
import re
from dataclasses import replace
from importlib.util import find_spec
from typing import TYPE_CHECKING

from ldslint.base.settings import UsageError
from ldslint.languages.protocol import Words
from ldslint.languages.suffixes import C_SUFFIXES, has_header_suffix

if TYPE_CHECKING:
    from ldslint.base.settings import BuildOptions
    from ldslint.base.source import SourceFile
    from ldslint.languages.protocol import Program

# The head of a kernel's definition, outside directives and strings.
_KERNEL = re.compile(r'^[^#"\n]*?\b__global__\b[^;{}"#]{1,2000}\)[^;{}"#]{0,200}\{', re.MULTILINE)
_COMMENT = re.compile(r"//.*|/\*(?s:.*?)\*/")
_HIP_SIGN = re.compile(r"""[<"]hip/|\bhipLaunchKernel|\bhipThreadIdx_""")
_SUFFIXES = {".cu": "cuda", ".cuh": "cuda", ".hip": "hip"}
NEEDS_EXTRA = "CUDA and HIP need libclang: pip install 'ldslint[cuda]'"

_WORDS = Words(
    barrier="__syncthreads",
    local_fence="",
    global_fence="",
    local_space="",
    declares_local_anywhere=True,
    sub_group_barrier="__syncwarp",
    terms=(
        ("work-item", "thread"),
        ("Work-item", "Thread"),
        ("work-group", "block"),
        ("sub-group", "warp"),
        ("(?<!partial-)wavefront", "warp"),
        (r"(?<= )wave(?=s?(?:[ ,.;:']|$))", "warp"),
        (r"(?<=[a-z\d:,] )group(?=s?(?:[ ,.;:']|$))", "block"),
        ("local(?=[ -](?:memory|access|byte|object))", "shared"),
        ("local(?= race)", "shared-memory"),
        ("private(?= variable)", "local"),
        *((rf"\blid{number}\b", f"threadIdx.{axis}") for number, axis in enumerate("xyz")),
    ),
)


def is_installed() -> bool:
    return find_spec("clang") is not None


def has_own_suffix(filename: str) -> bool:
    return os.path.splitext(filename)[1].lower() in _SUFFIXES


def dialect_of(filename: str, text: str) -> str | None:
    """For a file of either language, which may be C++ or a header that defines a kernel."""
    suffix = os.path.splitext(filename)[1].lower()
    if suffix in _SUFFIXES:
        return _SUFFIXES[suffix]
    may_be_cpp = not suffix or suffix in C_SUFFIXES or has_header_suffix(filename)
    if "__global__" not in text or not may_be_cpp:
        return None
    if not _KERNEL.search(code := _COMMENT.sub("", text)):
        return None
    return "hip" if _HIP_SIGN.search(code) and "<cuda" not in code else "cuda"


class Cuda:
    words, finds_includers = _WORDS, True

    def __init__(self, name: str, default_target: str) -> None:
        self.name, self.default_target = name, default_target

    def programs_in(self, source: SourceFile) -> list[SourceFile]:
        return [source]

    def headers_of(self, source: SourceFile, build: BuildOptions) -> list[str]:
        from ldslint.languages.cuda.dialect import Dialect

        device = replace(build.device, name=self.default_target)
        found = Dialect(device).preprocess(source, build, source).headers.dependencies
        return [each.name for each in found.values() if each]

    def read(self, source: SourceFile, build: BuildOptions) -> Program:
        if not is_installed():
            raise UsageError(NEEDS_EXTRA)
        from ldslint.languages.cuda.program import CudaProgram

        return CudaProgram.read(source, build, self.words)


CUDA, HIP = Cuda("cuda", "sm_90"), Cuda("hip", "cdna3")
