"""The checks of `graft doctor`."""

from typing import NamedTuple

OK, WARNING, PROBLEM = "ok", "warning", "problem"


class Finding(NamedTuple):
    status: str
    subject: str
    detail: str
    fix: str = ""
