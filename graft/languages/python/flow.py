"""Python's imports and control flow. A local holds what the paths that reach a line gave it."""

from tree_sitter import Node

from graft.languages.python.calls import Calls
from graft.languages.python.paths import Paths
from graft.languages.walker import child_of, line_of
from graft.model import facts as f

_LEAVING = frozenset(
    {"return_statement", "raise_statement", "continue_statement", "break_statement"}
)


class Flow(Calls):
    # --- Imports. A specifier is written as a path: `a/b`, `./a`, `../a`. ---

    def on_import_statement(self, node: Node) -> int:
        for part in self.parts(node):
            dotted = self.spell(part.child_by_field_name("name") or part).replace(" ", "")
            module = self.expr(f.MODULE, dotted.replace(".", "/"))
            name = self.spell_field(part, "alias")
            if not name and "." in dotted:
                self.use(f.IMPORTS, module, line_of(part))
                name = dotted.partition(".")[0]
                self.let(name, self.expr(f.MODULE, name))
            else:
                self.imports(line_of(part), module, name or dotted, local=bool(self.scopes))
        return 0

    def on_import_from_statement(self, node: Node) -> int:
        spelling = self.spell_field(node, "module_name").replace(" ", "")
        dotted = spelling.lstrip(".")
        dots = len(spelling) - len(dotted)
        prefix = "./" if dots == 1 else "../" * (dots - 1)
        module = self.expr(f.MODULE, prefix + dotted.replace(".", "/"))
        names = node.children_by_field_name("name")
        if not names:
            self.imports(line_of(node), module, f.STAR)
        for part in names:
            name = self.spell(part.child_by_field_name("name") or part)
            alias = self.spell_field(part, "alias") or name
            self.imports(line_of(part), self.member(module, name), alias, local=bool(self.scopes))
        return 0

    def on_future_import_statement(self, node: Node) -> int:
        return 0

    on_nonlocal_statement = on_global_statement = on_future_import_statement

    # --- Branches ---

    def _paths(self, statement: Node) -> Paths:
        scope = self.scopes[-1] if self.scopes else {}
        is_short = len(scope) > statement.end_byte - statement.start_byte
        return Paths(scope, self.spell(statement) if is_short else None, self.union)

    def _narrow(self, test: Node | None, holds: bool) -> None:
        if self.scopes:
            self.scopes[-1].update(self.narrowing(test, holds))

    def _branch(self, block: Node | None, paths: Paths) -> None:
        """Visit a block, and note where it ends unless it leaves."""
        if block is not None:
            self.on_block(block)
            count = block.named_child_count
            last = block.named_child(count - 1) if count else None
            if last is not None and last.type in _LEAVING:
                return
        paths.end()

    def on_if_statement(self, node: Node) -> int:
        paths = self._paths(node)
        for clause in (node, *node.children_by_field_name("alternative")):
            test = clause.child_by_field_name("condition")
            if test is None:
                self._branch(clause.child_by_field_name("body"), paths)
                break
            self.visit(test)
            before = paths.state()
            self._narrow(test, True)
            self._branch(clause.child_by_field_name("consequence"), paths)
            paths.resume(before)
            self._narrow(test, False)
        else:
            paths.end()
        paths.join()
        return 0

    def on_assert_statement(self, node: Node) -> int:
        self.children(node)
        self._narrow(node.named_child(0) if node.named_child_count else None, True)
        return 0

    def on_for_statement(self, node: Node) -> int:
        each = self.part(self.field(node, "right"), f.EACH)
        test = node.child_by_field_name("condition")
        self.visit(test)
        paths = self._paths(node)
        before = paths.state()
        self._narrow(test, True)
        self.unpack(node.child_by_field_name("left"), each)
        self.field(node, "body")
        paths.resume(before, paths.state())
        return self.field(node, "alternative")

    on_while_statement = on_for_statement

    def on_try_statement(self, node: Node) -> int:
        paths = self._paths(node)
        before = paths.state()
        self.field(node, "body")
        finished, last = paths.state(), None
        otherwise = None
        for clause in self.parts(node)[1:]:
            if clause.type == "else_clause":
                otherwise = clause.child_by_field_name("body")
            elif clause.type == "finally_clause":
                last = clause
            else:
                paths.resume(before, finished)
                self._handler(clause, paths)
        paths.resume(finished)
        self._branch(otherwise, paths)
        paths.join()
        return self.visit(last)

    def _handler(self, clause: Node, paths: Paths) -> None:
        *heading, block = self.parts(clause) or [clause]
        if heading and heading[0].type == "as_pattern":
            heading = self.parts(heading[0])
        if heading:
            caught = self.instances(heading[0])
            if len(heading) > 1:
                self.unpack(heading[-1], caught)
        self._branch(block, paths)

    def on_with_item(self, node: Node) -> int:
        value = node.child_by_field_name("value")
        if value is None or value.type != "as_pattern":
            return self.visit(value)
        parts = self.parts(value)
        self.unpack(parts[-1], self.part(self.visit(parts[0]), f.ENTER))
        return 0

    def on_match_statement(self, node: Node) -> int:
        subject = node.child_by_field_name("subject")
        value, paths = self.visit(subject), self._paths(node)
        before = paths.state()
        paths.end()
        for case in self.parts(node.child_by_field_name("body")):
            paths.resume(before)
            for pattern in self.parts(case):
                if pattern.type == "case_pattern":
                    matched = self._pattern(pattern, value)
                    if matched and self.scopes and subject and subject.type == "identifier":
                        self.scopes[-1][self.spell(subject)] = matched
            self.field(case, "guard")
            self._branch(case.child_by_field_name("consequence"), paths)
        paths.join()
        return 0

    def _pattern(self, node: Node, value: int) -> int:
        """Bind a pattern's captures, and give the type that it tests for."""
        kind, parts = node.type, self.parts(node)
        if kind == "identifier" or (kind == "dotted_name" and len(parts) == 1):
            self.let(self.spell(node), value)
        elif kind == "dotted_name":
            self._dotted(parts)
        elif kind == "class_pattern":
            instance = self.instance(self._dotted(self.parts(parts[0])))
            for part in parts[1:]:
                keyword = child_of(part, "keyword_pattern")
                if keyword is None:
                    self._pattern(part, 0)
                else:
                    name, *rest = self.parts(keyword)
                    held = self.read_member(instance, self.spell(name), line_of(name))
                    for each in rest:
                        self._pattern(each, held)
            return instance
        elif kind == "as_pattern":
            matched = self._pattern(parts[0], value)
            self.let(self.spell(parts[-1]), matched or value)
            return matched
        elif kind in ("case_pattern", "union_pattern") and parts:
            return self.union([self._pattern(part, value) for part in parts])
        elif kind != "string":
            for part in parts[kind == "keyword_pattern" :]:
                self._pattern(part, 0)
        return 0

    def _dotted(self, names: list[Node]) -> int:
        value = self.visit(names[0]) if names else 0
        for name in names[1:]:
            value = self.read_member(value, self.spell(name), line_of(name))
        return value

    def on_return_statement(self, node: Node) -> int:
        self.returns(self.last(node) if node.named_child_count else f.NOTHING)
        if node.named_child_count:
            self.sites.gives(node.named_children[0])
        return 0

    def on_yield(self, node: Node) -> int:
        value = self.last(node)
        delegates = node.child_count > 1 and node.children[1].type == "from"
        self.returns(self.foreign("Iterator", self.part(value, f.EACH) if delegates else value))
        return 0
