"""The functions that tell a work-item its ids and the launch's sizes."""

from __future__ import annotations

from math import prod

import numpy as np

from ldslint.base.rounding import divide_up
from ldslint.base.settings import rank_of
from ldslint.ir.intrinsics import Axial, Plain
from ldslint.runner.inputs import Array, Inputs


def along(inputs: Inputs, what: Axial, dimensions: Array) -> Array:
    if len(dimensions) == 1:
        return _along(inputs, what, int(dimensions[0]))
    choices = [_along(inputs, what, dimension) for dimension in range(4)]
    return np.choose(np.minimum(dimensions.astype(np.uint32), 3), choices)


def _along(inputs: Inputs, what: Axial, dimension: int) -> Array:
    size, group, groups, local = 1, 0, 1, np.zeros(1, np.int64)
    if 0 <= dimension < 3:
        size = inputs.local_size[dimension]
        group, groups = inputs.group[dimension], inputs.num_groups[dimension]
    if size > 1:
        local = np.arange(inputs.items) // prod(inputs.local_size[:dimension]) % size
    if what in ("local_id", "global_id"):
        return local + group * size * (what == "global_id")
    numbers = {"group_id": group, "local_size": size, "global_size": size * groups}
    return np.array([(numbers | {"num_groups": groups, "global_offset": 0})[what]])


def plain(inputs: Inputs, what: Plain) -> Array:
    items, width = np.arange(inputs.items), inputs.sub_group_size
    if what == "global_linear_id":
        result = np.zeros(1, np.int64)
        for dimension in (2, 1, 0):
            size = _along(inputs, "global_size", dimension)
            result = result * size + _along(inputs, "global_id", dimension)
        return result
    numbers: dict[Plain, int | Array] = {
        "work_dim": inputs.numbers.get("work_dim", rank_of(inputs.local_size)),
        "local_linear_id": items,
        "sub_group_id": items // width,
        "sub_group_local_id": items % width,
        "sub_group_size": np.minimum(inputs.items - items // width * width, width),
        "max_sub_group_size": min(width, inputs.items),
        "num_sub_groups": divide_up(inputs.items, width),
    }
    return np.atleast_1d(numbers[what])
