"""Rust's calls, literals of structs, and closures."""

import re

from tree_sitter import Node

from graft.languages.rust.inference import MAPS, SEQUENCES
from graft.languages.rust.patterns import Patterns, items_of
from graft.languages.rust.types import is_type_name, segments
from graft.languages.walker import line_of
from graft.model import facts as f
from graft.model import impls as i

_POINTERS = frozenset({"Box", "Rc", "Arc", "Pin"})
_WRAPPERS = _POINTERS | {"Cell", "RefCell", "Mutex", "RwLock", "Cow", "ManuallyDrop"}
_WRAPPING = frozenset({"new", "pin", "from", "Borrowed", "Owned", "new_unchecked"})
_VARIANTS = {"Some": "Option", "Ok": "Result"}
_CHANNELS = frozenset({"channel", "sync_channel", "unbounded_channel", "bounded", "unbounded"})
_CONVERTERS = re.compile(
    r"parse|json|get_one|from_(?:str|slice|value|reader)|downcast(?:_ref|_mut)?"
)
"""These give their one type argument in an `Option` or a `Result`."""
_BY_RESULT = re.compile(
    r"(?:\w+::)*(?:Default::default|From::from|FromIterator::from_iter"
    r"|Error::(?:custom|(?:invalid|unknown|missing|duplicate)_(?:type|value|length|field|variant))"
    r"|(TryFrom::try_from|FromStr::from_str|Deserialize::deserialize))"
)
"""A trait's functions whose `impl` the expected type chooses; in the group, inside a `Result`."""
_NEEDS_HINT = re.compile(
    r"(?:&(?:mut )?|(?:Some|(?:Box|Arc|Rc)::new)\(\s*)*+(?:move |\||Default::)"
)
_IDENTITIES = frozenset({"as_ref", "as_mut", "borrow", "clone", "deref"})
_OPENERS = {
    **dict.fromkeys(("unwrap_or_clone", "make_mut", "leak", "into_raw", "as_ptr"), ""),
    **dict.fromkeys(("get_mut", "try_unwrap"), "Option"),
    "downgrade": "Weak",
}
"""A pointer's functions that give what it holds, and the type in which they give it."""
_VIEW = re.compile(r"\.as_(?:ref|str|bytes|slice|path)\(\)$")
_MAPPERS = frozenset({"map", "map_err", "map_or", "map_or_else"})


