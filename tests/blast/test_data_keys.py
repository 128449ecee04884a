"""The readers of a key that lost its last writer are siblings."""

import pytest
from support.marks import READER, RENAME, assert_marked

from graft.change import data

LITERALS = {
    "u.py": 'def as_json(u):\n    return {\n        "display_name": u.label,\n    }\n',
    "U.php": "<?php\nfunction row($u) {\n  return [\n    'display_name' => $u->label,\n  ];\n}\n",
    "u.rb": "def as_json\n  {\n    display_name: label,\n  }\nend\n",
    "u.js": "export function get(q, reply) {\n  reply.json({\n    display_name: q.n,\n  });\n}\n",
    "u.go": 'package m\nfunc row() any {\n  return H{\n    "display_name": 1,\n  }\n}\n',
    "U.java": 'class U { void fill(Map m) {\n  m.put("display_name", 1);\n} }\n',
    "q.py": "def rows(q):\n    return q.annotate(\n        display_name=1,\n    )\n",
    "s.py": 'def rows(db):\n    return db.run("""select 1,\n label as display_name\n from t""")\n',
}


@pytest.mark.parametrize("path", LITERALS)
def test_the_last_writer_of_a_key(blast, path):
    files = {path: LITERALS[path], "web/user.js": READER}
    assert assert_marked(blast, files, {path: RENAME}) == [
        f"reads display_name, but {path} now sets shown_name"
    ]
    line = next(each for each in LITERALS[path].splitlines(True) if "display_name" in each)
    assert assert_marked(blast, files, {path: (line, "")}) == [
        f"reads display_name, which {path} no longer sets"
    ]


def test_a_key_that_other_code_still_writes_is_not_lost(blast):
    files = {"u.py": LITERALS["u.py"], "v.py": LITERALS["u.py"], "web/user.js": READER}
    removal = {"u.py": ('"display_name": u.label,', "")}
    assert blast(files, removal)["siblings"] == []
    files["tests/test_v.py"] = files.pop("v.py")
    assert_marked(blast, files, removal)


def test_a_servers_own_field_does_not_supply_its_clients(blast):
    files = {"u.py": LITERALS["u.py"], "web/user.js": READER}
    files["models.py"] = (
        "class User:\n    display_name = ''\ndef f(u):\n    return u.display_name\n"
    )
    assert_marked(blast, files, {"u.py": RENAME})


def test_a_member_that_a_compiler_checks_reads_no_data(blast):
    files = {
        "a.go": "package m\nfunc a() any {\n  return lib.Codec{\n    MarshalOptions: 1,\n  }\n}\n",
        "b.go": 'package m\nimport "example.invalid/proto"\nvar b = proto.MarshalOptions{}\n',
    }
    assert blast(files, {"a.go": ("    MarshalOptions: 1,\n", "")})["siblings"] == []


def test_an_entry_of_a_session_and_an_attribute_that_middleware_sets(blast):
    files = {
        "a.py": 'def login(r):\n    r.session["cart_id"] = 1\n    r.real_ip = 2\n',
        "b.py": 'def cart(request):\n    return request.session.get("cart_id")  # !\n',
        "c.py": "def log(request):\n    # It has cart_id.\n    return request.real_ip  # !\n",
    }
    assert_marked(blast, files, {"a.py": "def login(r):\n    pass\n"})


def test_a_class_that_scripts_and_styles_select(blast):
    files = {
        "templates/page.html": '<button class="wide save-button">Save</button>\n',
        "static/a.js": 'export const go = () => $(".save-button");  // !\n',
        "static/a.css": ".save-button-bar {}\n.save-button {} !\n",
    }
    assert_marked(blast, files, {"templates/page.html": ("save-button", "store-button")})


@pytest.mark.parametrize(
    ("writer", "edit", "reader"),
    [
        ("export function f(e) {\n  e.innerHTML = 1;\n}\n", ("innerHTML", "title"), "e.innerHTML"),
        ("export const s = () => ({\n  fontSize: 1,\n});\n", ("fontSize: 1,", ""), "e.fontSize"),
    ],
)
def test_a_member_of_the_platform_is_no_key(blast, writer, edit, reader):
    files = {"a.js": writer, "b.js": f"export const b = (e) => {reader};\n"}
    assert blast(files, {"a.js": edit})["siblings"] == []


def test_a_data_attribute_that_scripts_read_by_another_spelling(blast):
    files = {
        "templates/page.html": '<a data-check-url="/">Go</a>\n',
        "a.js": "export const a = (link) => link.dataset.checkUrl;  // !\n",
        "b.js": 'export const b = (link) => $(link).data("check-url");  // !\n',
        "c.js": "export const c = (options) => options.checkUrl;\n",
    }
    edit = {"templates/page.html": ("check-url", "ping-url")}
    assert_marked(blast, files, edit)
    assert blast(files | {"templates/b.html": files["templates/page.html"]}, edit)["siblings"] == []


def test_a_plain_id_that_a_script_looks_up(blast):
    files = {
        "templates/page.html": '<p id="total">1</p>\n',
        "a.js": 'export const a = () => document.getElementById("total");  // !\n',
        "b.js": "export const b = (cart) => cart.total;\n",
    }
    assert_marked(blast, files, {"templates/page.html": (' id="total"', "")})


def test_a_style_that_lost_its_last_element_is_no_warning(blast):
    files = {"templates/page.html": '<p class="wide mx-auto">\n', "a.css": ".mx-auto {}\n"}
    assert blast(files, {"templates/page.html": (" mx-auto", "")})["siblings"] == []


def test_a_search_that_was_cut_says_so(blast, monkeypatch):
    files = {"u.py": LITERALS["u.py"], "web/user.js": READER}
    assert blast(files, {"u.py": RENAME})["all_mentions"]
    monkeypatch.setattr(data, "MOST_NAMES", 0)
    assert not blast(files, {"u.py": RENAME})["all_mentions"]


def test_a_branch_that_reads_a_key_which_the_other_renamed(folder):
    folder.create({"u.py": LITERALS["u.py"]})
    folder.git("switch", "-qc", "client")
    folder.commit({"web/user.js": READER})
    folder.git("switch", "-q", "main")
    folder.commit({"u.py": LITERALS["u.py"].replace(*RENAME)})
    (row,) = folder.ask("conflicts", a="client")["siblings"]
    assert (row["path"], row["line"], row["side"]) == ("web/user.js", 2, "client")
