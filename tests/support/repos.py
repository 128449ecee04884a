"""Disposable git repositories, driven through the real `git` and `graft` programs."""

import json
import os
import shlex
import shutil
import subprocess
import sysconfig
import time
from pathlib import Path

from support.systems import IS_WINE, require_tool

TAX = '''def tax_rate(country):
    """Return the sales tax rate that applies in a country."""
    return 0.2 if country == "FR" else 0.1


def round_price(amount):
    return round(amount, 2)
'''
SHOP = {
    "shop/__init__.py": "",
    "shop/tax.py": TAX,
    "shop/cart.py": (
        "from .tax import round_price, tax_rate\n\n\n"
        "def cart_total(items, country):\n"
        "    return round_price(sum(items) * (1 + tax_rate(country)))\n"
    ),
    "shop/checkout.py": (
        "from .cart import cart_total\n\n\n"
        "def checkout(items):\n"
        '    return cart_total(items, "FR")\n'
    ),
    "shop/mail.py": "def send_receipt(address):\n    return [address]\n",
    "tests/test_cart.py": (
        "from shop.cart import cart_total\n\n\n"
        "def test_total():\n"
        '    assert cart_total([10], "FR") == 12\n'
    ),
    "tests/test_mail.py": (
        "from shop.mail import send_receipt\n\n\n"
        "def test_receipt():\n"
        '    assert send_receipt("a") == ["a"]\n'
    ),
}
CART = "shop/cart.py:cart_total"
QUESTION = "where is the sales tax rate for a country decided?"
PATIENCE = 900 if IS_WINE else 120


def caller(name):
    """A module of the shop package with one function that calls tax_rate."""
    return f"from .tax import tax_rate\n\n\ndef {name}():\n    return tax_rate('FR')\n"


def counting(last):
    """A command that prints the numbers from 1, one to a line."""
    return "python", "-c", f"for n in range({last}): print(n + 1)"


def names(rows):
    return {f"{row['path']}:{row['name']}" for row in rows}


def eventually(condition, seconds=PATIENCE / 2):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


