"""Verdicts on random kernels, held against Oclgrind.

No kernel that races or diverges there is proved, and each reported fault shows there when the
kernel is launched with its witness. `LDSLINT_GENERATED=5000 pytest -s` runs more and counts them.
"""

import os
import random
import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby

import pytest
from judges import buffer, needs_oclgrind, simulate
from random_kernels import HELPERS, random_kernel

import ldslint

pytestmark = needs_oclgrind

COUNT = int(os.environ.get("LDSLINT_GENERATED", "200"))
BATCH = 50
JUDGED = ["missing-barrier", "data-race", "wrong-fence", "lockstep-assumption", "divergent-barrier"]
# One work-group stands for each launch, and is told which group of that launch it is.
PRELUDE = "#define get_group_id(dimension) ((size_t)in[-1])\n" + HELPERS


@dataclass
class Launch:
    n: int = 0
    m: int = 0
    group: int = 0
    data: dict[int, int] = field(default_factory=dict)
    finding: object = None  # whose witness it is


def trial_launches(kernel):
    generator, items = random.Random(kernel.name), kernel.items
    counts = [0, 1, 2, 3, 4, items - 1, items + 5, generator.randint(-3, 14)]
    return [
        Launch(
            n,
            generator.choice([0, 1, 2, 3, 3, 5, 11, -1]),
            generator.choice([0, 0, 1, 2]),
            {at: generator.choice([0, 1, 1, 2, 3, 11, -1, at]) for at in range(items)},
        )
        for n in counts
    ]


def witness_launch(finding):
    values = finding.details["values"]
    loaded = {re.fullmatch(r"in\[(\d+)\]", name): value for name, value in values.items()}
    data = {int(found[1]) // 4: value for found, value in loaded.items() if found}
    return Launch(values.get("n", 0), values.get("m", 0), values.get("group0", 0), data, finding)


def faults_by_launch(runs):
    """Runs (kernel, launch) pairs of one shape in one process, and gives each one's faults."""
    items = runs[0][0].items
    source, first_rows = PRELUDE, {}
    for kernel, _ in runs:
        if kernel not in first_rows:
            first_rows[kernel] = source.count("\n")
            source += kernel.text
    data, calls = [], []
    for number, (kernel, launch) in enumerate(runs):
        data.append(launch.group)
        arguments = f"out + {number * items}, in + {len(data)}, {launch.n}, {launch.m}"
        calls.append(f"if (get_global_id(2) == {number}) {kernel.name}({arguments});\n")
        data += [launch.data.get(at, 0) for at in range(items)]
    # Oclgrind gives a kernel the local variables of all kernels whose names start with its own.
    source += f"kernel void k(global uint *out, global const int *in) {{\n{''.join(calls)}}}\n"
    buffers = [buffer([0] * len(runs) * items, "uint"), buffer(data)]
    shape, groups = runs[0][0].local_size, (1, 1, len(runs))
    simulation = simulate(source, "k", shape, buffers, groups=groups, most=10**7)
    assert not [c.text for c in simulation.complaints if c.kind == "invalid"]
    faults = [set() for _ in runs]
    for fault in simulation.faults:
        number = fault.group[2]
        shift, shared = first_rows[runs[number][0]], PRELUDE.count("\n")
        rows = {row - 1 if row <= shared else row - shift + shared - 1 for row in fault.rows}
        faults[number].add((fault.kind, frozenset(rows)))
    return faults


def reproduces(finding, faults):
    """Oclgrind keeps one earlier access to a byte, so a race need share only one row."""
    if any(kind == "divergence" for kind, _ in faults):
        return True  # what follows a divergent barrier is undefined
    places = [finding.place, *(related.place for related in finding.related)]
    rows = {place.location.row for place in places}
    return finding.code != "divergent-barrier" and any(rows & seen for _, seen in faults)


def judge(kernels):
    """Counts of what happened, and (kernel, complaint) for each thing that ldslint got wrong."""
    counts, wrong, runs, verdicts = Counter(), [], [], {}
    for kernel in sorted(kernels, key=lambda kernel: kernel.local_size):
        select = [*JUDGED, "out-of-bounds", "syntax-error", "not-analyzed"]
        report = ldslint.check_source(
            HELPERS + kernel.text, local_size=kernel.local_size, select=select
        )
        wrong += [(kernel, f"failed: {error}") for error in report.errors]
        wrong += [
            (kernel, f"{d.code}: {d.message}") for d in report.diagnostics if d.code not in JUDGED
        ]
        verdicts[kernel] = report.kernels[0].races if report.kernels else "failed"
        launches = [witness_launch(d) for d in report.diagnostics if d.code in JUDGED]
        runs += [(kernel, launch) for launch in launches or trial_launches(kernel)]
    faulty = set()
    for _, alike in groupby(runs, key=lambda run: run[0].local_size):
        batch = list(alike)
        for (kernel, launch), faults in zip(batch, faults_by_launch(batch), strict=True):
            if finding := launch.finding:
                counts["findings"] += 1
                if not reproduces(finding, faults):
                    said = f"{finding.code} on row {finding.place.location.row}"
                    wrong.append((kernel, f"false alarm: {said}, {finding.details['values']}"))
            elif faults and kernel not in faulty:
                faulty.add(kernel)
                counts[f"{verdicts[kernel]} and faulty"] += 1
                if verdicts[kernel] == "proved":
                    wrong.append((kernel, f"wrongly proved: {faults} with {launch}"))
    return counts + Counter(verdicts.values()), wrong


@pytest.mark.parametrize("first", range(0, COUNT, BATCH))
def test_verdicts_agree_with_oclgrind(first):
    counts, wrong = judge(map(random_kernel, range(first, first + BATCH)))
    print(f"\nseeds from {first}: {dict(sorted(counts.items()))}")
    assert not wrong, "\n".join(f"{kernel.name}: {complaint}" for kernel, complaint in wrong)
    assert counts["proved"] >= BATCH // 5
    assert counts["found"] >= BATCH // 10
