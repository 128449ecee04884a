"""Samples in which a line that ends in ! is a sibling of the change."""

READER = "export function show(user) {\n  return user.display_name  // !\n    + user.email;\n}\n"


RENAME = ("display_name", "shown_name")


def marked(files):
    return {
        (path, number)
        for path, text in files.items()
        for number, line in enumerate(text.lstrip("\n").split("\n"), 1)
        if line.endswith(" !")
    }


def assert_marked(blast, files, edits):
    report = blast(files, edits)
    assert {(row["path"], row["line"]) for row in report["siblings"]} == marked(files)
    assert report["broken"] == [] and report["left_over"] == len(marked(files))
    return [row["reason"] for row in report["siblings"]]
