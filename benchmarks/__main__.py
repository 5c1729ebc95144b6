"""Prints how fast ldslint is, each ratio beside its target. Exits with 1 if a command failed."""

import argparse
import compileall
import sys
import tempfile
from pathlib import Path

import ldslint
from benchmarks.commands import cache, cases, cores, large_file, simulator, startup
from benchmarks.editor import editor
from benchmarks.scaling import scaling
from benchmarks.timing import Bench, Failure, Unavailable

BENCHMARKS = {
    benchmark.__name__.replace("_", "-"): benchmark
    for benchmark in (cases, simulator, startup, cache, editor, large_file, scaling, cores)
}


def main() -> int:
    options = _options()
    # An installed package has its byte code; a checkout may not, under PYTHONDONTWRITEBYTECODE.
    compileall.compile_dir(Path(ldslint.__file__).parent, quiet=1)
    large = options.large_file and options.large_file.resolve()
    status = 0
    for name in options.only or BENCHMARKS:
        with tempfile.TemporaryDirectory() as folder:
            bench = Bench(Path(folder), options.repeats, options.cpu, large, options.large_options)
            try:
                for figure in BENCHMARKS[name](bench):
                    print(f"{name:<11}{figure}", flush=True)
            except Unavailable as reason:
                print(f"{name:<11}skipped: {reason}", flush=True)
            except Failure as reason:
                print(f"{name:<11}FAILED: {reason}", flush=True)
                status = 1
    return status


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", action="append", choices=BENCHMARKS, help="may be repeated")
    parser.add_argument("--repeats", type=int, default=5, metavar="N", help="default: 5")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, for a busy machine")
    parser.add_argument("--large-file", type=Path, metavar="PATH", help="a large OpenCL file")
    parser.add_argument(
        "--large-options", default="", metavar="TEXT", help="its -D, -U and -I, with absolute paths"
    )
    options = parser.parse_args()
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    return options


if __name__ == "__main__":
    sys.exit(main())
