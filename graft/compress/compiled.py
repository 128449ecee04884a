"""go test, cargo and Maven."""

import re

from graft.compress.digest import Digest, Line, Window
from graft.compress.general import Reader

_MOST_RUNNING_TESTS = 2_000


class Go(Reader):
    """With -v a test's output comes before its verdict, and parallel tests take turns."""

    signature = r"=== RUN  |--- (FAIL|PASS): |(ok  |FAIL|\?   )\t\S"

    def __init__(self, digest: Digest) -> None:
        super().__init__(digest)
        self._running: dict[str, Window] = {}
        self._speaker = ""

    def read(self, line: Line) -> None:
        text = line.text
        if turn := re.match(r"=== (?:RUN|CONT|NAME|PAUSE) +(\S*)", text):
            self._speaker, self.in_failure = turn[1], False
        elif verdict := re.search(r"--- (FAIL|PASS|SKIP): (\S+)", text):
            output = self._running.pop(verdict[2], ())
            self._speaker = ""
            if verdict[1] == "FAIL":
                self.fail(line)
                self.digest.take_context()
                for said in output:
                    self.digest.cause(said)
            else:
                self.passed()
        elif re.match(r"(ok  |\?   )\t|PASS$", text):
            self._running.clear()
            self._speaker = ""
            self.passed()
            if text.startswith("ok"):
                self.summarise(line)
        elif re.match(r"FAIL\b|panic: |fatal error: |\S+\.go:\d+:\d+: ", text):
            self.fail(line, explained=not text.startswith("FAIL"))
            self.digest.take_context()
            self.finish()
        elif self._speaker and len(self._running) < _MOST_RUNNING_TESTS:
            self._running.setdefault(self._speaker, Window(1_500, 700)).add(line)
        elif self.in_failure and re.match(r" +\S+\.go:\d+: ", text):
            self.digest.cause(line)
        else:
            self.otherwise(line)

    def finish(self) -> None:
        for output in self._running.values():
            for line in output:
                self.digest.cause(line)
        self._running.clear()
        self._speaker = ""


class Cargo(Reader):
    signature = (
        r" +(Compiling|Checking) \S+ v\d| +Finished .*target\(s\)|running \d+ tests?$"
        r"|error\[E\d+\]: "
    )
    _CHATTER = re.compile(
        r" +(Compiling|Checking|Downloading|Downloaded|Updating|Locking|Adding|Fresh|Blocking) \S"
        r"|running \d+ tests?$|test .* \.\.\. (ok|ignored(, .*)?)$| +(PASS|SKIP) \[|\.+( \d+/\d+)?$"
        r"|test result: ok\. 0 passed"
    )
    _VERDICT = re.compile(r"error: (could not compile|(doc)?test failed|\d+ targets? failed)")

    _in_warning = False

    def read(self, line: Line) -> None:
        text = line.text
        if self._in_warning and re.match(r"[\s\d]|note: |help: |\.\.\.", text):
            if "--> " in text:
                self.digest.warning(line)
            return
        self._in_warning = False
        if self._CHATTER.match(text):
            self.passed()
        elif re.match(r"test result: | +(Finished|Summary) ", text):
            self.summarise(line)
        elif re.match(r"error(\[\w+\])?: |---- .* ----$| +(FAIL|TIMEOUT|SIG\w+) \[", text):
            if text.startswith("----"):
                self.digest.take_context()
            self.fail(line, explained=not self._VERDICT.match(text))
        elif re.match(r"test .*FAILED$|\S+ --- FAILED$", text):
            self.fail(line, explained=False)
            self.digest.take_context()
        elif text.startswith("warning: "):
            self._in_warning, self.in_failure = True, False
            self.digest.warning(line)
        elif re.match(r" +(Running|Doc-tests) |note: .*RUST_BACKTRACE|stack backtrace:$", text):
            pass
        elif self.in_failure and re.match(r" +(--> |left: |right: )", text):
            self.digest.cause(line)
        else:
            self.otherwise(line)


class Maven(Reader):
    signature = r"\[INFO\] (Scanning for projects|--- \S+:\S+ )"
    _ADVICE = re.compile(
        r"\[ERROR\]($| (To see the full stack|Re-run Maven|For more information about"
        r"|\[Help \d+\]|-> \[Help|Please refer to dump|See dump files))"
    )

    def read(self, line: Line) -> None:
        text = line.text
        if self._ADVICE.match(text) or re.match(r"Download(ing|ed) from |Progress \(", text):
            self.in_failure = False
        elif re.match(r"\[(ERROR|FATAL)\] |.*<<< (FAILURE|ERROR)!", text):
            self.fail(line)
        elif re.match(r"\[INFO\] Tests run: .*Time elapsed", text):
            self.passed()
        elif re.match(r"(\[\w+\] )?(Tests run: |BUILD |Total time|.* \.+ (FAILURE|SKIPPED))", text):
            self.summarise(line)
        elif re.match(r"\[WARN(ING)?\]", text):
            self.in_failure = False
            self.digest.warning(line)
        elif re.match(r"\[(INFO|DEBUG)\]", text):
            self.in_failure = False
            # Plugins relay other programs' output at this level.
            if re.search(r"\b(ERROR|FAIL(ED|URE)?)\b|\berror\b[: ]|\w(Error|Exception): ", text):
                self.digest.alarm(line)
        else:
            self.otherwise(line)
