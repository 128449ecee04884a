"""What facts say of `impl` blocks, modules and macros, beyond `graft.model.facts`."""

FOR = "<for>"
"""A block's binding: a value of the type that it serves, with all of that type's arguments."""
TRAIT = "<trait>"
"""A block's binding: a value of the trait that it implements."""
TAKES = "<takes>"
"""A block's binding, if it serves a reference or converts from one: a FOREIGN of BORROWS.

Slices and arrays, which expressions do not tell from a `Vec`, have `[]` and `[;]`."""
DERIVES = "<derives>"
"""A type's binding: a FOREIGN with the name of a trait that it derives."""
PROJECTS = "<projects>"
"""A block's binding: a TYPEVAR such as `T::Output`, which its code names."""
PRIVATE = "<private>"
"""A method's binding, if only its module can call it and its file has another of its name."""
PUBLIC_STAR = "*pub"
"""A file's binding for a STAR that also serves the modules outside it."""
MACROS = "<macros>"
"""The `folder` of a module that only stands for a macro in it."""

# A call's receiver may be wrapped in a FOREIGN of one of these names, as its first argument.
BORROWS = ("&", "&mut")
"""The receiver, or what a conversion is given, is a reference. Other expressions leave that out."""
MAY_BORROW = "&?"
"""What a conversion is given may or may not be one."""
WITHIN, ON_SELF = "<within>", "<on self>"
"""A trait's method calls one of its own name, on another value or on `self`. The second argument
is a value of the trait."""
QUALIFIED = "<as>"
"""`<Type as Trait>`. The second argument is a value of the trait."""


def default_of(parameter: str) -> str:
    """A type's binding for what a type parameter is when no argument is given."""
    return f"<default {parameter}>"


def public(name: str) -> str:
    """A file's binding for a name that a star import from outside brings."""
    return f"<pub {name}>"


def in_scope(trait: str) -> str:
    """The binding of an import that renames a trait, or leaves it nameless."""
    return f"<use {trait}>"


def rule(count: int) -> str:
    """A macro's binding for what it gives from so many arguments, the TYPEVARs `$0`, `$1`..."""
    return f"<rule {count}>"
