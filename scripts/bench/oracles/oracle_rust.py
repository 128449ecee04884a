"""Call-edge oracle for Rust, on rust-analyzer's LSIF index and its outline of each file.

    oracle_rust.py LIBRARY CRATES FILE...

LIBRARY is the standard library's source. CRATES holds any dependencies that should be resolved,
each in a folder NAME-VERSION; a call that needs another is unknown. So is one in the body of a
macro's definition, or in code for another platform or feature. No build script or procedural
macro runs. Building a struct or a variant, and naming a function without a call, are neutral.
A file that no crate compiles is kept beside the others, and not judged.
"""

import json
import re
import subprocess
import sys
import tomllib
from bisect import bisect_right
from collections import defaultdict
from itertools import accumulate
from pathlib import Path

NODE = re.compile(
    r'parent: (?:None|Some\((\d+)\)), label: "(.*?)", navigation_range: (\d+)\.\.\d+, '
    r"node_range: (\d+)\.\.(\d+), kind: SymbolKind\((\w+)\)"
)
KINDS = {"Function": "function", "Method": "function", "Macro": "function"}
KINDS |= dict.fromkeys(("Struct", "Enum", "Union"), "class")
KINDS |= dict.fromkeys(("Variant", "Const", "Static", "TypeAlias", "Field"), "value")
WORD = re.compile(r"(?:r#)?([^\W\d]\w*)(?:(!\s*[(\[{])|(?:::\s*<[^;{}]*?>)?\s*(?:(\()|\{))?")
TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?\*/|b?r(#*)".*?"\1|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|[$']\w+"""
    r"|(?P<word>(?:r#)?[^\W\d]\w*)|\w+",
    re.DOTALL,
)
STANDARD = ("core", "alloc", "std")
PLATFORM = ["unix", "debug_assertions", 'target_os="linux"', 'target_family="unix"']


def output(*command, given=None):
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout.decode()


def enabled(features):
    """The `cfg` settings of a package's default features."""
    found, pending = set(), ["default"]
    while pending:
        if (name := pending.pop()) not in found:
            found.add(name)
            pending += features.get(name, ())
    return [f'feature="{name}"' for name in sorted(found)]


def project(library, registry):
    """The crate graph, which cargo cannot make without every dependency."""
    metadata = json.loads(output("cargo", "metadata", "--no-deps", "--format-version=1"))
    crates, libraries, members = [], {}, []

    def add(root, edition, cfg, is_member):
        crates.append({"root_module": str(root), "edition": edition, "cfg": cfg, "deps": []})
        crates[-1]["is_workspace_member"] = is_member
        return len(crates) - 1

    for folder in sorted(registry.iterdir()):
        manifest = tomllib.loads((folder / "Cargo.toml").read_text())
        features = manifest.get("features", {})
        features["default"] = [*features.get("default", ()), "std", "full"]
        edition, name = manifest["package"].get("edition", "2015"), manifest["package"]["name"]
        libraries[name] = add(folder / "src/lib.rs", edition, ["unix", *enabled(features)], False)
    for package in metadata["packages"]:
        cfg = ["test", *PLATFORM, *enabled(package["features"])]
        for target in package["targets"]:
            index = add(target["src_path"], target["edition"], cfg, True)
            members.append((index, package))
            if {"lib", "rlib", "proc-macro"} & set(target["kind"]):
                libraries[package["name"]] = index
    for index, package in members:
        is_library = libraries.get(package["name"]) == index
        named = {package["name"]: package["name"]}
        for each in package["dependencies"]:
            # A library's tests may depend on a package that depends on the library.
            if not (is_library and each["kind"] == "dev" and each.get("path")):
                named[each["rename"] or each["name"]] = each["name"].replace("serde_core", "serde")
        crates[index]["deps"] = [
            {"crate": libraries[name], "name": alias.replace("-", "_")}
            for alias, name in named.items()
            if libraries.get(name, index) != index
        ]
    sysroot = output("rustc", "--print", "sysroot").strip()
    standard = [
        {
            "display_name": name,
            "root_module": str(library / name / "src/lib.rs"),
            "edition": "2024",
            "cfg": PLATFORM,
            "deps": [{"crate": at, "name": below} for at, below in enumerate(STANDARD[:index])],
        }
        for index, name in enumerate(STANDARD)
    ]
    graph = {"sysroot": sysroot, "sysroot_src": str(library), "crates": crates}
    return graph | {"sysroot_project": {"crates": standard}}


