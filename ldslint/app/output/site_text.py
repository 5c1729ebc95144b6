"""The cost of access sites, as text and as JSON."""

from collections.abc import Iterator, Sequence
from textwrap import wrap
from typing import Any

from ldslint.app.output.bank_grid import grid_lines, lanes_text, loop_facts, value_facts
from ldslint.app.output.table import table_lines
from ldslint.app.output.text import printable, where
from ldslint.base.diagnostics import Place
from ldslint.base.prose import plural
from ldslint.base.records import place_record
from ldslint.base.settings import rank_of
from ldslint.costs.formulas import cycles_formula
from ldslint.costs.grids import BankGrid, address_text, worst_grid
from ldslint.costs.pitches import pitches_of
from ldslint.costs.sites import SiteCost, Totals, total_of
from ldslint.costs.wording import VERBS, assumed_figure

_COLUMNS = 78  # `explain` indents them by two
_SHORT_TEXT = 32
_LONGEST_FORMULA = 200


def site_record(cost: SiteCost, *, with_grid: bool = False) -> dict[str, Any]:
    site, pitches, totals = cost.site, pitches_of(cost), cost.totals._asdict()
    record = {
        **place_record(Place.of(site.span)),
        "text": site.span.text,
        "array": site.region.name,
        "op": site.op,
        "width": site.width,
        "address": address_text(cost),
        "degree": cost.degree,
        **(totals if cost.is_counted else dict.fromkeys(totals)),
        "cycles_formula": cycles_formula(cost),
        "least_degree": cost.least,
        "estimate": totals,
        "assumed": assumed_figure(cost) is not None,
        "pitch": {"name": pitches.name, "degrees": pitches.degrees} if pitches else None,
    }
    if with_grid:
        grid = worst_grid(cost, from_formula=True)
        record["grid"] = grid._asdict() if grid else None
    return record


def access_text(cost: SiteCost) -> str:
    """As the source spells it, on one line."""
    return printable(" ".join(cost.site.span.text.split()))


def wrapped(text: str, columns: int = _COLUMNS, indent: str = "  ") -> list[str]:
    """Breaks only at spaces, so that a path or a name can be copied whole."""
    return wrap(
        printable(text),
        columns,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )


def site_table(costs: Sequence[SiteCost], filename: str) -> list[str]:
    """`filename` is the kernel's file, which its own rows need not repeat."""
    is_counted = all(cost.is_counted for cost in costs)
    rows = [
        ("at", "op", "access", "degree", "cycles", "ideal"),
        *(_row(cost, filename) for cost in costs),
        ("total", "", "", "", *_cycles(total_of(costs), is_counted)),
    ]
    addresses = ["byte address", *(address_text(cost) or "?" for cost in costs), ""]
    lines = []
    formulas = [None, *map(_growth, costs), None]
    table = table_lines(rows, right=(3, 4, 5))
    for line, address, formula in zip(table, addresses, formulas, strict=True):
        if len(whole := f"{line}  {printable(address)}".rstrip()) <= _COLUMNS:
            lines.append(whole)
        else:
            lines += [line, *wrapped(f"    {address}", indent=" " * 6)]
        lines += wrapped(f"    cycles: {formula}", indent=" " * 6) if formula else []
    if any(cost.degree is None for cost in costs):
        lines.append("? and + : the degree depends on data or on an argument")
    if not is_counted:
        lines.append("~ : an estimate, as a loop, a branch or an index depends on unknown values")
    return lines


def site_lines(cost: SiteCost, most_rows: int | None = None) -> list[str]:
    """One site in full: its formula, its cost, and a picture of its worst wave."""
    grid = worst_grid(cost, from_formula=True)
    lines = _fact_lines(cost, grid)
    return [*lines, "", *grid_lines(grid, most_rows)] if grid else lines


