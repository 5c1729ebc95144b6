"""Times kernels on an OpenCL device, before and after `ldslint check --fix`."""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyopencl as cl

ROOT = Path(__file__).resolve().parents[2]
CASES = "tests/kernels/cases"
WARM_UP, TIMED = 3, 21


class Buffer(NamedTuple):
    """Random values from 0 to 255."""

    element: str
    count: int


class Launch(NamedTuple):
    title: str
    path: str
    local_size: tuple[int, ...]
    groups: tuple[int, ...]
    arguments: list[Buffer | int | cl.LocalMemory]


def launches(side: int) -> list[Launch]:
    cells = side * side
    reals, words = Buffer("f4", cells), Buffer("u4", cells)
    tiles, small_tiles = (side // 32,) * 2, (side // 16,) * 2

    def histogram(per_item: int) -> Launch:
        title = f"histogram, {per_item} samples per work-item"
        groups = (cells // 4096,)
        count = 64 * groups[0] * per_item
        arguments = [Buffer("u1", count), count, Buffer("u4", 64)]
        return Launch(title, f"{CASES}/histogram-merge-rows.bad.cl", (64,), groups, arguments)

    return [
        Launch("transpose, 32x32", "samples/transpose.cl", (32, 8), tiles, [reals, reals, side]),
        Launch(
            "transpose, 16x16",
            f"{CASES}/transpose-square-tile.cl",
            (16, 16),
            small_tiles,
            [reals, reals, side],
        ),
        Launch("stencil", "benchmarks/gpu/stencil.cl", (32,), (cells // 4096,), [reals, 16]),
        Launch(
            "scan", f"{CASES}/scan-skew-macro-precedence.bad.cl", (256,), (cells // 512,), [words]
        ),
        histogram(16),
        histogram(1024),
        Launch("slabs", "samples/slabs.cl", (8,), (cells // 8192,), [words]),
        Launch(
            "counters",
            "samples/counters.cl",
            (16,),
            (cells // 8192,),
            [words, words, 5, cl.LocalMemory(32768)],
        ),
    ]


def fixed_source(launch: Launch, target: str) -> str:
    size = ",".join(map(str, launch.local_size))
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copy(ROOT / launch.path, folder)
        options = (
            "--fix",
            "--unsafe-fixes",
            "--isolated",
            "--no-cache",
            "--target",
            target,
            "--local-size",
            size,
        )
        done = subprocess.run(
            [sys.executable, "-m", "ldslint", "check", copy, *options],
            capture_output=True,
            text=True,
        )
        if done.returncode > 1:
            sys.exit(done.stderr)
        return Path(copy).read_text()


def measure(queue: cl.CommandQueue, source: str, launch: Launch) -> tuple[float, list[bytes]]:
    """The median time in microseconds, and the buffers after the first run."""
    (kernel,) = cl.Program(queue.context, source).build().all_kernels()
    random, flags = np.random.default_rng(0), cl.mem_flags.COPY_HOST_PTR
    arguments, buffers = [], []
    for argument in launch.arguments:
        if isinstance(argument, Buffer):
            values = random.integers(0, 256, argument.count, np.uint8).astype(argument.element)
            argument = cl.Buffer(queue.context, flags, hostbuf=values)
            buffers.append((values, argument))
        arguments.append(np.int32(argument) if isinstance(argument, int) else argument)
    size = [items * count for items, count in zip(launch.local_size, launch.groups, strict=True)]

    def run() -> float:
        event = kernel(queue, size, launch.local_size, *arguments)
        event.wait()
        return (event.profile.end - event.profile.start) / 1000

    run()
    for values, buffer in buffers:
        cl.enqueue_copy(queue, values, buffer)
    times = [run() for _ in range(WARM_UP + TIMED)][WARM_UP:]
    return statistics.median(times), [values.tobytes() for values, _ in buffers]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--platform", required=True, help="part of its name, such as NVIDIA")
    parser.add_argument("--target", required=True, help="ldslint's name for the device")
    parser.add_argument("--side", type=int, default=8192, help="of the matrix; sets all sizes")
    options = parser.parse_args()
    if options.side < 128 or options.side % 128:
        parser.error("--side must be a positive multiple of 128")
    platforms = {platform.name: platform for platform in cl.get_platforms()}
    name = next((name for name in platforms if options.platform in name), None)
    if name is None:
        parser.error(f"no platform matches; there are: {', '.join(platforms)}")
    device = platforms[name].get_devices()[0]
    profiling = cl.command_queue_properties.PROFILING_ENABLE
    queue = cl.CommandQueue(cl.Context([device]), properties=profiling)
    print(f"{device.name}, {device.version}, driver {device.driver_version}\n")
    print("| Kernel | Before (us) | After (us) | Speed-up |\n|---|---:|---:|---:|")
    for launch in launches(options.side):
        original, fixed = (ROOT / launch.path).read_text(), fixed_source(launch, options.target)
        if fixed == original:
            print(f"| {launch.title} | | no fix | |")
            continue
        before, expected = measure(queue, original, launch)
        after, results = measure(queue, fixed, launch)
        if results != expected:
            sys.exit(f"{launch.title}: the fix changed the output")
        print(f"| {launch.title} | {before:.0f} | {after:.0f} | {before / after:.2f} |")


if __name__ == "__main__":
    main()
