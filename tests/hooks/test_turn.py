"""An agent hears what its turn broke, however it made the edit, and nothing that others broke."""

import os
import time

import pytest
from support.repos import QUESTION, TAX

from graft.change.task import latest_task
from graft.extract import parse
from graft.git import repo as git_repo
from graft.hooks import stop

RENAME = "sed -i s/round_price/to_cents/ shop/tax.py"
MEND = "sed -i s/round_price/to_cents/ shop/cart.py"
HARMLESS = "echo 'X = 1' >>shop/mail.py"
USE = "shop/cart.py:5"


@pytest.fixture(autouse=True)
def no_background_refresh(monkeypatch):
    monkeypatch.setattr(stop, "refresh_later", lambda repo: None)


def sh(agent, command):
    """What no hook sees."""
    agent.repo.edit_by_shell(command)


@pytest.mark.parametrize(
    "command",
    [
        RENAME,
        "git mv shop/tax.py shop/vat.py",
        "rm shop/tax.py",
        ": >shop/tax.py",
        f"{RENAME} && git commit -qam rename",
        f"git checkout -qb topic && {RENAME} && git add -A",
        f"git checkout -q other && {RENAME}",
        f"git checkout -q other -- shop/mail.py && {RENAME}",
        f"{RENAME} && git commit -qam rename && git rebase -q other",
        f"{RENAME} && git stash -q && git stash pop -q",
    ],
)
def test_what_a_command_broke_is_told_at_once_and_once_more_at_the_end(agent, command):
    sh(agent, f"git checkout -qb other && {HARMLESS} && git commit -qam x && git checkout -q -")
    agent.asks("go on")
    assert "shop/cart.py:" in agent.ran(command).partition("Broken by this edit")[2]
    assert agent.ran("ls") == ""
    assert "from .tax import" in agent.stops()
    assert agent.stops() == agent.stops(stop_hook_active=True) == ""


def test_a_failed_command_and_powershell_are_commands_too(agent):
    agent.asks("go on")
    sh(agent, RENAME)
    assert USE in agent.hears("PostToolUseFailure", tool_name="PowerShell", tool_input={})


def test_a_command_that_changed_nothing_parses_nothing_and_starts_git_once(agent, monkeypatch):
    agent.repo.write({"shop/new.py": "x = 1\n"})
    for _ in range(2):
        time.sleep(0.03)
        agent.asks("go on")
    commands, run_git = [], git_repo.run_git
    monkeypatch.setattr(parse, "parse_after", None)
    monkeypatch.setattr(
        git_repo, "run_git", lambda c, a, *r, **k: commands.append(a[0]) or run_git(c, a, *r, **k)
    )
    assert agent.ran("true") == "" and commands == ["rev-parse"]


def test_output_and_newly_ignored_files_are_no_edit(agent):
    sh(agent, "git rm -q --cached shop/tax.py")
    agent.asks("go on")
    assert agent.ran("echo 1 >out.log; echo tax.py >.gitignore") == agent.stops() == ""


def test_a_key_that_a_command_removed_from_settings(agent):
    reader = "import os\n\nos.environ['MAIL_RELAY']\n"
    agent.repo.commit({"shop/relay.py": reader, ".env.example": "MAIL_RELAY=\n"})
    agent.repo.write({".env.example": "MAIL_RELAY=hunter2hunter2\n"})
    agent.asks("go on")
    assert "shop/relay.py:3" in agent.ran("sed -i s/MAIL_RELAY/SMTP_RELAY/ .env.example")
    assert agent.stops() == "", "a mention is only a suggestion"


def test_a_turn_that_finishes_its_job_may_end(agent):
    agent.asks("go on")
    agent.ran(RENAME)
    agent.edits("shop/cart.py", "round_price", "to_cents")
    assert agent.edits("shop/tax.py", "tax_rate(country):", "tax_rate(year=0, country=0):")
    assert agent.stops() == ""


def test_the_whole_turn_is_compared_with_the_uncommitted_text_that_it_found(agent):
    agent.repo.write({"shop/fee.py": "def fee(): ...\n", "shop/b.py": "from .fee import fee\n"})
    agent.asks("go on")
    agent.edits("shop/fee.py", "fee", "charge")
    agent.ran("echo 'X = 1' >>shop/fee.py", agent_id="helper")
    agent.ran("git stash -qu")
    agent.ran("git stash pop")
    agent.ran("git add -A; git commit -qm all")
    assert "shop/b.py:1: fee was renamed to charge" in agent.stops()


def test_what_was_broken_before_the_turn_is_not_its_business(agent):
    agent.asks("go on")
    agent.ran(RENAME)
    agent.asks("go on")
    agent.ran("echo 'X = 1' | tee -a shop/cart.py shop/tax.py")
    assert agent.stops() == ""


