"""Settings and messages: the keys of the arrays that the files in `config` and `lang` return."""

import re
from collections.abc import Iterable, Mapping, Sequence

from graft.frameworks.core.base import Targets, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN, Absent
from graft.frameworks.laravel.project import Part, is_directive, is_helper, place_in
from graft.frameworks.messages.catalogues import catalogues_of
from graft.frameworks.php import supplied
from graft.frameworks.php.base import holder
from graft.languages.recorder import Recorder
from graft.languages.rules import join
from graft.model.calls import RETURN, Argument, Call
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import DECLARATION, HOLE, NOTE, Label, records_key
from graft.model.roles import TEST, role_of

SETTING, MESSAGE = "setting", "message"
_ARRAY, _SET, _FOLDER, _MERGED = "array", "set setting", "config folder", "merged settings"
_NAMESPACE = "message namespace"
_DIALECT = "php-array"
_TRANSLATES = ("trans", "__", "trans_choice", "lang", "choice")
_READS = ("get", "has", "string", "integer", "float", "boolean", "array", "collection", "choice")
_WRITES = ("set", "push", "prepend")
_ENGLISH = ("en", "en_US")
_CATALOGUE = lazy_pattern(r"(.*(?:^|/)[Ll]ang)/(?:vendor/([^/]+)/)?en(_US)?/(.+)\.php")
_SPREAD = lazy_pattern(rb"\.\.\.[$\\(\[]|\.\.\.\w+[(:]")
_MOST_KEYS = 20_000


