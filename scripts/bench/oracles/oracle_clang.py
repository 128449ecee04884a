"""Call-edge oracle for C and C++, on libclang's Python bindings.

Each source is parsed for this platform with no build system. What a macro or a skipped branch of
`#if` hides is unknown, and the calls that no name spells (operators, conversions) are neutral.
"""

import json
import os
import re
import sys
from pathlib import Path

from clang.cindex import CursorKind as Kind
from clang.cindex import Index, conf

FUNCTIONS = (Kind.FUNCTION_DECL, Kind.CXX_METHOD, Kind.CONSTRUCTOR, Kind.DESTRUCTOR)
FUNCTIONS += (Kind.FUNCTION_TEMPLATE, Kind.CONVERSION_FUNCTION)
CLASSES = (Kind.CLASS_DECL, Kind.STRUCT_DECL, Kind.CLASS_TEMPLATE)


def key_of(cursor):
    """What identifies a definition in every source. A template stands for its instances."""
    cursor = conf.lib.clang_getSpecializedCursorTemplate(cursor) or cursor
    return cursor.get_usr() + (cursor.location.file.name if cursor.spelling == "main" else "")


def overridden(owner, name):
    for base in owner.get_children():
        above = base.kind == Kind.CXX_BASE_SPECIFIER and base.get_definition()
        if above and above != owner:
            yield from (key_of(each) for each in above.get_children() if each.spelling == name)
            yield from overridden(above, name)


class Oracle:
    def __init__(self, paths):
        self.lines = {p: Path(p).read_text(errors="replace").split("\n") for p in paths}
        self.definitions, self.sites, self.seen, self.outside = {}, [], set(), set()

    def read(self, cursor, around=None):
        place = cursor.location
        path = place.file and os.path.normpath(place.file.name)
        if path not in self.lines:
            return
        kind = cursor.kind
        is_defined = kind in FUNCTIONS + CLASSES and cursor.is_definition()
        if is_defined or (kind == Kind.CXX_METHOD and cursor.is_pure_virtual_method()):
            if (path, place.offset, cursor.spelling) in self.seen:
                return
            self.seen.add((path, place.offset, cursor.spelling))
            if self.define(cursor, path) and kind in FUNCTIONS:
                around = key_of(cursor)
        elif kind in (Kind.CALL_EXPR, Kind.DECL_REF_EXPR, Kind.MEMBER_REF_EXPR, Kind.TYPE_REF):
            self.use(cursor, path, around)
        for child in cursor.get_children():
            self.read(child, around)

    def define(self, cursor, path):
        name, owner = cursor.spelling.partition("<")[0], cursor.semantic_parent
        if not name or name not in self.lines[path][cursor.location.line - 1]:
            return False
        is_static = cursor.linkage.name == "INTERNAL" or name == "main"
        self.definitions[key_of(cursor)] = {
            "key": key_of(cursor),
            "path": path,
            "name": name,
            "kind": "class" if cursor.kind in CLASSES else "function",
            "line": cursor.location.line,
            "start": cursor.extent.start.line,
            "end": cursor.extent.end.line,
            "group": f"{path * is_static}{owner.get_usr()}#{name}{cursor.kind in CLASSES}",
            "constructs": key_of(owner) if cursor.kind == Kind.CONSTRUCTOR else None,
            "overrides": list(overridden(owner, name)) if cursor.kind == Kind.CXX_METHOD else [],
        }
        return True

    def use(self, cursor, path, around):
        target = cursor.referenced
        if target is None or target.kind not in FUNCTIONS + CLASSES:
            return
        name, line = target.spelling.partition("<")[0], cursor.location.line
        is_call, shape = cursor.kind == Kind.CALL_EXPR, target.kind.name.lower()
        is_call &= name.isidentifier() and name in re.findall(r"\w+", self.lines[path][line - 1])
        if target.kind == Kind.CONSTRUCTOR:
            is_call &= not (target.is_copy_constructor() or target.is_move_constructor())
            is_call &= not target.is_default_method()
        if target.location.file and os.path.isabs(target.location.file.name):
            self.outside.add((path, line, name))
        site = {"path": path, "line": line, "from": around, "to": key_of(target), "shape": shape}
        self.sites.append((is_call, site))

    def result(self):
        known = [each for each in self.sites if each[1]["to"] in self.definitions]
        explained = {(s["path"], s["line"], self.definitions[s["to"]]["name"]) for _, s in known}
        explained |= self.outside
        source = "\n".join(text for lines in self.lines.values() for text in lines)
        names = set(map("".join, re.findall(r"(?:define|class|struct) +(\w+)|(\w+) *\(", source)))
        unknown = [
            {"path": path, "line": line, "name": name}
            for path, lines in self.lines.items()
            for line, text in enumerate(lines, 1)
            for name in re.findall(r"[A-Za-z_]\w*", text)
            if (path, line, name) not in explained and name in names
        ]
        return {
            "oracle": "libclang",
            "definitions": list(self.definitions.values()),
            "calls": [site for is_call, site in known if is_call],
            "neutral": [site for is_call, site in known if not is_call],
            "unknown": unknown,
        }


def main():
    oracle, index = Oracle(sys.argv[1:]), Index.create()
    flags = ["-I.", "-Iinclude", "-Isrc", "-D_GNU_SOURCE", "-ferror-limit=0"]
    flags += [f"-isystem{each}" for each in Path("/usr/lib").glob("llvm-*/lib/clang/*/include")]
    for path in oracle.lines:
        if not path.endswith((".h", ".hpp")):
            standard = [] if path.endswith(".c") else ["-std=c++17"]
            for cursor in index.parse(path, flags + standard).cursor.get_children():
                oracle.read(cursor)
    json.dump(oracle.result(), sys.stdout)


if __name__ == "__main__":
    main()
