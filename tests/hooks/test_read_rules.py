"""No text of a file that the agent's host may not read comes out of a hook, a tool or a command."""

import json
import random
import re

import pytest
from support.models import TOWN, Model, deepen
from support.repos import SHOP, TAX
from support.systems import CONFIG, windows_only

from graft.git.repo import Repo
from graft.index.access import rules
from graft.index.access.rules import ReadRules
from graft.mcp.tools import TOOLS, Toolbox

VAULT = '''from shop.tax import tax_rate


def signing_phrase(hush_argument="hush-default"):
    """A hush comment on the sales tax."""
    return tax_rate("hush-value")


class HushBox:
    def hush_method(self):
        return signing_phrase()
'''
USER = "from vault.keys import signing_phrase\n\n\ndef sign():\n    return signing_phrase()\n"
ARGUMENTS = {
    "query": ["what does signing_phrase return?", "comment on the sales tax"],
    "symbol": ["signing_phrase", "tax_rate", "sign", "vault/keys.py", "vault/keys.py:5", "ushBox"],
    "file": ["vault/keys.py", "vault", "."],
    "pattern": ["tax_rate", "ush"],
}


def deny(*denied):
    return json.dumps({"permissions": {"deny": denied}})


@pytest.fixture
def vault(folder):
    files = {"vault/keys.py": VAULT, "vault/notes.txt": "tax_rate hush", "shop/sign.py": USER}
    folder.create({**SHOP, **files}).ask("build")
    return folder


def everything(toolbox):
    texts = []
    for name, tool in TOOLS.items():
        first = next(iter(tool.arguments), "")
        for given in [{first: value} for value in ARGUMENTS.get(first, ())] or [{}]:
            texts.append(toolbox.call({"name": name, "arguments": given})["content"][0]["text"])
    return texts


def test_every_tool_follows_the_rules_as_they_change(vault):
    vault.write({"shop/tax.py": TAX.replace("(country)", "(country, year)")})
    toolbox = Toolbox(str(vault.root))
    before = everything(toolbox)
    assert sum("hush" in text.lower() for text in before) > 8
    vault.write({".claude/settings.json": deny("Read(./vault/**)")})
    for text in everything(toolbox):
        assert "hush" not in text.lower() and "withheld" in text and "graft failed" not in text
    (vault.root / ".claude/settings.json").unlink()
    assert everything(toolbox)[:-2] == before[:-2]
    toolbox.close()


def test_hooks_keep_to_the_rules_and_say_so(vault):
    vault.write({"vault/.aiexclude": "*\n", "shop/tax.py": TAX.replace("(country)", "(a, b)")})
    edit = {"file_path": "shop/tax.py", "old_string": "(country)", "new_string": "(a, b)"}
    (vault.root / "vault/keys.py").unlink()
    deletion = {"command": "*** Begin Patch\n*** Delete File: vault/keys.py\n*** End Patch"}
    said = [vault.hook("PostToolUse", "0", tool_name="apply_patch", tool_input=deletion)]
    vault.write({"vault/keys.py": VAULT})
    said += [
        vault.hook("SessionStart", "1"),
        vault.hook("UserPromptSubmit", "2", prompt="what does signing_phrase return?"),
        vault.hook("PreToolUse", "3", tool_name="Grep", tool_input={"pattern": "signing_phrase"}),
        vault.hook("PostToolUse", "4", tool_name="Edit", tool_input=edit),
    ]
    assert all("withheld" in text and "hush" not in text.lower() for text in said)
    assert "cart_total" in said[-1]


def test_the_command_line_keeps_to_them_only_under_an_agent(vault):
    vault.commit({"vault/.cursorignore": "keys.py\n"})
    assert "hush" in vault.ok("graft", "symbol", "signing_phrase")
    vault.env["CLAUDECODE"] = "1"
    for more in ([], ["--rev", "HEAD~"], ["--json"]):
        done = vault.run("graft", "callers", "tax_rate", *more)
        assert "hush-" not in done.stdout and "cart" in done.stdout and "withheld" in done.stderr
    assert vault.json("build")["files"] == len(SHOP) + 2


def test_a_folder_of_repositories_keeps_to_each_one_s_rules(folder):
    files = {**SHOP, "vault/keys.py": VAULT}
    folder.at("a").create({**files, ".claude/settings.json": deny("Read(/vault/**)")})
    folder.at("b").create({**files, "vault/.clineignore": "*.py\n"})
    toolbox = Toolbox(str(folder.root))
    said = "".join(everything(toolbox))
    toolbox.close()
    assert "hush" not in said.lower() and "b/shop/tax.py" in said and "withheld: 2" in said


