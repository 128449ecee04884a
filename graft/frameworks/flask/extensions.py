"""Flask's common extensions: the user of Flask-Login, the forms of WTForms, and their callbacks."""

from collections.abc import Iterable

from graft.frameworks.core.base import Targets, is_within, remembered
from graft.frameworks.core.classes import Classes
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import (
    MISSING,
    Definition,
    Instance,
    Outside,
    Value,
    Values,
)
from graft.languages.plain.django import words
from graft.languages.recorder import Recorder
from graft.model import facts as f
from graft.model.calls import Call
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.records import NOTE

_CALLBACK, _USER, _FIELD = "callback", "user class", "form field"
_FORMS = ("flask_wtf.FlaskForm", "flask_wtf.Form", "flask_wtf.form.FlaskForm", "wtforms.Form")
_FORM_MEMBERS = words(
    """Meta csrf_token data errors form_errors hidden_tag is_submitted meta populate_obj process
    validate validate_on_submit"""
)
USER_MEMBERS = words("get_id is_active is_anonymous is_authenticated _get_current_object")


class Extensions(Classes):
    packages = (
        *("flask_login", "flask_security", "flask_wtf", "wtforms", "flask_httpauth"),
        *("flask_jwt_extended", "flask_babel", "flask_socketio", "flask_admin"),
    )
    decorators = (
        r"\w+_loader|unauthorized_handler|needs_refresh_handler|verify_(password|token)"
        r"|error_handler|get_user_roles|(locale|timezone)selector|expose|on_error(_default)?"
    )

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        file.code.owner = call.subject
        file.note(_CALLBACK, call.name)

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        for symbol in file.symbols:
            file.code.owner = symbol.index
            if symbol.kind == "class":
                heading = file.text[slice(*symbol.signature)]
                if b"UserMixin" in heading or b"Form" in heading:
                    file.note(_USER if b"UserMixin" in heading else "form", "", line=symbol.line)
            elif symbol.kind == "method" and symbol.short.startswith(("validate_", "filter_")):
                file.use_key(_FIELD, symbol.short.partition("_")[2], line=symbol.line)

    # --- The user ---

    @remembered(())
    def user(self) -> Values:
        """What the application's loader gives, or else its classes that have `UserMixin`."""
        loaders = [each for each in self.find(NOTE, _CALLBACK) if each.key == "user_loader"]
        made = (v for e in loaders for v in self.tree.call(e.path, (Definition(e.node),)))
        classes = [each.node for each in self.find(NOTE, _USER) if self.extends(each.node)]
        found = [each.node for each in made if type(each) is Instance] or classes
        return tuple(map(Instance, dict.fromkeys(found)))

    def member(self, owner: Value, name: str) -> Values:
        if type(owner) is Outside:
            return self.user() if name == "current_user" else ()
        if type(owner) is not Instance or not self._is_form(owner.node):
            return ()
        is_plain = self.outside_bases(owner.node) <= set(_FORMS)
        is_supplied = name in _FORM_MEMBERS or name.startswith("_")
        is_added = any(self.declared_in(each, name) for each in self.descendants(owner.node))
        return (MISSING,) if is_plain and not is_supplied and not is_added else ()

    # --- Forms ---

    def _is_form(self, node: Node) -> bool:
        return self.is_class(node) and not self.tree.bases(node).isdisjoint(_FORMS)

    def targets(self, use: Fact) -> Targets:
        """WTForms runs `validate_name` for the field `name`, and silently never without it."""
        form = self.parent(use.node)
        if not self._is_form(form) or use.key == "on_submit":
            return ()
        fields = (self.declared_in(each, use.key) for each in (form, *self.descendants(form)))
        return list(dict.fromkeys(filter(None, fields))) or MISSING

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        symbol = None if node.index == FILE else self.tree.symbol(node)
        return [(_FIELD, symbol.short)] if symbol and symbol.kind == f.FIELD else []

    def entry(self, node: Node) -> str:
        notes = self.tree.facts(node.path, NOTE, self.name)
        if any(n.node == node and n.kind == _CALLBACK and self.confirms(n) for n in notes):
            return "a callback of one of Flask's extensions"
        if not self.is_class(owner := self.parent(node)):
            return ""
        name = self.tree.symbol(node).short
        prefix, _, field = name.partition("_")
        is_inline = prefix in ("validate", "filter") and self.declared_in(owner, field)
        if (is_inline or name in _FORM_MEMBERS) and self._is_form(owner):
            return "WTForms calls it"
        is_user = any(is_within(each, ("flask_login",)) for each in self.tree.bases(owner))
        return "Flask-Login calls it" * (is_user and name in USER_MEMBERS)


FRAMEWORK = Extensions
