from pathlib import Path


def test_a_folder_of_repositories_is_drawn_as_one(folder):
    folder.at("one").create({"a.py": "def first(): pass\n"})
    folder.at("two").create({"b.py": "def second(): pass\n"})
    page = Path(folder.ask("viz", export="../site")["page"]).read_text(encoding="utf-8")
    assert "one/a.py" in page and "two/b.py" in page
