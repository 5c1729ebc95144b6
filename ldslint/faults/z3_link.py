"""Hands questions to z3, and remembers the answers.

One link serves all the scenarios of a kernel and the trials of its fixes, which ask much the same.
It is not shared further, so that no kernel's result depends on what was checked before it.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from ldslint.base.interrupts import stop_if_interrupted

# What a question costs, in the time of an engine's step.
STEPS_PER_QUESTION, _STEPS_PER_LINE, _EFFORT_PER_STEP = 150, 2, 16


class Answer(NamedTuple):
    holds: bool | None  # None if z3 gave up
    effort: int
    values: dict[str, int]


class Z3Link:
    def __init__(self, memory: "_Memory | None" = None) -> None:
        self.work = 0
        self._memory = memory or _Memory()

    def continued(self) -> "Z3Link":
        """For the kernel after an edit. It has the same answers, and counts its own work."""
        return Z3Link(self._memory)

    def ask(
        self, lines: Sequence[str], wanted: Sequence[str], effort: int, *, is_linear: bool
    ) -> Answer:
        """Whether the lines of SMT-LIB can hold, and if so with which values of `wanted`."""
        shown = (f"(declare-const w{n} Int)(assert (= w{n} {t}))" for n, t in enumerate(wanted))
        key = "\n".join([*lines, *shown]), effort
        self.work += _STEPS_PER_LINE * len(lines)
        answers = self._memory.answers
        if key not in answers:
            answers[key] = answer = self._memory.asked(*key, wanted, is_linear=is_linear)
            self.work += STEPS_PER_QUESTION + answer.effort // _EFFORT_PER_STEP
        return answers[key]


class _Memory:
    def __init__(self) -> None:
        self.answers: dict[tuple[str, int], Answer] = {}
        self._effort = 0  # that z3 has counted so far

    @cached_property
    def _context(self) -> Any:
        import z3

        return z3.Context()

    def asked(self, text: str, effort: int, wanted: Sequence[str], *, is_linear: bool) -> Answer:
        import z3

        solver = z3.SimpleSolver(ctx=self._context)
        options = {
            "rlimit": effort,
            # The newer arithmetic solver can run for long without counting its effort.
            "arith.solver": 2 if is_linear else 6,
            "arith.enable_hnf": False,
            # z3 would catch Ctrl-C itself, and pass it off as a question that is too hard.
            "ctrl_c": False,
        }
        solver.set(**options)
        solver.from_string(text)
        result = solver.check()
        stop_if_interrupted()
        before, self._effort = self._effort, solver.statistics().get_key_value("rlimit count")
        if result != z3.sat:
            return Answer(False if result == z3.unsat else None, self._effort - before, {})
        model, integer = solver.model(), z3.IntSort(self._context)
        values = {
            each: model.eval(z3.Const(f"w{n}", integer), True).as_long()
            for n, each in enumerate(wanted)
        }
        return Answer(True, self._effort - before, values)
