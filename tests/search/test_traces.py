"""A pasted stack trace leads to its innermost frame that is in the repository."""

import pytest

PYTHON = """Traceback (most recent call last):
  File "/srv/venv/lib/python3.12/site-packages/app/outer.py", line 2, in start
    step()
  File "C:\\venv\\Lib\\site-packages\\app\\inner.py", line 90, in step
    loads()
  File "/usr/lib/python3.12/json/decoder.py", line 3, in decode
ValueError: bad start"""
PYTEST = "src/app/outer.py:2: in start\n    step()\nsrc/app/inner.py:2: in step\nE  bad start"
COLOURED = PYTEST.replace("src/", "\x1b[1;31msrc/").replace(".py", ".py\x1b[0m")
NODE = """TypeError: bad start
    at parse (node:internal/util:1:2)
    at Worker.step (/srv/web/inner.ts:3:9)
    at async start (file:///srv/web/outer.ts:1:5)"""
BROWSER = (
    "TypeError: bad start\nstep@http://localhost:5173/web/inner.ts?t=17:3:9\nstart@web/outer.ts:1:5"
)
JAVA = """Exception in thread "main" java.lang.IllegalStateException: bad start
\tat java.base/java.util.Objects.requireNonNull(Objects.java:233)
\tat app//org.shop.Inner$Worker.step(Inner.java:77)
\tat org.shop.Outer.start(Outer.java:2)"""
GO = """panic: bad start

goroutine 1 [running]:
example.com/x/pkg.(*Worker).step(0xc000012345)
\t/home/dev/x/pkg/inner.go:41 +0x1d
example.com/x/pkg.start()
\t/home/dev/x/pkg/outer.go:2 +0x25"""
R = """Error in check(x) : bad start
3: stop("bad start") at inner.R#40
2: step(x) at outer.R#2
1: start()"""
RLANG = """Error in `step()`:
! bad start
Backtrace:
 1. └─app::start() at app/R/outer.R:5:1
 2.   └─app:::step(x) at app/R/outer.R:2:3
 3.     └─rlang::abort(message) at app/R/inner.R:3:3"""
FILES = {
    "R/outer.R": 'start <- function() {\n  step("bad start")\n}\n\nstart()\n',
    "R/inner.R": "other <- function() 1\nstep <- function(x) {\n  fail(x)\n}\n",
    "src/app/outer.py": "def start():\n    raise ValueError('bad start')\n",
    "src/app/inner.py": "def other(): ...\ndef step(): ...\n",
    "src/other/inner.py": "def step(): ...\n",
    "web/outer.ts": "export function start() { throw new TypeError('bad start') }\n",
    "web/inner.ts": "export class Worker {\n  other() {}\n  step() {}\n}\n",
    "src/main/java/org/shop/Outer.java": "class Outer {\n void start() { bad(); } }\n",
    "src/main/java/org/shop/Inner.java": "class Inner { class Worker {\n void step() {} } }\n",
    "src/main/java/org/else/Inner.java": "class Inner { class Worker {\n void step() {} } }\n",
    "pkg/outer.go": 'package pkg\nfunc start() { panic("bad start") }\n',
    "pkg/inner.go": "package pkg\ntype Worker struct{}\nfunc (w *Worker) step() {}\n",
}


@pytest.mark.parametrize(
    ("trace", "path", "name"),
    [
        (PYTHON, "src/app/inner.py", "step"),
        (PYTEST, "src/app/inner.py", "step"),
        (COLOURED, "src/app/inner.py", "step"),
        (NODE, "web/inner.ts", "Worker.step"),
        (BROWSER, "web/inner.ts", "Worker.step"),
        (JAVA, "src/main/java/org/shop/Inner.java", "Inner.Worker.step"),
        (GO, "pkg/inner.go", "Worker.step"),
        (R, "R/inner.R", "step"),
        (RLANG, "R/inner.R", "step"),
        ("web/inner.ts(2,3): error TS2322: bad start", "web/inner.ts", "Worker.other"),
        ("https://example.invalid/o/r/blob/main/web/inner.ts#L3", "web/inner.ts", "Worker.step"),
    ],
    ids=[
        *("python", "pytest", "coloured", "node", "browser", "java", "go", "r", "rlang"),
        *("compiler", "link"),
    ],
)
def test_the_innermost_frame_comes_first(folder, trace, path, name):
    result = folder.create(FILES).ask("ask", text=trace)
    assert (result["hits"][0]["path"], result["hits"][0]["name"]) == (path, name)
    assert result["confident"]
