"""Layout fixes: what they write, when they hold back, and that the output stays the same."""

import random
from itertools import product

import numpy as np
import pytest
from support.judges import clang, needs_clang
from support.markers import kernels_in
from support.paths import ROOT
from support.pocl import outputs

from ldslint.fixes.layout.layouts import ArrayShape, interleavings, layouts_of
from ldslint.ir.types import FLOAT, INTEGERS, REALS

ONLY_CONFLICTS = "--select", "bank-conflict", "--min-degree", "2"


@pytest.fixture
def fix(check, write):
    """The source after `--fix`, with the findings before and after."""

    def run(source, *options):
        path = write("k.cl", source)
        before = check(path, *ONLY_CONFLICTS, *options).json()["diagnostics"]
        outcome = check(path, "--fix", "--unsafe-fixes", *ONLY_CONFLICTS, *options)
        assert outcome.exit_code != 2, outcome.stderr
        return path.read_text(), before, outcome.json()["diagnostics"]

    return run


def assert_same_output(source, fixed, sizes):
    assert fixed != source
    clang(fixed, "-fsyntax-only")
    assert outputs(fixed, sizes) == outputs(source, sizes)


@pytest.mark.parametrize(
    ("element", "counts"),
    [
        *product((FLOAT, INTEGERS[1, True], REALS[8]), [(1000,), (512,), (16, 16), (3, 5, 24)]),
        (FLOAT, (7, 33)),
    ],
)
def test_every_layout_is_one_to_one_and_in_bounds(element, counts):
    shape = ArrayShape(element, counts)
    addresses = np.arange(0, shape.size, element.size)
    layouts = [*layouts_of(shape, {12, 16, 40}, 128), *interleavings(shape, {16, 40})]
    assert layouts
    for layout in layouts:
        moved = layout.move(addresses)
        assert len(set(moved.tolist())) == len(addresses), layout
        assert moved.min() >= 0 and moved.max() < shape.size + layout.added_bytes, layout


@needs_clang
@pytest.mark.parametrize(
    "kernel",
    [k for k in kernels_in("layout-fixes") if k.said("fixed") and k.path.suffix == ".cl"],
    ids=str,
)
def test_written_cases_gain_and_compute_the_same(fix, kernel):
    fixed, before, after = fix(kernel.source, *kernel.options)
    assert (
        len(after) < len(before) or after[0]["details"]["degree"] < before[0]["details"]["degree"]
    )
    assert_same_output(kernel.source, fixed, {"k": (32,)})


@needs_clang
@pytest.mark.parametrize(
    ("path", "size", "target"),
    [
        ("samples/transpose.cl", (32, 8), "gcn"),
        ("samples/slabs.cl", (8,), "gcn1"),
        ("samples/counters.cl", (16,), "gcn"),
        ("tests/kernels/cases/transpose-square-tile.cl", (16, 16), "gcn"),
        ("tests/kernels/cases/slab-per-item.cl", (8,), "gcn1"),
        ("tests/kernels/cases/padding-declared-not-used.bad.cl", (32, 8), "gcn"),
        ("tests/kernels/cases/scan-skew-macro-precedence.bad.cl", (256,), "gcn"),
        ("tests/kernels/cases/sixteen-byte-struct.bad.cl", (64,), "gcn"),
        ("tests/kernels/cases/histogram-merge-rows.bad.cl", (64,), "sm_90"),
        ("tests/kernels/cases/histogram-merge-rows.bad.cl", (64,), "gcn"),
    ],
)
def test_samples_compute_the_same(fix, path, size, target):
    source = (ROOT / path).read_text()
    options = "--target", target, "--local-size", ",".join(map(str, size))
    fixed, before, after = fix(source, *options)
    assert before and not after
    assert_same_output(source, fixed, {before[0]["kernel"]: size})


