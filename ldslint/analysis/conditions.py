"""Finds a condition on the arguments under which a kernel's doubts are settled.

Candidates come from the doubts' own questions. One is named only once the kernel has been analyzed
again under it, and is proved.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from ldslint.analysis.scenario import Scenario
from ldslint.analysis.study import Study
from ldslint.base.settings import UsageError
from ldslint.engine.terms.term import MISSING, is_argument, subterms
from ldslint.engine.trace import Trace
from ldslint.faults.bounds import doubts_on_bounds
from ldslint.faults.fault import Doubt
from ldslint.faults.inputs import Inputs
from ldslint.faults.safety import safe_condition
from ldslint.faults.solver import Solver

_MOST_CANDIDATES = 12
_MOST_ASKED = 4  # doubts whose questions suggest a bound


def with_conditions(study: Study, scenario: Scenario, doubts: Sequence[Doubt]) -> tuple[Doubt, ...]:
    """Of doubts on races and barriers. They all get the same condition, or none."""
    condition = _first_that_holds(study, scenario, doubts, lambda _: True)
    return tuple(doubt._replace(safe_if=condition) for doubt in doubts)


def bounds_with_conditions(study: Study, scenario: Scenario) -> Iterator[Doubt]:
    for number, doubt in enumerate(doubts_on_bounds(study.trace(scenario))):

        def is_inside(trace: Trace, doubt: Doubt = doubt) -> bool:
            return all(each.span != doubt.span for each in doubts_on_bounds(trace))

        asked = [doubt] * (number < _MOST_ASKED)
        yield doubt._replace(safe_if=_first_that_holds(study, scenario, asked, is_inside))


def _first_that_holds(
    study: Study, scenario: Scenario, doubts: Sequence[Doubt], is_enough: Callable[[Trace], bool]
) -> str | None:
    candidates = dict.fromkeys(_candidates(study.trace(scenario), doubts))
    for condition in islice(candidates, _MOST_CANDIDATES):
        if study.is_spent or not _can_be_stated(study, scenario, condition):
            continue
        narrower = replace(scenario, assumptions=(condition,))
        trace = study.trace(narrower)
        if is_enough(trace) and study.findings(narrower).verdict == "proved":
            if not Solver(trace).is_contradictory():
                return condition
    return None


def _can_be_stated(study: Study, scenario: Scenario, condition: str) -> bool:
    """Not if it speaks of what an `assume` line cannot name, such as a buffer's address."""
    try:
        return study.condition(scenario.build, condition) is not None
    except UsageError:
        return False


def _candidates(trace: Trace, doubts: Sequence[Doubt]) -> Iterator[str]:
    """Those that rule out least come first."""
    questions = [doubt.question for doubt in doubts if doubt.question][:_MOST_ASKED]
    inputs = list(map(Inputs, questions))
    roots = [root for each in inputs for root in (*each.places, *each.conditions)]
    terms = subterms([*roots, *trace.entry_tests] if questions else [])
    names = [t.data.name for t in terms if is_argument(t) and not t.kinds & MISSING]
    width, items = trace.launch.local_size[0], trace.launch.items
    found = (safe_condition(trace, question) for question in questions)
    bounds = list(dict.fromkeys(filter(None, found)))
    multiples = [f"{name} % {width} == 0" for name in names if width > 1]
    signs = [f"{bound.split()[0]} >= 0" for bound in bounds if "<=" in bound]
    yield from (each for each in bounds if ">=" in each)
    yield from multiples[:2]
    yield from (each for each in bounds if int(each.split()[-1]) >= width)
    for conditions in bounds, multiples, [*dict.fromkeys(signs), *bounds]:
        yield from [" && ".join(conditions)] * (
            len(conditions) > 1 and not _are_narrow(conditions, width)
        )
    yield from (f"{name} == {value}" for name in names[:2] for value in (items, 2 * items))
    yield from bounds


def _are_narrow(conditions: Sequence[str], width: int) -> bool:
    """Whether they leave an argument only a few small values, which few hosts pass."""
    return any("<=" in each and int(each.split()[-1]) < width for each in conditions)
