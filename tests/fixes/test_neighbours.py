"""A layout leaves every other local object as aligned as it was, in any build."""

import pytest

CUDA = """
{above}
__global__ void k(float *o, int fast) {{
    __shared__ float s[{rows}][32];
    __shared__ float w[256];
    int x = threadIdx.x, y = threadIdx.y;
    for (int r = y; r < {rows}; r += 8) s[r][x] = o[r * 32 + x];
    w[y * 32 + x] = o[x];
    __syncthreads();
    float sum = w[0];
{use}
    o[2048 + y * 32 + x] = (s[x][y] + s[x + 1][y]) * w[x] + sum;
}}
"""
OPENCL = (
    CUDA.replace("__global__ void k(", "kernel void k(global ")
    .replace("__shared__", "local")
    .replace("threadIdx.x", "get_local_id(0)")
    .replace("threadIdx.y", "get_local_id(1)")
    .replace("__syncthreads()", "barrier(CLK_LOCAL_MEM_FENCE)")
)
WMMA = """nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 16, 16, 16, float> c;
nvcuda::wmma::load_matrix_sync(c, w, 16, nvcuda::wmma::mem_row_major);"""
HELPER = "__device__ float f() { __shared__ float v[4]; return ((float4 *)v)->x; }"


def inactive(text):
    return f"#ifdef FAST\n{text}\n#endif"


@pytest.fixture
def finding(check, write):
    def run(name, use, above="", rows=35):
        source = (CUDA if name.endswith(".cu") else OPENCL).format(above=above, use=use, rows=rows)
        options = "--select", "bank-conflict", "--local-size", "32,8", "--target", "sm_90"
        found = check(write(name, source), *options).json()["diagnostics"]
        return next(each for each in found if each["details"]["array"] == "s")

    return run


@pytest.mark.parametrize(
    ("name", "use", "above"),
    [
        ("k.cu", inactive("sum = ((float4 *)w)[x].x;"), ""),
        ("k.cu", "if (0) sum = ((float4 *)w)[x].x;", ""),
        ("k.cu", inactive("sum = reinterpret_cast<float4 &>(w[4 * x]).x;"), ""),
        ("k.cu", inactive("float &r = w[4 * x]; sum = ((float4 *)&r)->x;"), ""),
        ("k.cu", inactive("sum = f(w[0]);"), "__device__ float f(float &r);"),
        ("k.cu", inactive("sum = f();"), HELPER),
        ("k.cu", inactive("__shared__ float v[4]; sum = ((float4 *)v)->x;"), ""),
        ("k.cu", WMMA, "#include <mma.h>"),
        ("k.cl", inactive("sum = ((local float4 *)w)[x].x;"), ""),
        ("k.cl", "if (0) sum = (*(local float4 *)&w[4 * x]).x;", ""),
        ("k.cl", inactive("sum = WIDE.x;"), "#define WIDE ((local float4 *)w)[x]"),
        ("k.cl", inactive("sum = WIDE(w[0]).x;"), "#define WIDE(e) (*(local float4 *)&e)"),
        ("k.cl", inactive("local float v[4]; sum = ((local float4 *)v)->x;"), ""),
    ],
)
def test_a_neighbour_that_may_be_read_widely_is_not_moved(finding, name, use, above):
    found = finding(name, use, above, rows=34 if use == WMMA else 35)
    assert found["help"].startswith("swizzle") and "adds no bytes" in found["help"]


@pytest.mark.parametrize("name", ["k.cu", "k.cl"])
def test_a_neighbour_that_is_only_indexed_allows_any_padding(finding, name):
    assert "to 33 elements" in finding(name, inactive("sum += fmax(w[x], w[x + 1]);"))["help"]


@pytest.mark.parametrize(
    ("above", "is_open"),
    [("#define ROWS 40", False), ("#ifndef ROWS\n#define ROWS 40\n#endif", True)],
)
def test_a_padding_that_suits_only_this_size_is_unsafe(finding, above, is_open):
    # The pointer that walks rules out a swizzle.
    use = "local float *p = s[y]; p++; sum = *p + ((local float4 *)w)[x].x;"
    found = finding("k.cl", use, above, rows="ROWS")
    assert "to 33 elements" in found["help"] and ("misalign" in found["help"]) == is_open
    assert found["fix"]["applicability"] == ("unsafe" if is_open else "safe")


@pytest.mark.parametrize(
    ("name", "use"),
    [
        ("k.cl", "if (0) sum = ((local float4 *)s[y])[x % 8].x;"),
        ("k.cu", "if (0) sum = ((float4 *)s[y])[x % 8].x;"),
        ("k.cu", inactive("sum = reinterpret_cast<float4 &>(s[y][4]).x;")),
    ],
)
def test_its_own_rows_stay_aligned_for_code_that_is_not_run(finding, name, use):
    found = finding(name, use, rows=40)
    assert found["fix"] is None or "to 33 elements" not in found["fix"]["message"]