def site_blocks(costs: Sequence[SiteCost], *, with_places: bool) -> Iterator[str]:
    """Each site in full under its text, but no picture twice."""
    drawn: dict[tuple[str, ...], str] = {}
    for cost in costs:
        grid, title = worst_grid(cost, from_formula=True), access_text(cost)
        lines = _fact_lines(cost, grid)
        if grid and (picture := tuple(grid_lines(grid))) in drawn:
            lines += wrapped(f"the picture is that of `{drawn[picture]}` above")
        elif grid:
            drawn[picture] = title
            lines += ["", *picture]
        place = cost.site.span.location
        yield ""
        yield from wrapped(f"{place.row}:{place.column} {title}" if with_places else title)
        yield from (f"  {line}".rstrip() for line in lines)


def _row(cost: SiteCost, filename: str) -> tuple[str, ...]:
    at = where(Place.of(cost.site.span)).removeprefix(f"{filename}:")
    text = access_text(cost)
    text = text if len(text) <= _SHORT_TEXT else text[: _SHORT_TEXT - 3] + "..."
    return at, cost.site.op, text, _degree(cost), *_cycles(cost.totals, cost.is_counted)


def _fact_lines(cost: SiteCost, grid: BankGrid | None) -> list[str]:
    site = cost.site
    facts = [
        f"{VERBS[site.op]} {plural(site.width, 'byte')} of `{site.region.name}` at byte address"
        f" {address_text(cost) or '(too long to show)'}",
        *cost_facts(cost),
        *(_grid_facts(cost, grid) if grid else ()),
    ]
    return [line for fact in facts for line in wrapped(fact)]


def _growth(cost: SiteCost) -> str | None:
    """The formula of its cycles, where that tells more than the total, and can be read."""
    formula = None if cost.is_counted else cycles_formula(cost)
    return formula if formula and len(formula) <= _LONGEST_FORMULA else None


def _degree(cost: SiteCost) -> str:
    if cost.usual and not cost.degree:
        return f"~{cost.usual}"
    return str(cost.degree or (f"{cost.least}+" if cost.least > 1 else "?"))


def _cycles(totals: Totals, is_counted: bool) -> tuple[str, str]:
    mark = "" if is_counted else "~"
    return f"{mark}{totals.cycles}", f"{mark}{totals.ideal_cycles}"


def cost_facts(cost: SiteCost) -> Iterator[str]:
    if not cost.target.has_banks:
        yield cost.target.why_no_costs
        return
    if not cost.executions:
        yield "free: the compiler merges it into another access, or has the value already"
        return
    if cost.degree:
        degree = f"{cost.degree}-way conflict" if cost.degree > 1 else "no conflict"
    else:
        least = f"{cost.least}-way" if cost.least > 1 else "up"
        degree = f"{least} to {cost.most}-way, depending on data or on an argument"
    totals = cost.totals
    yield (
        f"{degree}; a group takes {'' if cost.is_counted else 'about '}"
        f"{plural(totals.cycles, 'cycle')} (ideal: {totals.ideal_cycles})"
        f" in {plural(totals.instructions, 'instruction')}"
    )
    if formula := _growth(cost):
        yield f"in the first group, its cycles are {formula}"
    if cost.usual:
        yield f"each work-item has its own slice; uniform data makes it about {cost.usual}-way"
    if pitches := pitches_of(cost):
        yield from pitches.lines()
    if cost.most > 1 and (assumed := assumed_figure(cost)):
        yield assumed


def _grid_facts(cost: SiteCost, grid: BankGrid) -> Iterator[str]:
    launch, kind = cost.launch, "matrix access" if grid.op == "matrix" else grid.op
    first = ",".join(map(str, launch.item_id(grid.first_item)[: rank_of(launch.local_size)]))
    wave = f"worst: wave {grid.wave}, whose lane 0 is work-item ({first})"
    yield ", ".join([wave, *loop_facts(grid)])
    if grid.values:
        yield "with " + ", ".join(value_facts(grid))
    yield (
        f"its {grid.width}-byte {kind} takes {plural(grid.cycles, 'cycle')}"
        f" (ideal: {grid.ideal_cycles}); served together: lanes {lanes_text(grid.worst_phase)}"
    )
