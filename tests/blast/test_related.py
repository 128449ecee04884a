"""The files that a change probably also needs, and when that is worth a warning."""

import json

import pytest
from support.repos import SHOP, TAX

from graft.change.related import evidence
from graft.change.task import remember_task
from graft.git.repo import Repo

FORM = {
    "web/form.html": "<form>\n<input name='country_code'>\n</form>\n",
    "shop/form.py": "FIELDS = ['country_code']\n",
}
POSTAL = {"shop/form.py": "FIELDS = ['country_code', 'postal_code']\n"}
RAISED = {"shop/tax.py": TAX.replace("0.2", "0.25")}


@pytest.fixture
def shop(folder):
    """Its first commit, which history ignores, has two pages that nothing else leads to."""
    pages = {"web/about.html": "<p>We sell hens</p>\n", "web/invoice.html": "<h1>Footer</h1>\n"}
    return folder.create({**SHOP, **pages})


def by_path(rows):
    return {row["path"]: row for row in rows}


def offered(repo, **options):
    report = repo.ask("blast", **options)
    return by_path(report["siblings"] + report["related"])


def test_a_rare_identifier_on_a_changed_line_leads_to_its_other_places(shop):
    shop.commit({**FORM, "web/form.js": "export function send(f) {\n  return f.countryCode\n}\n"})
    shop.write(POSTAL)
    rows = offered(shop)
    assert rows["web/form.html"]["line"] == 2
    assert "also has country_code" in rows["web/form.html"]["reason"]
    assert (rows["web/form.js"]["name"], rows["web/form.js"]["line"]) == ("send", 2)
    assert "also has countryCode" in rows["web/form.js"]["reason"]
    assert "web/about.html" not in rows


def test_the_names_of_a_library_are_no_reason(folder):
    model = (
        "from django.db import models\n\n\nclass {}(models.Model):\n    {} = models.UUIDField()\n"
    )
    folder.create({"a/hen.py": model.format("Hen", "ring"), "b/cow.py": model.format("Cow", "tag")})
    folder.write({"a/hen.py": model.format("Hen", "ring") + "    tag = models.UUIDField()\n"})
    reason = offered(folder)["b/cow.py"]["reason"]
    assert "also has tag" in reason and "UUIDField" not in reason


def test_every_face_has_them(shop):
    from graft.api import Graft

    shop.commit(FORM).write(RAISED)
    report = shop.json("blast")
    first = report["related"][0]
    assert set(first) == {"path", "name", "line", "reason"}
    assert report["totals"]["related"] == len(report["related"])
    assert Graft(str(shop.root)).blast()["related"] == report["related"]
    (reply,) = shop.mcp(("tools/call", {"name": "graft_blast", "arguments": {}}))
    comment = shop.text("blast", format="markdown")
    for text in (shop.text("blast"), reply["result"]["content"][0]["text"], comment):
        assert f"{first['path']}:{first['line']}" in text.partition("Related files")[2]


def test_a_user_of_the_changed_code_is_only_a_suggestion(shop):
    shop.write(RAISED)
    report = shop.ask("blast")
    assert report["siblings"] == []
    row = report["related"][0]
    assert (row["path"], row["name"]) == ("shop/cart.py", "cart_total")
    assert "uses tax_rate, which changed" in row["reason"]
    assert shop.run("graft", "blast", "--fail-on", "broken").returncode == 0


@pytest.mark.parametrize(
    ("files", "edit", "home", "reason"),
    [
        (
            {},
            {"shop/mail.py": "from .tax import flat_rate\n"},
            "shop/tax.py",
            "does not define flat_rate, which shop/mail.py:1 uses",
        ),
        (
            {},
            {"shop/bill.py": "from .tax import tax_rate\n\nRATE = tax_rate('FR', year=1)\n"},
            "shop/tax.py",
            "at shop/bill.py:3",
        ),
        (
            {"web/hen.ts": "export class Hen {\n  lay() {}\n}\n"},
            {"web/farm.ts": "import { Hen } from './hen'\nnew Hen().countEggs()\n"},
            "web/hen.ts",
            "does not define countEggs, which web/farm.ts:2 uses",
        ),
    ],
)
def test_a_file_that_lacks_what_new_code_expects_of_it_is_a_warning(
    shop, files, edit, home, reason
):
    shop.commit({**files, "a.txt": ""}).write(edit)
    assert reason in by_path(shop.ask("blast")["siblings"])[home]["reason"]


