"""Putting types in the place of type parameters."""

from graft.resolve.values import (
    UNKNOWN,
    Env,
    Foreign,
    Instance,
    Signature,
    TypeVar,
    Values,
    merged,
)

_DEEPEST = 5


def substitute(values: Values, env: Env | None, depth: int = 0) -> Values:
    if not env or not has_variables(values):
        return values
    if depth > _DEEPEST:
        return UNKNOWN
    groups = []
    for value in values:
        if type(value) is TypeVar:
            given = env.get(value.name)
            known = given is not None and not (given == UNKNOWN and value.bound)
            held = env[value.name] if known else (value,)
            if value.bound and len(held) == 1 and type(held[0]) is TypeVar and not held[0].bound:
                # A type's own methods see its parameters without their bounds.
                held = (TypeVar(held[0].name, value.bound),)
            groups.append(held)
        elif (type(value) is Instance or type(value) is Foreign) and value.args:
            args = tuple(substitute(arg, env, depth + 1) for arg in value.args)
            groups.append((value._replace(args=args),))
        elif type(value) is Signature:
            own = {name: substitute(held, env, depth + 1) for name, held in value.env.items()}
            groups.append((value._replace(env={**env, **own}),))
        else:
            groups.append((value,))
    return groups[0] if len(groups) == 1 else merged(groups)


def has_variables(values: Values, depth: int = 0) -> bool:
    for value in values:
        if type(value) is TypeVar or type(value) is Signature:
            return True
        if (type(value) is Instance or type(value) is Foreign) and depth <= _DEEPEST:
            for arg in value.args:
                if has_variables(arg, depth + 1):
                    return True
    return False


def env_of(names: tuple[str, ...], args: tuple[Values, ...]) -> Env:
    env: Env = dict.fromkeys(names, UNKNOWN)
    env.update(zip(names, args, strict=False))
    return env
