"""OpenCL C as a `Language`. Its parser is loaded late, since a cached run needs none of it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ldslint.languages.protocol import Words
from ldslint.languages.suffixes import has_kernel_suffix

if TYPE_CHECKING:
    from ldslint.base.settings import BuildOptions
    from ldslint.base.source import SourceFile
    from ldslint.languages.protocol import Program

# Most kernel files show at a glance that they are neither wrapped nor made of strings.
_MAY_QUOTE_KERNEL = re.compile(
    r"""R"|\)\w*"|"(?:[^"\n]|\\\r?\n)*(?:kernel|KERNEL)"""
    r"|STRINGI|MULTILINE|define[^\n#]*\)[ \t]*#|[=+]\s*\w+\s*\(\s*_*kernel"
)


class OpenCL:
    name, default_target = "opencl", "gcn"
    finds_includers = False
    words = Words(
        barrier="barrier",
        local_fence="CLK_LOCAL_MEM_FENCE",
        global_fence="CLK_GLOBAL_MEM_FENCE",
        local_space="__local",
        declares_local_anywhere=False,
    )

    def programs_in(self, source: SourceFile) -> list[SourceFile]:
        if has_kernel_suffix(source.name) and not _MAY_QUOTE_KERNEL.search(source.text):
            return [source]
        from ldslint.languages.opencl.embedded.programs import programs_in

        return programs_in(source)

    def headers_of(self, source: SourceFile, build: BuildOptions) -> list[str]:
        return [each.name for each in self.read(source, build).sources[1:]]

    def read(self, source: SourceFile, build: BuildOptions) -> Program:
        from ldslint.languages.opencl.program import OpenCLProgram

        return OpenCLProgram.read(source, build, self.words)


OPENCL = OpenCL()
