"""Measuring how work grows without a clock."""

import sys


def repeated(template, count):
    return "".join(template.replace("#", str(i)).replace("@", str(i + 1)) for i in range(count))


def lines_run(work):
    count = 0

    def trace(frame, event, arg):
        nonlocal count
        count += 1
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        work()
    finally:
        sys.settrace(before)
    return count
