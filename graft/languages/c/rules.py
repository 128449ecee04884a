"""How C and C++ find an included file, and which of several definitions a name means."""

from collections.abc import Iterable
from itertools import islice

from graft.languages.paths import SearchedRules
from graft.languages.rules import Files, Module, ancestors, closeness, folder_of, join
from graft.model import facts as f

_CLOSURES_KEPT = 512
_MOST_INCLUDES = 48
"""How many of the files that one file includes, at any remove, are opened to rank rivals."""
_HEADER_ENDINGS = (".h", ".hh", ".hpp", ".hxx", ".inl", ".ipp", ".tpp", ".cuh")
_LIBC = """
    NULL EOF errno stdin stdout stderr abort abs assert atexit atof atoi atol bsearch calloc close
    exit fclose feof ferror fflush fgetc fgets fopen fprintf fputc fputs fread free fscanf fseek
    ftell fwrite getchar getenv isalnum isalpha isdigit isspace malloc memchr memcmp memcpy memmove
    memset offsetof open perror printf putchar puts qsort read realloc snprintf sprintf sscanf
    strcat strchr strcmp strcpy strdup strerror strlen strncat strncmp strncpy strrchr strstr strtod
    strtol strtoul time tolower toupper va_arg va_end va_start vfprintf vsnprintf write FILE va_list
"""


class CRules(SearchedRules):
    family = "c"
    namespaces = True
    separate_calls = True
    separate_types = True
    builtins = frozenset(_LIBC.split())

    def __init__(self, view: Files, language: str) -> None:
        super().__init__(view, language)
        self._included: dict[str, set[str]] = {}
        self._direct: dict[str, list[str]] = {}

    def find_module(self, path: str, specifier: str) -> Module | None:
        """The build's include path is not known, so the nearest file that fits is taken."""
        is_system, name = specifier.startswith("<"), specifier.removeprefix("<")
        if not name:
            return None
        files = self.view.files
        if not is_system and (beside := join(folder_of(path), name)) in files:
            return Module((beside,))
        # Any folder may have a `time.h`. It is the one in angle brackets only on an include path.
        is_bare = is_system and "/" not in name
        for folder in ancestors(path):
            for root in ("include",) if is_bare else ("", "include", "src"):
                if (found := join(folder, f"{root}/{name}")) in files and found != path:
                    return Module((found,))
        found = self.nearest(path, self.ending_in(f"include/{name}" if is_bare else name))
        return Module((found,)) if found else None

    def import_keys(self, path: str) -> Iterable[str]:
        key = f.module_key(path)
        return (key, "@<" + key[1:])

    def nearness(self, path: str, other: str) -> tuple[int, ...]:
        """First what is included, then what is linked, then a header that may be included."""
        included = self._includes(path)
        if other == path or other in included:
            return (3, other == path, closeness(path, other))
        if other.endswith(_HEADER_ENDINGS):
            return (1, 0, closeness(path, other))
        stem = other.rpartition(".")[0]
        has_header = any(stem + ending in included for ending in _HEADER_ENDINGS)
        return (2, has_header, closeness(path, other))

    def _includes(self, path: str) -> set[str]:
        if path not in self._included:
            if len(self._included) == _CLOSURES_KEPT:
                self._included.clear()
            found, pending = {path}, [path]
            for each in islice(pending, _MOST_INCLUDES):
                pending += [other for other in self._includes_directly(each) if other not in found]
                found.update(self._includes_directly(each))
            self._included[path] = found
        return self._included[path]

    def _includes_directly(self, path: str) -> list[str]:
        if path not in self._direct:
            named = (expr[1] for expr in self.view.links(path).exprs if expr[0] == f.MODULE)
            modules = (self.find_module(path, specifier) for specifier in named)
            self._direct[path] = [module.paths[0] for module in modules if module]
        return self._direct[path]


RULES = CRules
