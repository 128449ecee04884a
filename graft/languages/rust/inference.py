"""The types that Rust leaves to inference: holes that later code fills, and expected types."""

from tree_sitter import Node

from graft.languages.rust.types import Types
from graft.model import facts as f

SEQUENCES = frozenset({"Vec", "VecDeque", "HashSet", "BTreeSet", "BinaryHeap", "IndexSet"})
MAPS = frozenset({"HashMap", "BTreeMap", "IndexMap", "FxHashMap"})
_FALLIBLE = ("Option", "Result")
_HELD = ("Box", "Rc", "Arc", "Cell", "RefCell", "Mutex", "RwLock")
_ADDERS = frozenset(
    {"push", "push_back", "push_front", "insert", "get_or_insert", "replace", "send", "try_send"}
)
_MOST_CHOICES = 4


class Inference(Types):
    def walk(self, root: Node) -> None:
        super().walk(root)
        self._hints: dict[int, int] = {}
        self.result = 0
        """The type that `return` expects."""

    # --- Expected types ---

    def expecting(self, expected: int, node: Node | None) -> int:
        if node is not None and expected:
            self._hints[node.id] = expected
        return self.visit(node)

    def hint(self, node: Node | None) -> int:
        """The type that the code around a node expects of it."""
        return self._hints.pop(node.id, 0) if node is not None and self._hints else 0

    def either(self, values: list[int]) -> int:
        """Branches have one type, so one that is unknown says nothing."""
        known = [each for each in dict.fromkeys(values) if each and each != f.NOTHING]
        full = [each for each in known if not self._is_open(each)]
        return self.union((full or known)[:_MOST_CHOICES] or values)

    # --- Holes ---

    def part(self, whole: int, selector: str | int) -> int:
        """What is plain here is taken apart here, so that its holes stay in sight."""
        expr = self.exprs[whole]
        if expr[0] == f.FOREIGN and expr[1] == "tuple" and isinstance(selector, int):
            return expr[2 + selector] if 2 + selector < len(expr) else 0
        return super().part(whole, selector)

    def shape_of(self, value: int) -> tuple[str, tuple[int, ...]]:
        """The name and arguments of a type that is spelled out."""
        expr = self.exprs[value]
        if expr[0] == f.FOREIGN:
            return expr[1], expr[2:]
        named = self.exprs[expr[1]] if expr[0] == f.INSTANCE else expr
        if expr[0] == f.INSTANCE and named[0] in (f.NAME, f.MEMBER):
            return named[1 if named[0] == f.NAME else 2], expr[2:]
        return "", ()

    def _is_open(self, value: int, depth: int = 0) -> bool:
        if value in self.holes:
            return True
        inner = self.shape_of(value)[1] if self.holes and depth < _MOST_CHOICES else ()
        return any(self._is_open(each, depth + 1) for each in inner)

    def fill(self, pattern: int, value: int) -> None:
        """Fill the holes in a type from a value that has it."""
        if value in (0, f.NOTHING, pattern) or not self._is_open(pattern):
            return
        name, arguments = self.shape_of(pattern)
        if pattern in self.holes:
            self.holes.remove(pattern)
            self.exprs[pattern] = (f.ALIAS, value)
        elif name == "tuple":
            for position, each in enumerate(arguments):
                self.fill(each, self.part(value, position))
        elif name in _FALLIBLE:
            self.fill(arguments[0], self.part(value, "<try>"))
        elif name in SEQUENCES or name in MAPS:
            self._fill_elements(pattern, self.part(value, f.EACH))

    def _fill_elements(self, collection: int, element: int) -> None:
        name, arguments = self.shape_of(collection)
        if name in MAPS:
            self.fill(self.foreign("tuple", *arguments[:2]), element)
        elif arguments:
            self.fill(arguments[0], element)

    def collected(self, target: int, element: int) -> int:
        """What `collect` makes of some elements, given as much of its type as is written."""
        name, arguments = self.shape_of(target)
        if name in _FALLIBLE and arguments:
            self.collected(arguments[0], self.part(element, "<try>"))
        elif name == "tuple":
            for position, each in enumerate(arguments):
                self.collected(each, self.part(element, position))
        elif name in _HELD and arguments:
            self.collected(arguments[0], element)
        elif name in SEQUENCES or name in MAPS:
            self._fill_elements(target, element)
        else:
            self.fill(target, self.foreign("Vec", element))
        return target or self.foreign("Vec", element)

    def learn(self, receiver: int, method: str, given: tuple[int, ...]) -> None:
        """Fill the holes in a collection from what a method adds to it."""
        if not given or not self.holes:
            return
        name, _ = self.shape_of(receiver)
        if method in ("extend", "append", "extend_from_slice"):
            self._fill_elements(receiver, self.part(given[0], f.EACH))
        elif name in MAPS and method in ("insert", "entry"):
            self._fill_elements(receiver, self.foreign("tuple", *given))
        elif method == "get_or_insert_with":
            self._fill_elements(receiver, self.expr(f.CALL, given[0], 0))
        elif method in _ADDERS:
            self._fill_elements(receiver, given[-1])
        elif method in ("or_insert", "or_insert_with") and self.exprs[receiver][0] == f.CALL:
            entry = self.exprs[self.exprs[receiver][1]]
            held = given[0] if method == "or_insert" else self.expr(f.CALL, given[0], 0)
            if entry[0] == f.MEMBER and self.shape_of(entry[1])[0] in MAPS:
                self._fill_elements(entry[1], self.foreign("tuple", 0, held))

    def settle(self, name: str, value: int) -> None:
        """An assignment to a local says what its declaration left open."""
        for scope in reversed(self.scopes):
            if name in scope:
                if not scope[name] and value != f.NOTHING:
                    scope[name] = value
                self.fill(scope[name], value)
                return
