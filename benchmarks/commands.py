"""`ldslint check` beside a compiler, a simulator, a preprocessor and Python's own start-up."""

import re
import shlex
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import cycle, islice
from pathlib import Path

from benchmarks.figures import Figure, slowdown, speedup
from benchmarks.timing import (
    CHECK,
    COLD_CHECK,
    IMPORT_LINE,
    ROOT,
    Bench,
    Command,
    Failure,
    Unavailable,
    clang_parse,
    program,
)
from ldslint.app.batch.run import available_cores

CASES = sorted((ROOT / "tests/kernels/cases").glob("*.cl"))
MATMUL = ROOT / "samples/matmul_fixed.cl"

_STATED_SIZE = re.compile(r"// ldslint: local-size=.*")
_CONCISE = "--output-format", "concise"
_SIDE = 256
_MATRIX = f"<size={4 * _SIDE * _SIDE} float fill=1>"
_LAUNCH = f"{_SIDE} {_SIDE} 1", "16 16 1", *[_MATRIX] * 3, f"<size=4 int> {_SIDE}"


def cases(bench: Bench) -> Iterator[Figure]:
    bare = [bench.write(case.name, _STATED_SIZE.sub("", case.read_text())) for case in CASES]
    checks = {
        f"{len(CASES)} files with fixes / clang parsing each": bare,
        "  findings only (concise)": [*_CONCISE, *bare],
        "  sizes stated, with fixes": CASES,
        "  sizes stated, findings only": [*_CONCISE, *CASES],
    }
    commands: list[Command] = [(*COLD_CHECK, *arguments) for arguments in checks.values()]
    usages = bench.compare(*commands, *map(clang_parse, bare))
    parsing = sum(usage.seconds for usage in usages[len(checks) :])
    for title, usage in zip(checks, usages, strict=False):
        yield slowdown(title, usage.seconds, parsing, 1)


def simulator(bench: Bench) -> Iterator[Figure]:
    oclgrind = program("oclgrind-kernel"), "--data-races"
    script = bench.write("matmul.sim", "\n".join([MATMUL.name, "matmul", *_LAUNCH, ""]))
    bench.write(MATMUL.name, MATMUL.read_text())
    ours, whole, quick = bench.compare(
        (*COLD_CHECK, MATMUL), (*oclgrind, script), (*oclgrind, "--quick", script)
    )
    yield speedup("matrix product / Oclgrind", ours.seconds, whole.seconds, 100)
    yield speedup("  / Oclgrind --quick", ours.seconds, quick.seconds, 1)


def startup(bench: Bench) -> Iterator[Figure]:
    imports, clean, matmul, racy, conflicting = bench.compare(
        IMPORT_LINE,
        *(
            (*COLD_CHECK, ROOT / "samples" / name)
            for name in ("reduction_fixed.cl", MATMUL.name, "reduction.cl", "transpose.cl")
        ),
    )
    yield slowdown("a small clean file / the import line", clean.seconds, imports.seconds, 2)
    yield slowdown("  with a race, and its fix", racy.seconds, imports.seconds, 2)
    yield slowdown("  with a conflict, and its fix", conflicting.seconds, imports.seconds, 4.5)
    yield slowdown("  the matrix product", matmul.seconds, imports.seconds, 5)
    yield Figure("  the matrix product's memory", matmul.megabytes, "MB", 150)


def cache(bench: Bench) -> Iterator[Figure]:
    command = *CHECK, "--cache-dir", "cache", copies_of_cases(bench, 100)
    bench.run(command)
    ours, imports = bench.compare(command, IMPORT_LINE)
    yield slowdown("100 cached files / the import line", ours.seconds, imports.seconds, 1)


def large_file(bench: Bench) -> Iterator[Figure]:
    if bench.large_file is None:
        raise Unavailable("name a file with --large-file")
    if find_spec("pcpp") is None:
        raise Unavailable("pcpp is not installed")
    options = *shlex.split(bench.large_options), f"-I{bench.large_file.parent}", bench.large_file
    # pcpp knows no OpenCL, and without this macro a portable source would take other branches.
    pcpp = sys.executable, "-c", "import pcpp; pcpp.main()", "-D__OPENCL_VERSION__=120"
    ours, theirs = bench.compare((*COLD_CHECK, *options), (*pcpp, *options))
    yield speedup("a large file / pcpp preprocessing it", ours.seconds, theirs.seconds, 3)
    yield Figure("  its memory", ours.megabytes, "MB", 1000)


def cores(bench: Bench) -> Iterator[Figure]:
    if available_cores() < 2:
        raise Unavailable("there is only one core")
    if bench.counts_cpu:
        raise Unavailable("a second core saves no CPU time")
    check = *CHECK, "--no-cache", copies_of_cases(bench, 300)
    one, two = bench.compare((*check, "--jobs", "1"), (*check, "--jobs", "2"))
    if one.output != two.output:
        raise Failure("the output depends on --jobs")
    yield speedup("300 files on two cores / on one, same output", two.seconds, one.seconds, 1.7)


def copies_of_cases(bench: Bench, count: int) -> Path:
    """A folder with so many files, no two alike. Folders of any size have the same mix."""
    for number, case in enumerate(islice(cycle(CASES[::2][:30]), count)):
        path = bench.write(f"{count}/{number}.cl", f"{case.read_text()}// copy {number}\n")
    return path.parent
