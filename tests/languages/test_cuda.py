"""How CUDA and HIP files are found and read, and what the other commands make of them."""

import json

import pytest
from support.paths import SAMPLES
from support.snippets import RACY

import ldslint
from ldslint.base import limits
from ldslint.languages.cuda import language
from ldslint.languages.cuda.worker import WORKER

FLIP = """
__global__ void flip(float *data) {
    __shared__ float s[64];
    s[threadIdx.x] = data[threadIdx.x];
    BETWEEN
    data[threadIdx.x] = s[63 - threadIdx.x];
}
"""
GOOD, BAD = (FLIP.replace("BETWEEN", text) for text in ("__syncthreads();", ""))
TILES = (SAMPLES / "tiles.hip").read_text()


@pytest.fixture
def report(check, write):
    def of(text, *options, name="k.cu"):
        return check(write(name, text), "--isolated", "--no-cache", *options).json()

    return of


def codes(report):
    return [each["code"] for each in report["diagnostics"]]


@pytest.mark.parametrize(
    "launch",
    [
        "flip<<<n, 48>>>(p);",
        "flip< < <n, 48> > >(p);",
        "dim3 block(48); flip<<<dim3(n), block, 0, 0>>>(p);",
        "constexpr int warp = 16; hipLaunchKernelGGL(flip, n, 3 * warp, 0, 0, p);",
        "void *all[] = {&p}; cudaLaunchKernel((void *)flip, n, dim3(48), all, 0, 0);",
    ],
)
def test_a_launch_gives_the_size(report, launch):
    (kernel,) = report(GOOD + f"void run(float *p, int n) {{ {launch} }}")["kernels"]
    assert (kernel["local_size"], kernel["local_size_from"]) == ([48, 1, 1], "launch")


def test_launch_bounds_bound_an_inferred_size(report):
    text = (
        "__global__ void __launch_bounds__(96) k(int *p) { __syncthreads(); p[threadIdx.x] = 0; }"
    )
    assert report(text)["kernels"][0]["local_size"] == [96, 1, 1]


def test_a_header_gets_its_instance_from_the_file_that_launches_it(check, write):
    write("flip.cuh", "template <int N>" + BAD.replace("64", "N").replace("63", "N - 1"))
    write("main.cu", '#include "flip.cuh"\nvoid run(float *p) { flip<128><<<1, 128>>>(p); }')
    found = check("flip.cuh", "--no-cache").json()
    assert [(k["instance"], k["local_size"][0]) for k in found["kernels"]] == [("128", 128)]
    assert codes(found) == ["missing-barrier"]


def test_a_guessed_instance_is_never_proved(report):
    found = report("template <class T>" + GOOD.replace("float", "T"))
    assert found["kernels"][0]["races"] == "undecided"
    assert codes(found) == ["assumption"]


@pytest.mark.parametrize(
    "statement",
    [
        "missing::store(s);",
        "data[threadIdx.x] = 1 1;",
        "Missing thing(s); thing.run();",
        "for (Missing m : data) s[0] = threadIdx.x;",
        "if (missing<3>::value) s[0] = threadIdx.x;",
        "s[missing(threadIdx.x).x] = threadIdx.x;",
        'asm volatile("red.shared.add.f32 [%0], 1.0;" :: "l"(s));',
    ],
)
def test_what_clang_drops_is_never_proved(report, statement):
    found = report(FLIP.replace("BETWEEN", f"__syncthreads(); {statement}"), "--local-size", "64")
    assert [kernel["races"] != "proved" for kernel in found["kernels"]] == [True]


def test_a_crash_of_clang_costs_one_file(report):
    report(GOOD.replace("flip", "first"))
    WORKER._process.kill()
    (found,) = report(GOOD.replace("flip", "other"))["diagnostics"]
    assert found["code"] == "not-analyzed"
    assert "clang crashed" in found["message"]
    assert report(GOOD.replace("flip", "third"))["kernels"][0]["races"] == "proved"


def test_compile_commands_give_macros_and_the_target(check, write, tmp_path):
    write("k.cu", FLIP.replace("s[63 - threadIdx.x]", "s[STEP * threadIdx.x % 64]"))
    command = "nvcc -DBETWEEN=__syncwarp(); -DSTEP=32 -arch=sm_75 -c k.cu"
    entry = {"directory": str(tmp_path), "file": "k.cu", "arguments": command.split()}
    write("compile_commands.json", json.dumps([entry]))
    found = check("k.cu", "--no-cache", "--local-size", "64", "--min-degree", "2").json()
    assert {(each["code"], each["target"]) for each in found["diagnostics"]} == {
        ("missing-barrier", None),
        ("bank-conflict", "sm_75"),
    }


