import json

import pytest
from support.repos import QUESTION, SHOP, TAX, names

from graft.model.errors import GraftError


def commit(repo, subject, files):
    repo.write(files)
    repo.git("add", "-A")
    repo.git("commit", "-qm", subject)
    return repo.git("rev-parse", "HEAD").strip()


def edited(path, old, new):
    return {path: SHOP[path].replace(old, new)}


def test_tasks_come_from_commits_and_are_asked_at_their_parents(shop):
    first = shop.git("rev-parse", "HEAD").strip()
    fix = commit(shop, "Raise the sales tax rate", edited("shop/tax.py", "0.2", "0.25"))
    # Only the commit itself holds these words, so an answer would be a leak from the future.
    commit(shop, "Handle zeppelin freight", edited("shop/mail.py", "[address]", "['zeppelin']"))
    commit(shop, "Bump the default country", edited("shop/checkout.py", "FR", "DE"))
    commit(shop, "Add a new module", {"shop/new.py": "def new():\n    pass\n"})
    commit(shop, "Tighten the cart test", edited("tests/test_cart.py", "12", "13"))
    commit(shop, "Explain the cart total", edited("shop/cart.py", "country):", "country):  # all"))

    result = shop.ask("bench")
    found, missed = sorted(result["tasks"], key=lambda task: task["question"], reverse=True)
    assert (found["commit"], found["rev"]) == (fix, first)
    assert names(found["expected"]) == {"shop/tax.py:tax_rate"}
    assert found["pack"]["answered"] and found["grep"]["answered"]
    assert names(missed["expected"]) == {"shop/mail.py:send_receipt"}
    assert not missed["pack"]["answered"] and not missed["grep"]["answered"]
    assert result["totals"]["pack"]["answered"] == result["totals"]["grep"]["answered"] == 1
    printed = shop.ok("graft", "pack", found["question"], "--rev", first, "--budget", "4000")
    assert found["pack"]["tokens"] == pytest.approx(len(printed) / 4, abs=1)
    assert shop.ask("bench") == result and "seed 1" in result["rule"]
    chosen = {shop.ask("bench", count=1, seed=seed)["tasks"][0]["commit"] for seed in range(5)}
    assert len(chosen) == 2
    assert shop.ask("savings")["answers"] == 1


def test_a_name_without_its_source_is_no_answer(shop):
    from graft.index.context import Context
    from graft.savings.bench import holds_source, printed_in

    with Context(str(shop.root)) as context:
        view = context.view
        (node,) = view.graph.named("tax_rate")
        lines = [f"{n} {line}" for n, line in enumerate(TAX.split("\n"), 1)]
        verdicts = [
            holds_source(view, node, printed_in(view, "\n".join([path, *shown])))
            for path, shown in [
                ("shop/tax.py", lines),
                ("shop/tax.py:1 tax_rate", lines[:1]),
                ("shop/tax.py", lines[1:]),
                ("shop/other.py", lines),
            ]
        ]
    assert verdicts == [True, False, False, False]


TASKS = [
    {"question": QUESTION, "expected": "tax_rate", "rev": "HEAD"},
    {"question": "zebra quantum", "expected": ["shop/mail.py:send_receipt"]},
]
LINES = "\r\n\r\n".join(map(json.dumps, TASKS))


@pytest.mark.parametrize("content", [LINES, LINES.encode("utf-16"), json.dumps(TASKS, indent=2)])
def test_a_tasks_file(shop, content):
    shop.write({"tasks.json": content})
    tasks = shop.ask("bench", tasks="tasks.json")["tasks"]
    assert [task["pack"]["answered"] for task in tasks] == [True, False]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("", "holds no task"),
        (json.dumps(TASKS[0]) + "\n{oops", "line 2"),
        ('{"question": "where?"}', "task 1: expected"),
        ('{"question": "where?", "expected": "tax_rat"}', "(?s)task 1: .*tax_rate"),
        ('{"question": "where?", "expected": "tax_rate", "rev": "v9"}', "unknown revision"),
    ],
)
def test_a_bad_tasks_file_is_refused_with_its_place(shop, content, complaint):
    shop.write({"tasks.json": content})
    with pytest.raises(GraftError, match=complaint):
        shop.ask("bench", tasks="tasks.json")


def test_demo_in_a_repository_of_one_commit(shop):
    before = shop.files()
    result = shop.json("demo")
    assert result["build"]["files"] == len(SHOP) and shop.files() == before
    assert result["bench"]["source"] == "descriptions" and "easier" in result["bench"]["rule"]
    assert result["bench"]["tasks"][0]["question"].startswith("Return the sales tax rate")
    assert result["bench"]["totals"]["pack"]["answered"] == 5
    assert result["page"] == str(shop.root / ".git/graft/report/index.html")


def test_demo_without_any_source_still_writes_its_page(folder):
    folder.git("init", "-q")
    assert str(folder.root / ".git/graft/report/index.html") in folder.ok("graft", "demo")
    assert "no function" in folder.refuses("bench")