class Arrays(Part):
    calls = "|".join(
        (
            *_TRANSLATES,
            *_READS,
            *_WRITES,
            "config|useConfigPath|mergeConfigFrom|loadTranslationsFrom",
        )
    )
    returned = r"(?:(?<=\nreturn )|(?<=php return ))(?:\[|array\s*\(|\$\w+;)"

    # --- For each blob ---

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        if call.form == RETURN:
            if file.dialect == _DIALECT and call.owner == FILE:
                is_whole = _declare(file, call.args[0], "")
                file.note(_ARRAY, "", details={"whole": "yes" * is_whole})
        elif key := call.argument(0, "key"):
            _record(call, key, file)

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        for symbol in file.symbols if file.holds(b"function configPath") else ():
            if symbol.short == "configPath":
                parts = re.findall(rb"""['"]([\w/.-]+)['"]""", file.text[symbol.start : symbol.end])
                file.note(_FOLDER, b"/".join(parts).decode(), line=symbol.line)

    # --- For each tree ---

    @remembered(())
    def _config_folders(self, root: str) -> Sequence[str]:
        moved = self.near(join(root, "_"), NOTE, _FOLDER)
        return [self.file_at(each.path, each.key) for each in moved] or [join(root, "config")]

    @remembered(None)
    def _group(self, path: str) -> tuple[str, str] | None:
        """The kind of a file's keys, and what code writes before them."""
        if (root := self.root(path)) is None:
            return None
        if catalogue := _CATALOGUE.fullmatch(path):
            folder, package, region, group = catalogue.groups()
            if region and self.tree.view.under(f"{folder}/en"):
                return None
            loaded = self.near(path, NOTE, _NAMESPACE)
            named = (n.key for n in loaded if self.file_at(n.path, n.text("path")) == folder)
            if package := package or next(named, ""):
                return MESSAGE, f"{package}::{group}"
            is_own = folder in (join(root, "lang"), join(root, "resources/lang"))
            return (MESSAGE, group) if is_own else None
        for folder in self._config_folders(root):
            if path.startswith(folder + "/"):
                return SETTING, path[len(folder) + 1 : -len(".php")].replace("/", ".")
        merged = self.near(path, NOTE, _MERGED)
        return next(
            ((SETTING, n.key) for n in merged if self.file_at(n.path, n.text("path")) == path), None
        )

    @remembered({})
    def _files(self) -> Mapping[tuple[str | None, str, str], Sequence[str]]:
        """By application, kind and group."""
        found: dict[tuple[str | None, str, str], list[str]] = {}
        for path in self.tree.view.having(records_key(self.name, NOTE, _ARRAY)):
            if group := self._group(path):
                found.setdefault((self.root(path), *group), []).append(path)
        return found

    @remembered({})
    def _entries(self, path: str) -> Mapping[str, Fact]:
        """The empty key is the whole array's."""
        arrays = [each for each in self.tree.facts(path, NOTE, self.name) if each.kind == _ARRAY]
        return {
            each.key: each for each in (*arrays, *self.tree.facts(path, DECLARATION, self.name))
        }

    def label(self, declaration: Fact) -> Label | None:
        group = self._group(declaration.path)
        return group and Label(f"{group[1]}.{declaration.key}", group[0])

    def targets(self, use: Fact) -> Targets:
        """A message is looked for in the JSON catalogue first."""
        if use.kind == MESSAGE:
            listed = catalogues_of(self.tree).find(use.site, use.key, under="lang/en.json")
            if not isinstance(listed, Absent) and listed:
                return listed
        known, hole, _ = use.key.partition(HOLE)
        parts = known.split(".")[: -1 if hole else None]
        for count in range(len(parts), 0, -1):
            group = ".".join(parts[:count])
            if paths := self._files().get((self.root(use.path), use.kind, group)):
                found = [self._nearest(path, parts[count:]) for path in paths]
                nodes = [fact.node for fact, rest in found if not rest or _holds_more(use, fact)]
                if hole:
                    return [node for node in nodes if node.index != FILE] or UNKNOWN
                is_whole = all(fact.text("whole") for fact, _ in found)
                return nodes or self._absent(use, is_whole)
        return UNKNOWN if hole else self._absent(use, None)

    def _nearest(self, path: str, parts: list[str]) -> tuple[Fact, int]:
        """The deepest entry on the way to a key, and how many steps are left."""
        entries = self._entries(path)
        count = next(n for n in range(len(parts), -1, -1) if ".".join(parts[:n]) in entries)
        return entries[".".join(parts[:count])], len(parts) - count

    def _absent(self, use: Fact, is_whole: bool | None) -> Targets:
        """`is_whole` says whether every key at its depth was seen. It is None without a file."""
        path, key = use.path, use.key
        group, top, *_ = (key + ".").split(".")
        if use.kind == MESSAGE:
            is_sentence = is_whole is None and not re.fullmatch(r"[\w/-]+(?:\.[\w-]+)+", key)
            if supplied.has(f"lang.{group}", top):
                return ()
            if is_sentence:
                return UNKNOWN  # It is shown as it stands.
            is_sure = "::" not in key and self._is_english(path)
        else:
            if supplied.has(f"config.{group}", top) and self._merges(path):
                return ()
            # What one test sets is not there for other code.
            writes = self.near(path, NOTE, _SET)
            lasting = (each for each in writes if each.path == path or role_of(each.path) != TEST)
            is_set = any(_overlap(key, each.key) for each in lasting)
            is_sure = not is_set and not self._is_packaged(path, group)
        is_sure = is_sure and is_whole is not False and not use.text("optional")
        is_unread = is_whole is None and self._has_file(path, group)
        return MISSING if is_sure and self.is_whole(path) and not is_unread else UNKNOWN

    def _has_file(self, path: str, group: str) -> bool:
        """Whether there is one whose array could not be read."""
        root = self.root(path) or ""
        folders = [
            *self._config_folders(root),
            *(join(root, f"{r}lang/{e}") for r in ("", "resources/") for e in _ENGLISH),
        ]
        return any(f"{folder}/{group}.php" in self.tree.view.files for folder in folders)

    def _merges(self, path: str) -> bool:
        """From version 11 on, Laravel's own settings lie beneath the application's."""
        version = re.search(r'"laravel/framework"\s*:\s*"\D*(\d+)', self.manifest(path))
        return version is None or int(version[1]) >= 11

    def _is_packaged(self, path: str, group: str) -> bool:
        """Whether a package that is required may have defaults for a file of this name."""
        name = re.escape(group).replace("_", "[-_]?")
        return bool(
            re.search(
                rf'(?i)"(?:{name}/[\w.-]+|[\w.-]+/(?:[\w.]+-)*{name}s?(?:-[\w.-]+)?)"\s*:',
                self.manifest(path),
            )
        )

    def _is_english(self, path: str) -> bool:
        """Whether the catalogues that are read are the ones that the application starts with."""
        for each in self._files().get((self.root(path), SETTING, "app"), ()):
            if locale := self._entries(each).get("locale"):
                return locale.text("default") in ("", *_ENGLISH)
        return True

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        if node.index == FILE:
            is_array = node.path.endswith(".php") and "" in self._entries(node.path)
            yield from filter(None, [self._group(node.path)] if is_array else [])
        for declaration in self.declarations_of(node):
            if label := self.label(declaration):
                yield label.kind, label.name

    def entry(self, node: Node) -> str:
        is_array = (
            node.index == FILE and node.path.endswith(".php") and "" in self._entries(node.path)
        )
        group = self._group(node.path) if is_array else None
        return f"Laravel's {group[0]}s" if group else ""


