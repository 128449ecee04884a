"""What a rename in a string leaves behind is a sibling."""

import pytest
from support.marks import assert_marked, marked

HALF_RENAMED = {
    "a parameter": (
        'def view(q):\n    return q.POST["first_name"]\n',
        {"templates/form.html": '<input name="first_name"> !\n<a href="?first_name=a"> !\n'},
        ("first_name", "given_name"),
    ),
    "a header": (
        'def key(q):\n    return q.headers.get("X-Api-Key")\n',
        {"c.js": 'export const go = (f) => f({ "X-Api-Key": 1 });  // !\n'},
        ("X-Api-Key", "X-Token"),
    ),
    "a value": (
        'STATES = [\n    ("paused", "Paused"),\n]\n',
        {"templates/a.html": 'It is paused.\n{% if check.state == "paused" %} !\n'},
        ('"paused"', '"halted"'),
    ),
    "a variable of the environment": (
        'import os\ndef url():\n    return os.environ["DB_URL"]\n',
        {"Dockerfile": "ENV DB_URL=x !\n", "README.md": "Set DB_URL.\n"},
        ("DB_URL", "DATABASE_DSN"),
    ),
    "a flag": (
        'def main(parser):\n    parser.add_argument("--skip-cache")\n',
        {"deploy.sh": "python a.py --skip-cache  # !\npython a.py --skip-cache-check\n"},
        ("skip-cache", "no-cache"),
    ),
    "a key with a hole": (
        'def mark(r, n):\n    r.set(f"user:{n}:seen", 1)\n',
        {"b.py": 'def seen(r, n):\n    return r.get(f"user:{n}:seen")  # !\n'},
        (":seen", ":visited"),
    ),
}


@pytest.mark.parametrize("case", HALF_RENAMED)
def test_a_rename_in_a_string_that_stops_halfway(blast, case):
    text, others, edit = HALF_RENAMED[case]
    first = {(path, min(n for p, n in marked(others) if p == path)) for path, _ in marked(others)}
    rows = blast({"a.py": text, **others}, {"a.py": edit})["siblings"]
    assert {(row["path"], row["line"]) for row in rows} == first
    assert all(row["reason"].endswith(" in a.py") for row in rows)


def test_a_page_of_a_clients_router_and_an_event_of_a_component(blast):
    files = {
        "App.tsx": 'export const App = () => <Route path="/settings" />;\n',
        "Nav.tsx": 'export const Nav = () => <Link to="/settings" />;  // !\n',
        "Card.vue": '<script setup>\ndefineEmits(["saved"]);\n</script>\n',
        "Page.vue": '<template>\n<Card @saved="go" /> !\n</template>\n',
    }
    assert_marked(blast, files, {"App.tsx": ("settings", "prefs"), "Card.vue": ("saved", "kept")})


def test_a_script_and_a_style_in_files_that_are_not_source(folder):
    files = {
        "package.json": '{\n  "scripts": {\n    "build:web": "vite build"\n  }\n}\n',
        "Dockerfile": "RUN npm run build:web\n",
        "a.css": ":root {\n  --brand-color: red;\n}\n",
        "b.css": "a { color: var(--brand-color); }\n",
    }
    folder.create(files)
    folder.write({"package.json": files["package.json"].replace(":web", ":ui")})
    folder.write({"a.css": files["a.css"].replace("brand", "main")})
    assert {row["path"]: row["reason"] for row in folder.ask("blast")["siblings"]} == {
        "Dockerfile": "has build:web, which became build:ui in package.json",
        "b.css": "has brand-color, which became main-color in a.css",
    }


@pytest.mark.parametrize(
    ("other", "edit"),
    [
        ('def form():\n    return ["first_name", "last_name"]\n', ("first_name", "last_name")),
        ('def form():\n    return ["first_name"]\n', ('q.get("first_name")', "1")),
        ('def too(r):\n    return r.get("first_name")\n', ("first_name", "given_name")),
        ('def say():\n    print("the first_name is wrong")\n', ("first_name", "given_name")),
        ('def form():\n    return ["first_name"]\n', ("first_name", "first_name2")),
    ],
    ids=["a name in use", "a removal", "only other readers", "a sentence", "another number"],
)
def test_what_is_no_rename(blast, other, edit):
    files = {"a.py": 'def view(q):\n    return q.get("first_name")\n', "b.py": other}
    assert blast(files, {"a.py": edit})["siblings"] == []


@pytest.mark.parametrize(
    ("text", "other"),
    [
        ('def f(c):\n    c("u", "{}")\n', {".env": "DB_PASSWORD={}\n"}),
        ('def f(c):\n    c("u", "{}")\n', {"settings.py": 'DB_PASSWORD = "{}"\n'}),
        ('DB_PASSWORD = "{}"\n', {"run.sh": "login {}\n"}),
        ('def f():\n    return {{"{}": 1}}\n', {".env": "KEY={}\n", "b.py": 'x = users["{}"]\n'}),
    ],
)
@pytest.mark.parametrize("values", [("xK9mQ2vL7pRw", "Zt4bN8cW3hJq"), ("old_hen_77", "new_cow_88")])
def test_a_credential_that_is_replaced_is_never_quoted(folder, text, other, values):
    folder.create({p: each.format(values[0]) for p, each in {"a.py": text, **other}.items()})
    folder.write({"a.py": text.format(values[1])})
    assert not any(value in str(folder.ask("blast")["siblings"]) for value in values)


@pytest.mark.parametrize(
    ("path", "text", "other", "new"),
    [
        ("a.js", 'export const f = (g) => g("{}");\n', "POST", "PATCH"),
        ("a.js", 'export const kinds = ["{}"];\n', "application/json", "application/xml"),
        ("a.js", 'export function f(e) {{\n  e.on("{}", f);\n}}\n', "click", "pointerdown"),
        ("a.js", 'import it from "{}";\n', "lodash", "ramda"),
        ("a.css", "p {{\n  {}: 0;\n}}\n", "margin-top", "padding-top"),
    ],
)
def test_one_value_of_a_library_in_place_of_another(folder, path, text, other, new):
    folder.create({path: text.format(other), "b.js": f'export const b = (x) => x === "{other}";\n'})
    folder.write({path: text.format(new)})
    assert folder.ask("blast")["siblings"] == []


def test_nor_is_one_whose_element_took_a_new_style(folder):
    page = '<p class="big wide-row">\n'
    folder.create({"templates/page.html": page, "a.css": ".wide-row {}\n", "b.css": ""})
    folder.write({"templates/page.html": page.replace("wide", "tall")})
    assert [row["path"] for row in folder.ask("blast")["siblings"]] == ["a.css"]
    folder.write({"b.css": ".tall-row {}\n"})
    assert folder.ask("blast")["siblings"] == []
