"""`graft blast` as people run it: the query, which can also write its answer as a page."""

import os
from typing import Any

from graft.change.sides import sides
from graft.index.context import Context
from graft.model.command import Param
from graft.model.errors import GraftError
from graft.queries import blast


def run(context: Context, export_viz: str | None, title: str | None, **params: Any) -> Any:
    if export_viz is None:
        if title is not None:
            raise GraftError("--title names a page; add --export-viz DIR")
        return blast.run(context, **params)
    from graft.viewer.change import change_page
    from graft.viewer.page import write

    report = blast.run(context, **params)
    compared = sides(context, params["range"] or params["base"], params["staged"])
    path = write(
        os.path.join(context.cwd, export_viz), change_page(context, compared, report, title)
    )
    context.warn(f"wrote {path}")
    return {**report, "page": path}


COMMAND = blast.COMMAND._replace(
    run=run,
    params=(
        *blast.COMMAND.params,
        Param("export_viz", str, "Also write the change as a page, DIR/index.html.", metavar="DIR"),
        Param("title", str, "That page's title. Default: the repository's name.", metavar="TEXT"),
    ),
    examples=(*blast.COMMAND.examples, "graft blast origin/main --export-viz review"),
)
