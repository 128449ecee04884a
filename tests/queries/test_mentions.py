"""Every line that holds a name is in one of the lists of `callers`, or means something else."""

import os
import random

import pytest
from support.repos import CART, SHOP, names
from support.samples import samples
from support.views import opened

from graft.extract.facts import extract
from graft.extract.terms import postings
from graft.extract.word_keys import fallback_keys, words_of
from graft.extract.words import terms_of_word
from graft.index.files import disk
from graft.index.load import refresh
from graft.index.mentions import words
from graft.index.mentions.search import find_mentions, names_of_file
from graft.model.text_files import background_kind

ALL = 100_000
NAMES = ("round_price", "getURL", "sendMail2", "total", "to", "_x", "regar_jardín", "Q" * 90)
PATHS = """
    a.html conf/app.yml Makefile notes.md db/migrate/001_a.sql locale/fr/a.po data/rows.csv .env
    vendor/lib.txt left/out.py keys/a.pem bundle.min.js package.json bin/run
"""
BEFORE = ("", " ", "x", "_", "9", ".", "-", "$", "{{ ", "“", "—", "é", "调用", "api_key = 'Zq7-")
AFTER = ("", " ", "s", "_", "2", "(", "-", "”", "é", "函数", "-9fK2x8Lm0PqR4'")


def places(*lists):
    return {(row["path"], row["line"]) for rows in lists for row in rows}


def git_grep(repo, name):
    output = repo.run("git", "grep", "--untracked", "-nwIzF", "-e", name).stdout
    fields = (line.split("\0") for line in output.split("\n") if line)
    return {(path, int(line)) for path, line, _ in fields}


def scattered(rng):
    """Lines that hold the names, as whole words and as parts of others."""
    return [rng.choice(BEFORE) + rng.choice(NAMES) + rng.choice(AFTER) for _ in range(12)]


def random_files(rng):
    files = {path: "\n".join(scattered(rng)) + "\n" for path in PATHS.split()}
    files["bundle.min.js"] = "function f(a,b){return a+b};" * 900 + " ".join(scattered(rng))
    files["ours.py"] = files["theirs.py"] = "".join(f"def {name}(): ...\n" for name in NAMES)
    forms = ("ours.{}()", "theirs.{}()", "thing.{}()", "getattr(ours, '{}')", "os.{}()", "0  # {}")
    forms += ("theirs.{0}(getattr(ours, '{0}'))",)
    for number in range(3):
        lines = [rng.choice(forms).format(rng.choice(NAMES)) for _ in range(25)]
        lines += [f'"{text}"' for text in scattered(rng)]
        body = "".join(f"    {line}\n" for line in lines)
        files[f"use{number}.py"] = f"import os, ours, theirs\ndef run(thing):\n{body}"
    return files | {".graft.toml": 'exclude = ["left"]\n'}


@pytest.mark.parametrize("seed", range(3))
def test_the_lists_hold_exactly_what_git_grep_finds_less_the_namesakes(folder, seed):
    rng = random.Random(seed)
    files = random_files(rng)
    repo = folder.create(files)
    for step in ("lazily", "from the snapshot", "after edits"):
        if step == "from the snapshot":
            repo.ask("build")
        elif step == "after edits":
            changed = dict(rng.sample(sorted(random_files(rng).items()), 8))
            files |= changed | {"new/late.cfg": "\n".join(scattered(rng))}
            repo.write(files)
        for name in NAMES:
            found = repo.ask("callers", symbol=f"ours.py:{name}", limit=ALL)
            expected = {
                (path, line)
                for path, line in git_grep(repo, name)
                if path not in ("ours.py", "theirs.py")
                if files[path].split("\n")[line - 1].strip() != f"theirs.{name}()"
            }
            lists = found["callers"], found["unresolved"], found["mentions"]
            assert places(*lists) == expected, (step, name)
            assert not places(found["mentions"]) & places(*lists[:2])
            assert found["mentions_omitted"] == found["mentions_unread_files"] == 0