BRANCH = f"git checkout -qb other && {RENAME} && git commit -qam rename && git checkout -q -"
DIVERGED = f"{BRANCH} && echo 1 >a.txt && git add -A && git commit -qm a"
CONFLICT = f"{BRANCH} && sed -i s/round_price\\(a/round_price\\(_a/ shop/tax.py; git commit -qam a"
BY_GIT = {
    "checkout": (BRANCH, "git checkout -q other"),
    "no reflog": (BRANCH, "git switch -q other; git reflog expire --expire=all --all"),
    "pull": (BRANCH, "git pull -q . other"),
    "pull with edits": (f"{BRANCH}; echo Y=1 >>shop/tax.py", "git pull --autostash . other"),
    "merge": (DIVERGED, "git merge -q --no-edit other"),
    "squash": (DIVERGED, "git merge -q --squash other"),
    "conflict": (CONFLICT, "git merge -q other"),
    "rebase": (DIVERGED, "git rebase -q other"),
    "cherry-pick": (DIVERGED, "git cherry-pick other"),
    "reset": (BRANCH, "git reset -q --hard other"),
    "stash": (f"{RENAME}; git commit -qam rename; {MEND}", "git stash -q"),
    "stash pop": (f"{RENAME}; git stash -q", "git stash pop -q"),
    "stash apply": (f"{RENAME}; git stash -q", "git stash apply -q"),
}


@pytest.mark.parametrize("is_seen", [True, False], ids=["by the agent", "in another terminal"])
@pytest.mark.parametrize("move", BY_GIT)
def test_what_git_broke_is_not_its_business(agent, move, is_seen):
    setup, command = BY_GIT[move]
    sh(agent, setup)
    agent.asks("go on")
    files = agent.repo.files()
    assert not (agent.ran(command) if is_seen else sh(agent, command))
    assert agent.repo.files() != files
    sh(agent, HARMLESS)
    assert agent.stops() == ""


def test_nor_is_a_file_that_git_restored(agent):
    sh(agent, BRANCH)
    agent.asks("go on")
    assert agent.ran("git restore --source other shop/tax.py") == agent.stops() == ""


def test_nor_is_its_new_use_of_a_name_that_a_pull_removed(agent):
    sh(agent, BRANCH)
    agent.asks("go on")
    agent.ran("printf 'from .tax import round_price\\nround_price(1)\\n' >>shop/mail.py")
    assert agent.ran("git pull -q . other") == agent.stops() == ""


def test_its_own_breakage_is_still_told_beside_that_of_a_pull(agent):
    sh(agent, BRANCH)
    agent.asks("go on")
    agent.ran("sed -i s/send_receipt/send/ shop/mail.py")
    agent.ran("git pull -q . other")
    reason = agent.stops()
    assert "tests/test_mail.py" in reason and "shop/cart.py" not in reason


def test_another_sessions_edit_is_that_sessions_business(agent):
    agent.asks("go on")
    agent.asks("go on", session="two")
    agent.ran(RENAME, session="two")
    assert agent.ran("ls") == agent.stops() == ""
    assert USE in agent.stops(session="two")


def test_it_never_loops_when_the_host_sends_the_reason_as_a_prompt(agent):
    agent.asks(QUESTION)
    sh(agent, RENAME)
    assert agent.asks(agent.stops()) == ""
    agent.ran("sed -i s/tax_rate/rate/ shop/tax.py")
    assert agent.stops() == ""
    agent.asks("go on")
    agent.ran("sed -i s/cart_total/total/ shop/cart.py")
    assert "shop/checkout.py" in agent.stops()


def test_one_setting_turns_the_check_off(agent):
    agent.repo.git("config", "graft.stop-check", "false")
    agent.asks("go on")
    assert USE in agent.ran(RENAME) and agent.stops() == ""


def test_a_damaged_journal_blames_nobody(agent):
    agent.asks("go on")
    for path in agent.repo.root.glob(".git/graft/conversations/*/journal-*"):
        path.write_bytes(b"damaged")
    assert agent.ran(RENAME) == agent.stops() == ""
    agent.repo.write({"shop/tax.py": TAX.replace("tax_rate", "rate")})
    assert USE in agent.stops()


def test_the_latest_task_is_kept_for_a_day_without_its_secrets(agent):
    repo, token = git_repo.Repo(str(agent.repo.root)), "ghp_" + "a1B2" * 9
    agent.asks(f"add a postal code to the checkout form, using {token}")
    agent.asks("thanks, go on")
    assert "postal code" in latest_task(repo) and token not in latest_task(repo)
    os.utime(agent.repo.root / ".git/graft/tasks/main", (0, 0))
    assert latest_task(repo) == ""
