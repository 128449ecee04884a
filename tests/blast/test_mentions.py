"""What still names a removed, renamed or moved symbol, key or file is a sibling."""

import pytest
from support.marks import marked
from support.repos import TAX

from graft.change import mentions

RENAME = {"shop/tax.py": TAX.replace("round_price", "to_cents")}


def places(rows):
    return [(row["path"], row["line"]) for row in rows]


def siblings(folder, files, edits):
    folder.create(files)
    for path, edit in edits.items():
        if isinstance(edit, tuple):
            folder.write({path: files[path].replace(*edit)})
        elif edit is None:
            folder.git("rm", "-q", path)
        else:
            folder.git("mv", path, edit)
    return set(places(folder.ask("blast")["siblings"]))


CASES = {
    "a function": (
        {
            "tax.py": "def round_price(n):\n    return n\n",
            "jobs.cfg": "run = round_price !\nrun = round_prices\n",
            "run.py": "def go(tax, round_price):\n    getattr(tax, 'round_price')  # !\n"
            "    tax.round_price(1)  # !\n    return round_price\n",
            "README.md": "Call round_price.\n",
            "api_pb2.py": "NAME = 'round_price'\n",
        },
        {"tax.py": ("round_price", "to_cents")},
    ),
    "a name that another definition still has": (
        {
            "check.py": "class Check:\n    def long_label(self):\n        return 1\n",
            "flip.py": "class Flip:\n    def long_label(self):\n        return 1\n",
            "page.html": "{{ check.long_label }} !\n{{ flip.long_label }}\n",
            "any.py": "def show(thing):\n    return thing.long_label()\n",
            "near.py": "from check import Check\ndef f(c):\n    return c.long_label()  # !\n",
        },
        {"check.py": ("long_label", "title")},
    ),
    "a plain word": (
        {
            "Stories.php": "<?php\nclass StoriesController {\n  function show() { return 1; }\n}\n",
            "routes.txt": "get stories#show !\nget users#show\n"
            "[StoriesController::class, 'show'] !\n",
            **{f"page{n}.html": "<p class='show'>We show it.</p>\n" for n in range(20)},
        },
        {"Stories.php": ("show", "display")},
    ),
    "a moved function": (
        {
            "shop/tax.py": "def round_price(n):\n    return round(n * 100) / 100\ndef f(): ...\n",
            "shop/money.py": "def g(): ...\n",
            "jobs.cfg": "a = shop.tax.round_price !\nb = round_price\n",
        },
        {
            "shop/tax.py": ("def round_price(n):\n    return round(n * 100) / 100\n", ""),
            "shop/money.py": (
                "def g",
                "def round_price(n):\n    return round(n * 100) / 100\ndef g",
            ),
        },
    ),
    "a data file": (
        {
            "data/rates.csv": "FR,0.2\n",
            "old/rates.csv": "FR,0.1\n",
            "load.py": "open('data/rates.csv')  # !\nopen('old/rates.csv')\nrates = 'rates'\n",
            "data/run.sh": "cat ./rates.csv # !\n",
        },
        {"data/rates.csv": None},
    ),
    "a template by its dotted name": (
        {
            "views/books/parts/list.tpl": "<ul></ul>\n",
            "views/pages/parts/list.tpl": "<ol></ol>\n",
            "views/a.tpl": "@include('books.parts.list') !\n@include('pages.parts.list')\n"
            "@include('books.parts.list-item')\n",
        },
        {"views/books/parts/list.tpl": "views/books/parts/items.tpl"},
    ),
    "a partial": (
        {"views/home/_row.haml": "%p\n", "views/a.haml": '= render "home/row" !\n= row\n'},
        {"views/home/_row.haml": None},
    ),
    "a file that stands for its folder": (
        {
            "api/teams/join/route.ts": "export const POST = 1\n",
            "form.ts": "post('/teams/join') // !\npost('/teams/join/all')\nlist.join('')\n",
        },
        {"api/teams/join/route.ts": None},
    ),
    "a module that changes its language": (
        {"clip.js": "export const a = 1\n", "use.vm": "import './clip'\nload './clip.js' !\n"},
        {"clip.js": "clip.ts"},
    ),
    "a URL that looks like a template": (
        {
            "views/admin/users.tpl": "<p>\n",
            "a.py": "go('/admin/users')\nshow('admin/users')  # !\n",
        },
        {"views/admin/users.tpl": None},
    ),
    "a schema's procedure": (
        {
            "api.thrift": "service Memos {\n  void ListMemos()\n}\n",
            "server.go": "package m\n\nfunc (s S) ListMemos() {} // !\n",
            "api.pb.go": "package m\n\nfunc (c C) ListMemos() {}\n",
            "client.ts": "client.listMemos() // !\n",
        },
        {"api.thrift": ("ListMemos", "FindMemos")},
    ),
    "a nested key": (
        {
            "text.json": '{\n  "label": {\n    "name": "Name"\n  },\n'
            '  "form": {\n    "name": "Yours"\n  }\n}\n',
            "a.ts": "say('label.name') // !\nsay('form.name')\nconst name = 'name'\n",
        },
        {"text.json": ('"name": "Name"', '"title": "Name"')},
    ),
    "a flat key that becomes nested": (
        {"text.json": '{\n  "label.save": "Save"\n}\n', "a.ts": "say('label.save')\n"},
        {"text.json": ('"label.save": "Save"', '"label": {\n    "save": "Save"\n  }')},
    ),
    "a key's value": (
        {"app.yml": "retry_limit: 3\n", "a.py": "config['retry_limit']\n"},
        {"app.yml": ("3", "4")},
    ),
    "a key of the environment": (
        {".env": "MAIL_HOST=a\nOTHER=b\n", "a.py": "import os\nos.environ['MAIL_HOST']  # !\n"},
        {".env": ("MAIL_HOST=a\n", "")},
    ),
    "a name in a string": (
        {
            "menu.py": "ITEMS = [item('/', id='home-page'), item('/x')]\n",
            "a.tpl": "link 'home-page' !\nlink 'home-page-two'\n",
        },
        {"menu.py": ("home-page", "front-page")},
    ),
    "a job that only a string names, beside a view of its name": (
        {
            "tasks.py": "def export_posts(user):\n    return user.posts\n",
            "views.py": "def export_posts(queue):\n    queue.add('export_posts')  # !\n",
        },
        {"tasks.py": ("export_posts", "dump_posts")},
    ),
    "a function that is assigned to a member": (
        {
            "hen.js": "import {schema} from 'odm'\nschema.methods.weigh = function () {}\n",
            "farm.js": "export function total(hen) {\n  return hen.weigh() // !\n}\n",
        },
        {"hen.js": ("weigh", "measure")},
    ),
    "a field of a library's schema": (
        {
            "hen.js": "import {Schema} from 'odm'\nexport const hens = new Schema({\n"
            "  eggCount: Number,\n  maxAge: 3,\n})\n",
            "farm.js": "export function total(db, hen) {\n  db.find({ eggCount: 1 }) // !\n"
            "  db.cache({ maxAge: 3 })\n  return hen.eggCount // !\n}\n",
        },
        {"hen.js": ("  eggCount: Number,\n  maxAge: 3,\n", "  eggs: Number,\n")},
    ),
    "a column that two tables have": (
        {
            "db.ts": "import {table, text} from 'orm'\n"
            "export const hens = table({\n  bornAt: text(),\n  name: text(),\n})\n"
            "export const ducks = table({\n  bornAt: text(),\n})\n",
            "farm.ts": "import {hens, ducks} from './db'\nsort(hens.bornAt) // !\n"
            "sort(ducks.bornAt)\nsort(hens.name) // !\nsort(coop.name)\n",
        },
        {"db.ts": ("  bornAt: text(),\n  name: text(),\n", "  hatchedAt: text(),\n")},
    ),
    "a method that a framework calls by another name": (
        {
            "composer.json": '{"require": {"laravel/framework": "^11.0"}}',
            "app/Hen.php": "<?php\nclass Hen extends \\Illuminate\\Database\\Eloquent\\Model {\n"
            "  function scopeTooHeavy($query) { return $query; }\n}\n",
            "app/farm.php": "<?php\nfunction cull($hens) {\n  $hens->tooHeavy(); // !\n}\n",
        },
        {"app/Hen.php": ("TooHeavy", "Fat")},
    ),
    "a use that changes to another name": (
        {"menu.py": "FIRST = link('home-page')\n", "a.tpl": "link 'home-page' 'front-page'\n"},
        {"menu.py": ("home-page", "front-page")},
    ),
}