def resolved(dump):
    """For each token that names something: the place of that definition."""
    paths, starts, files, results, definitions, places = {}, {}, {}, {}, {}, {}
    for item in map(json.loads, dump.splitlines()):
        label = item["label"]
        if label == "document":
            paths[item["id"]] = item["uri"].removeprefix(f"{Path.cwd().as_uri()}/")
        elif label == "range":
            starts[item["id"]] = (item["start"]["line"] + 1, item["start"]["character"])
        elif label == "contains":
            files |= dict.fromkeys(item["inVs"], item["outV"])
        elif label == "next":
            results[item["outV"]] = item["inV"]
        elif label == "textDocument/definition":
            definitions[item["outV"]] = item["inV"]
        elif label == "item" and "property" not in item:
            places[item["outV"]] = (paths[item["document"]], *starts[item["inVs"][0]])
    return {
        (paths[files[token]], *starts[token]): places.get(definitions.get(result))
        for token, result in results.items()
    }


class Source:
    """A file's text and outline. A place is a path, a line and a column in UTF-16."""

    def __init__(self, path):
        self.path, self.data = path, Path(path).read_bytes()
        self.starts = [0, *accumulate(len(line) + 1 for line in self.data.split(b"\n"))]
        self.nodes = []
        for found in NODE.finditer(output("rust-analyzer", "symbols", given=self.data)):
            parent = self.nodes[int(found[1])] if found[1] else None
            name, start, end = map(int, found.group(3, 4, 5))
            node = {"label": found[2], "name": name, "start": start, "end": end, "kind": found[6]}
            title = found[2]
            if found[6] == "Impl":  # Its label leaves out the trait's arguments.
                title = self.data[start:name].decode().rpartition("impl")[2] + title
            node["group"] = f"{parent['group'] if parent else path}/{found[6]} {title}"
            self.nodes.append(node | {"parent": parent, "key": self.key(name)})

    def place(self, offset):
        line = bisect_right(self.starts, offset)
        before = self.data[self.starts[line - 1] : offset].decode()
        return self.path, line, len(before.encode("utf-16-le")) // 2

    def key(self, offset):
        return key_of(self.place(offset))

    def words(self, start=0, end=None):
        """Each identifier's offset, with its match of WORD."""
        text, last = self.data[start:end].decode(), 0
        for word in (each for each in TOKEN.finditer(text) if each["word"]):
            start, last = start + len(text[last : word.start()].encode()), word.start()
            yield start, WORD.match(text, word.start())

    def caller(self, offset):
        around = [n for n in self.nodes if n["start"] <= offset < n["end"]]
        return next((n["key"] for n in around[::-1] if KINDS.get(n["kind"]) == "function"), None)

    def own_type(self, offset):
        """The name that `Self` stands for."""
        around = [n for n in self.nodes if n["kind"] == "Impl" and n["start"] <= offset < n["end"]]
        return around[-1]["label"].rpartition(" for ")[2].partition("<")[0] if around else "Self"

    def meaning(self, node):
        """The names in an alias. A literal that names the alias builds one of them."""
        words = self.words(node["name"], node["end"]) if node["kind"] == "TypeAlias" else ()
        return [word[1] for _, word in words]

    def trait_of(self, block, targets):
        """The place of the trait that an `impl` block implements."""
        name = re.match(r"impl (?:\w+::)*(\w+).* for ", block["label"])
        words = self.words(block["start"], block["name"])
        found = [targets.get(self.place(at)) for at, word in words if name and word[1] == name[1]]
        return next(filter(None, found[::-1]), None)


def key_of(place):
    return ":".join(map(str, place))


