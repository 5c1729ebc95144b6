"""Tells from a glance at a Python, C or C++ file whether it may hold a kernel.

A folder has thousands of such files and few with kernels, so this looks only for words.
"""

import re

from ldslint.app.languages import OPENCL, language_of
from ldslint.base.source import SourceError, read_source

_KERNEL = re.compile(
    r"""(?:kernel|KERNEL)(?>\s|\\n|["'])++(?:void\b|(?:__attr|[A-Z_$%{])[^;]{0,300}?void\b)"""
)
_OPENCL = re.compile(r"__kernel|__local|get_(?:local|global|group)_id|CLK_LOCAL_MEM_FENCE")
_LOCAL_MEMORY = re.compile(r"__local\b|CLK_LOCAL_MEM_FENCE")
_COMMENT = re.compile(r"^[ \t]*(?://|\# ).*|/\*(?s:.*?)\*/", re.MULTILINE)


def mentions_kernel(path: str) -> bool:
    try:
        text = read_source(path).text
    except SourceError:
        return False  # Nothing suggests that it has one.
    return _mentions_kernel(text) or language_of(path, text) is not OPENCL


def mentions_local_kernel(text: str) -> bool:
    """Whether it has a kernel with local memory or a barrier, outside its comments."""
    code = _COMMENT.sub("", text)
    return _mentions_kernel(code) and _LOCAL_MEMORY.search(code) is not None


def _mentions_kernel(text: str) -> bool:
    return "void" in text and bool(_KERNEL.search(text) and _OPENCL.search(text))