def test_a_folder_holds_all_languages_unless_the_project_says_otherwise(check, write):
    for name, text in {"a.cl": RACY, "b.cu": BAD, "c.hip": BAD, "d.cpp": BAD}.items():
        write(name, text)
    found = [kernel["language"] for kernel in check("--no-cache").json()["kernels"]]
    assert found == ["opencl", "cuda", "hip", "cuda"]
    write("ldslint.toml", 'languages = ["hip"]')
    assert [k["filename"] for k in check("--no-cache").json()["kernels"]] == ["c.hip"]


def test_without_the_extra_only_a_named_file_is_an_error(check, write, monkeypatch):
    monkeypatch.setattr(language, "find_spec", lambda _: None)
    write("a.cl", RACY)
    write("b.cu", BAD)
    folder, named = check("--no-cache"), check("b.cu", "--no-cache")
    assert (folder.exit_code, named.exit_code) == (1, 2)
    assert folder.stderr.count("ldslint[cuda]") == 1


@pytest.mark.parametrize(
    "command",
    [["check"], ["explain"], ["occupancy"], ["tune", "--local-size", "32,32"]],
    ids=lambda command: command[0],
)
def test_commands_speak_of_threads(cli, write, command):
    outcome = cli(*command, write("tiles.hip", TILES), "--isolated")
    assert outcome.exit_code in (0, 1), outcome.stderr
    assert "transpose" in outcome.stdout
    assert "work-item" not in outcome.stdout
    assert "work-group" not in outcome.stdout


def test_a_template_is_padded(check, write):
    path = write("tiles.hip", TILES)
    assert check(path, "--isolated", "--no-cache", "--fix").exit_code == 0
    assert "tile[Side][Side + 1]" in path.read_text()


@pytest.mark.parametrize("name", ["k.cu", "untitled"])
def test_the_python_api_goes_by_the_name_or_else_by_the_text(name):
    result = ldslint.check_source(BAD, filename=name)
    assert [each.code for each in result.diagnostics] == ["missing-barrier"]


def test_a_bound_may_leave_one_row_of_threads(report):
    body = (
        "__shared__ int s[64]; s[32 * threadIdx.y + threadIdx.x] = 1; __syncthreads(); *p = s[0];"
    )
    (kernel,) = report(f"__global__ void __launch_bounds__(32) k(int *p) {{ {body} }}")["kernels"]
    assert kernel["races"] == "proved"


def test_a_scan_of_structs_is_understood(report):
    found = report("""
        #include <cub/cub.cuh>
        struct Pair { int flag; float sum; };
        struct Add { __device__ Pair operator()(Pair a, Pair b) { return {1, a.sum + b.sum}; } };
        __global__ void __launch_bounds__(64) k(float *p) {
            __shared__ cub::BlockScan<Pair, 64>::TempStorage storage;
            Pair own{1, p[threadIdx.x]}, total;
            cub::BlockScan<Pair, 64>(storage).InclusiveScan(own, total, Add());
            p[threadIdx.x] = total.sum;
        }""")
    assert found["kernels"][0]["races"] == "proved"


SIZED = "template <int N, class F>" + BAD.replace("64", "N").replace("63", "N - 1")
DISPATCH = """
template <int N, class F> void run(float *p, F f) {
    flip<N, F><<<1, N>>>(p);
    if constexpr (N < 40) run<N + 2>(p, f);
}
"""


@pytest.mark.parametrize("functor", ["1.0f", "[] { return 1; }"])
def test_a_sample_of_many_instances_is_checked(report, functor):
    found = report(f"{SIZED}{DISPATCH} void start(float *p) {{ run<2>(p, {functor}); }}")
    sizes = [kernel["local_size"][0] for kernel in found["kernels"]]
    assert sizes == [int(kernel["instance"].split(",")[0]) for kernel in found["kernels"]]
    assert (len(sizes), min(sizes), max(sizes) > 30) == (limits.INSTANCES, 2, True)
    (note,) = (each for each in found["diagnostics"] if each["code"] == "assumption")
    assert note["details"]["left_out"] == 20 - limits.INSTANCES


