"""Kernels that grow in one respect each, with the usual size of each kind."""

from collections.abc import Callable
from typing import NamedTuple

_BARRIER = "barrier(CLK_LOCAL_MEM_FENCE);"


class Kind(NamedTuple):
    text: Callable[[int], str]
    usual: int
    needs_fix: bool = False


def _kernel(body: str, name: str = "grown", items: int = 64) -> str:
    return f"""\
__attribute__((reqd_work_group_size({items}, 1, 1)))
__kernel void {name}(__global float *data, int n)
{{
    __local float row[{items}];
    const int lid = get_local_id(0);
    float sum = data[lid];
{body}
    data[4096 + get_global_id(0)] = sum;
}}
"""


def _filter(taps: int = 100, rounds: int = 100, items: int = 256) -> str:
    loads = "".join(f"sum += row[(lid + {tap}) % {items}];\n" for tap in range(taps))
    step = f"row[lid] = sum;\n{_BARRIER}\n{loads}{_BARRIER}"
    return _kernel(f"for (int round = 0; round < {rounds}; round++) {{\n{step}\n}}", items=items)


def _nest(depth: int) -> str:
    heads = "".join(f"for (int i{level} = 0; i{level} < n; i{level}++)\n" for level in range(depth))
    return _kernel(f"{heads}{{ row[lid] = sum; {_BARRIER} sum += row[63 - lid]; {_BARRIER} }}")


def _switch(arms: int) -> str:
    cases = "".join(f"case {arm}: row[(lid + {arm}) % 64] = sum; break;\n" for arm in range(arms))
    return _kernel(f"switch (n) {{\n{cases}}}")


def _chain(arms: int) -> str:
    tests = (f"if (n == {arm}) row[(lid + {arm}) % 64] = sum;\n" for arm in range(arms))
    return _kernel("else ".join(tests))


def _racy_kernels(count: int) -> str:
    body = "    row[lid] = sum;\n    sum = row[63 - lid];"
    return "".join(_kernel(body, f"flip{number}") for number in range(count))


KINDS = {
    "accesses": Kind(lambda taps: _filter(taps=taps), 100),
    "iterations": Kind(lambda rounds: _filter(rounds=rounds), 100),
    "work-items": Kind(lambda items: _filter(items=items), 256),
    "nested loops": Kind(_nest, 2),
    "switch arms": Kind(_switch, 20),
    "else-if arms": Kind(_chain, 10),
    "fixes": Kind(_racy_kernels, 10, needs_fix=True),
}
