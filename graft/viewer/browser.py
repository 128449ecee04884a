"""Opening a page in the user's browser."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

_PATIENCE_SECONDS = 2
_OPEN = "import sys, webbrowser; sys.exit(not webbrowser.open(sys.argv[1]))"


def open_in_browser(address: str, warn: Callable[[str], None]) -> None:
    """In a process of its own, because a browser may write to our output or never return."""
    url = address if address.startswith("http://") else Path(address).as_uri()
    nowhere = subprocess.DEVNULL
    opener = subprocess.Popen(
        [sys.executable, "-I", "-c", _OPEN, url],
        stdin=nowhere,
        stdout=nowhere,
        stderr=nowhere,
        start_new_session=True,
    )
    try:
        if opener.wait(_PATIENCE_SECONDS):
            warn(f"warning: found no browser; open {url} yourself, or set BROWSER")
    except subprocess.TimeoutExpired:
        pass
