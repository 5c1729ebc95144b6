"""Repeats steps until a kernel's races are gone, and offers them as one fix."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from ldslint import ir
from ldslint.analysis.results import FileAnalysis, KernelAnalysis
from ldslint.base.diagnostics import Diagnostic
from ldslint.base.patch import Patch
from ldslint.base.prose import series
from ldslint.base.source import Span
from ldslint.engine.trace import Access, Sync, Trace
from ldslint.faults.concrete.search import is_worth_telling
from ldslint.faults.fault import EARLY_RETURN, RACE, SPOIL_PROOF, Fault, Witness
from ldslint.fixes.candidate import Candidate
from ldslint.fixes.races.reliance import may_diverge, meets_other_builds
from ldslint.fixes.races.scruples import WRONG_INDEX, scruple_about
from ldslint.fixes.races.stage import Stage
from ldslint.fixes.races.steps import Incurable, Kind, accesses_of, next_step
from ldslint.fixes.remedy import Remedy
from ldslint.fixes.trial import Outcome, Trials
from ldslint.fixes.validation import Refused
from ldslint.languages.cfamily.edits.writing import removal
from ldslint.languages.cfamily.tokens import extent_of
from ldslint.rules.causes import Cause, causes_of
from ldslint.runner.record import Collision, Run

_MOST_STEPS = 24
_MOST_ATTEMPTS = 5
_MOST_PRUNED = 6
_WORDS: dict[Kind, tuple[str, str]] = {
    "store": (
        "store a vector's part through a scalar pointer",
        "store {} vector parts through scalar pointers",
    ),
    "flag": ("make the barrier order local memory", "make {} barriers order local memory"),
    "global flag": ("make the barrier order global memory", "make {} barriers order global memory"),
    "fence": ("turn the fence into a barrier", "turn {} fences into barriers"),
    "statement": ("split a statement", "split {} statements"),
    "branch": ("split a branch", "split branches"),
    "barrier": ("add a barrier", "add {} barriers"),
}

# The two statements of a race, in the original text.
_Ends = tuple[Span, Span]
_Goal = tuple[Diagnostic, list[_Ends]]


@dataclass(repr=False)
class _Progress:
    stage: Stage
    patch: Patch = field(default_factory=Patch)
    deeds: Counter[Kind] = field(default_factory=Counter)
    treated: frozenset[Span] = frozenset()  # the statements of the races that a step took on
    is_unsafe: bool = False

    @property
    def races(self) -> list[Fault]:
        return [race for cause in _causes(self.stage.kernel) for race in _members(cause)]

    @property
    def suspects(self) -> list[Fault]:
        """Pairs among the treated statements that have neither a witness nor a proof."""
        suspects = []
        for doubt in self.stage.kernel.findings.doubts:
            match doubt.events:
                case Access() as a, Access() as b:
                    race = Fault(RACE, self.stage.trace, b, Witness(()), a)
                    if all(
                        any(_meet(end, span) for span in self.treated) for end in self.ends(race)
                    ):
                        suspects.append(replace(race, is_self_race=a.shares_statement(b)))
        return suspects

    @property
    def is_in_helper(self) -> bool:
        return any(len(sync.stack) > 1 for sync in self.new_syncs(self.stage.trace))

    def new_syncs(self, trace: Trace) -> Iterator[Sync]:
        for sync in trace.syncs:
            name = extent_of(sync.node).tokens[0].spelling
            if self.patch.origin(name).text != name.text:
                yield sync

    def ends(self, race: Fault) -> _Ends:
        first, second = (self.patch.origin(_span_of(a.stack[-1])) for a in accesses_of(race))
        return first, second


def race_remedies(
    diagnostics: Sequence[Diagnostic],
    analysis: FileAnalysis,
    kernel: KernelAnalysis,
    trials: Trials,
) -> Iterator[Remedy]:
    """One remedy for all of a kernel's races, so that they can share barriers."""
    shown = {diagnostic.family: diagnostic for diagnostic in diagnostics}
    if not trials.can_afford(analysis, kernel):
        return
    start = _Progress(Stage(analysis, kernel))
    goals: list[_Goal] = []
    spared: list[_Ends] = []  # silenced, or beyond repair
    for cause in _causes(kernel):
        ends = [start.ends(race) for race in _members(cause)]
        diagnostic = shown.get(cause.family)
        if diagnostic and not any(race.loses_update for race in cause.members):
            goals.append((diagnostic, ends))
        else:
            spared += ends
    kept = [
        ends
        for cause in _causes(kernel)
        if cause.family in shown
        for ends in map(start.ends, _members(cause))
    ]
    favours_helpers = True
    for _ in range(_MOST_ATTEMPTS):
        progress = _Progress(Stage(analysis, kernel, favours_helpers=favours_helpers))
        try:
            if not (goals and _advance(progress, spared, trials)):
                return
            further = _without_doubts(progress, spared, trials)
            remedy = further and _remedy(further, goals, kept, start.stage, trials)
            if remedy := remedy or _remedy(progress, goals, kept, start.stage, trials):
                yield remedy
                return
            # Another kernel may call the helper with part of its group.
            if not (favours_helpers and progress.is_in_helper):
                return
            favours_helpers = False
        except Incurable as failure:
            stuck = [progress.ends(race) for race in failure.races]
            spared += stuck + [e for _, ends in goals if _any_match(ends, stuck) for e in ends]
            goals = [goal for goal in goals if not _any_match(goal[1], stuck)]