def test_code_comes_first_and_documents_are_counted_until_asked_for(shop):
    shop.commit({
        "README.md": "Call send_receipt.\n",
        "shop/migrations/0001_a.py": "RUN = 'send_receipt'\n",
        "shop/note.py": "# Like send_receipt here\n",
        "tests/jobs.cfg": "run = send_receipt\n",
        "web/a.html": "<p>\n{{ mail|send_receipt }}\n",
    })  # fmt: skip
    shop.write({"shop/migrations/0002_b.py": "NEW = 'send_receipt'\n"})
    found = shop.ask("callers", symbol="send_receipt")
    assert [(row["path"], row["line"]) for row in found["mentions"]] == [
        ("shop/migrations/0002_b.py", 1),
        ("web/a.html", 2),
        ("tests/jobs.cfg", 1),
        ("shop/note.py", 1),
    ]
    assert found["mentions_omitted"] == 2
    assert "1 in documents, 1 in migrations" in shop.text("callers", symbol="send_receipt")
    everything = shop.ask("callers", symbol="send_receipt", limit=51)["mentions"]
    assert {("README.md", 1), ("tests/test_mail.py", 1)} < places(everything)
    assert shop.ask("symbol", symbol="send_receipt")["symbols"][0]["mentions"] == 6
    assert "web/a.html:2" in shop.text("ask", text="who calls send_receipt")


def test_an_import_with_no_use_is_a_mention(shop):
    shop.commit({"shop/__init__.py": "from .checkout import checkout\n"})
    assert places(shop.ask("callers", symbol="checkout")["mentions"]) == {("shop/__init__.py", 1)}


def test_a_common_word_is_bounded_in_rows_and_in_files_read(shop):
    pages = {f"web/{n}.html": f"<p id={n}>\n" + "checkout\n" * 30 for n in range(200)}
    found = shop.commit(pages).ask("callers", symbol="checkout")
    assert len(found["mentions"]) == 20 and len({row["path"] for row in found["mentions"]}) > 5
    assert found["mentions_unread_files"] > 100
    text = shop.text("callers", symbol="checkout")
    assert "at least" in text and len(text) < 1000


def test_no_uses_is_said_only_when_nothing_was_skipped(shop):
    def answer():
        return shop.text("callers", symbol="checkout")

    assert "has no uses" in answer()
    shop.write({"README.md": "checkout\n"})
    assert "no uses" not in answer() and "1 in documents" in answer()
    shop.write({"README.md": "", "tsconfig.json": "{"})
    assert "no uses" not in answer() and "tsconfig.json is not valid JSON" in answer()
    shop.write({"tsconfig.json": "{}", "blob.py": b"\0\1"})
    assert "no uses" not in answer() and "not searched: blob.py" in answer()
    assert "1 skipped file may use it" in shop.text("symbol", symbol="checkout")


