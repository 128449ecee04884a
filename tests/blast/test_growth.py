"""Four times the input costs about four times the work, counted in calls of functions."""

import cProfile

import pytest


def renamed(n):
    body = "def {0}{1}(x):\n    y = x + {1}{2}\n    return y * 2\n"
    old = "".join(body.format("old", i, "") for i in range(n))
    new = "".join(body.format("new", i, " + 1") for i in range(n))
    callers = "".join(f"def use{i}():\n    return old{i}(1)\n" for i in range(n))
    return {"m.py": old + callers}, {"m.py": new + callers}


def overrides(n, edit=("return 1", "return 2")):
    base = "class Base:\n    def run_it(self):\n        return 0\n"
    kinds = "".join(
        f"class K{i}(Base):\n    def run_it(self):\n        return 1\n" for i in range(n)
    )
    callers = "".join(
        f"def use{i}(b: Base, c):\n    b.run_it()\n    c.run_it()\n" for i in range(n)
    )
    return (
        {"m.py": base + kinds, "use.py": "from m import Base\n" + callers},
        {"m.py": (base + kinds).replace(*edit)},
    )


def renamed_overrides(n):
    return overrides(n, ("run_it", "run_all"))


def new_parameters(n):
    return overrides(n, ("(self)", "(self, fast)"))


def one_caller(n):
    box = "class Box:\n    def seal(self):\n        return 1\n"
    calls = "from m import Box\ndef main(b: Box):\n" + "    b.seal()\n" * n
    return {"m.py": box, "use.py": calls}, {
        "m.py": box.replace("seal", "shut"),
        "use.py": calls + "#",
    }


def renamed_keys(n):
    fields = "".join(f'\tF{i} int `json:"old_{i}"`\n' for i in range(n))
    entries = "".join(f'\t\t"old_key_{i}": {i},\n' for i in range(n))
    server = f"package m\ntype Hen struct {{\n{fields}}}\nvar row = H{{\n{entries}}}\n"
    types = "".join(f"  old_{i}: number;\n" for i in range(n))
    reads = "".join(f"  show(row.old_key_{i});\n" for i in range(n))
    client = f"interface Hen {{\n{types}}}\nfunction all(row) {{\n{reads}}}\n"
    return {"m.go": server, "hen.ts": client}, {"m.go": server.replace("old_", "new_")}


def like_fields(n):
    types = "".join(f"class T{i} {{ int id; }}\n" for i in range(n))
    fields = "".join(f'  @Col(name="c") String f{i}; // (x)\n' for i in range(n))
    text = f"{types}class Hen {{\n{fields}  int size() {{ return 1; }}\n}}\n"
    return {"Hen.java": text}, {"Hen.java": text.replace("return 1", "return 2")}


def work(repo, command, **options):
    with cProfile.Profile() as profile:
        answer = repo.ask(command, **options)
    return sum(entry.callcount for entry in profile.getstats()), answer


@pytest.mark.parametrize("has_snapshot", [False, True])
@pytest.mark.parametrize(
    "change",
    [renamed, overrides, renamed_overrides, new_parameters, one_caller, renamed_keys, like_fields],
)
def test_blast(folder, change, has_snapshot):
    def cost(n):
        files, edits = change(n)
        repo = folder.at(str(n)).create(files)
        if has_snapshot:
            repo.ask("build")
        repo.write(edits)
        calls, report = work(repo, "blast")
        assert report["totals"]["changed"]
        return calls

    cost(2)
    assert cost(240) < 5 * cost(60)


def test_many_renames_are_all_matched(blast):
    report = blast(*renamed(300))
    assert {(row["was"]["name"], row["name"]) for row in report["changed"]} == {
        (f"old{i}", f"new{i}") for i in range(300)
    }


def test_path_along_a_long_chain(folder):
    def cost(n):
        chain = "".join(f"def f{i}():\n    f{i + 1}()\n" for i in range(n + 1))
        repo = folder.at(str(n)).create({"m.py": chain})
        calls, answer = work(repo, "path", source="f0", target=f"f{n}")
        assert len(answer["steps"]) + answer["steps_omitted"] == n + 1
        assert (answer["steps"][0]["name"], answer["steps"][-1]["name"]) == ("f0", f"f{n}")
        text = repo.text("path", source="f0", target=f"f{n}")
        assert text.startswith(f"{n} steps") and text.count("\n") < 45
        return calls

    assert cost(400) < 5 * cost(100)