def test_a_name_that_older_code_lacked_too_comes_from_somewhere_unseen(folder):
    job = "class {}\n  def run\n    Rails.application\n  end\nend\n"
    folder.create({"patch.rb": "module Rails\n  def self.hi; end\nend\n", "a.rb": job.format("A")})
    folder.write({"b.rb": job.format("B")})
    assert "does not define" not in folder.text("blast")
    folder.write({"b.rb": job.format("B").replace("application", "bye")})
    assert "does not define bye" in folder.text("blast")


def test_a_copy_of_a_replaced_line_is_pointed_at(shop):
    old = "def fetch(client):\n    return client.get(timeout=30, verify=False)\n"
    shop.commit({f"shop/{name}.py": old for name in ("ups", "dhl", "tnt")})
    shop.write({f"shop/{name}.py": old.replace("False", "True") for name in ("ups", "dhl")})
    path, row = next(iter(offered(shop).items()))
    assert path == "shop/tnt.py" and "still has" in row["reason"]


def test_code_that_only_moved_was_not_replaced(shop):
    code = "def fee(order):\n    return order.weight_in_grams * 3\n"
    shop.commit({"shop/ups.py": code, "shop/dhl.py": code.replace("fee", "price")})
    shop.git("mv", "shop/ups.py", "shop/parcels.py")
    assert offered(shop)["shop/dhl.py"]["reason"] == "changed in the only commit to shop/ups.py"


def test_a_file_of_the_same_name_is_a_twin(folder):
    folder.create({f"{d}/{n}.sql": f"-- {d}{n}\n" for d in ("pg", "lite") for n in ("hen", "cow")})
    folder.write({"pg/hen.sql": "SELECT 1;\n"})
    rows = offered(folder)
    assert "is named like pg/hen.sql" in rows["lite/hen.sql"]["reason"]
    assert "lite/cow.sql" not in rows


def test_there_are_five_at_most_and_none_that_is_touched_warned_of_or_not_production(shop):
    text = "KEY = 'country_code'\n"
    others = ["tests/test_form.py", "docs/form.md", "vendor/form.py", "shop/migrations/01_form.py"]
    shop.commit(
        {
            **FORM,
            **dict.fromkeys([*others, *(f"shop/form_{n}.py" for n in range(7))], text),
            "shop/form_stub.py": "# Generated by a tool. Do not edit.\n" + text,
        }
    )
    shop.write({**POSTAL, "shop/form_0.py": "# Only a comment.\n" + text})
    shop.write({"shop/tax.py": TAX.replace("round_price", "to_cents")})
    report = shop.ask("blast")
    related = by_path(report["related"])
    assert len(related) == len(report["related"]) == 5
    assert not related.keys() & {*others, "shop/form_0.py", "shop/form_stub.py", "shop/cart.py"}
    assert len(shop.ask("blast", limit=2)["related"]) == 2
    assert list(by_path(shop.ask("blast", scope="web")["related"])) == ["web/form.html"]


def test_a_comment_needs_nothing(shop):
    shop.write({"shop/tax.py": TAX + "# See send_receipt and cart_total.\n"})
    assert offered(shop) == {}


def test_the_task_counts_for_uncommitted_work_and_is_never_quoted(shop):
    shop.write(RAISED)
    assert "web/invoice.html" not in offered(shop)
    remember_task(Repo(str(shop.root)), "raise the rate, and say so in the invoice footer")
    assert offered(shop)["web/invoice.html"]["reason"] == "matches the task"
    assert "footer" not in json.dumps(shop.ask("blast"))
    assert "web/invoice.html" not in offered(shop.commit(), rev="HEAD")


def test_the_subjects_of_a_branch_are_its_task(shop):
    shop.write(RAISED)
    shop.git("commit", "-qam", "Raise the rate in the invoice footer")
    assert "web/invoice.html" in offered(shop, range="HEAD~...HEAD")


def with_companion(repo, path, pattern):
    """A commit to the tax for each letter: `y` with the companion, and `n` without."""
    repo.commit({path: "start\n"})
    for n, letter in enumerate(pattern):
        companion = {path: f"{n}\n"} if letter == "y" else {}
        repo.commit({"shop/tax.py": TAX.replace("0.2", f"0.3{n}"), **companion})
    return repo


def test_only_ancestors_of_the_change_count(shop):
    shop.commit(RAISED | {"web/rates.html": "20\n"})
    first = shop.commit({"shop/tax.py": TAX}).git("rev-parse", "HEAD").strip()
    with_companion(shop, "web/rates.html", "yyyyy").write(RAISED)
    assert "changed in 6 of the last 7 commits" in offered(shop)["web/rates.html"]["reason"]
    assert "changed in the only commit" in offered(shop, rev=first)["web/rates.html"]["reason"]


