"""Paid text between clones, over real git."""

import json
from pathlib import Path

import pytest
from support.models import TOWN, Say, deepen, good_answer

from graft.git.repo import Repo
from graft.share.chain import Chain, Edit
from graft.share.remote import Remote
from graft.share.text import TEXT_REF

SECRET = "from bank.bank0 import bank0\n\n\ndef takeover(value):\n    return bank0(value)\n"


@pytest.fixture
def hub(folder, model):
    folder.create(TOWN)
    return folder.clone("../hub.git", "--bare")


@pytest.fixture
def ann(hub):
    return hub.clone("../ann")


def everything(hub):
    return hub.git("cat-file", "--batch-all-objects", "--batch=%(objectname)").lower()


def bank(repo):
    return repo.ask("concepts", name="bank/bank0.py")["concepts"][0]


def test_a_teammate_without_a_key_gets_it_all(hub, ann, model, configure):
    paid = deepen(ann)
    assert ann.ask("push")["text"] == {"pushed": sum(paid["written"].values()), "withheld": 0}
    assert ann.ask("push")["text"]["pushed"] == 0
    model.take()
    configure(**dict.fromkeys(model.environment()))
    bob = hub.clone("../bob")
    assert "model-written text: " in bob.text("pull")
    free = deepen(bob)
    assert (free["planned"]["requests"], free["coverage"]) == (0, paid["coverage"])
    assert bank(bob) | {"page": ""} == bank(ann) | {"page": ""}
    assert bob.ask("pull")["text"]["imported"] == bob.ask("push")["text"]["pushed"] == 0


def test_a_plain_fetch_brings_it_once_sharing_is_on(hub, ann):
    from graft.share.automatic import settings

    bob = hub.clone("../bob")
    for name, value in settings(Repo(str(bob.root))):
        bob.git("config", "--add", name, value)
    deepen(ann)
    ann.ask("push")
    bob.git("fetch", "-q")
    assert deepen(bob)["requests"] == 0


def test_text_waits_until_its_files_are_pushed(hub, ann, model):
    ann.commit({"bank/takeover.py": SECRET})
    deepen(ann)
    assert ann.ask("push")["text"]["withheld"] >= 3
    assert "takeover" not in everything(hub)
    ann.git("push", "-q")
    assert ann.ask("push")["text"]["withheld"] == 0
    bob = hub.clone("../bob")
    bob.ask("pull")
    assert deepen(bob)["requests"] == 0


def test_neither_a_private_path_nor_a_private_title_leaves(hub, ann, model):
    def respond(seen):
        title = {"title": "Takeover plans"} if "takeover" in seen.prompt else {}
        return Say(good_answer(seen.prompt) | title)

    model.respond = respond
    ann.git("mv", "port/port3.py", "port/takeover.py")
    ann.write({"bank/bank0.py": TOWN["bank/bank0.py"] + SECRET})
    deepen(ann)
    ann.git("reset", "-q", "--hard")
    deepen(ann)
    name = bank(ann)["name"]
    assert name.startswith("takeover")
    ann.ask("concepts", name=name, note="Mine.")
    ann.ask("push", notes=True)
    assert "takeover" not in everything(hub)
    bob = hub.clone("../bob")
    for clone in (ann, bob):
        clone.ask("pull")
        assert [note["text"] for note in bank(clone)["notes"]] == ["Mine."]
    assert bank(ann)["name"] == name


def test_a_file_edited_during_the_run_is_left_for_the_next(ann, hub, model):
    good = model.respond
    ann.write({"port/port3.py": "def draft(value):\n    return value\n"})

    def respond(seen):
        ann.write({"port/port3.py": SECRET, "mill/mill3.py": SECRET})
        return good(seen)

    model.respond = respond
    deepen(ann, concurrency=1)
    assert not any("takeover" in prompt for prompt in model.take())


def test_notes_travel_only_when_asked_and_can_be_taken_back(hub, ann):
    deepen(ann)
    ann.ask("concepts", name="bank/bank0.py", note="Mind the <b>vault.")
    ann.ask("push")
    assert "vault" not in everything(hub)
    assert [ann.ask("push", notes=True)["text"]["pushed"] for _ in range(2)] == [1, 0]
    bob = hub.clone("../bob")
    bob.ask("pull")
    assert "## Notes by Tester\n\n> Mind the \\<b>vault." in Path(bank(bob)["page"]).read_text()
    assert len(bank(ann)["notes"]) == 1
    Path(bank(ann)["page"]).unlink()
    ann.ask("push", notes=True)
    bob.ask("pull")
    assert bank(bob)["notes"] == []


def test_unsound_records_are_skipped(hub, ann):
    deepen(ann)
    ann.ask("push")
    names = hub.git("ls-tree", "-r", "--name-only", TEXT_REF).split()
    records = {r["kind"]: r for n in names if (r := json.loads(hub.git("show", f"{TEXT_REF}:{n}")))}

    def altered(kind, **body):
        record = records[kind]
        return json.dumps(record | {"created": 9e9, "body": record["body"] | body}).encode()

    entries = [
        b"\xff not JSON",
        b"[]",
        b"[" * 100_000,
        altered("concept", name="../../outside"),
        altered("file", summary="Two\nlines \x1b[2J"),
        altered("symbol", summary="x" * 5000),
        altered("concept", crux="return never_written()"),
    ]
    chain = Chain(Remote(Repo(str(ann.root)), "origin", named=True), TEXT_REF)
    chain.publish(lambda state: Edit((f"zz/{n}", data) for n, data in enumerate(entries)))
    hub.git("update-ref", "refs/graft/text/v2", TEXT_REF)
    bob = hub.clone("../bob")
    taken = bob.ask("pull")["text"]
    assert taken == {"imported": len(names) + 1, "rejected": 6, "other_formats": 1}
    assert "never_written" not in bob.text("concepts", name=records["concept"]["body"]["name"])


def test_a_later_formats_ref_is_reported_and_left_alone(hub, ann):
    later = "refs/graft/text/v2"
    Chain(Remote(Repo(str(ann.root)), "origin", True), later).publish(lambda _: Edit([("a", b"")]))
    tip = hub.git("rev-parse", later)
    deepen(ann)
    ann.ask("push")
    text = hub.git("rev-parse", TEXT_REF)
    ann.ask("gc", remote="origin", keep_days=0)
    assert "newer graft" in ann.text("pull")
    assert hub.git("rev-parse", later, TEXT_REF) == tip + text
