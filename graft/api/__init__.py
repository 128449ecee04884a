"""The public Python API: the names in `__all__`, and the types in `graft.api.results`.

from graft.api import Graft

for row in Graft("path/to/repo").callers("Cart.total")["callers"]:
    print(row["path"], row["line"])
"""

from typing import TYPE_CHECKING, Any

from graft.model.errors import GraftError, NotFound

if TYPE_CHECKING:
    from graft.api.repository import Graft

__all__ = ["Graft", "GraftError", "NotFound"]


def __getattr__(name: str) -> Any:
    # Every command line imports this package, and none needs the class.
    if name == "Graft":
        from graft.api.repository import Graft

        return Graft
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