def _holds_more(use: Fact, entry: Fact) -> bool:
    """Whether a setting's value is computed, so that deeper keys are uses of it."""
    return entry.node.index != FILE and not entry.text("whole") and use.kind == SETTING


def _overlap(key: str, written: str) -> bool:
    known, hole, _ = written.partition(HOLE)
    if hole:
        return bool(known) and key.startswith(known)
    return f"{key}.".startswith(known + ".") or known.startswith(key + ".")


def _declare(file: Recorder, array: Argument, prefix: str) -> bool:
    """Returns whether these are all of its keys."""
    for key, value in array.pairs:
        if key.string and len(file.records) < _MOST_KEYS:
            name = prefix + key.string
            fallback = value.call.string(1) if value.call else value.string
            details = {"whole": "yes" * _is_whole(file, value)}
            details["default"] = (fallback or "") if name == "locale" else ""
            span = key.span._replace(end=value.span.end, end_line=value.span.end_line)
            file.declare(
                SETTING,
                name,
                span=span,
                details=details,
                uses=[value] * (not value.pairs and bool(value.call or value.items)),
            )
            _declare(file, value, name + ".")
    return _is_whole(file, array) and len(file.records) < _MOST_KEYS


def _is_whole(file: Recorder, value: Argument) -> bool:
    start, end = value.span[:2]
    if not file.text.startswith((b"[", b"array(", b"array ("), start):
        return value.string is not None
    edges = [
        start,
        *(at for key, held in value.pairs for at in (key.span.start, held.span.end)),
        end,
    ]
    between = zip(edges[::2], edges[1::2], strict=True)
    is_spread = any(_SPREAD.search(file.text, *each) for each in between)
    is_spread = is_spread or file.text[end - 1] not in b"])"
    return not (is_spread or value.items) and all(key.string for key, _ in value.pairs)


def _record(call: Call, key: Argument, file: Recorder) -> None:
    name, on = call.name, holder(call)
    is_bare = is_directive(call, file) if name in ("lang", "choice") else is_helper(call, file)
    is_injected = on in ("$config", "$this->config") and file.holds(b"Config\\Repository")
    is_config = is_injected or on in ("Config", "config") or on.endswith("['config']")
    is_optional = {"optional": "yes" * (name == "has")}
    if (is_bare and name in _TRANSLATES) or (on in ("Lang", "trans") and name in _READS):
        file.use_key(MESSAGE, key, details=is_optional)
    elif (is_bare and name == "config" and key.pairs) or (is_config and name in _WRITES):
        for each in [each for each, _ in key.pairs] or [key]:
            file.note(_SET, each)
            file.use_key(SETTING, each, details={"optional": "yes"})
    elif (is_bare and name == "config") or (is_config and name in _READS):
        has_default = call.argument(1, "default") is not None
        file.use_key(SETTING, key, details={"optional": "yes"} if has_default else is_optional)
    elif name == "useConfigPath":
        file.note(_FOLDER, place_in(file, key))
    elif name in ("mergeConfigFrom", "loadTranslationsFrom") and len(call.args) > 1:
        kind = _MERGED if name == "mergeConfigFrom" else _NAMESPACE
        file.note(kind, call.args[1], details={"path": place_in(file, key)})


FRAMEWORK = Arrays
