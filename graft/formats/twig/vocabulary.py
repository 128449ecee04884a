"""The kinds of record that Twig's templates leave, and the names that Twig itself has."""

TEMPLATES, CONTEXT, EXTENSIONS = "twig.templates", "twig.context", "twig.extensions"
ROUTES, SERVICES, MESSAGES = "symfony.routes", "symfony.services", "symfony.messages"

TEMPLATE, BLOCK, MACRO, FOLDER = "template", "block", "macro", "Twig folder"
FUNCTION, FILTER, TEST, COMPONENT = "Twig function", "Twig filter", "Twig test", "Twig component"
VARIABLE, PARAMETER, ATTRIBUTE = "variable", "parameter", "Twig attribute"
EACH, TYPED, USER = "each", "typed", "user"
ROUTE_NAME, CLASS, MESSAGE = "route name", "class name", "message"
FORMS = "symfony.forms"
FORM = f"{FORMS}:Form"
"""The type of a form and of its view. Its argument is the class that builds it."""
VALUE = "value."
"""How the names of the details start that hold a template's variables or a macro's arguments."""

_FUNCTIONS = """
    attribute block constant cycle date dump enum enum_cases include max min parent random range
    source template_from_string path url absolute_url relative_path asset csrf_token is_granted
    controller render render_esi form form_start form_end form_widget form_errors form_label
    form_help form_row form_rest t component
"""
_FILTERS = """
    abs batch capitalize column convert_encoding date date_modify default e escape filter find first
    format join json_encode keys last length lower map merge nl2br number_format raw reduce replace
    reverse round shuffle slice sort spaceless split striptags title trim upper url_encode trans
"""
_TESTS = "constant defined divisible empty even iterable mapping none null odd same sequence"
OWN_NAMES = {
    FUNCTION: frozenset(_FUNCTIONS.split()),
    FILTER: frozenset(_FILTERS.split()),
    TEST: frozenset(_TESTS.split()),
}
"""Those of Twig and of Symfony's bridge. A project may replace them."""