def _without_doubts(
    progress: _Progress, spared: Sequence[_Ends], trials: Trials
) -> _Progress | None:
    """The fix, carried on until its statements are proved. None if they are, or cannot be."""
    if not progress.suspects:
        return None
    further = replace(progress, deeds=progress.deeds.copy())
    try:
        return further if _advance(further, spared, trials, is_thorough=True) else None
    except Incurable:
        return None


def _advance(
    progress: _Progress, spared: Sequence[_Ends], trials: Trials, *, is_thorough: bool = False
) -> bool:
    """Whether only the spared races are left. Raises `Incurable`."""
    barrier_steps = 0
    for _ in range(_MOST_STEPS):
        stage = progress.stage
        races = [race for race in progress.races if not _any_match([progress.ends(race)], spared)]
        races = races or (progress.suspects if is_thorough else [])
        if not races:
            if barrier_steps > 1 and not progress.deeds["fence"] and _is_proved(stage):
                _prune(progress, trials)
            return bool(progress.deeds)
        progress.treated = progress.treated.union(*map(progress.ends, races))
        step = next_step(stage, races)
        patch = Patch(step.edits)
        following = stage.after(patch, trials)
        if following is None:
            return False
        progress.stage, progress.patch = following, progress.patch.then(patch)
        progress.deeds.update(step.deeds)
        progress.is_unsafe |= stage.is_unsafe
        barrier_steps += "barrier" in step.deeds
    return False


def _prune(progress: _Progress, trials: Trials) -> None:
    """One race can hide another, whose barrier then makes an earlier one needless."""
    for number in reversed(range(min(progress.deeds["barrier"], _MOST_PRUNED))):
        stage = progress.stage
        added = [sync.stack[-1] for sync in progress.new_syncs(stage.trace)]
        for statement in [*dict.fromkeys(added)][number : number + 1]:
            patch = Patch([removal(extent_of(statement))])
            following = stage.after(patch, trials)
            if following and _is_proved(following):
                progress.stage, progress.patch = following, progress.patch.then(patch)
                progress.deeds["barrier"] -= 1


def _is_proved(stage: Stage) -> bool:
    faults = stage.kernel.findings.faults
    return stage.kernel.verdict == "proved" and all(each.kind == EARLY_RETURN for each in faults)


def _remedy(
    progress: _Progress,
    goals: Sequence[_Goal],
    shown: Sequence[_Ends],
    start: Stage,
    trials: Trials,
) -> Remedy | None:
    """`shown` are the races that the user sees."""
    left = [progress.ends(race) for race in progress.races]
    cured = [(diagnostic, ends) for diagnostic, ends in goals if not _any_match(ends, left)]
    outcome = trials.concluded(Outcome(progress.patch, start.analysis, progress.stage.analysis))
    if not cured or outcome is None or (pairs := trials.harmless(outcome)) is None:
        return None

    def scruple(run: Run) -> str | None:
        ordered = [race for race in run.races if not _any_match([_ends_in_run(race)], left)]
        adds_order = progress.deeds.keys() & {"barrier", "fence"}
        return (
            scruple_about([r for r in ordered if is_worth_telling(r, run)], run)
            if adds_order
            else None
        )

    try:
        validation = trials.validation(outcome, pairs, scruple)
    except Refused:
        return None
    after = progress.stage.kernel
    others = any(
        f.kind in SPOIL_PROOF and not _is_between_accesses(f) for f in after.findings.faults
    )
    is_vouched_for = after.verdict == "proved" or others or _any_match(left, shown)
    is_unsafe = progress.is_unsafe or not is_vouched_for or _may_not_carry_over(start, progress)
    advice = WRONG_INDEX if validation.objection == WRONG_INDEX else ""
    edits = tuple(progress.patch.changes)
    candidate = Candidate(
        _message(progress.deeds), edits, advice, is_unsafe=is_unsafe, validation=validation
    )
    return Remedy(candidate, tuple(diagnostic for diagnostic, _ in cured))


def _ends_in_run(race: Collision) -> _Ends:
    return _span_of(race.earlier.stack[-1]), _span_of(race.later.stack[-1])


def _span_of(statement: ir.Stmt) -> Span:
    return (statement.test if isinstance(statement, ir.If) else statement).extent.span


def _may_not_carry_over(start: Stage, progress: _Progress) -> bool:
    deeds = set(+progress.deeds)
    if deeds <= {"flag", "global flag"}:
        return False  # a barrier that orders more does no harm anywhere
    if meets_other_builds(start, progress.patch):
        return True
    adds_order = bool(deeds & {"barrier", "fence"})
    return adds_order and may_diverge(progress.stage, start.census, progress.new_syncs)


def _message(deeds: Counter[Kind]) -> str:
    return series([_WORDS[k][deeds[k] > 1].format(deeds[k]) for k in _WORDS if deeds[k]], "and")


def _causes(kernel: KernelAnalysis) -> list[Cause]:
    return [
        cause for cause in causes_of(kernel.findings.faults) if _is_between_accesses(cause.fault)
    ]


def _members(cause: Cause) -> list[Fault]:
    return list(filter(_is_between_accesses, cause.members))


def _is_between_accesses(fault: Fault) -> bool:
    return (
        fault.kind == RACE and isinstance(fault.event, Access) and isinstance(fault.other, Access)
    )


def _meet(a: Span, b: Span) -> bool:
    return a.source.name == b.source.name and a.start <= b.end and b.start <= a.end


def _any_match(some: Iterable[_Ends], others: Sequence[_Ends]) -> bool:
    return any(
        (_meet(a, c) and _meet(b, d)) or (_meet(a, d) and _meet(b, c))
        for a, b in some
        for c, d in others
    )
