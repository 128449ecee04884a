"""The types of Eloquent's queries, relations and collections."""

from graft.frameworks.core.values import UNKNOWN, Instance, Typed, Values
from graft.frameworks.php import supplied
from graft.languages.rules import Library
from graft.model import facts as f
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern

QUERY, ONE, MANY, ITEMS, FACTORY, RELATING = (
    f"laravel.models:{name}" for name in ("Query", "One", "Many", "Items", "Factory", "Relating")
)
JOINED = "laravel.models:Joined"
"""A relation to many through another table, whose columns its queries may name."""
QUERIES = (QUERY, ONE, MANY, JOINED)

_TO_ONE = ("hasOne", "belongsTo", "morphOne", "hasOneThrough")
_TO_MANY = ("hasMany", "morphMany")
_THROUGH = ("belongsToMany", "morphToMany", "morphedByMany", "hasManyThrough")
RELATIONS = frozenset({*_TO_ONE, *_TO_MANY, *_THROUGH})
SAME_MODEL = frozenset(
    {"fill", "forceFill", "fresh", "refresh", "replicate", "newInstance", "setRelation"}
    | {"load", "loadMissing", "loadCount", "makeHidden", "makeVisible", "append"}
)
"""The methods of a model that give one of its class."""
QUERYING = frozenset({"query", "newQuery", "newModelQuery", "with", "on", "all"})
"""Those that start a query."""
CHAINED = lazy_pattern(
    r"(?:orW|w)here\w*|with\w*|(?:re)?order\w*|(?:addS|s)elect\w*|\w*[Jj]oin\w*|(?:orH|h)aving\w*"
    r"|(?:orH|h)as(?:Morph)?|(?:orD|d)oesntHave\w*|latest\w*|oldest\w*|limit|take|skip|offset"
    r"|groupBy\w*|distinct|scopes|lock\w*|sharedLock|inRandomOrder|onlyTrashed|from\w*|forPage"
    r"|union\w*|clone|as|using|ofMany|chaperone|getQuery"
)

_OF_QUERY = {
    "query newQuery newModelQuery on": "Self",
    "where orWhere whereNot orWhereNot tap": "((Self) -> R) -> Self",
    "when unless": "(C, (Self) -> R, (Self) -> R) -> Self",
    "find findOrFail findOrNew first firstOrFail firstOrNew firstOrCreate firstWhere sole make"
    " create forceCreate createQuietly createOrFirst updateOrCreate getModel getRelated": "T",
    "all get findMany cursor lazy lazyById paginate simplePaginate cursorPaginate": f"{ITEMS}[T]",
    "each eachById": "((T) -> R) -> bool",
    "chunk chunkById": f"(C, ({ITEMS}[T]) -> R) -> bool",
}
LISTED = frozenset(name for names in _OF_QUERY for name in names.split())
LIBRARY: Library = {
    " ".join(QUERIES): ("T", _OF_QUERY),
    ITEMS: (
        "T",
        {
            "<each> <item> get find pop shift sole": "T",
            "first last firstOrFail": "((T) -> R) -> T",
            "each filter reject sortBy sortByDesc keyBy unique": "((T) -> R) -> Self",
            "values where whereIn whereNotIn whereNull whereNotNull take skip slice reverse load"
            " loadMissing loadCount merge concat push except only shuffle fresh appends"
            " withQueryString getCollection": "Self",
            "map transform through": f"((T) -> R) -> {ITEMS}[R]",
            "contains every some sum groupBy mapWithKeys flatMap partition": "((T) -> R) -> Q",
            "all items": "array[T]",
            "count isEmpty isNotEmpty links total": "int",
        },
    ),
    FACTORY: ("T", {"createOne makeOne": "T", "count state for has recycle sequence": "Self"}),
    RELATING: (
        "",
        {
            " ".join(_TO_ONE): f"(type[R]) -> {ONE}[R]",
            " ".join(_TO_MANY): f"(type[R]) -> {MANY}[R]",
            " ".join(_THROUGH): f"(type[R]) -> {JOINED}[R]",
        },
    ),
}

_ELOQUENT = "Illuminate.Database.Eloquent."
OUTSIDE = {_ELOQUENT + "Builder": QUERY}
OUTSIDE |= {f"{_ELOQUENT}Relations.{n[0].upper()}{n[1:]}": ONE for n in _TO_ONE}
OUTSIDE |= {f"{_ELOQUENT}Relations.{n[0].upper()}{n[1:]}": MANY for n in (*_TO_MANY, *_THROUGH)}
_BUILDERS = (_ELOQUENT + "Builder", "Illuminate.Database.Query.Builder")
_RELATED = [_ELOQUENT + "Relations." + name for name in ("MorphTo", "MorphOne", "MorphMany")]
_RELATED += [
    _ELOQUENT + "Relations." + n for n in ("MorphToMany", "HasOneThrough", "HasManyThrough")
]
_OF_SOFT_DELETES = ("withTrashed", "withoutTrashed", "onlyTrashed", "restore", "restoreOrCreate")


def is_supplied(query: str, name: str) -> bool:
    holders = (*_BUILDERS, *(_RELATED if query != QUERY else ()))
    return name in _OF_SOFT_DELETES or any(supplied.has(each, name) for each in holders)


def returns_query(result: Values, builder: Node) -> bool:
    """Whether a method of an application's own builder can be chained."""
    return all(
        each is UNKNOWN
        or (type(each) is Instance and each.node == builder)
        or (type(each) is Typed and each.name == QUERY)
        for each in result
    )


def is_vague(exprs: list[f.Expr], declared: int) -> bool:
    """Whether a type is one of Laravel's queries or collections."""
    if exprs[declared][f.OP] == f.NARROWED:
        return is_vague(exprs, f.operands(exprs[declared])[0])
    named = exprs[f.type_named(exprs, declared)]
    if exprs[declared][f.OP] != f.INSTANCE or named[f.OP] != f.MEMBER:
        return False
    package = f.specifier_of(exprs[named[1]]) or ""
    is_container = named[2].endswith(("Builder", "Collection", "Paginator"))
    return package.startswith("Illuminate") and (is_container or package.endswith("Relations"))
