"""Nests of loops: their work grows with their depth, and no faster, and they hide no race."""

import pytest
from support.runs import analyzed, local_races, run_of, untraced_accesses
from support.snippets import BARRIER

from ldslint.engine import loops

SIZE = 16, 1, 1
BODIES = {
    "quiet": (f"t[i] = d[SUM]; {BARRIER} s += t[15 - i]; {BARRIER}", "proved"),
    "no barrier": ("s += t[(i + SUM) & 15];", "proved"),
    "late store": (f"t[i] = s; {BARRIER} if (SUM > 4) s += t[15 - i];", "racy"),
    "late collision": (f"t[SUM > 4 ? i / 2 : i] = i; {BARRIER}", "racy"),
    "skipped barrier": (f"t[(i + SUM) & 15] = i; if (SUM < 4) {BARRIER}", "racy"),
}


def nest(depth, body, bound="n"):
    heads = "".join(f"for (int a{n} = 0; a{n} < {bound}; a{n}++)\n" for n in range(depth))
    body = body.replace("SUM", f"({' + '.join(f'a{n}' for n in range(depth))})")
    return f"""kernel void k(global int *d, int n) {{
        local int t[16];
        int i = get_local_id(0), s = 0;
        t[i] = 0; {BARRIER}
        {heads} {{ {body} }}
        d[4096 + i] = s;
    }}"""


@pytest.mark.parametrize("kind", ["quiet", "no barrier"])
def test_a_deep_nest_takes_few_steps(kind):
    shallow, deep = (analyzed(nest(depth, BODIES[kind][0]), SIZE) for depth in (6, 12))
    assert deep.verdict == shallow.verdict == "proved"
    assert deep.trace.steps < 8 * shallow.trace.steps


@pytest.mark.parametrize("bound", ["n", "9"])
@pytest.mark.parametrize("kind", BODIES)
def test_a_loop_that_is_run_as_before_hides_nothing(monkeypatch, kind, bound):
    monkeypatch.setattr(loops, "_SHORT_RUN", 0)
    monkeypatch.setattr(loops, "_MOST_UNROLLED", 4)
    body, expected = BODIES[kind]
    source = nest(3, body, bound)
    kernel = analyzed(source, SIZE)
    assert (kernel.verdict == "proved") == (expected == "proved")
    assert bool(local_races(run_of(source, SIZE, numbers={"n": 4}))) == (expected == "racy")
    run = kernel.study.runs(kernel.scenario)
    assert untraced_accesses(kernel.trace, run.run(run.inputs(4, {"n": 4}))) == []


def test_an_attempt_that_is_given_up_leaves_no_stored_value(monkeypatch):
    monkeypatch.setattr(loops, "_SHORT_RUN", 0)
    source = f"""kernel void k(global int *d) {{
        local int places[16], t[16];
        int i = get_local_id(0);
        for (int round = 0; round < 2; round++) {{
            places[i] = round ? 0 : i;
            {BARRIER}
            for (int j = 0; j < 100; j++) {{
                if (j == 0) t[places[i]] = i;
                places[i] = i;
                if (round) {BARRIER}
            }}
            {BARRIER}
        }}
        d[i] = t[i];
    }}"""
    assert local_races(run_of(source, SIZE))
    assert analyzed(source, SIZE).verdict != "proved"
