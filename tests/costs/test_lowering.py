"""Which instructions a source access becomes."""

import json
import re
from collections import Counter

import pytest
from support.hardware import amd_assembly, explained, kernel
from support.judges import needs_clang

from ldslint.app.languages import analyzer_for, language_of
from ldslint.base.settings import Settings
from ldslint.base.source import SourceFile
from ldslint.costs.lowering import lower

TYPES = """
typedef struct { float x, y, z; } triple;
typedef struct __attribute__((aligned(16))) { float x, y, z, w; } quad;
"""
WHOLE = ["uchar", "ushort", "float", "uchar4", "float2", "double", "float3", "float4", "float8"]
ACCESSES = [
    *((name, "g[0] = a[i];") for name in [*WHOLE, "triple", "quad"]),
    *((name, "a[i] = g[0];") for name in [*WHOLE, "triple", "quad"]),
    *(("float4", f"g[0].{part} = a[i].{part};") for part in ("x", "lo", "hi", "even")),
    ("float8", "g[0].lo = a[i].hi;"),
    ("float4", "a[i].y = i;"),
    ("int4", "a[i].y++;"),
    ("float4", "float4 v = g[0]; a[i].lo = v.hi; a[i].hi = v.lo;"),
    ("float", "g[0] = a[4 * i] + a[4 * i + 1] + a[4 * i + 2] + a[4 * i + 3];"),
    ("float", "*(__global float4 *)g = ((__local float4 *)a)[i];"),
]
INSTRUCTION = re.compile(r"ds_(read|load|write|store)(2|_2addr)?(?:st64|_stride64)?_[bui](\d+)")


def emitted(assembly):
    """A paired instruction meets the banks as two."""
    found = Counter()
    for name, paired, bits in INSTRUCTION.findall(assembly):
        found["load" if name in ("read", "load") else "store", int(bits) // 8] += 2 if paired else 1
    return found


@needs_clang
@pytest.mark.parametrize("processor", ["tahiti", "gfx900", "gfx942", "gfx1100"])
def test_amd_widths_against_clang(processor):
    source = TYPES + "".join(
        f"__kernel void k{n}(__global {name} *g, __local {name} *a, int i) {{ {statement} }}\n"
        for n, (name, statement) in enumerate(ACCESSES)
    )
    bodies = amd_assembly(source, processor).split("s_endpgm")
    analysis = analyzer_for(language_of("a.cl")).analyze(
        SourceFile("a.cl", source), Settings(targets=(processor,), are_targets_stated=True)
    )
    ours = {
        access: Counter((each.op, each.width) for each in lower(k.trace, k.targets[0]))
        for access, k in zip(ACCESSES, analysis.kernels, strict=True)
    }
    assert ours == dict(zip(ACCESSES, map(emitted, bodies), strict=False))


FOUR = "a[4 * lid] + a[4 * lid + 1] + a[4 * lid + 2] + a[4 * lid + 3]"
BARRIER = "barrier(CLK_LOCAL_MEM_FENCE);"


@pytest.mark.parametrize(
    ("target", "body", "instructions", "degree"),
    [
        ("sm_90", f"g[lid] = {FOUR};", 1, 1),
        ("gcn", f"g[lid] = {FOUR};", 4, 4),
        ("sm_90", f"g[lid] = {FOUR.replace('a[', 'a[1 + ')};", 3, 4),
        ("sm_90", f"g[lid] = {FOUR.replace('a[', 'a[n + ')};", 4, 4),
        ("sm_90", f"g[lid] = {FOUR.replace('a[', 'host[')};", 4, 4),
        ("sm_90", f"volatile __local int *v = a; g[lid] = {FOUR.replace('a[', 'v[')};", 4, 4),
        ("sm_90", "int4 v = vload4(lid, a); g[lid] = v.x + v.y + v.z + v.w;", 1, 1),
        ("gcn", "int4 v = vload4(lid, a); g[lid] = v.x + v.y + v.z + v.w;", 4, 4),
        ("sm_90", "a[2 * lid] += 1; a[2 * lid + 1] += 1;", 2, 1),
        ("sm_90", f"a[2 * lid] = 1; {BARRIER} a[2 * lid + 1] = 1;", 2, 2),
        ("sm_90", "g[lid] = a[lid]; if (lid < 9) g[lid + 99] = a[lid];", 1, 1),
        ("sm_90", "if (lid < 9) g[lid] = a[lid]; g[lid + 99] = a[lid];", 2, 1),
        ("sm_90", "g[lid] = a[lid]; a[n] = 0; g[lid + 99] = a[lid];", 3, 1),
        ("sm_90", "for (int i = 0; i < 256; i++) g[lid] += a[lid * 260 + i];", 64, 1),
        ("sm_90", "for (int i = 0; i < n; i++) g[lid] += a[lid * 260 + i];", None, 1),
        ("gcn", "for (int i = 0; i < 256; i++) g[lid] += a[lid * 260 + i];", 256, 4),
        ("gcn", "g[lid] = q[lid].x + q[lid].w;", 1, 1),
        ("gcn1", "g[lid] = q[lid].x + q[lid].w;", 2, 4),
        ("gcn", "q[lid].x = 1; q[lid].y = n; q[lid].z = 3; q[lid].w = 4;", 1, 1),
        ("gcn", "q[lid].lo = n;", 2, 1),
        ("gcn", "q[lid].x = n;", 1, 4),
        ("sm_90", "q[lid].x = n;", 2, 1),
    ],
)
def test_what_compilers_merge_and_drop(cli, target, body, instructions, degree):
    arrays = "__local int a[9000]; __local int4 q[32];"
    source = kernel(f"{arrays} {body}", "32", "int n, __local int *host")
    sites = explained(cli, source, "--target", target)["k"]
    counts = [site["instructions"] for site in sites]
    assert (None if None in counts else sum(counts)) == instructions
    assert max(site["degree"] for site in sites) == degree


@pytest.mark.parametrize(
    ("use", "rounds", "loads"),
    [
        ("sum += x;", 16, 1),
        ('asm volatile("mad.lo.s32 %0, %1, %1, %0;" : "+r"(sum) : "r"(x));', 16, 4),
        ('asm volatile("mad.lo.s32 %0, %1, %1, %0;" : "+r"(sum) : "r"(x));', 4003, 1001),
    ],
)
def test_a_load_stays_in_a_loop_with_assembly(cli, write, use, rounds, loads):
    source = f"""__global__ void k(int *out, int n) {{
        __shared__ int s[32];
        int sum = 0;
        for (int t = 0; t < n; t++) {{ int x = s[threadIdx.x]; {use} }}
        out[threadIdx.x] = sum;
    }}"""
    options = "--local-size", "32", "--arg", f"n={rounds}", "--output-format", "json"
    (explained_kernel,) = json.loads(cli("explain", write("k.cu", source), *options).stdout)[
        "kernels"
    ]
    assert [site["instructions"] for site in explained_kernel["sites"]] == [loads]