def generated_kernel(seed):
    """Fills a tile by rows and reads it by columns, in a random spelling."""
    choose = random.Random(seed).choice
    element = choose(["uint", "uint", "float", "ulong", "ushort", "uint2"])
    rows, width = choose([16, 32, 48]), choose([16, 24, 32, 64])
    name, pitch = f"k{seed}", choose([str(width), f"W{seed}"])
    flat = f"t[{rows} * {pitch}]"
    declared, at, helper = choose(
        [
            (f"t[{rows}][{pitch}]", "t[{y}][{x}]", ""),
            (f"t[2][{rows} / 2][{pitch}]", "t[({y}) % 2][({y}) / 2][{x}]", ""),
            (f"t[{rows}][{pitch}]", "(*(t[{y}] + ({x})))", ""),
            (flat, f"t[({{y}}) * {pitch} + {{x}}]", ""),
            (flat, f"t[{{x}} + {pitch} * ({{y}})]", ""),
            (flat, f"t[mad24({{y}}, {pitch}, {{x}})]", ""),
            (flat, f"(t + ({{y}}) * {pitch})[{{x}}]", ""),
            (flat, f"A{seed}({{y}}, {{x}})", f"#define A{seed}(r, c) t[(r) * {pitch} + (c)]"),
            (flat, f"t[A{seed}({{y}}, {{x}})]", f"#define A{seed}(r, c) (r) * {pitch} + c"),
            (f"t[{rows}][{pitch}]", f"A{seed}({{y}}, {{x}})", f"#define A{seed}(r, c) t[r][c]"),
            (
                flat,
                f"t[at{seed}({{y}}, {{x}})]",
                f"int at{seed}(int r, int c) {{ return r * {pitch} + c; }}",
            ),
        ]
    )
    row = choose([f"lid % {rows}", f"{rows} - 1 - lid % {rows}", f"(lid + i) % {rows}"])
    column = choose(["i", f"(i + lid / {rows}) % {pitch}", f"{pitch} - 1 - i"])
    suffix = ".y" if element == "uint2" else ""
    return f"""
#define W{seed} {width}
{helper}
kernel void {name}(global uint *out)
{{
    local {element} {declared};
    const int lid = get_local_id(0);
    for (int n = lid; n < {rows * width}; n += 64)
        {at.format(y=f"n / {pitch}", x=f"n % {pitch}")} = out[n];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (int i = 0; i < {pitch}; i++)
        out[i * 64 + lid] = {at.format(y=row, x=column)}{suffix};
}}
"""


@needs_clang
def test_generated_kernels_compute_the_same(fix):
    kernels = {f"k{seed}": generated_kernel(seed) for seed in range(16)}
    fixed = {name: fix(text, "--local-size", "64")[0] for name, text in kernels.items()}
    changed = [name for name in kernels if fixed[name] != kernels[name]]
    assert len(changed) >= 12
    # Each fix names its macro after the array, and all the arrays have one name.
    joined = "#undef T_INDEX\n".join(fixed.values())
    assert_same_output("".join(kernels.values()), joined, dict.fromkeys(changed, (64,)))


def test_a_stated_argument_does_not_keep_a_column_in_its_row(fix):
    body = "t[lid * 32 + 1] = out[lid]; barrier(CLK_LOCAL_MEM_FENCE); out[lid] = t[lid * 32 + n];"
    head = (
        "kernel void k(global int *out, int n) { local int t[33 * 32]; int lid = get_local_id(0);"
    )
    fixed, _, after = fix(f"{head}\n{body}\n}}\n", "--local-size", "32", "--arg", "n=1")
    assert not after
    assert "T_INDEX(lid * 32 + n)" in fixed


def test_explain_says_that_a_fix_is_unsafe(cli):
    source = (ROOT / "samples/transpose.cl").read_text().replace("ldslint:", "")
    assert "after the unsafe fix" in cli("explain", "--", "-:17", stdin=source).stdout


def test_a_pitch_that_the_host_chooses_keeps_the_rule_s_help(cli, write):
    body = "a[get_local_id(0) * pitch + get_local_id(1)] = 1;"
    path = write("k.cl", f"kernel void k(local int *a, int pitch) {{ {body} }}")
    assert "have the host see to it" in cli("check", path, "--local-size", "32,2").stdout


def test_explain_shows_the_line_after_the_fix(cli):
    text = cli("explain", "--", "-:17", stdin=(ROOT / "samples/transpose.cl").read_text()).stdout
    before, after = text.split("after the fix: pad the rows of `tile` to 33 elements")
    assert "32-way conflict" in before
    assert "9 | __local float tile[SIDE][SIDE + 1];" in after
    assert "go from 1056 to 64" in after
    assert "no conflict" in after and "132*lid0" in after
    assert max(map(len, text.splitlines())) <= 80


def test_explain_says_why_there_is_no_fix(cli):
    text = cli("explain", f"{ROOT / 'samples/planes.cl'}:15").stdout
    assert "no fix to apply" in text and "after the fix" not in text


@pytest.mark.parametrize("factor", [4, 32])
def test_a_pitch_that_the_host_chooses_is_padded_and_not_skewed(check, write, factor):
    source = """// ldslint: local-size=64
    kernel void k(global float *data, local float *rows, int n) {
        int i = get_local_id(0);
        for (int k = 0; k < n; k++) rows[i * (PITCH) + k] = data[i + k];
        barrier(CLK_LOCAL_MEM_FENCE);
        data[i] = rows[i * (PITCH)];
    }"""
    write("k.cl", source)
    found = check(f"-DPITCH={factor} * n", *ONLY_CONFLICTS).json()["diagnostics"]
    assert f"from `{factor}*n` to `{factor}*n + 1` elements" in found[0]["help"]
    assert found[0]["help"].endswith("leaves no conflict for any `n`")
    for n in 1, 6, 16:
        padded = check(f"-DPITCH={factor} * n + 1", "--arg", f"n={n}", *ONLY_CONFLICTS)
        assert padded.json()["diagnostics"] == []
