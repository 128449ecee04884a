"""What a deep build asks for, what it never asks for twice, and how it fails."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import threading

import pytest
from support.models import HANG, KEY, TOWN, Raw, Say, deepen, good_answer, refusal
from support.repos import PATIENCE, TAX, eventually
from support.systems import ODD_BYTE, open_terminal, signals

from graft.model.errors import GraftError
from graft.model.text import tokens
from graft.store.lock import Lock

CART = """class Cart:
    def total(self, items):
        amount = sum(items)
        amount += self.fee
        return amount * 2

    def empty(self):
        self.items = []
        self.fee = 0
        return len(self.items)
"""


def about(prompts):
    return sorted(p.split("\n")[0][6:] for p in prompts if p.startswith("File: "))


def test_a_build_describes_everything_once(shop, model, wire):
    first = deepen(shop)
    assert first["written"] == {"files": 6, "symbols": 5, "concepts": 1}
    assert first["tokens"] == {"input": 700, "output": 140, "estimated": False}
    assert first["requests"] == first["planned"]["requests"] == len(model.take())
    assert first["coverage"]["enriched"] == first["coverage"]["files"] == 6
    assert deepen(shop)["requests"] == 0 and not model.seen


def test_nothing_but_a_deep_build_asks_the_model(shop, model):
    shop.ask("build")
    shop.ask("ask", text="sales tax")
    shop.ask("concepts")
    assert not model.seen and not (shop.root / ".git/graft-deep").exists()


def test_an_edit_pays_for_one_function_and_a_return_to_a_branch_for_nothing(shop, model):
    deepen(shop)
    model.take()
    shop.git("checkout", "-qb", "rates")
    shop.commit({"shop/tax.py": TAX.replace("0.2", "0.25")})
    assert deepen(shop)["written"] == {"files": 1, "symbols": 1, "concepts": 1}
    file, _concept = model.take()
    assert "0.25" in file and "round(amount, 2)" not in file
    for branch in ("main", "rates"):
        shop.git("checkout", "-q", branch)
        coverage = deepen(shop)["coverage"]
        assert (coverage["stale"], coverage["stale_concepts"], model.seen) == (0, 0, [])


def test_a_method_is_no_part_of_its_class_and_moves_are_free(folder, model):
    repo = folder.create({"cart.py": CART, "tax.py": TAX})
    deepen(repo)
    repo.write({"cart.py": "import os\n\n" + CART.replace("* 2", "* 3")})
    assert deepen(repo)["written"]["symbols"] == 1
    model.take()
    repo.git("mv", "tax.py", "rates.py")
    repo.write({"copy.py": TAX})
    deepen(repo)
    assert about(model.take()) == []
    repo.write({"rates.py": TAX.replace("0.2", "0.3")})
    assert repo.ask("status")["deep"]["stale"] == 1


def test_a_symbol_that_shrinks_to_nothing_loses_its_summary(folder, model):
    deepen(folder.create({"cart.py": CART}))
    folder.write({"cart.py": CART.partition("        self.items")[0] + "        pass\n"})
    assert "stale] Does Cart.empty" in folder.text("skeleton", file="cart.py")
    deepen(folder)
    assert "stale" not in folder.text("skeleton", file="cart.py")


@pytest.mark.parametrize(
    ("path", "opening", "function", "closing"),
    [
        ("a.ts", "", "export const NAME = (n: number) => {\n  BODY\n};\n", ""),
        ("a.go", "package a\n", "func NAME(n int) int {\n\tBODY\n}\n", ""),
        ("A.java", "class A {\n", "  @Keep\n  int NAME(int n) {\n    BODY\n  }\n", "}\n"),
        ("a.cpp", "class A {\n", "  int NAME(int n)\n  {\n    BODY\n  }\n", "};\n"),
    ],
)
def test_other_languages_resend_only_the_edit(folder, model, path, opening, function, closing):
    def source(*bodies):
        named = (function.replace("NAME", f"step{n}") for n in range(2))
        filled = (f.replace("BODY", f"return n + {b};") for f, b in zip(named, bodies, strict=True))
        return {path: opening + "".join(filled) + closing}

    deepen(folder.create(source(111, 222)))
    model.take()
    folder.write(source(111, 333))
    assert deepen(folder)["written"]["symbols"] == 1
    (prompt,) = model.take()
    assert "333" in prompt and "step0" in prompt and "111" not in prompt


def test_odd_names_and_encodings(folder, model):
    accented = TAX.replace("sales", "é")
    files = {"a b/é.py": accented.encode("utf-16"), f"c{ODD_BYTE}.py": CART.replace("\n", "\r\n")}
    assert deepen(folder.create(files))["written"] == {"files": 2, "symbols": 5, "concepts": 1}
    assert "the é tax" in "".join(model.take())
    for path in files:
        assert "[model] Does" in folder.text("skeleton", file=path)
        assert "## Crux" in folder.text("concepts", name=path)
    assert deepen(folder)["requests"] == 0


def test_a_second_deep_build_does_not_pay_alongside_the_first(shop, model):
    shop.ask("build")
    with Lock(str(shop.root / ".git/graft"), "deep") as lock:
        assert lock.take()
        with pytest.raises(GraftError, match="is running"):
            deepen(shop)


def test_paid_text_outlives_the_cache(shop, model):
    deepen(shop)
    model.take()
    shop.ask("gc")
    shutil.rmtree(shop.root / ".git/graft")
    deepen(shop, no_reuse=True)
    assert not model.seen


def test_a_dry_run_needs_no_provider_and_predicts_the_run(shop, model, configure):
    configure(GRAFT_PROVIDER=None, GRAFT_BASE_URL=None)
    plan = deepen(shop, dry_run=True)["planned"]
    assert "nothing was sent" in shop.text("build", deep=True, dry_run=True)
    assert "GRAFT_PROVIDER" in shop.refuses("build", "--deep")
    assert not model.seen and not (shop.root / ".git/graft-deep").exists()
    configure(**model.environment())
    deepen(shop)
    sent = sum(tokens(json.dumps(seen.body)) for seen in model.seen)
    assert (plan["files"], plan["requests"]) == (6, len(model.seen))
    assert sorted(plan["paths"]) == about(seen.prompt for seen in model.seen)
    assert 0.7 * sent < plan["input_tokens"] < sent


def test_in_sends_nothing_from_elsewhere(folder, model):
    town = folder.create(TOWN | {"vendor/lib.py": TAX})
    assert deepen(town, scope="port")["written"]["concepts"]
    assert not any("bank" in prompt or "mill/" in prompt for prompt in model.take())
    assert deepen(town)["coverage"]["enriched"] == 12
    assert about(model.take()) == sorted(path for path in TOWN if not path.startswith("port"))


def test_max_tokens_bounds_a_run_and_the_next_goes_on(folder, model):
    town = folder.create(TOWN)
    result = deepen(town, max_tokens=1500)
    assert result["limited"] and not result["failed"]
    assert 0 < result["tokens"]["input"] + result["tokens"]["output"] <= 1500
    deepen(town)
    assert about(model.take()) == sorted(TOWN)


def test_requests_fit_a_small_context(folder, model, configure):
    configure(GRAFT_DEEP_CONTEXT="4000")
    many = "".join(f"def step{n}(value):\n    return value + {n}\n\n" for n in range(30))
    long = "def long(value):\n" + "    value = value * 31 + 7\n" * 2000 + "    return value\n"
    result = deepen(folder.create({"many.py": many + long, "data.py": "RATE = 1\n" * 9000}))
    assert result["written"] == {"files": 2, "symbols": 31, "concepts": 1}
    assert max(tokens(seen.prompt) + seen.body["max_tokens"] for seen in model.seen) < 3500


def test_concurrency_is_reached_and_never_passed(folder, model):
    deepen(folder.create({"one.py": TAX}))
    folder.commit(TOWN)
    meeting, inside, most = threading.Barrier(3), [], []

    def respond(seen):
        inside.append(seen)
        most.append(len(inside))
        if len(most) in (2, 3, 4):
            meeting.wait(20)
        inside.remove(seen)
        return Say(good_answer(seen.prompt))

    model.respond = respond
    assert not deepen(folder, concurrency=3)["failed"]
    assert max(most) == 3


def test_a_made_up_crux_is_dropped_and_a_forgotten_symbol_is_asked_for(folder, model):
    repo = folder.create({"tax.py": TAX})
    symbols = [
        {"name": "def tax_rate(country)", "summary": "Picks\na rate.\x1b", "crux": "return RATES"},
        {"name": "invented", "summary": "Is not there."},
        "nonsense",
    ]
    model.script = [Say({"summary": "Taxes.", "symbols": symbols})]
    result = deepen(repo)
    assert (result["requests"], result["dropped"], result["failed"]) == (2, 2, 0)
    rate, rounding = (row["written"] for row in repo.ask("skeleton", file="tax.py")["symbols"])
    assert rate == {"summary": "Picks a rate.", "model": "scripted", "stale": False}
    assert rounding["summary"] == "Does round_price."


@pytest.mark.parametrize(
    "bad", [Say(""), Say("No."), Say({"summary": "..."}), Say({"summary": "Mail."}, cut_off=True)]
)
def test_a_bad_reply_is_counted_and_never_kept(shop, model, wire, bad):
    good = model.respond
    model.respond = lambda seen: bad if seen.prompt.startswith("File: shop/mail") else good(seen)
    result = deepen(shop)
    assert (result["failed"], result["failures"][0]["subjects"]) == (1, ["shop/mail.py"])
    model.respond = good
    model.take()
    deepen(shop)
    assert about(model.take()) == ["shop/mail.py"]


def test_a_bad_key_costs_one_request_and_is_never_shown_or_stored(shop, model, wire):
    before = shop.ask("export", format="json")
    model.respond = lambda seen: refusal(wire, 401, "authentication_error", f"Wrong key {KEY}")
    done = shop.run("graft", "build", "--deep", "--json", "--api-key", KEY)
    assert (done.returncode, len(model.seen)) == (2, 1)
    assert "1 request failed" in done.stderr and "HTTP 401" in done.stderr
    assert json.loads(done.stdout)["deep"]["failed"] == 1
    stored = b"".join(path.read_bytes() for path in shop.root.rglob("*") if path.is_file())
    assert KEY not in done.stdout + done.stderr and KEY.encode() not in stored
    assert shop.ask("export", format="json") == before


def test_a_dead_gateway_ends_the_run_early(folder, model, wire):
    model.respond = lambda seen: Raw(502, "Bad gateway")
    result = deepen(folder.create(TOWN))
    assert (result["failed"], result["stopped"]) == (3, "3 requests in a row failed")
    assert result["failures"][0]["cause"] == "HTTP 502 (Bad gateway)"


@pytest.mark.parametrize("how", [2, 9], ids=["SIGINT", "SIGKILL"])
@signals
def test_an_interrupted_run_keeps_what_arrived(shop, model, how):
    good = model.respond
    model.respond = lambda seen: good(seen) if len(model.seen) < 3 else HANG
    with subprocess.Popen(
        ["graft", "build", "--deep", "--concurrency", "1"],
        cwd=shop.root,
        env=shop.env,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert eventually(lambda: len(model.seen) == 3, 60)
        process.send_signal(how)
        output = process.communicate(timeout=PATIENCE)[0].decode()
    if how == signal.SIGINT:
        assert process.returncode == 130 and "200 input and 40 output tokens" in output
    model.respond = good
    assert deepen(shop)["written"]["files"] == 4


def test_a_command_builds_with_a_progress_bar(folder):
    program = 'import time; time.sleep(0.7); print(\'{"summary": "Holds a rate."}\')'
    repo = folder.create({"rates.py": "RATE = 2\n"})
    terminal, screen = open_terminal()
    argv = ["graft", "build", "--deep", "--command", shlex.join([sys.executable, "-c", program])]
    env = repo.env | {"TERM": "xterm"}
    done = subprocess.run(argv, cwd=repo.root, env=env, stdout=subprocess.PIPE, stderr=screen)
    os.write(screen, b".")
    shown = os.read(terminal, 1 << 16)
    os.close(terminal)
    os.close(screen)
    assert done.returncode == 0 and b"1 request, about" in done.stdout
    assert b"Asking python" in shown and b"0/1" in shown
    assert "[model] Holds a rate." in repo.text("skeleton", file="rates.py")


def test_only_rewrite_pays_for_another_models_text(shop, model):
    deepen(shop)
    assert deepen(shop, model="better")["requests"] == 0
    assert deepen(shop, model="better", rewrite=True)["written"]["files"] == 6
    assert deepen(shop, model="better", rewrite=True)["requests"] == 0
    assert shop.ask("concepts")["concepts"][0]["model"] == "better"


def test_misused_flags(shop, model):
    for options, advice in [
        ({"dry_run": True}, "only applies with --deep"),
        ({"deep": True, "scope": "nowhere"}, "no source file there"),
        ({"deep": True, "scope": "shop", "regroup": True}, "leave out --in"),
    ]:
        with pytest.raises(GraftError, match=advice):
            shop.ask("build", **options)
