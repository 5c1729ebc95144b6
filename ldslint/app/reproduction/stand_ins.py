"""Macros that stand in for what Oclgrind lacks: images, sub-groups and arithmetic on `half`.

They keep each access to local memory and each barrier of the group. The values differ from a
device's, so they serve to show a fault and not to compute a result.
"""

import re
from collections.abc import Iterator

from ldslint import ir
from ldslint.base.rounding import divide_up
from ldslint.ir import types
from ldslint.runner.inputs import Inputs

_IMAGE_KINDS = "1d", "1d_array", "1d_buffer", "2d", "2d_array", "3d"
_IMAGE_SIDE = 64
_COUNTS = "", "2", "3", "4", "8", "16"
_OWN_VALUE = "1 + (get_local_id(0) + 7 * get_local_id(1)) % 63"
_EXCHANGES = re.compile(r"\b\w*sub_group_(?:reduce|scan|broadcast|shuffle|all|any)\w*(?=\s*\()")


def stand_ins(kernel: ir.Function, text: str, inputs: Inputs) -> Iterator[str]:
    if any(map(is_image, kernel.parameters)):
        yield from _images()
    if "sub_group" in text:
        yield from _sub_groups(text, inputs)
    if widens_halves(text):
        yield from _halves()


def is_image(parameter: ir.Variable) -> bool:
    of = parameter.type
    return isinstance(of, types.Opaque) and of.name.startswith(("image", "sampler"))


def widens_halves(text: str) -> bool:
    """Without the extension a `half` is only stored, which Oclgrind can do."""
    return "cl_khr_fp16" in text and bool(re.search(r"(?:\b|as_|convert_)half\d*\b", text))


def _images() -> Iterator[str]:
    yield from (f"#define image{kind}_t uint" for kind in _IMAGE_KINDS)
    yield "#define sampler_t uint"
    for access in ("read_only", "write_only", "read_write"):
        yield from (f"#define {prefix}{access}" for prefix in ("", "__"))
    for suffix, pixel in ("f", "float"), ("h", "half"), ("i", "int"), ("ui", "uint"):
        yield f"#define read_image{suffix}(...) (__VA_ARGS__, ({pixel}4)(({pixel})({_OWN_VALUE})))"
        yield f"#define write_image{suffix}(...) ((void)(__VA_ARGS__))"
    for extent in ("width", "height", "depth", "array_size"):
        yield f"#define get_image_{extent}(image) {_IMAGE_SIDE}"
    yield f"#define get_image_dim(image) ((int2)({_IMAGE_SIDE}))"


def _sub_groups(text: str, inputs: Inputs) -> Iterator[str]:
    """The ids are right. An exchange gives each work-item its own value back."""
    (width, height, _), size = inputs.local_size, min(inputs.sub_group_size, inputs.items)
    item = f"(get_local_id(0) + {width} * (get_local_id(1) + {height} * get_local_id(2)))"
    yield f"#define get_sub_group_id() ((uint)({item} / {size}))"
    yield f"#define get_sub_group_local_id() ((uint)({item} % {size}))"
    left = f"{inputs.items}u - get_sub_group_id() * {size}u"
    yield f"#define get_sub_group_size() min({size}u, {left})"
    yield f"#define get_max_sub_group_size() {size}u"
    yield f"#define get_num_sub_groups() {divide_up(inputs.items, size)}u"
    yield "#define sub_group_barrier(flags, ...) mem_fence(flags)"
    for name in sorted(set(_EXCHANGES.findall(text))):
        if not re.search(rf"define\s+{name}\b|\b(?!return\b)\w+\s+{name}\s*\(", text):
            yield f"#define {name}(value, ...) (value)"


def _halves() -> Iterator[str]:
    for count in _COUNTS:
        yield f"#define half{count} float{count}"
        for name, replacement in {
            f"convert_half{count}(value)": f"convert_float{count}(value)",
            f"as_half{count}(bits)": f"((void)(bits), (float{count})({_OWN_VALUE}))",
            f"vload_half{count}(at, p)": f"vload{count}(at, p)" if count else "(p)[at]",
            f"vstore_half{count}(v, at, p)": f"vstore{count}(v, at, p)"
            if count
            else "((p)[at] = (v))",
        }.items():
            yield f"#undef {name.partition('(')[0]}"
            yield f"#define {name} {replacement}"