def test_a_shallow_clone_works_with_less(shop, tmp_path):
    with_companion(shop.commit(FORM), "web/rates.html", "yyyyy")
    clone = shop.clone(tmp_path / "shallow", "--depth=1")
    for repo in (shop, clone):
        repo.write(RAISED | POSTAL)
    assert "web/rates.html" in offered(shop).keys() - offered(clone).keys()
    assert "web/form.html" in offered(clone)


def test_a_repository_without_a_commit_has_none(folder):
    folder.git("init", "-q")
    folder.write(FORM)
    assert offered(folder) == {}


@pytest.mark.parametrize("ending", ["md", "html"])
@pytest.mark.parametrize("is_strict", [True, False])
def test_a_missing_companion_warns_unless_commits_here_often_leave_one_out(shop, ending, is_strict):
    for n in range(24):
        companion = {f"mail.{ending}": f"{n}\n"} if is_strict or n < 21 else {}
        shop.commit({"shop/mail.py": f"SENT = {n}\n", **companion})
    with_companion(shop, f"rates.{ending}", "y" * 7).write(RAISED)
    assert (f"rates.{ending}" in by_path(shop.ask("blast")["siblings"])) == is_strict


def test_another_override_is_a_suggestion_once_history_shows_that_they_change_apart(folder):
    sender = (
        "from base import Sender\n\n\nclass {}(Sender):\n    def send(self{}):\n        return {}\n"
    )
    base = "class Sender:\n    def send(self): ...\n"
    folder.create({"base.py": base, "sms.py": sender.format("Sms", "", 0)})
    for n in range(4):
        folder.commit({"mail.py": sender.format("Mail", "", n)})
        folder.write({"mail.py": sender.format("Mail", "", 9)})
        report = folder.ask("blast")
        row = by_path(report["siblings" if n < 2 else "related"])["sms.py"]
        assert row["name"] == "Sms.send" and set(row) == {"path", "name", "line", "reason"}
    assert report["siblings"] == []
    folder.write({"mail.py": sender.format("Mail", ", urgent", 9)})
    assert "sms.py" in by_path(folder.ask("blast")["siblings"])


def test_a_withheld_file_is_neither_offered_nor_read(shop):
    rules = {"permissions": {"deny": ["Read(./secret/**)"]}}
    secrets = {"secret/form.html": "country_code\n", "secret/plan.py": "PLAN = 1\n"}
    shop.commit({**FORM, **secrets, ".claude/settings.json": json.dumps(rules)})
    with_companion(shop, "secret/notes.md", "yyyyy")
    shop.write({**POSTAL, **RAISED, "secret/plan.py": "PLAN = 'We sell hens'\n"})
    assert {"secret/form.html", "secret/notes.md", "web/about.html"} <= offered(shop).keys()
    (reply,) = shop.mcp(("tools/call", {"name": "graft_blast", "arguments": {}}))
    text = reply["result"]["content"][0]["text"]
    assert "web/form.html" in text
    assert not any(each in text for each in ("secret/form", "secret/notes", "web/about"))


def test_no_reason_quotes_a_credential(shop):
    token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    shop.commit({"shop/hub.py": f"HUB_LOGIN = '{token}'\n", ".env": "HUB_LOGIN=hunter_two\n"})
    shop.write({"shop/sync.py": f"HUB_LOGIN = ['{token}', 'hunter_two']\n"})
    report = json.dumps(offered(shop))
    assert "shop/hub.py" in report and token[4:] not in report and "hunter_two" not in report


def test_a_large_change_reads_only_so_many_files(shop, monkeypatch):
    read = []
    monkeypatch.setattr(
        evidence, "Edit", lambda *args, real=evidence.Edit: read.append(args) or real(*args)
    )
    shop.commit(FORM).write({f"shop/f{n}.py": "KEY = 'country_code'\n" for n in range(70)})
    assert "web/form.html" in offered(shop)
    assert len(read) == evidence.MOST_FILES


def test_the_edit_hook_does_not_pay_for_them(shop):
    shop.ok("graft", "build")
    shop.write({"shop/tax.py": TAX.replace("round_price", "to_cents")})
    edit = {
        "file_path": str(shop.root / "shop/tax.py"),
        "old_string": "round_price",
        "new_string": "to_cents",
    }
    event = {"hook_event_name": "PostToolUse", "session_id": "one", "cwd": str(shop.root)}
    shop.env = {**shop.env, "PYTHONPROFILEIMPORTTIME": "1"}
    done = shop.run(
        "graft", "hook", stdin=json.dumps({**event, "tool_name": "Edit", "tool_input": edit})
    )
    assert "shop/cart.py" in done.stdout and "graft.change.review" in done.stderr
    assert "graft.change.related" not in done.stderr
