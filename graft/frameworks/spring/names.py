"""Beans by their names: qualifiers, and `@bean.method()` in Spring's expression language."""

from collections.abc import Iterable, Mapping, Sequence

from graft.frameworks.core.annotations import Annotations, at, stated
from graft.frameworks.core.base import Targets, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN, Instance, Values
from graft.frameworks.spring.project import Spring, decapitalised, spring
from graft.languages.plain import spring as words
from graft.languages.plain.spring import BEAN_NAME
from graft.languages.recorder import Details, Recorder
from graft.model.calls import Call
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import NOTE, written

_MAKING = ("Bean", "Component", "Service", "Repository", "Controller", "RestController", "Named")
_ASKING = ("Qualifier", "DependsOn", "Resource")
_EVALUATED = "(?:Pre|Post)(?:Authorize|Filter)|Value|Cacheable|CachePut|CacheEvict|Scheduled"
_CALL = lazy_pattern(r"@(\w{1,80})\.(\w{1,80})(\s{0,9}\()?")


class Names(Spring):
    packages = (*spring("beans", "context", "stereotype", "web"), "javax", "jakarta")
    decorators = "|".join([*_MAKING, *_ASKING, _EVALUATED])

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        annotations = Annotations(file)
        for call in file.calls:
            at(file, call)
            symbol, given = file.symbols[call.subject], stated(call, "name")
            makes = symbol.kind in ("class", "object") or annotations.on(call.subject, "Bean")
            if makes and not call.assigned and call.name in (*_MAKING, "Qualifier"):
                for name in given:
                    file.note(BEAN_NAME, name)
                if not given:
                    file.note(BEAN_NAME, decapitalised(symbol.short))
            elif call.name in _ASKING:
                for name in given:
                    file.use_key(BEAN_NAME, name)
            elif call.name not in _MAKING:
                _evaluated(call, file)

    @remembered({})
    def _by_name(self) -> Mapping[str, Sequence[Fact]]:
        found: dict[str, list[Fact]] = {}
        for note in self.find(NOTE, BEAN_NAME):
            found.setdefault(note.key, []).append(note)
        return found

    def _beans(self, use: Fact) -> list[Node]:
        named = self.nearest(use.site, self._by_name().get(use.key, ()))
        return list(dict.fromkeys(note.node for note in named))

    def targets(self, use: Fact) -> Targets:
        """A library may define a qualifier's bean. An expression names the application's own."""
        return self._beans(use) or (MISSING if use.text("is_evaluated") else UNKNOWN)

    def value(self, result: Fact) -> Values:
        beans = self._beans(result)
        made = ((Instance(each),) if self.is_type(each) else self.held_by(each) for each in beans)
        return tuple(value for each in made for value in each) or (UNKNOWN,)

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        return [(BEAN_NAME, note.key) for note in self.notes_on(node, BEAN_NAME)]


def _evaluated(call: Call, file: Recorder) -> None:
    file.call = None
    for given in (*call.args, *call.keywords.values()):
        text = written(given.text)
        is_code = "#{" in text or call.name not in ("Value", "Scheduled")
        for bean, member, bracket in _CALL.findall(text) if is_code else ():
            file.use_key(BEAN_NAME, bean, line=given.line, details={"is_evaluated": "yes"})
            details: Details = {
                "of": file.computed(words.BEAN, bean, line=given.line),
                "is_call": bracket,
            }
            file.framework = words.MODEL
            file.use_key(words.ACCESS, member, line=given.line, details=details)
            file.framework = words.NAMES


FRAMEWORK = Names