def test_much_work_ends_the_instances_of_a_template(report, monkeypatch):
    monkeypatch.setattr(limits, "INSTANCE_WORK", 1)
    found = report(f"{SIZED}{DISPATCH} void start(float *p) {{ run<36>(p, 1); }}")
    assert [kernel["instance"] for kernel in found["kernels"]] == ["36, int"]
    assert [each["details"].get("left_out") for each in found["diagnostics"]].count(2) == 1


@pytest.mark.parametrize(
    ("declarations", "index"),
    [
        ("__device__ int at(long i) { return i; } __device__ int at(unsigned) { return 0; }",
         "at(i)"),
        ("template <class> constexpr int n = 1; template <> constexpr int n<int> = 0;",
         "i * n<int>"),
        ("constexpr int n = 1; namespace in { constexpr int m = 2, n = 0; enum { step = n }; }",
         "i * in::step"),
        ("template <class> constexpr bool any() { return true; }"
         " __device__ int at(long i) { return i; }"
         " template <class T> __device__ std::enable_if_t<any<T>(), int> at(T) { return 0; }",
         "at(i)"),
        ("struct W { unsigned v; }; __device__ int operator+(W, int) { return 0; }", "W{i} + 1"),
        ("typedef struct { __device__ int unused() { return 1; } } Other; enum { A, B };", "A"),
    ],
)  # fmt: skip
def test_what_decides_a_meaning_is_not_left_out(report, declarations, index):
    body = f"__shared__ int s[64]; unsigned i = threadIdx.x; s[{index}] = i;"
    found = report(f"{declarations} __global__ void k() {{ {body} }}", "--local-size", "64")
    assert codes(found) == ["data-race"]


def test_a_named_header_with_kernels_brings_in_no_others(check, write):
    write("flip.cuh", GOOD)
    write("main.cu", '#include "flip.cuh"\n' + BAD.replace("flip", "other"))
    assert [k["name"] for k in check("flip.cuh", "--no-cache").json()["kernels"]] == ["flip"]
    assert codes(check("flip.cuh", "--no-cache", "--force-exclude").json()) == ["missing-barrier"]


def test_a_local_type_is_not_taken_for_its_namesake(report):
    found = report("""
        struct Config { static constexpr int step = 1; };
        template <class C> __global__ void k() {
            __shared__ int s[64];
            s[threadIdx.x * C::step] = threadIdx.x;
        }
        template <class C> void run() { k<C><<<1, 64>>>(); }
        int main() { struct Config { enum { step = 0 }; }; run<Config>(); }""")
    assert codes(found) == ["data-race"]


def test_a_launcher_that_is_only_handed_on_gives_its_instance(report):
    launcher = "template <int N> void run(float *p) { flip<N, int><<<1, N>>>(p); }"
    found = report(
        f"{SIZED}{launcher} void time(void (*)(float *)); void go() {{ time(run<96>); }}"
    )
    assert [(k["instance"], k["local_size"][0]) for k in found["kernels"]] == [("96, int", 96)]


def test_a_condition_names_no_pointer(report):
    body = "__shared__ int s[64]; int t = threadIdx.x; if (p) s[t * pitch] = p[t];"
    source = f"__global__ void k(int *p, int pitch) {{ {body} }}"
    found = report(source, "--local-size", "64", "--select", "unproved")
    assert found["diagnostics"][0]["message"].endswith("it is safe if pitch >= 1")


def test_a_launch_whose_status_is_checked_keeps_its_template(report):
    launch = "auto status = cudaLaunchKernel((void *)flip<N, int>, 1, N, 0, 0, 0);"
    found = report(f"{SIZED} template <int N> void run() {{ {launch} }} void go() {{ run<96>(); }}")
    assert [(k["instance"], k["local_size"][0]) for k in found["kernels"]] == [("96, int", 96)]


def test_a_site_that_several_instances_share_is_shown_once_at_its_worst(report):
    found = report("""
        template <int N> __global__ void k() { __shared__ int s[2048]; s[threadIdx.x * N] = 1; }
        void run() { k<4><<<1, 64>>>(); k<32><<<1, 64>>>(); k<8><<<1, 64>>>(); }""")
    assert [each["details"]["degree"] for each in found["diagnostics"]] == [32]
