"""The part of `callers` that resolution cannot give: mentions, and the files that were skipped."""

from collections.abc import Collection, Iterable, Mapping

from graft.application.templates import is_template
from graft.index.context import Context
from graft.index.mentions.search import EXCLUDED, IMPORT, find_mentions, names_of_file, respellings
from graft.index.view import View
from graft.model.command import Row, file_row
from graft.model.facts import FILE
from graft.model.graph import Edge, Node, Site
from graft.model.roles import VENDORED
from graft.model.text_files import DATA, DOCUMENT, MIGRATION, TRANSLATION
from graft.render.text import count, place

_SKIPPED_IN_JSON, _SKIPPED_IN_TEXT = 20, 3
_PLACES = {
    DOCUMENT: "documents",
    TRANSLATION: "translations",
    MIGRATION: "migrations",
    DATA: "data files",
    VENDORED: "vendored code",
    EXCLUDED: "excluded files",
    IMPORT: "imports",
}


def mention_fields(
    context: Context,
    nodes: list[Node],
    listed: Collection[tuple[str, int]],
    most: int,
    with_background: bool,
) -> Row:
    """`listed` is the path and line of every caller and unresolved use."""
    view = context.view
    files = {node.path for node in nodes if node.index == FILE}
    # A file's users have one row each, which stands for all of their lines.
    is_code = not all(is_template(view, path) for path in files)
    shown = files.union(path for path, _ in listed) if is_code else files
    found = find_mentions(
        view,
        [name for node in nodes for name in _names(view, node)],
        nodes,
        listed,
        most,
        with_background,
        lambda path: context.in_scope(path) and path not in shown,
    )
    is_empty = nodes and not (listed or found.rows or found.omitted)
    searched = {**view.sources.invalid_manifests(), **view.skipped()} if is_empty else {}
    searched = {path: why for path, why in searched.items() if context.in_scope(path)}
    return {
        "mentions": [mention.row() for mention in found.rows],
        "mentions_omitted": found.omitted,
        "mentions_background": found.background,
        "mentions_unread_files": found.unread,
        **skipped_fields(found.unsearched, searched),
    }


def skipped_fields(unsearched: Mapping[str, str], searched: Mapping[str, str]) -> Row:
    """From the reasons, by path, of skipped files whose text was not read and was."""
    rows = [file_row(path, reason=why, searched=False) for path, why in unsearched.items()]
    rows += [
        file_row(path, reason=why, searched=True)
        for path, why in searched.items()
        if path not in unsearched
    ]
    return {"skipped": rows[:_SKIPPED_IN_JSON], "skipped_omitted": len(rows[_SKIPPED_IN_JSON:])}


def mention_counts(context: Context, node: Node, listed: Collection[tuple[str, int]]) -> Row:
    """For an answer that lists a symbol's callers only in passing."""
    found = mention_fields(context, [node], listed, 1, False)
    return {
        "mentions": len(found["mentions"]) + found["mentions_omitted"],
        "skipped": len(found["skipped"]) + found["skipped_omitted"],
    }


def lines_of(uses: Iterable[Edge | Site]) -> set[tuple[str, int]]:
    return {(use.source.path, use.line) for use in uses}


def _names(view: View, node: Node) -> list[str]:
    if node.index == FILE:
        return names_of_file(node.path)
    outline = view.outline(node.path)
    symbol = outline[node.index]
    if symbol.short == "default":  # An export without a name is known by its file.
        return names_of_file(node.path)
    is_built = symbol.kind == "constructor" and symbol.parent != FILE
    types = [outline[symbol.parent].short] if is_built else []
    return [*types, symbol.short, *respellings(view, node)]


def mention_lines(result: Row, most: int | None) -> list[str]:
    rows, background = result["mentions"], result["mentions_background"]
    total = len(rows) + result["mentions_omitted"]
    if not total:
        return []
    at_least = "at least " * bool(result["mentions_unread_files"])
    lines = [f"mentions ({at_least}{count(total, 'other line')} with the name):"]
    lines += [f"  {place(row)}  {row['text']}" for row in rows[:most]]
    rest = total - len(rows[:most]) - sum(background.values())
    parts = [f"{rest:,} more"] * bool(rest)
    parts += [f"{number:,} in {_PLACES[kind]}" for kind, number in background.items()]
    if result["mentions_unread_files"]:
        parts.append(f"{count(result['mentions_unread_files'], 'file')} not read")
    return lines + [f"  … {', '.join(parts)}; raise --limit"] * bool(parts)


def skipped_lines(result: Row) -> list[str]:
    rows = result["skipped"]
    lines = [
        f"{'not analysed' if row['searched'] else 'not searched'}: {row['path']} {row['reason']}"
        for row in rows[:_SKIPPED_IN_TEXT]
    ]
    more = len(rows) + result["skipped_omitted"] - len(lines)
    return lines + [f"… {count(more, 'more skipped file')}; graft status lists them"] * bool(more)