def test_what_a_model_wrote_of_a_denied_file_stays_back(folder, monkeypatch):
    with Model() as model:
        for name, value in model.environment().items():
            monkeypatch.setenv(name, value)
        deepen(folder.create(TOWN))
        assert "built on bank" in folder.text("concepts")
        folder.write({".cursorignore": "bank/bank1.py\n"})
        folder.env["CURSOR_AGENT"] = "1"
        for query in (["map"], ["concepts"], ["ask", "all about bank1"], ["skeleton", "bank"]):
            said = folder.ok("graft", *query)
            assert not re.search("built on bank|about bank/bank1|Does bank1", said)
        model.take()
        assert deepen(folder)["written"]["concepts"] and "bank1.py" not in "".join(model.take())
        assert deepen(folder)["requests"] == 0


def test_withholding_a_file_breaks_nothing(vault):
    vault.write({".geminiignore": "vault/\n", "shop/sign.py": USER + "signing_phrase()\n"})
    vault.env["GEMINI_CLI"] = "1"
    assert vault.json("blast")["broken"] == []


PATHS = ["a.py", "Vault/k.py", "src/vault/k.py", "src/b.py", "src/deep/c.key"]


@pytest.mark.parametrize(
    ("file", "rule", "denied"),
    [
        (".claude/settings.json", "Read(./src/b.py)", [3]),
        (".claude/settings.json", "Read(vault/**)", [1, 2]),
        (".claude/settings.json", "Read(/vault/**)", [1]),
        (".claude/settings.local.json", "Read(*.key)", [4]),
        (".claude/settings.json", "Read(src/*.py)", [3]),
        (".claude/settings.json", "Read(/link/**)", [4]),
        (".claude/settings.json", "Read", [0, 1, 2, 3, 4]),
        (".claude/settings.json", "Edit(a.py)", []),
        (".claude/settings.json", "Read(../elsewhere/**)", []),
        ("../home/.claude/settings.json", "Read(**/k.py)", [1, 2]),
        ("../home/.claude/settings.json", "Read(/src/**)", []),
        ("../home/.claude/settings.json", "Read(/ROOT/src/**/*.py)", [2, 3]),
        ("../home/.claude/settings.json", "Read(~/../work/a.py)", [0]),
        ("../home/.claude/settings.json", "Read(~/.ssh/**)", []),
        ("../managed/managed-settings.d/1.json", "Read(//**/*.key)", [4]),
        ("src/.claude/settings.json", "Read(/deep)", [4]),
    ],
)
def test_each_scope_and_form_of_rule(folder, monkeypatch, file, rule, denied):
    monkeypatch.setattr(rules, "MANAGED", str(folder.root.parent / "managed"))
    folder.git("init", "-q")
    folder.write({file: deny(rule.replace("ROOT", str(folder.root))), "src/deep/c.key": ""})
    (folder.root / "link").symlink_to("src/deep")
    found = ReadRules(Repo(str(folder.root)), [str(folder.root / "src")], [])
    assert found.denied(PATHS) == {PATHS[n] for n in denied}


def grok(*rules, effect="deny"):
    return f"[permission]\n{effect} = {json.dumps(rules)}\n"


def opencode(**permission):
    return json.dumps({"permission": permission})


def opencode2(*rules):
    keys = ("action", "resource", "effect")
    return json.dumps({"permissions": [dict(zip(keys, r.split(), strict=True)) for r in rules]})


KIRO = "../home/.kiro/settings/permissions.yaml"
KIRO_RULES = """rules:
  - capability: shell
    effect: deny
  - {capability: fs_read, effect: ask}
  - capability: fs_read  # the sources
    match:
      - "src/**"
    exclude: ['src/b.py', deep]
    effect: deny
  - capability: fs_read
    match: ["a.py"]
    effect: allow
"""
GROK_TABLE = '[[permission.rules]]\naction = "deny"\ntool = "%s"\npattern = "src/*.py"\n'


