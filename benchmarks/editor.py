"""The language server, from an edit to its diagnostics."""

import json
import re
import statistics
import subprocess
import time
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from benchmarks.figures import Figure, slowdown
from benchmarks.timing import LDSLINT, ROOT, Bench, Failure, Unavailable, clang_parse


def editor(bench: Bench) -> Iterator[Figure]:
    if find_spec("pygls") is None:
        raise Unavailable("the `lsp` extra is not installed")
    if bench.counts_cpu:
        raise Unavailable("latency is not CPU time")
    samples = sorted((ROOT / "samples").glob("*.cl"))
    parses = [usage.seconds for usage in bench.compare(*map(clang_parse, samples))]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen((*LDSLINT, "server"), cwd=bench.folder, **pipes) as server:
        _send(server, "initialize", {"processId": None, "capabilities": {}}, id=1)
        _send(server, "initialized", {})
        waits = [_latency(server, sample, bench.repeats) for sample in samples]
        _send(server, "shutdown", None, id=2)
        _send(server, "exit", None)
        server.communicate()
    work = f"edit to diagnostics, median of {len(samples)} files / clang"
    yield slowdown(work, statistics.median(waits), statistics.median(parses), 1)


def _latency(server: subprocess.Popen, path: Path, edits: int) -> float:
    uri, text = path.as_uri(), path.read_text()
    opened = {"uri": uri, "languageId": "opencl", "version": 0, "text": text}
    _send(server, "textDocument/didOpen", {"textDocument": opened})
    _await_diagnostics(server, uri, 0)
    waits = []
    for version in range(1, edits + 1):
        change = {
            "textDocument": {"uri": uri, "version": version},
            "contentChanges": [{"text": f"#define EDIT {version}\n{text}"}],
        }
        start = time.perf_counter()
        _send(server, "textDocument/didChange", change)
        _await_diagnostics(server, uri, version)
        waits.append(time.perf_counter() - start)
    return statistics.median(waits)


def _send(server: subprocess.Popen, method: str, params: Any, **request: int) -> None:
    body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **request}).encode()
    server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    server.stdin.flush()


def _await_diagnostics(server: subprocess.Popen, uri: str, version: int) -> None:
    while header := b"".join(iter(lambda: server.stdout.readline().rstrip(), b"")):
        length = int(re.search(rb"Content-Length: (\d+)", header)[1])
        params = json.loads(server.stdout.read(length)).get("params", {})
        if (params.get("uri"), params.get("version")) == (uri, version):
            return
    raise Failure("the server ended")
