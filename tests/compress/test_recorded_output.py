"""output/ holds what real pytest, jest, vitest, go, cargo, tsc and Maven printed on small failing
projects. Only the folder names were changed."""

import random
import tracemalloc
from pathlib import Path

import pytest

from graft.compress.compressor import Compressor

OUTPUT = Path(__file__).parent / "output"
PYTEST = [
    "test_total", "assert 4 == 3", "test_shop.py:22", "KeyError: 'missing_key'",
    "test_fixed_already", "test_saved", "database is not running", "3 failed, 41 passed",
]  # fmt: skip
GO = [
    "undefined: missing", "--- FAIL: TestTotal/two_items", "total = 4, want 3",
    "--- FAIL: TestParallelBad", "till is short by 5", "panic: assignment to entry in nil map",
    "crash_test.go:7",
]  # fmt: skip
JEST = ["adds items", '"total": 4', "reads the price", "cart.test.js:4:72", "./no-such-module"]
TSC = ["'string' is not assignable", "'price.net' are incompatible", "Cannot find name 'missing'"]
# The recording -> what must be kept, and what must not.
CASES = {
    "pytest-quiet": (PYTEST, ["......", "loading row 30"]),
    "pytest-verbose": (PYTEST, ["PASSED", "test_error_free"]),
    "pytest-xdist": (PYTEST, ["PASSED", "test_error_free"]),
    "pytest-collect": (["bad/test_bad.py:1", "No module named 'no_such_module'"], ["rootdir"]),
    "pytest-crash": (["Fatal Python error", "line 8 in test_aborts"], ["PASSED", "_pytest/"]),
    "go": (GO, []),
    "go-verbose": (GO, ["TestErrorFree", "checking", "counted the till"]),
    "jest": ([*JEST, "2 failed, 37 passed"], ["handles error code", "node_modules"]),
    "vitest": ([*JEST, "nobody caught this", "2 failed | 38 passed"], ["handles error", "queue"]),
    "tsc": (TSC, ["lib.dom.d.ts", "lib.es2025.intl"]),
    "tsc-pretty": ([*TSC, "Found 3 errors"], ["\x1b"]),
    "cargo-build": (["E0308", "src/lib.rs:9:25", "E0425", "could not compile"], ["Compiling"]),
    "cargo-test": (
        ["InvalidDigit", "src/lib.rs:10:42", "left: 4", "total (line 1)", "30 passed; 2 failed"],
        ["error_free", "/rustc/"],
    ),
    "maven-compile": (["Bad.java:[1,44]", "method missing()", "BUILD FAILURE"], ["Help 1"]),
    "maven-test": (
        ["expected: <3> but was: <4>", "no price list", "disk is gone", "Tests run: 4"],
        ["loading row", "org.junit.jupiter.api"],
    ),
}


def compressed(data, status=1, step=1 << 16):
    compressor = Compressor()
    for start in range(0, len(data), step):
        compressor.feed(data[start : start + step])
    return "\n".join(compressor.finish(status))


def recorded(name):
    return (OUTPUT / f"{name}.txt").read_bytes()


@pytest.mark.parametrize("name", CASES)
def test_failures_stay_and_noise_goes(name):
    text = compressed(recorded(name))
    kept, dropped = CASES[name]
    assert [part for part in kept if part not in text] == []
    assert [part for part in dropped if part in text] == []


@pytest.mark.parametrize("name", CASES)
def test_chunks_and_line_ends_make_no_difference(name):
    data = recorded(name)
    assert compressed(data.replace(b"\n", b"\r\n"), step=7) == compressed(data)


@pytest.mark.parametrize("first", CASES)
def test_no_tool_hides_the_failures_of_the_next(first):
    for second, (kept, _) in CASES.items():
        text = compressed(recorded(first) + b"\n" + recorded(second))
        assert [part for part in kept + CASES[first][0] if part not in text] == [], second


def test_a_run_that_is_killed_before_its_report_still_names_its_failures():
    data = recorded("pytest-verbose")
    text = compressed(data[: data.index(b"==== ERRORS")].rpartition(b"\n")[0], status=137)
    assert "test_total FAILED" in text and "test_saved ERROR" in text


def test_each_of_a_thousand_failures_is_named():
    lines = [f"--- FAIL: TestCase{n} (0.00s)\n    a_test.go:{n}: wrong\n" for n in range(1000)]
    text = compressed("".join(lines).encode())
    assert all(f"TestCase{n} " in text for n in range(1000))
    assert "more message lines in the log" in text


@pytest.mark.parametrize(
    "trouble",
    [
        "main.c:3:1: expected ';' before '}'",
        "make: *** [Makefile:2: all] Error 2",
        "not ok 7 - totals add up",
        "ZeroDivisionError: division by zero",
        "progress 40%\rfatal: disk full\rprogress 41%",
        "x" * 5000 + " Segmentation fault " + "y" * 5000,
    ],
)
def test_an_unknown_tool_keeps_trouble_from_the_middle(trouble):
    noise = "".join(f"step {n} done\n" for n in range(500))
    text = compressed(f"{noise}{trouble}\n{noise}".encode())
    assert max(trouble.strip("xy").split("\r"), key=len) in text
    assert text.endswith("step 499 done") and len(text) < 1500


def test_memory_is_bounded_whatever_comes():
    compressor, noise = Compressor(), random.Random(1).randbytes(1 << 16)
    tracemalloc.start()
    for n in range(40):
        compressor.feed(f"FAIL\tpackage {n} {'x' * 500}\n".encode() * 200)
        compressor.feed(b"." * (1 << 16))
    compressor.feed(noise)
    held = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert held < 2 << 20
    assert "more failures in the log" in "\n".join(compressor.finish(1))