class Repo:
    def __init__(self, root, env):
        self.root, self.env = Path(root), env
        self.root.mkdir(parents=True, exist_ok=True)

    @property
    def url(self):
        """Not every build of git takes a slash before a drive."""
        return f"file://{self.root.as_posix()}"

    def at(self, path):
        return Repo((self.root / path).resolve(), self.env)

    def run(self, *argv, stdin=""):
        require_tool(str(argv[0]))
        # In bytes, since a text pipe on Windows would add carriage returns.
        done = subprocess.run(
            [str(word) for word in argv], cwd=self.root, env=self.env,
            input=stdin.encode(errors="replace"), capture_output=True, timeout=PATIENCE,
        )  # fmt: skip
        done.stdout, done.stderr = (s.decode(errors="replace") for s in (done.stdout, done.stderr))
        return done

    def ok(self, *argv, stdin=""):
        done = self.run(*argv, stdin=stdin)
        assert done.returncode == 0, f"{argv} exited {done.returncode}: {done.stderr[-800:]}"
        return done.stdout

    def edit_by_shell(self, command):
        """It may run git and change files, but not start graft: under wine it runs outside."""
        if not IS_WINE:
            self.run("sh", "-c", command)
            return
        home = Path(self.env["HOME"])
        script, done = home / "command.sh", home / "command.done"
        done.unlink(missing_ok=True)
        places = (shlex.quote(path.as_posix()[2:]) for path in (home, self.root))
        text = "export PATH=/usr/bin:/bin HOME={}\ncd {} && (eval {}) >/dev/null 2>&1\n: >~/{}\n"
        script.write_bytes(text.format(*places, shlex.quote(command), done.name).encode())
        # Wine starts a program of the host, but cannot wait for it.
        self.run("start", "/unix", "/bin/sh", script.as_posix()[2:])
        assert eventually(done.exists)

    def git(self, *args):
        if args[0] == "submodule":  # It is a script.
            require_tool("sh")
        return self.ok("git", *args)

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def commit(self, files=None):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-qm", "change")
        return self

    def create(self, files, *options):
        self.git("init", "-q", "-b", "main", *options)
        return self.commit(files)

    def clone(self, path, *options):
        self.git("clone", "-q", *options, self.url, path)
        return self.at(path)

    def remove(self):
        """Git's objects are read-only, and Windows deletes no such file."""
        for path in self.root.rglob("*"):
            if path.is_file() and not path.is_symlink():
                path.chmod(0o600)
        shutil.rmtree(self.root)

    def files(self):
        """The bytes of every file in the work tree."""
        paths = (p for p in self.root.rglob("*") if p.is_file() and ".git" not in p.parts)
        return {p.relative_to(self.root).as_posix(): p.read_bytes() for p in paths}

    def _answer(self, command, options):
        from graft.api.execute import execute

        return execute(command, str(self.root), options, face="api")

    def ask(self, command, **options):
        """A command's result, worked out in this process: far quicker than starting graft."""
        return self._answer(command, options).result

    def text(self, command, **options):
        """What a command prints, worked out likewise."""
        return self._answer(command, options).text

    def json(self, command, *args):
        return json.loads(self.ok("graft", command, "--json", *args))

    def parsed(self):
        return self.json("build")["parsed"]

    def callers(self, symbol="tax_rate", *args):
        return names(self.json("callers", symbol, *args)["callers"])

    def graph(self):
        """Symbols as {(path:name, line)}, and confident calls as {(path:name, path:name)}."""
        data = json.loads(self.ok("graft", "export", "--format", "json"))
        label = {s["id"]: f"{s['path']}:{s['name']}" for s in data["symbols"]}
        calls = [e for e in data["edges"] if e["kind"] == "calls" and e["confidence"] != "guess"]
        return (
            {(label[s["id"]], s["line"]) for s in data["symbols"]},
            {(label[e["source"]], label[e["target"]]) for e in calls},
        )

    def hook(self, event, session="one", **fields):
        """Return the context that an agent hook adds, or an empty string."""
        payload = {"hook_event_name": event, "session_id": session, "cwd": str(self.root), **fields}
        output = self.ok("graft", "hook", stdin=json.dumps(payload))
        if not output.strip():
            return ""
        reply = json.loads(output)["hookSpecificOutput"]
        assert reply["hookEventName"] == event
        assert reply.get("permissionDecision") != "allow"
        assert len(reply.get("additionalContext", "").encode()) < 10_000
        return reply.get("additionalContext", "")

    def mcp(self, *calls):
        """Return the server's reply to each (method, params), after the handshake."""
        client = {"name": "checks", "version": "1"}
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        messages = [{"id": 0, "method": "initialize", "params": hello}]
        messages += [{"method": "notifications/initialized"}]
        messages += [{"id": n, "method": m, "params": p} for n, (m, p) in enumerate(calls, 1)]
        lines = "".join(json.dumps({"jsonrpc": "2.0", **m}) + "\n" for m in messages)
        replies = map(json.loads, self.ok("graft", "mcp", stdin=lines).splitlines())
        by_id = {reply.get("id"): reply for reply in replies}
        return [by_id[n] for n in range(1, len(calls) + 1)]

    def refuses(self, *args):
        """Return the message of a command that cannot answer."""
        done = self.run("graft", *args)
        assert done.returncode == 2, (done.returncode, done.stdout[-400:], done.stderr[-400:])
        assert done.stderr.strip() and "Traceback" not in done.stderr
        assert "a bug in graft" not in done.stderr
        return done.stderr


def isolated_environment(home):
    home.mkdir()
    (home / ".gitconfig").write_text(
        "[user]\nname = Tester\nemail = tester@example.invalid\n"
        '[protocol "file"]\nallow = always\n[init]\ndefaultBranch = main\n'
        "[maintenance]\nauto = false\n[receive]\nautogc = false\n"
    )
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    env = {"PATH": path, "HOME": str(home), "LANG": "C.UTF-8", "GIT_CONFIG_NOSYSTEM": "1"}
    if os.name == "nt":
        needed = ("SYSTEMROOT", "COMSPEC", "PATHEXT", "TEMP", "TMP")
        env |= {name: os.environ[name] for name in needed} | {"USERPROFILE": str(home)}
        env |= {"APPDATA": str(home / "AppData/Roaming")}
    return env