@pytest.mark.parametrize(("files", "edits"), CASES.values(), ids=CASES)
def test_what_still_names_it(folder, files, edits):
    assert siblings(folder, files, edits) == marked(files)


def test_rows_are_bounded_and_spread_over_files_and_the_rest_is_counted(shop):
    shop.commit({f"jobs/{n}.cfg": "run = round_price\n" * 5 for n in range(70)})
    shop.write(RENAME)
    report = shop.ask("blast")
    assert len({row["path"] for row in report["siblings"]}) == mentions.MOST_ROWS
    assert len(report["siblings"]) + report["mentions_omitted"] == 350
    text = shop.text("blast")
    assert "60 places may need the change too" in text.split("\n")[0]
    assert "290 more lines" in text


def test_the_index_and_a_commit_have_their_own_mentions(shop):
    shop.commit({"jobs.cfg": "run = round_price\n"})
    shop.commit(RENAME)
    shop.write({"jobs.cfg": "run = to_cents\n"})
    assert shop.ask("blast", range="HEAD~")["siblings"] == []
    for options in ({"rev": "HEAD"}, {"range": "HEAD~", "staged": True}):
        (row,) = shop.ask("blast", **options)["siblings"]
        assert row["reason"] == "mentions round_price; round_price was renamed to to_cents"


