"""What the end of a file's name says of its content."""

import os.path

_KERNEL_SUFFIXES = frozenset({".cl", ".clh", ".ocl", ".opencl"})
# What a commit hook names because a kernel file may include it.
_HEADER_SUFFIXES = frozenset(
    {".h", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".clinc", ".clh", ".def", ".cuh"}
)
PYTHON_SUFFIXES = frozenset({".py", ".pyw", ".pyx"})
C_SUFFIXES = frozenset({".c", ".cc", ".cpp", ".cxx", ".c++", ".m", ".mm", ".cu", ".hip"})
_ALL_SUFFIXES = _KERNEL_SUFFIXES | _HEADER_SUFFIXES | PYTHON_SUFFIXES | C_SUFFIXES


def suffix_of(name: str) -> str:
    return os.path.splitext(name)[1].lower()


def has_kernel_suffix(name: str) -> bool:
    return suffix_of(name) in _KERNEL_SUFFIXES


def has_header_suffix(name: str) -> bool:
    return suffix_of(name) in _HEADER_SUFFIXES


def may_hold_kernels(name: str) -> bool:
    """By its suffix: a kernel file, a header, or a host with kernels in its strings."""
    return suffix_of(name) in _ALL_SUFFIXES


def has_host_suffix(name: str) -> bool:
    """Whether it is Python, C or C++, which may hold kernels in its strings."""
    return may_hold_kernels(name) and not has_kernel_suffix(name)
