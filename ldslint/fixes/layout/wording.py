"""Says what a layout is, and what it does."""

from ldslint.costs.pitches import PaddedPitch
from ldslint.engine.trace import Region
from ldslint.fixes.layout.formulas import flat_tail
from ldslint.fixes.layout.layouts import Interleave, Layout, Padding, StructPadding
from ldslint.fixes.layout.workload import Cost
from ldslint.languages.cfamily.edits.refusal import Refusal


def action(arrays: str, layout: Layout, *, is_by_rows: bool) -> str:
    if isinstance(layout, StructPadding):
        struct = layout.shape.element
        return f"pad `{struct.name}` to {struct.size + layout.extra} bytes"
    if isinstance(layout, Interleave):
        action = f"interleave the slices of {arrays}"
        if not layout.shape.is_flat:
            return f"{action} by exchanging its two subscripts"
        return action if is_by_rows else f"{action}, with each index as `i{flat_tail('i', layout)}`"
    if not is_by_rows:
        verb = "skew" if isinstance(layout, Padding) else "swizzle"
        which = "each" if layout.shape.is_flat else "the last"
        return f"{verb} {which} index of {arrays} to `i{flat_tail('i', layout)}`"
    if not isinstance(layout, Padding):
        return f"{'swizzle' if layout.keys else 'rotate'} the columns of {arrays} by the row"
    if layout.level < len(layout.shape.counts) - 1:
        return f"pad dimension {layout.level + 1} of {arrays} to {layout.width + layout.extra}"
    return f"pad the rows of {arrays} to {layout.width + layout.extra} elements"


def _left(cost: Cost) -> str:
    left = f"{cost.degree}-way" if cost.degree > 1 else "no conflict"
    if cost.data_degree < max(cost.degree + 0.5, 1.5):
        return left
    return f"about {cost.data_degree:.1f}-way where data picks the index, and otherwise {left},"


def effect(action: str, cost: Cost, added_bytes: int) -> str:
    return f"{action}, which leaves {_left(cost)} and adds {added_bytes or 'no'} bytes"


def advice(action: str, cost: Cost, region: Region, layout: Layout, refusal: Refusal) -> str:
    if region.is_argument and layout.added_bytes:
        share = layout.added_bytes / layout.shape.size
        size = f"{region.size + layout.added_bytes} bytes" if region.size else f"{share:.2%} more"
        return f"{action}, and have the host pass {size}; that leaves {_left(cost).rstrip(',')}"
    return f"{action}, which leaves {_left(cost).rstrip(',')}; not done for you, because {refusal}"


def pitch_advice(arrays: str, padded: PaddedPitch) -> tuple[str, str]:
    """The action, and the whole advice."""
    name, factor, extra, degree = padded
    row = f"{factor}*{name}" if factor > 1 else name
    action = f"pad the rows of {arrays} from `{row}` to `{row} + {extra}` elements"
    left = f"at most {degree}-way" if degree > 1 else "no conflict"
    return action, f"{action}, and enlarge it to match; that leaves {left} for any `{name}`"


def no_layout(arrays: str) -> str:
    remedy = "let neighbouring work-items touch neighbouring elements"
    return f"no padding, skew or swizzle of {arrays} gains much; {remedy}"