@pytest.mark.parametrize("rev", [None, "HEAD"])
def test_a_file_over_the_limit_is_scanned_or_named(shop, monkeypatch, rev):
    filler = "# a line of filler, long enough to make few lines\n" * (disk.MAX_FILE_BYTES // 45)
    last = filler.count("\n") + 1
    shop.commit({"big.py": filler + "checkout([])\n", "dump.sql": filler + "CALL checkout;\n"})
    expected = {("big.py", last), ("dump.sql", last)}
    assert places(shop.ask("callers", symbol="checkout", rev=rev)["mentions"]) == expected
    assert expected < places(shop.ask("grep", pattern="checkout", rev=rev)["hits"])
    monkeypatch.setattr(words, "_LARGE_FILE_BYTES", 1000)
    skipped = shop.ask("callers", symbol="checkout", rev=rev)["skipped"]
    assert {row["path"] for row in skipped if not row["searched"]} == {"big.py", "dump.sql"}


def test_secret_values_are_neither_indexed_nor_shown(shop):
    value = "Zq7xK29fLm0PqR4wv81"
    shop.commit({
        ".env": "checkout=wombatwombat\n",
        "app.yml": f"api_key: {value}  # checkout\n",
        "shop/keys.py": f'API_KEY = "{value}"; checkout([]); "checkout"\n',
        "tls.key": "wombatwombat\n",
    })  # fmt: skip
    text = shop.text("callers", symbol="checkout")
    assert ".env:1  checkout=*" in text and "app.yml:1" in text and "shop/keys.py:1" in text
    assert "wombat" not in text and value not in text
    with opened(shop) as context:
        for files in (context.view.sources, context.view.texts):
            assert not files.keys("wombat") and not files.keys(value[:5].lower())
        assert context.view.texts.having("checkout") == [".env", "app.yml"]


def test_a_file_that_the_agent_may_not_read_gives_no_line(shop):
    shop.commit({".cursorignore": "private.cfg\n", "private.cfg": "wombat = checkout\n"})
    call = {"name": "graft_trace_calls", "arguments": {"symbol": "checkout"}}
    text = shop.mcp(("tools/call", call))[0]["result"]["content"][0]["text"]
    assert "wombat" not in text and "no uses" not in text and "withheld" in text


def test_a_name_needs_no_definition_and_any_view_will_do(shop):
    shop.commit({"a.cfg": "on = hc-log\n", "b.cfg": "on = hc-login\n"})
    shop.write({"c.cfg": "hc-log\n"})
    shop.git("add", "c.cfg")
    shop.write({"d.cfg": "x.hc-log\n"})
    with opened(shop) as context:
        index, view = context.index, context.view
        views = [index.revision("HEAD"), index.staged(), view]
        views.append(view.replacing({"a.cfg": None, "e.cfg": b"hc-log"}))
        found = ["".join(m.path[0] for m in find_mentions(v, ["hc-log"]).rows) for v in views]
    assert found == ["a", "ac", "acd", "cde"]


def test_a_template_has_the_mentions_of_its_path_first(shop):
    shop.commit({
        "views/cart/_row.html.erb": "<tr>\n",
        "a.cfg": "row = 1\n",
        "shop/page.py": "def page():\n    return render('cart/row')\n",
    })  # fmt: skip
    found = shop.ask("callers", symbol="views/cart/_row.html.erb")["mentions"]
    assert [row["name"] for row in found] == ["page", "a.cfg"]
    assert names_of_file("ui/Menu/index.tsx")[-1] == "Menu"


def test_text_is_searched_even_when_there_is_no_time_to_index_it(shop, monkeypatch):
    started = []
    monkeypatch.setattr(refresh, "refresh_later", started.append)
    shop.ask("build")
    shop.write({f"{n}.cfg": f"{n} = checkout\n" for n in range(5)})
    with opened(shop, parse_limit=2) as context:
        found = find_mentions(context.view, ["checkout"])
    assert {mention.path for mention in found.rows} == {f"{n}.cfg" for n in range(5)}
    assert len(started) == 1


def test_a_server_sees_text_files_change(shop):
    with opened(shop) as context:
        for text, expected in (("checkout", 1), ("checked!", 0), ("checkout\ncheckout", 2)):
            shop.write({"a.cfg": text})
            assert len(find_mentions(context.index.work_tree(), ["checkout"]).rows) == expected
        os.unlink(shop.root / "a.cfg")
        assert not find_mentions(context.index.work_tree(), ["checkout"]).rows


def test_mentions_cross_the_repositories_of_a_folder(folder):
    folder.at("store").create(SHOP)
    folder.at("ops/jobs").create({"cron.cfg": "run = tax_rate\n"})
    folder.write({"loose/a.txt": "tax_rate\n"})
    found = folder.ask("callers", symbol="tax_rate")
    assert names(found["callers"]) == {f"store/{CART}"}
    assert places(found["mentions"]) == {("ops/jobs/cron.cfg", 1)}
    assert [row["path"] for row in found["skipped"]] == ["loose"]


@pytest.mark.parametrize(
    ("kind", "paths"),
    [
        ("", "templates/a.txt requirements.txt db/migrations/loader.py lang/parser.ts page.mdx"),
        ("", "changelist.html src/i18n/index.ts docs/conf.py messages.properties"),
        ("", "shop/templates/mail/order.md resources/views/bill.tex templates/rows.csv"),
        ("document", "templates/README.md docs/templates/tags.md .github/ISSUE_TEMPLATE/bug.md"),
        ("document", "README CHANGES.txt docs/ref/a.txt guide.md"),
        ("translation", "a.po lang/pt_BR/auth.php config/locales/de.yml messages_es.properties"),
        ("migration", "db/migrate/2024_a.rb db/migration/V2__a.sql migrations/01_a/migration.sql"),
        ("data", "yarn.lock package-lock.json rows.csv"),
    ],
)
def test_files_of_the_last_rank_are_known_by_their_paths(kind, paths):
    assert {path: background_kind(path) for path in paths.split()} == dict.fromkeys(
        paths.split(), kind
    )


def test_the_facts_of_every_dialect_lead_to_each_of_their_words():
    for dialect, sources in samples().items():
        for text in sorted(sources.values(), key=len)[-3:]:
            facts = extract(dialect, text.encode())
            if facts.language and not facts.failure:
                keys = set(postings(facts.terms)[0])
                for word in words_of(text.encode()):
                    is_term = keys.issuperset(terms_of_word(word))
                    assert is_term or not keys.isdisjoint(fallback_keys(word)), (dialect, word)
