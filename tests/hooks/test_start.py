"""The map goes to each conversation and subagent once, and again after compaction."""

from support.repos import TAX, caller

from graft.hooks import turn
from graft.install.assets import guidance


def test_who_gets_the_map(agent):
    def hears(event="SessionStart", **fields):
        return "shop" in agent.hears(event, **fields)

    assert [hears(source="startup"), hears(source="startup")] == [True, False]
    assert [hears(source="resume"), hears(source="fork", session="two")] == [False, False]
    assert [hears("SubagentStart", agent_id=name) for name in "aab"] == [True, False, True]
    assert hears(source="compact")


def test_it_has_guidance_and_what_the_branch_changed(agent):
    assert "Changed since" not in agent.hears("SessionStart", session="on main")
    agent.repo.git("switch", "-qc", "topic")
    agent.repo.commit({"shop/tax.py": TAX.replace("0.2", "0.3")})
    agent.repo.write({"shop/quote.py": caller("offer")})
    text = agent.hears("SessionStart")
    changes = text.partition("Changed since main:")[2]
    assert text.startswith(guidance()) and len(text) < 4000
    assert "tax_rate" in changes and "offer" in changes and "round_price" not in changes


def test_a_repository_without_a_commit(agent):
    new = agent.repo.at("../new")
    new.git("init", "-q")
    assert agent.hears("SessionStart", cwd=str(new.root)) == ""
    new.write({"first.py": "def begin(): ...\n"})
    assert "first.py" in agent.hears("SessionStart", cwd=str(new.root))


def test_a_map_that_a_cold_cache_held_up_comes_with_the_next_prompt(agent, monkeypatch):
    monkeypatch.setattr(turn, "PARSE_LIMIT", 2)
    assert agent.hears("SessionStart") == ""
    agent.repo.ask("build")
    assert guidance() in agent.asks("go on")
    assert agent.asks("go on") == ""
