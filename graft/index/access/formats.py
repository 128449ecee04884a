"""How each host writes down what may not be read.

A rule that asks for consent counts as a denial, since graft cannot ask. One that asks about every
file does not: it says nothing of any file in particular.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from graft.index.access.patterns import (
    Difference,
    Matcher,
    Pattern,
    Patterns,
    Wildcards,
    folded,
    parse,
)
from graft.languages.manifests import dig, is_unreadable, read_json, read_toml
from graft.model.hosts import RuleFile

_EVERYTHING = ("", "*", "**", "**/*", "./**")
_MOST_ALTERNATIVES = 256


def matchers(file: RuleFile, root: str) -> Iterator[Matcher]:
    if not file.host:
        lines = (parse(line, file.folder) for line in file.text.split("\n"))
        yield Patterns(filter(None, lines), root)
    elif file.host == "opencode":
        yield from _opencode(file, root)
    elif file.host == "kiro":
        for denied, excepted in _kiro(file.text):
            # Without starts, an exception holds only at the depth at which it is written.
            anchored = [re.sub(r"^(\./|(?![/~]))", "/", _rooted(glob)) for glob in excepted]
            yield Difference(_globs(denied, file, root), _rules(anchored, file, root))
    elif file.host in ("claude", "cursor"):
        rules = _json_rules(file.text)
        yield _rules(rules, file, root)
        if file.host == "cursor":
            yield _globs(rules, file, root)
    else:
        yield _globs(_GLOBS[file.host](file.text), file, root)


def _counts(effect: object, pattern: str) -> bool:
    return effect == "deny" or (effect == "ask" and pattern not in _EVERYTHING)


def _strings(value: object) -> list[str]:
    listed = value if isinstance(value, list) else [value]
    return [each.strip() for each in listed if isinstance(each, str)]


def _tool_rules(permissions: dict[str, Any], tool: str) -> list[str]:
    """The paths in lists of rules such as `Read(.env)`."""
    found = (
        (effect, match[1] or "")
        for effect in ("deny", "ask")
        for rule in _strings(permissions.get(effect))
        if (match := re.fullmatch(rf"{tool}(?:\((.*)\))?", rule))
    )
    return [path or "**" for effect, path in found if _counts(effect, path)]


def _grok(text: str) -> list[str]:
    if not (settings := read_toml(text)):
        return _salvaged(text, "Read")
    permissions = dig(settings, "permission", kind=dict)
    return _tool_rules(permissions, "Read") + [
        dig(rule, "pattern") or "**"
        for rule in dig(permissions, "rules", kind=list)
        if dig(rule, "tool") == "read" and _counts(dig(rule, "action"), dig(rule, "pattern"))
    ]


def _json_rules(text: str, tool: str = "Read") -> list[str]:
    if is_unreadable(".json", text):
        return _salvaged(text, tool)
    return _tool_rules(dig(read_json(text), "permissions", kind=dict), tool)


def _salvaged(text: str, tool: str) -> list[str]:
    """A slip elsewhere in the file must not open what it was meant to close."""
    return re.findall(rf"""["']{tool}\(([^"'\n]+)\)["']""", text)


_GLOBS: dict[str, Callable[[str], list[str]]] = {
    "antigravity": lambda text: _json_rules(text, "read_file"),
    "devin": _json_rules,
    "grok": _grok,
    "zed": lambda text: _strings(read_json(text).get("private_files")),
}


def _kiro(text: str) -> Iterator[tuple[list[str], list[str]]]:
    """What each rule matches, and what it excludes."""
    from graft.extract.parse import parse_with
    from graft.formats.entries import entries, items

    data = text.encode()
    pending = [parse_with(data, "yaml").root_node]
    while pending:
        node = pending.pop()
        pending += node.named_children
        rule: dict[str, list[str]] = {}
        for entry in entries(node, data) if node.type.endswith("_mapping") else ():
            scalar = (entry.value and entry.value.text) or b""
            listed = [item.key for item in items(entry.value, data)]
            rule[entry.key] = listed or [scalar.decode().strip("\"'")]
        if {"fs_read", "filesystem", "builtin", "all"}.intersection(rule.get("capability", ())):
            effect = "".join(rule.get("effect", ()))
            denied = [glob for glob in rule.get("match", ["**"]) if _counts(effect, glob)]
            yield denied, rule.get("exclude", [])


def _opencode(file: RuleFile, root: str) -> Iterator[Matcher]:
    """Its first release nests actions and patterns, and its second lists whole rules."""
    settings = read_json(file.text)
    nested = settings.get("permission")
    written = [
        (action, pattern, effect)
        for action, rules in (nested if isinstance(nested, dict) else {"*": nested}).items()
        for pattern, effect in (rules if isinstance(rules, dict) else {"*": rules}).items()
    ]
    listed = dig(settings, "permissions", kind=list)
    written += [(dig(r, "action"), dig(r, "resource"), dig(r, "effect")) for r in listed]
    prefix = folded(os.path.join(root, "").replace("\\", "/"))
    rules = []
    for action, pattern, effect in written:
        if action in ("read", "*") and effect in ("allow", "ask", "deny"):
            whole = os.path.expanduser(re.sub(r"^\$HOME\b", "~", pattern)).replace("\\", "/")
            rules.append((folded(whole).removeprefix(prefix), _counts(effect, pattern)))
    # A path is taken from the top of the work tree, or from where OpenCode was started.
    for folder in {root, *file.starts}:
        yield Wildcards(rules, folder.removeprefix(root))


def _globs(globs: Iterable[str], file: RuleFile, root: str) -> Matcher:
    """As most hosts write them: with braces, and with one slash before an absolute path."""
    return _rules([_rooted(each) for glob in globs for each in _alternatives(glob)], file, root)


def _rooted(glob: str) -> str:
    """In Claude Code's spelling."""
    return re.sub(r"^/+|^(?=[A-Za-z]:/)", "//", glob)