def test_the_headline_names_only_the_unread_files_that_hold_the_name(shop):
    nested = "x = " + "(" * 20_000 + ")" * 20_000 + "\n"
    shop.commit({"deep.py": "round_price(1)\n" + nested, "other.py": nested})
    shop.write(RENAME)
    assert "1 source file could not be checked (deep.py)" in shop.text("blast").split("\n")[0]


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_the_limits_are_stated_when_nothing_is_found(shop, format):
    shop.write({"notes.cfg": "a\n"})
    assert "Found statically" in shop.text("blast", format=format)


def test_a_merge_has_the_mentions_that_the_other_side_could_not_see(shop):
    shop.commit({"old.cfg": "run = send_receipt\n", "rates.csv": "1\n"})
    shop.git("branch", "jobs")
    shop.git("rm", "-q", "rates.csv", "shop/mail.py", "tests/test_mail.py")
    shop.git("commit", "-qm", "Remove")
    shop.git("branch", "removal")
    shop.git("checkout", "-q", "jobs")
    shop.commit({"new.cfg": "run = send_receipt\nread = rates.csv\n"})
    rows = shop.ask("conflicts", a="removal")["siblings"]
    assert sorted(places(rows)) == [("new.cfg", 1), ("new.cfg", 2)]
    assert {row["broken_by"] for row in rows} == {"removal"}
    assert "2 places may need the change too" in shop.ok("graft", "conflicts", "removal")


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [("shop/tax.py", "round_price", "to_cents"), ("a.yml", "max_age", "ttl")],
)
def test_the_edit_hook(shop, path, old, new):
    shop.commit({"jobs.tpl": "{{ round_price }} {{ max_age }}\n", "a.yml": "max_age: 1\n"})
    shop.parsed()
    shop.write({path: (shop.root / path).read_text().replace(old, new)})
    edit = {"file_path": str(shop.root / path), "old_string": old, "new_string": new}
    said = shop.hook("PostToolUse", tool_name="Edit", tool_input=edit, tool_response={})
    assert f"jobs.tpl:1: mentions {old}" in said


def test_the_unresolved_uses_of_an_ambiguous_name_are_counted(folder):
    files, edits = CASES["a name that another definition still has"]
    siblings(folder, files, edits)
    assert folder.ask("blast")["mentions_omitted"] == 1


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (
            ("migrations/1.sql", "CREATE TABLE hens (id INT, egg_count INT);"),
            ("migrations/2.sql", "ALTER TABLE hens RENAME COLUMN egg_count TO eggs;"),
        ),
        (
            (
                "database/migrations/2020_a.php",
                "<?php\nSchema::create('hens', function ($t) { $t->integer('egg_count'); });",
            ),
            (
                "database/migrations/2021_b.php",
                "<?php\nSchema::table('hens', function ($t) { $t->dropColumn('egg_count'); });",
            ),
        ),
    ],
)
def test_what_names_a_column_that_a_new_migration_takes_away(folder, first, second):
    laravel = '{"require": {"laravel/framework": "^11.0"}}'
    page = "export const show = (row) => row.egg_count\n"
    folder.create({first[0]: first[1], "composer.json": laravel, "page.js": page})
    folder.write({second[0]: second[1]})
    (row,) = folder.ask("blast")["siblings"]
    assert row["path"] == "page.js" and "a migration takes hens.egg_count away" in row["reason"]


def test_a_field_that_moves_with_its_class_is_no_lost_key(blast):
    reply = "class Reply:\n    sender_id: str\n    text: str\n"
    files = {"a.py": f"{reply}def other(): ...\n", "use.py": "def f(reply): reply.sender_id\n"}
    assert blast(files, {"a.py": "def other(): ...\n", "b.py": reply})["siblings"] == []


def test_an_input_that_is_named_after_its_form(blast):
    files = {
        "post.py": "class Post:\n    summary: str\nclass Page:\n    summary: int\n",
        "forms.html": '<input name="post[summary]"> !\n<input name="page[summary]">\n',
    }
    rows = blast(files, {"post.py": ("summary: str", "teaser: str")})["siblings"]
    assert set(places(rows)) == marked(files)


def test_a_field_that_a_form_builder_adds(blast):
    files = {
        "composer.json": '{"require": {"symfony/framework-bundle": "^7"}}',
        "src/PostType.php": "<?php\nclass PostType {\n"
        "  function buildForm(FormBuilderInterface $builder) { $builder->add('summary'); }\n}\n",
        "tests/PostTest.php": "<?php\nsubmit(['post[summary]' => 1]);  // !\n",
    }
    rows = blast(files, {"src/PostType.php": ("summary", "teaser")})["siblings"]
    assert set(places(rows)) == marked(files)