class Calls(Patterns):
    def walk(self, root: Node) -> None:
        super().walk(root)
        self.served_borrow = ""
        """`&` or `&mut`, inside an `impl` for a reference."""
        self.own_trait = 0
        """A value of the trait that the `impl` around the code implements."""

    def on_call_expression(self, node: Node) -> int:
        function, expected = node.child_by_field_name("function"), self.hint(node)
        types: list[int] = []
        if function is not None and function.type == "generic_function":
            listed = self.parts(function.child_by_field_name("type_arguments"))
            types = [self.visit(each) for each in listed if each.type != "lifetime"]
            function = function.child_by_field_name("function")
        if function is None:
            return self.children(node)
        given = self.parts(node.child_by_field_name("arguments"))
        if function.type == "field_expression":
            return self._method_call(function, given, types, expected)
        if function.type in ("identifier", "scoped_identifier"):
            return self._path_call(function, given, types, expected)
        callee = self.expr(f.ALIAS, self.visit(function))
        return self.expr(f.CALL, callee, self._given(0, given))

    def _path_call(self, function: Node, given: list[Node], types: list[int], expected: int) -> int:
        spelling = self.spell(function)
        *owners, name = segments(spelling)
        owner = owners[-1] if owners else ""
        if len(given) == 1 and not owners and name in (*_VARIANTS, "Err"):
            held = self.expecting(
                self.part(expected, "<error>" if name == "Err" else "<try>"), given[0]
            )
            return self.foreign(_VARIANTS[name], held) if name in _VARIANTS else f.NOTHING
        callee = self.path(function) if owners or name == "Self" else self.name(name)
        held = self.exprs[callee][1] if self.exprs[callee][0] == f.MEMBER else 0
        if found := _BY_RESULT.fullmatch(spelling):
            made = self.part(expected, "<try>") if found[1] else expected
            held = self.foreign(i.QUALIFIED, made, self.instance(held))
            callee = self.member(held, name)
        elif name in ("from", "try_from") and given and (borrow := self._lent(given[0])):
            callee = self.member(self.foreign(borrow, held), name) if held else callee
        line = function.end_point[0] + 1
        if owner in _WRAPPERS and name in (*_WRAPPING, "clone") and len(given) == 1:
            inner = self.expecting(self.part(expected, "<deref>"), given[0])
            self.call(callee, self.args([inner]), line)
            return inner if name == "clone" else self.instance(held, inner)
        args = self._given(callee, given)
        if owner in _POINTERS and name in _OPENERS and len(self.exprs[args]) == 5:
            self.call(callee, args, line)
            inner = self.part(self.exprs[args][4], "<deref>")
            return self.foreign(_OPENERS[name], inner) if _OPENERS[name] else inner
        if not owners and self.exprs[callee][0] not in (f.NAME, f.DEF):
            return self.expr(f.CALL, self.expr(f.ALIAS, callee), args)  # A local.
        result = self.call(callee, args, line, types)
        if len(types) == 1 and _CONVERTERS.fullmatch(name):
            return self.foreign("Result", *types, self.part(result, "<error>"))
        if owner in SEQUENCES | MAPS and name in ("from", "from_iter") and args and given:
            empty = self._known_result(owner, "new", held, [])
            return self.collected(empty, self.part(self.exprs[args][4], f.EACH))
        return self._known_result(owner, name, held, types) or result

    def _lent(self, node: Node) -> str:
        spelling = self.spell(node)
        if "string" in node.type or (
            node.type == "call_expression" and _VIEW.search(spelling[-20:])
        ):
            return "&"
        is_unsure = node.type == "scoped_identifier" or spelling.isupper()
        return i.MAY_BORROW if is_unsure else self.borrow_of(node)

    def _known_result(self, owner: str, name: str, held: int, types: list[int]) -> int:
        """What a function of the standard library, a variant or a derived function gives."""
        if name in _CHANNELS and (not owner or owner.endswith(("mpsc", "channel", "oneshot"))):
            sent = types[0] if types else self.hole()
            return self.foreign(
                "tuple", self.foreign("Sender", sent), self.foreign("Receiver", sent)
            )
        if not owner[:1].isupper() or self.exprs[held][0] not in (f.NAME, f.MEMBER, f.DEF):
            is_made = is_type_name(name) or name == "default" or owner in SEQUENCES | MAPS
            return self.made(held) if is_made and self.shape_of(held)[0] == "type" else 0
        if owner in SEQUENCES | MAPS and name in ("new", "with_capacity", "default"):
            return self.instance(held, *(self.hole() for _ in range(1 + (owner in MAPS))))
        if owner == "Self" and (name == "default" or is_type_name(name)):
            return self.own_type
        is_made = (name == "default" and owner != "Default") or is_type_name(name)
        return self.made(held) if is_made else 0

    def _method_call(
        self, function: Node, given: list[Node], types: list[int], expected: int
    ) -> int:
        holder, name = function.child_by_field_name("value"), self.spell_field(function, "field")
        receiver = self.foreign("bool") if name == "then_some" else 0
        receiver = self.either([self.receiver(holder), receiver])
        callee = self.member(self._marked(receiver, holder, name), name)
        args = self._given(callee, given)
        if name in _MAPPERS and given and (mapper := self._as_closure(given[-1], callee, args)):
            args = self.args([*self.exprs[args][4:-1], mapper])
        result = self.call(callee, args, function.end_point[0] + 1, types)
        self.learn(receiver, name, self.exprs[args][4:])
        if name == "clone":
            return receiver
        if name == "to_string":
            return self.foreign("String")
        if name in ("get", "get_mut") and given and given[0].type == "range_expression":
            return self.foreign("Option", self.part(receiver, "<slice>"))
        if name in ("flatten", "transpose"):
            # The library takes what the receiver holds apart as it would an argument.
            return self.expr(f.CALL, callee, self.args([self.part(receiver, f.EACH)]))
        if name in ("collect", "unzip"):
            return self.collected(types[0] if types else expected, self.part(receiver, f.EACH))
        if len(types) == 1 and _CONVERTERS.fullmatch(name):
            error = self.instance(self.member(self.foreign("type", *types), "Err"))
            return self.foreign("Result", *types, error if name == "parse" else 0)
        return result

    def receiver(self, node: Node | None) -> int:
        """A macro may bind a name that is no local here, and a module has no methods."""
        value = self.visit(node)
        is_bare = self.exprs[value][0] == f.NAME and self.exprs[value][1].islower()
        return 0 if is_bare else value

    def _marked(self, receiver: int, holder: Node | None, name: str) -> int:
        """A receiver, with what may choose among `impl` blocks for one type."""
        if not receiver or not (name == "into_iter" or self.own_type):
            return receiver
        is_namesake = self.own_trait and self.owner != f.FILE
        if is_namesake := is_namesake and self.symbols[self.owner].short == name:
            is_self = self.spell(holder) == "self"
            receiver = self.foreign(i.ON_SELF if is_self else i.WITHIN, receiver, self.own_trait)
        may_matter = is_namesake or name == "into_iter" or self.served_borrow
        borrow = self.borrow_of(holder) if may_matter else ""
        return self.foreign(borrow, receiver) if borrow else receiver

    def _as_closure(self, node: Node, callee: int, args: int) -> int:
        """A variant or a wrapper that stands where a closure would, as in `.map(Box::new)`."""
        if node.type not in ("identifier", "scoped_identifier") or not args:
            return 0
        *owners, name = segments(self.spell(node))
        owner, (*_, value) = owners[-1] if owners else "", self.exprs[args]
        wrapper = owner if owner in _WRAPPERS and name in _WRAPPING else _VARIANTS.get(name)
        if wrapper or (owner and name in _IDENTITIES):
            taken = self.received(self.expr(f.ARGUMENT, callee, 0, self.exprs[args][1] - 1), 0)
            return self.expr(f.FUNCTION, self.foreign(wrapper, taken) if wrapper else taken)
        if owner[:1].isupper() and is_type_name(name) and self.exprs[value][0] == f.MEMBER:
            return self.expr(f.FUNCTION, self.made(self.exprs[value][1]))
        return 0

    def _given(self, callee: int, nodes: list[Node]) -> int:
        """Visit arguments, and last of all those that need the type which is expected of them."""
        values, late = [], {}
        for position, node in enumerate(nodes):
            if _NEEDS_HINT.match(self.characters, node.start_byte):
                late[position] = node
            values.append(0 if position in late else self.visit(node))
            if self.holes and callee and self.borrow_of(node) == "&mut":
                self.fill(values[-1], self.expr(f.ARGUMENT, callee, 0, position))
        args = self.with_lambdas(callee, values, late, False, ())
        return 0 if any(node.type in ("attribute_item", "ERROR") for node in nodes) else args

    def on_struct_expression(self, node: Node) -> int:
        name = node.child_by_field_name("name")
        named, (*owners, last) = self.path(name), segments(self.spell(name))
        self.call(named, 0, line_of(node))
        is_variant = owners and owners[-1][:1].isupper() and self.exprs[named][0] == f.MEMBER
        value = self.made(self.exprs[named][1] if is_variant else named)
        value = self.own_type if (owners[-1] if is_variant else last) == "Self" else value
        for part in self.parts(node.child_by_field_name("body")):
            if part.type == "base_field_initializer":
                self.expecting(value, part.named_child(0))
                continue
            is_short = part.type == "shorthand_field_initializer"
            key = part.named_children[-1] if is_short else part.child_by_field_name("field")
            if key is None or is_short:
                self.visit(part)
            else:
                field = f"{last}.{self.spell(key)}" if is_variant else self.spell(key)
                self.expecting(self.member(value, field), part.child_by_field_name("value"))
            if key is not None and not self.spell(key).isdigit():
                self.initialise(named, self.spell(key), line_of(key))
        return value

    def on_closure_expression(self, node: Node) -> int:
        expected, outer = self.hint(node), self.result
        listed = node.child_by_field_name("parameters")
        params = items_of(listed) if listed else []
        with self.scope():
            for position, param in enumerate(params):
                received = self.received(expected, position)
                if param.type == "parameter":
                    declared = self.field(param, "type")
                    self.fill(declared, received)
                    self.unpack(param.child_by_field_name("pattern"), declared)
                else:
                    self.unpack(param, received)
            declared = self.result = self.field(node, "return_type")
            result = self.expecting(declared, node.child_by_field_name("body"))
            self.fill(declared, result)
        self.result = outer
        return self.expr(f.FUNCTION, declared or result)