@pytest.mark.parametrize(
    ("file", "text", "denied"),
    [
        (".cursor/cli.json", deny("Read(ROOT/a.py)", "Read(*.key)"), [0, 4]),
        (".devin/config.local.json", "// mine\n" + deny("Read(**/*.{key,pem})"), [4]),
        (f"../home/{CONFIG}/devin/config.json", deny("Read(/src/**)", "Read(ROOT/a.py)"), [0]),
        ("../home/.gemini/antigravity-cli/settings.json", deny("read_file(ROOT/src)"), [2, 3, 4]),
        ("../home/.gemini/antigravity-cli/settings.json", deny("read_file(/var)"), []),
        (".grok/config.toml", grok("Read(**/vault/**)", "Edit(a.py)"), [1, 2]),
        (".grok/config.toml", grok("Read", "Read(a.py)", effect="ask"), [0]),
        (".grok/config.toml", grok("Read(a.py)") + "slip", [0]),
        ("../home/.grok/config.toml", GROK_TABLE % "read", [3]),
        ("../home/.grok/config.toml", GROK_TABLE % "edit", []),
        ("opencode.json", opencode(read={"src/*": "deny", "*/b.py": "allow"}), [2, 4]),
        ("opencode.json", opencode(read={"*": "deny", "src/*": "allow"}), [0, 1]),
        ("opencode.json", opencode(**{"*": "deny", "read": "allow"}), []),
        ("opencode.json", opencode(**{"*": "ask", "edit": "deny"}), []),
        ("opencode.json", opencode(read={"~/*": "deny", "~/../work/[a].py": "deny"}), []),
        (".opencode/opencode.jsonc", "// mine\n" + opencode(read={"ROOT/?.py": "ask"}), [0]),
        ("../home/.config/opencode/opencode.json", opencode2("read *.key deny"), [4]),
        ("opencode.json", opencode2("read vault/* ask", "shell * deny"), [1]),
        ("opencode.json", '{"permission": ["deny"], "permissions": [1, {"action": []}]}', []),
        (KIRO, KIRO_RULES, [2, 4]),
        (KIRO, 'rules: [{capability: filesystem, match: "**/*.key", effect: ask}]', [4]),
        (".zed/settings.json", '{"private_files": ["**/vault", "**/*.key",],}', [1, 2, 4]),
        (f"../home/{CONFIG}/zed/settings.json", '{"private_files": ["a.py"]}', [0]),
    ],
)
def test_the_rules_of_each_other_host(folder, file, text, denied):
    folder.git("init", "-q")
    folder.write({file: text.replace("ROOT", folder.root.as_posix())})
    found = ReadRules(Repo(str(folder.root)), [], [])
    assert found.denied(PATHS) == set(filter(found.denies, PATHS)) == {PATHS[n] for n in denied}


def test_an_absolute_rule_may_spell_the_root_in_another_case(folder):
    folder.git("init", "-q")
    rule = f"{folder.root.as_posix().swapcase()}/a.py"
    folder.write({"opencode.json": opencode(read={rule: "deny"})})
    assert ReadRules(Repo(str(folder.root)), [], []).denied(PATHS) == {"a.py"}


@windows_only
@pytest.mark.parametrize(
    "file", [".claude/settings.json", ".cursor/cli.json", ".devin/config.json"]
)
def test_rules_with_backslashes(folder, file):
    folder.git("init", "-q")
    folder.write({file: deny(f"Read({folder.root / 'a.py'})", r"Read(src\*.py)")})
    assert ReadRules(Repo(str(folder.root)), [], []).denied(PATHS) == {PATHS[0], PATHS[3]}


@pytest.mark.parametrize("name", ["cl\u00e9", "CLE\u0301"])
def test_a_rule_holds_however_an_accent_is_composed(shop, name):
    paths = {"cl\u00e9/a.py", "cle\u0301/a.py"}
    shop.write({".aiignore": name})
    assert ReadRules(Repo(str(shop.root)), [], []).denied([*paths, "cle/a.py"]) == paths


def test_a_slip_in_the_settings_opens_nothing(shop):
    shop.write({".claude/settings.json": deny("Read(*.key)")[:-1] + ",,"})
    assert ReadRules(Repo(str(shop.root)), [], []).denied(PATHS) == {PATHS[4]}


def test_ignore_files_mean_what_they_would_to_git(folder):
    folder.git("init", "-q")
    draw, repo = random.Random(1), Repo(str(folder.root))
    names = ["a", "b", "ab"]
    paths = [f"{a}/{b}/{c}.x" for a in names for b in names for c in names] + ["a.x", "a/b.x"]
    folder.write(dict.fromkeys(paths, ""))
    parts = ["a", "b", "*", "**", "a*", "*.x", "?b", "[ab].x", "[^a]", "\\a"]
    for _ in range(80):
        lines = [
            draw.choice(["", "", "!", "/", "!/"])
            + "/".join(draw.choices(parts, k=draw.randint(1, 3)))
            + draw.choice(["", "", "/"])
            for _ in range(3)
        ]
        folder.write({".cursorignore": "\n".join(lines)})
        ignored = folder.git("ls-files", "-oi", "--exclude-from=.cursorignore").split()
        assert ReadRules(repo, [], []).denied(paths) == set(ignored) & set(paths), lines