def _alternatives(glob: str) -> list[str]:
    """If they are too many, the remaining braces stand for anything."""
    found = [""]
    for number, piece in enumerate(re.split(r"\{([^{}]*)\}", glob)):
        choices = piece.split(",") if number % 2 else [piece]
        choices = choices if len(found) * len(choices) <= _MOST_ALTERNATIVES else ["*"]
        found = [start + choice for start in found for choice in choices]
    return found


def _rules(rules: Iterable[str], file: RuleFile, root: str) -> Matcher:
    spelled = (each for rule in rules for each in _spellings(rule))
    return Patterns(
        filter(None, (each for rule in spelled for each in _patterns(rule, file))), root
    )


def _spellings(rule: str) -> Iterable[str]:
    """On Windows a backslash may as well join folders as escape, and a drive starts a path."""
    native = re.sub(r"^(?=[A-Za-z]:/)", "//", rule.replace("\\", "/"))
    return dict.fromkeys((rule, native) if os.name == "nt" else (rule,))


def _patterns(rule: str, file: RuleFile) -> Iterator[Pattern | None]:
    """For a path as Claude Code's rules write it."""
    sign, text = "!" * rule.startswith("!"), rule.removeprefix("!")
    if text.startswith("//"):
        folders = [""]
        if os.name == "nt":
            text = re.sub(r"^//([A-Za-z])/", r"/\1:/", text)
    elif text.startswith("~/"):
        folders, text = [os.path.expanduser("~")], text[1:]
    elif text.startswith("/"):
        folders = [file.folder]
    else:
        # As for the host, `secrets/**` then means a folder of that name at any depth.
        folders, text = list(file.starts), text.removeprefix("./")
    text = text.removesuffix("/**") or "/**"
    for folder in folders:
        yield parse(sign + text, folder)
        if "/" in text.rstrip("/"):
            # The rule may lead through a link, and graft's paths never do.
            plain = re.split(r"(?:^|/)(?=[^/]*[*?[\\])", text, maxsplit=1)[0]
            real = os.path.realpath(f"{folder}/{plain}".replace("\0", ""))
            rest = text[len(plain) :].lstrip("/")
            base, name = (real, rest) if rest else os.path.split(real)
            yield parse(f"{sign}/{name}", base)
