"""Every member of the built-in classes that code most often extends, besides those of Object."""

_COLLECTION = "clear delete entries forEach has keys size values"
_MEMBERS = {
    "Object": "",
    "Error RangeError SyntaxError TypeError": "captureStackTrace cause isError message name stack",
    "EventTarget": "addEventListener dispatchEvent removeEventListener when",
    "Map WeakMap": f"{_COLLECTION} get getOrInsert getOrInsertComputed groupBy set",
    "Set WeakSet": f"""{_COLLECTION} add difference intersection isDisjointFrom isSubsetOf
        isSupersetOf symmetricDifference union""",
}
_OBJECT = (
    "constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString toString valueOf"
)


def surely_lacks(dotted: str, name: str) -> bool:
    known = (members for types, members in _MEMBERS.items() if dotted in types.split())
    members = next(known, None)
    return (
        members is not None and name.isidentifier() and name not in f"{members} {_OBJECT}".split()
    )
