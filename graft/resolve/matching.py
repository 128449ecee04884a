"""Whether a type fits a pattern of types, as in `impl<T> Cart<Vec<T>>`."""

from graft.resolve.values import Env, Foreign, Instance, TypeVar, Value, Values

CLASH, POSSIBLE, GENERIC, SAME = range(4)
_STANDARD = ("std", "core", "alloc")
_DEEPEST = 5


def fit(pattern: Values, actual: Values, env: Env, depth: int = 0) -> int:
    """How surely a type fits. The pattern's type parameters are added to `env`."""
    if len(pattern) == 1 and type(pattern[0]) is TypeVar:
        env.setdefault(pattern[0].name, actual)
        return GENERIC
    if depth > _DEEPEST:
        return POSSIBLE
    fits = [_fit(one, other, env, depth) for one in pattern for other in actual]
    return max(fits, default=POSSIBLE)


def _fit(one: Value, other: Value, env: Env, depth: int) -> int:
    if not isinstance(one, Instance | Foreign) or not isinstance(other, Instance | Foreign):
        return POSSIBLE
    if not is_same(one, other):
        return POSSIBLE if _is_vague(one) or _is_vague(other) else CLASH
    inner = [fit(*pair, env, depth + 1) for pair in zip(one.args, other.args, strict=False)]
    return CLASH if CLASH in inner else SAME if all(e == SAME for e in inner) else GENERIC


def _is_vague(value: Instance | Foreign) -> bool:
    return value.entity.kind == "trait" if isinstance(value, Instance) else not value.name


def is_same(one: Value, other: Value) -> bool:
    """Whether two values are of one type, whatever its arguments."""
    if type(one) is Instance and type(other) is Instance:
        return one.entity is other.entity
    if type(one) is not Foreign or type(other) is not Foreign or one.name != other.name:
        return False
    homes = {_home(one), _home(other)} - {""}
    # `io::Result` and `anyhow::Result` are aliases, but `io::Error` is not `fmt::Error`.
    return bool(one.name) and (len(homes) < 2 or one.name == "Result")


def _home(value: Foreign) -> str:
    """A crate, or a module of the standard library. Empty if the type's name does not say."""
    parts = value.origin.split(".")[:-1]
    return "".join(parts[1:2] if parts[:1] and parts[0] in _STANDARD else parts[:1])
