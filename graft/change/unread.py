"""Skipped and badly parsed files in which a use of a changed name may be hidden."""

from graft.change.compare import ADDED, BODY, Difference, short_name
from graft.change.occurrences import UNPARSED, Occurrences
from graft.index.mentions.search import background_of
from graft.index.mentions.words import files_with
from graft.model.facts import FILE

_MOST_NAMES = 400


def unread_users(difference: Difference) -> dict[str, str]:
    """Each such file, and why it matters."""
    before, after = difference.before, difference.after
    names = {
        short_name(before, change.old): None
        for change in difference.changes
        if change.old and change.old.index != FILE and change.change not in (ADDED, BODY)
        if change.listed
    }
    occurrences, found = Occurrences(difference.after), {}
    for name in list(names)[:_MOST_NAMES]:
        for path in sorted(files_with(after, name)):
            if path in found or path not in after.files or background_of(after, path):
                continue
            if failure := after.failure(path):
                # A minified file is a library or a build's output, and holds every short word.
                if "minified" not in failure and occurrences.may_hold(path, name):
                    found[path] = f"{failure}, and may use {name}"
            elif after.has_errors(path) and any(
                each.role == UNPARSED for each in occurrences.of(path, name)
            ):
                found[path] = f"was parsed only in part, and may use {name} in the rest"
    return found
