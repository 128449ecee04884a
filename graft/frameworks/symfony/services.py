"""The classes that configuration and templates name, and what Symfony and Doctrine run unnamed."""

import re
from collections.abc import Iterable, Sequence

from graft.formats.twig.vocabulary import CLASS
from graft.frameworks.core.base import Targets, is_within, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN, Definition, Instance, Value, Values
from graft.frameworks.php import supplied
from graft.frameworks.symfony.project import Part
from graft.languages.recorder import Recorder
from graft.model import facts as f
from graft.model.calls import Call
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import HOLE, RESULT

_MARKED = "marked"
_FOUND = {
    r"\.Command": "a console command",
    r"EventSubscriber(?:Interface)?": "an event subscriber",
    r"Twig\.Extension\.\w+": "a Twig extension",
    r"\.Voter(?:Interface)?": "a security voter",
    r"\.Abstract(?:TypeExtension|Controller)": "a Symfony service",
    r"\.AbstractMigration": "a Doctrine migration",
    r"\.Fixture": "a Doctrine fixture",
    r"\.Constraint(?:Validator)?": "a validation constraint",
    r"\.(?:Kernel|(?:Abstract)?Bundle|Extension)": "loaded by Symfony's kernel",
    r"(?:[Nn]ormalizer|ValueResolver|CacheWarmer|Handler|Processor)Interface": "a Symfony service",
}
"""The bases and interfaces by which autoconfiguration finds a class."""
_HOOKS = lazy_pattern(
    r"configure\w*|initialize|interact|execute|complete|__invoke|(?:build|finish)(?:Form|View)|build"
    r"|get(?:BlockPrefix|Parent|ExtendedTypes|Functions|Filters|Tests|Globals|TokenParsers|Targets)"
    r"|get(?:Description|Dependencies|Groups|Alias|SubscribedServices)|voteOnAttribute|supports\w*"
    r"|(?:pre|post)?(?:[Uu]p|[Dd]own)|isTransactional|load|prepend|validate(?:dBy)?|boot|register\w+"
    r"|authenticate|onAuthentication\w+|getLoginUrl|start"
)
"""What the base classes call."""
_IMPLEMENTS = lazy_pattern(
    r"getSubscribedEvents|(?:reverseT|t)ransform|(?:de)?normalize|getSupportedTypes|resolve|process"
    r"|get(?:Roles|Password|Salt|UserIdentifier|ConfigTreeBuilder)|eraseCredentials|isEqualTo|vote"
    r"|loadUserBy\w+|refreshUser|upgradePassword|check(?:Pre|Post)Auth|warmUp|isOptional|reset|handle"
    r"|map(?:DataToForms|FormsToData)|trans"
)
_LOADED = lazy_pattern(r"(?:^|/)(?:config/.+|public/index|importmap)\.php$")


class Services(Part):
    packages = ("Symfony", "Doctrine", "Twig")
    decorators = (
        r"As[A-Z]\w+|Auto(?:configure\w*)|Required|Callback|Groups|Live(?:Action|Listener)"
        r"|ExposeInTemplate|(?:Pre|Post)(?:Persist|Update|Remove|Load|Flush|Mount)"
    )

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        file.code.owner = call.subject
        file.computed(_MARKED, call.name)

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        if file.holds(b"Symfony\\Bundle\\") or file.holds(b"HttpKernel\\Kernel"):
            file.computed(CLASS, line=1)  # Any record makes the framework answer for its classes.

    # --- Names of classes and their members ---

    def member(self, owner: Value, name: str) -> Values:
        if type(owner) is not Instance and type(owner) is not Definition:
            return ()
        return (MISSING,) if self.is_used(owner.node.path) and self.lacks(owner.node, name) else ()

    def targets(self, use: Fact) -> Targets:
        name, _, member = use.key.partition("::")
        if HOLE in use.key or "\\" not in name:
            return UNKNOWN if "\\" in name else ()
        if not (owners := self.class_named(name)):
            return MISSING if self._is_own(use.path, name) else ()
        if member in ("", "class"):
            return owners
        constants = [c for each in owners for c in self.declared_member(each, member, "constant")]
        return constants or self.methods_of(owners, member)

    def _is_own(self, path: str, name: str) -> bool:
        """Whether a manifest has its namespace autoloaded from the repository."""
        view, start = self.tree.view, '"' + name.strip("\\").partition("\\")[0] + '\\\\":'
        manifests = (each for each in view.manifests if each.endswith("composer.json"))
        return any(start.encode() in (view.consult(each) or b"") for each in manifests)

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        if node.path.endswith(".php") and self.kind_of(node) in (
            *f.TYPE_KINDS,
            "method",
            "constant",
        ):
            yield CLASS, self.tree.symbol(node).short

    # --- Entries ---

    def entry(self, node: Node) -> str:
        if not node.path.endswith(".php") or not self.is_used(node.path):
            return ""
        if node.index == f.FILE:
            return "loaded by Symfony's kernel" if _LOADED.search(node.path) else ""
        symbol, owner = self.tree.symbol(node), self.owner_of(node)
        if marked := self._marked(node):
            return marked
        if symbol.kind == "class":
            tags = map(self._marked, self.tree.supertypes(node))
            if any("Autoconfigure" in each for each in tags):
                return "a tagged Symfony service"
            bases = self._bases(node)
            return next(
                (why for p, why in _FOUND.items() for b in bases if re.search(f"(?:{p})$", b)), ""
            )
        if owner and symbol.kind == "constructor":
            return "built by Symfony's container" if self.is_injected(node) else ""
        if owner is None or symbol.kind != "method":
            return ""
        bases = self._bases(owner)
        is_supplied = any(supplied.has(each, symbol.short) for each in bases)
        if is_supplied or (bases and _HOOKS.fullmatch(symbol.short)):
            return "called by its base class"
        if any(each.endswith("Interface") for each in bases) and _IMPLEMENTS.fullmatch(
            symbol.short
        ):
            return "called through its interface"
        is_run = re.fullmatch(r"__invoke|mount|(?:pre|post|on)[A-Z]\w*", symbol.short)
        return self._marked(owner) if is_run else ""

    @remembered(())
    def _bases(self, node: Node) -> Sequence[str]:
        return sorted(each for each in self.tree.bases(node) if is_within(each, self.packages))

    def _marked(self, node: Node) -> str:
        facts = (
            each for each in self.tree.facts(node.path, RESULT, self.name) if each.node == node
        )
        return next((f"marked #[{each.key}]" for each in facts if self.confirms(each)), "")


FRAMEWORK = Services
