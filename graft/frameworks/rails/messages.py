"""The keys that `t` looks up in `config/locales`."""

from graft.formats.catalogue import MESSAGE
from graft.frameworks.core.base import Targets
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN
from graft.frameworks.messages.catalogues import catalogues_of
from graft.frameworks.rails import supplied
from graft.frameworks.rails.templates import Templates, view_name
from graft.languages.arguments import joined
from graft.languages.recorder import Recorder
from graft.model.calls import Call
from graft.model.facts import FILE
from graft.model.patterns import lazy_pattern
from graft.model.records import Text

LAZY_MESSAGE, SUBJECT = "lazy message", "subject"
MESSAGE_CALLS = "t|t!|translate|translate!"

_SUPPLIED = lazy_pattern(
    r"(date|time|datetime|number|support|errors|activerecord\.errors|helpers\.(select|submit)"
    r"|views\.pagination)\."
)
"""Rails or a gem has its own text for such a key."""
_TRANSLATORS = ("I18n", "::I18n", "helpers", "view_context", "h")


def read_message(call: Call, file: Recorder) -> None:
    key, scope = call.argument(0), call.keywords.get("scope")
    if key is None or (call.receiver and call.receiver.spelling not in _TRANSLATORS):
        return
    prefix: list[Text] = [
        each for part in (scope.each if scope else ()) for each in (part.text, (".",))
    ]
    details = {"optional": "yes" * ("default" in call.keywords)}
    for text, line in key.texts:
        is_lazy = isinstance(text[0], str) and text[0].startswith(".") and not scope
        kind = LAZY_MESSAGE if is_lazy else MESSAGE
        file.use_key(kind, joined(*prefix, text), line=line, details=details)


def read_subject(call: Call, file: Recorder) -> None:
    """A mail without a subject has the message of its action."""
    if call.receiver is None and call.owner != FILE and "subject" not in call.keywords:
        file.use_key(SUBJECT, ".subject")


class Messages(Templates):
    def message_targets(self, use: Fact) -> Targets:
        keys = [use.key] if use.kind == MESSAGE else self._lazy_keys(use)
        catalogues = catalogues_of(self.tree)
        answers = [catalogues.find(use.site, key, under="config/locales/") for key in keys]
        found = next((each for each in answers if each is not MISSING), MISSING)
        if found is not MISSING or not keys:
            return found if keys else UNKNOWN
        key = keys[0]
        is_gems = _SUPPLIED.match(key) or self.is_gems(use.path, key.replace(".", "/"))
        # A controller's key starts with the action that is running, which may be another.
        is_sure = use.kind == MESSAGE or view_name(use.path) or self._is_action(use)
        is_needed = is_sure and not is_gems and not use.text("optional")
        return () if use.kind == SUBJECT else MISSING if is_needed else UNKNOWN

    def _lazy_keys(self, use: Fact) -> list[str]:
        """In a view, a key that starts with a dot is below the view's own name."""
        if name := view_name(use.path):
            return [name.replace("/_", "/").replace("/", ".") + use.key]
        if (owner := self.rendering_class(use)) is None:
            return []
        scope = self.folders(owner)[0].replace("/", ".")
        return [f"{scope}.{self.tree.symbol(use.node).short}{use.key}", scope + use.key]

    def _is_action(self, use: Fact) -> bool:
        owner = self.rendering_class(use)
        if owner is None or supplied.MAILER in self.roles(owner):
            return owner is not None
        return (self.folders(owner)[0], self.tree.symbol(use.node).short) in self.actions