def describe(sources, targets):
    """Twins under different `cfg` attributes form one group, as overloads do elsewhere."""
    nodes = [(source, node) for source in sources for node in source.nodes if node["kind"] in KINDS]
    members = {(n["parent"]["key"], n["label"]): n["key"] for _, n in nodes if n["parent"]}
    definitions = {}
    for source, node in nodes:
        block = node["parent"]
        trait = block and block["kind"] == "Impl" and source.trait_of(block, targets)
        line, start, end = (source.place(node[each])[1] for each in ("name", "start", "end"))
        definitions[node["key"]] = {
            "key": node["key"], "group": node["group"], "path": source.path,
            "name": node["label"], "kind": KINDS[node["kind"]],
            "line": line, "start": start, "end": end,
            "overrides": [*filter(None, [trait and members.get((key_of(trait), node["label"]))])],
            "trait": trait and trait[0], "means": source.meaning(node),
        }  # fmt: skip
    return definitions


def shape_of(word, block):
    before = word.string[max(word.start() - 2, 0) : word.start()]
    if word[2]:
        return "macro"
    shape = "method" if before.endswith(".") else "path" if before == "::" else "function"
    is_trait = block and (block["kind"] == "Trait" or " for " in block["label"])
    return f"{shape} of a trait" if is_trait else shape


class Oracle:
    def __init__(self, paths, targets):
        compiled = {path for path, _, _ in targets}
        self.sources = [Source(path) for path in paths if path in compiled]
        self.paths, self.targets = {source.path for source in self.sources}, targets
        self.definitions = describe(self.sources, targets)
        self.blocks = {n["key"]: n["parent"] for source in self.sources for n in source.nodes}
        self.named = defaultdict(list)
        for each in self.definitions.values():
            self.named[each["name"].removeprefix("r#")].append(each)
        self.found = {"calls": [], "neutral": [], "unknown": []}
        for source in self.sources:
            for offset, word in source.words():
                if source.key(offset) not in self.blocks:
                    self.read(source, offset, word)

    def read(self, source, offset, word):
        place, name, is_applied = source.place(offset), word[1], word.end(1) < word.end()
        target = self.targets.get(place)
        callee = self.definitions.get(target and key_of(target))
        is_generated = target and target[0] in self.paths and name[0].isupper()
        if not (callee or is_generated or name in self.named or name == "Self"):
            return

        def add(section, **fields):
            site = {"path": source.path, "line": place[1], "from": source.caller(offset)}
            self.found[section].append(site | fields)

        if callee and callee["kind"] == "function":
            is_call, shape = word[2] or word[3], shape_of(word, self.blocks[callee["key"]])
            add("calls" if is_call else "neutral", to=callee["key"], shape=shape)
        elif not is_applied:
            return
        elif callee and not name.islower():
            add("neutral", to=callee["key"])
            for meant in callee["means"]:
                add("unknown", name=meant)
        elif name == "Self":
            own = source.own_type(offset)
            for meant in {own, *(each for alias in self.named[own] for each in alias["means"])}:
                add("unknown", name=meant)
        elif place not in self.targets or (target and target[0] in self.paths):
            # No answer, a field in the place of a method, or a definition that a macro made.
            add("unknown", name=name)
        elif target:
            # The method of an outside trait, which these implement.
            for each in self.named[name]:
                if each["trait"] == target[0]:
                    add("neutral", to=each["key"])


def main():
    library, registry, *paths = sys.argv[1:]
    graph = project(Path(library).resolve(), Path(registry).resolve())
    Path("rust-project.json").write_text(json.dumps(graph))
    oracle = Oracle(paths, resolved(output("rust-analyzer", "lsif", "rust-project.json")))
    result = {
        "oracle": output("rust-analyzer", "--version").strip(),
        "files": sorted(oracle.paths),
        "support": sorted(set(paths) - oracle.paths),
        "definitions": [*oracle.definitions.values()],
    }
    json.dump(result | oracle.found, sys.stdout)


if __name__ == "__main__":
    main()
