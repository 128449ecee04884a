"""A plan as text."""

from typing import Any

_DONE = {"create": "created", "update": "updated", "delete": "deleted", "unchanged": "unchanged"}


def describe(result: dict[str, Any]) -> list[str]:
    """The lines for a result's `files`, `notes` and `dry_run`."""
    rows = result["files"]
    width = max((len(row["path"]) for row in rows), default=0)
    lines = []
    for row in rows:
        action = row["action"]
        verb = f"would {action}" if result["dry_run"] and action != "unchanged" else _DONE[action]
        lines.append(f"{verb:<12} {row['path']:<{width}}  {', '.join(row['parts'])}".rstrip())
    return [*lines, *([""] if lines and result["notes"] else []), *result["notes"]]
