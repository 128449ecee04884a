from support.applications import create


def entries(folder, sample):
    rows = create(folder, sample).ask("export")["symbols"]
    return {row["name"]: row["entry"] for row in rows if "entry" in row}


def test_python_is_run_by_scripts_decorators_bases_and_the_language(folder):
    found = entries(
        folder,
        """
        #- pyproject.toml
        [project.scripts]
        feed = "farm.cli:feed"
        [project.entry-points."barn.plugins"]
        hay = "farm.cli:Hay"
        #- farm/cli.py
        import functools
        from html.parser import HTMLParser
        import click

        def feed(): ...
        class Hay: ...
        def own(function): return function
        @click.command()
        def milk(): ...
        @own
        @functools.cache
        def wrapped(): ...
        class Reader(HTMLParser):
            def handle_data(self, data): self.helper()
            def close(self): super().close()
            def helper(self): ...
            def __len__(self): ...
        class Refusal(ValueError):
            def explain(self): ...
        #- alembic/versions/a1_hens.py
        def upgrade(): ...
        def columns(): ...
        """,
    )
    assert found == {
        "feed": "command feed in pyproject.toml",
        "Hay": "entry point hay in pyproject.toml",
        "milk": "a library's decorator or annotation has it: click.command",
        "Reader.handle_data": "may override a method of HTMLParser",
        "Reader.close": "overrides a method of HTMLParser",
        "Reader.__len__": "the language or its standard library calls it",
        "alembic/versions/a1_hens.py": "a migration",
        "upgrade": "a migration",
    }


def test_compiled_languages_have_mains_marks_and_traits(folder):
    found = entries(
        folder,
        """
        #- src/App.java
        import org.lib.Listener;
        import org.lib.Subscribe;
        public class App implements Listener {
          public static void main(String[] args) {}
          @Override public void started() {}
          @Subscribe void heard() {}
          @Deprecated private void old() {}
        }
        #- go.mod
        module farm
        #- main.go
        package main
        type Hen struct{}
        func (Hen) String() string { return "" }
        func (Hen) Peck() {}
        func init() {}
        func main() {}
        #- tool/src/main.rs
        struct Cow;
        impl Default for Cow { fn default() -> Self { Cow } }
        impl Cow { #[inline] fn moo(&self) {} }
        fn main() {}
        """,
    )
    assert set(found) == {
        *("App", "App.main", "App.started", "App.heard"),
        *("Hen.String", "init", "main", "Cow.default"),
    }
    assert found["App.started"] == "overrides a method of Listener"


def test_a_package_offers_what_its_front_file_exports(folder):
    sample = """
        #- package.json
        {"name": "hens", "main": "dist/index.js", "scripts": {"seed": "node tools/seed.js"}}
        #- src/index.ts
        export { Coop } from "./coop";
        export * from "./feed";
        #- src/coop.ts
        export class Coop { open() {} private lock() {} }
        export function inner() {}
        #- src/feed.ts
        export function feed() {}
        function weigh() {}
        #- tools/seed.js
        console.log(1);
        #- vite.config.ts
        export default function configure() {}
        """
    tools = {"tools/seed.js", "vite.config.ts", "configure"}
    assert set(entries(folder, sample)) == {"Coop", "Coop.open", "feed", *tools}
    folder.write({"package.json": '{"name": "hens", "main": "dist/index.js", "private": true}'})
    assert "entry" not in folder.ask("symbol", symbol="feed")["symbols"][0]


def test_callers_and_symbol_say_why(folder):
    repo = folder.create({"main.go": "package main\n\nfunc main() {}\n"})
    assert repo.text("callers", symbol="main").splitlines()[1] == "  entry: a program starts here"
    assert "entry: a program starts here" in repo.text("symbol", symbol="main")


def test_a_callback_in_an_object_that_is_passed_on_is_used(folder):
    sample = """
        #- save.js
        function save() {
          send({ done() {}, hooks: { failed: () => {} } }, wrap(function retry() {}));
          const kept = [{ idle() {} }], made = () => ({ spare() {} });
          Alpine.data("form", () => ({ submit() {} }));
        }
        """
    used = create(folder, sample).ask("callers", symbol="save", direction="out")["callees"]
    names = {row["name"].rpartition(".")[2] for row in used}
    assert names == {"done", "hooks", "failed", "retry", "submit"}


def test_declarations_event_handlers_and_gorms_hooks(folder):
    found = entries(
        folder,
        """
        #- env.d.ts
        declare function track(name: string): void;
        #- page.js
        document.body.onclick = () => {};
        function online() {}
        #- Hens.cs
        static class Hens { static void Feed(this Hen hen) {} }
        static class Cows { static void Milk(Cow cow) {} }
        #- go.mod
        module farm
        require gorm.io/gorm v1.25.0
        #- main.go
        package main
        type hen struct{}
        func (h *hen) BeforeSave() {}
        func (h *hen) beforeFeeding() {}
        """,
    )
    assert sorted(found.values()) == [
        "GORM calls it",
        "declares the type of what is defined elsewhere",
        "handles an event",
        "the compiler finds its extension methods",
    ]


def test_callers_spares_a_much_used_symbol_the_search_for_its_entry(folder):
    main = 'def main(): ...\nif __name__ == "__main__":\n    pass\n'
    script = '[project]\nname = "farm"\n[project.scripts]\nfarm = "farm:main"\n'

    def row(uses):
        folder.write({"tests/test_farm.py": "import farm\n" + "farm.main()\n" * uses})
        return folder.ask("callers", symbol="farm.py:main")["symbols"][0]

    folder.create({"farm.py": main, "pyproject.toml": script})
    assert "entry" in row(50)
    assert "entry" not in row(51)
