"""PHP's guards and visibility, for the review of a change."""

from typing import ClassVar

from graft.languages.change_rules import Access, ChangeRules, Declaration


class PhpChanges(ChangeRules):
    override_marker = rb"#\[\\?Override\b"
    access_keywords: ClassVar = {b"private": Access.TYPE, b"protected": Access.SUBTYPES}
    declarators = ("property_element", "const_element")
    overrides_keep_access = inert_imports = True

    def access(self, declaration: Declaration) -> Access:
        """A trait's members become those of each class that uses it, which may change them."""
        is_in_trait = declaration.owner is not None and declaration.owner.kind == "trait"
        words = [word for word in declaration.modifiers if not word.endswith(b"(set)")]
        access = super().access(declaration._replace(modifiers=words))
        return max(access, Access.SUBTYPES) if is_in_trait else access

    def probes(self, line: bytes) -> tuple[bytes, ...]:
        return (b"method_exists", b"function_exists", b"property_exists", b"isset", b"is_callable")


CHANGE_RULES = PhpChanges()
