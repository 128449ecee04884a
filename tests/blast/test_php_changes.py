"""What a change breaks in PHP, and what still runs."""

import pytest

LIBRARY = """<?php
namespace App;
trait Sings { function hum() { $this->breathe(); } }
class Bird {
    use Sings { hum as sing; }
    function getUrl() {}
    function breathe() {}
}
class Egg { static function lay() {} }
class Nest {}
class Cage {}
"""
USERS = {
    "alias.php": "<?php\nfunction wake(App\\Bird $bird) { $bird->sing(); }\n",
    "spelled.php": "<?php\nfunction find(App\\Bird $bird) { $bird->getURL(); }\n",
    "static.php": "<?php\nuse App\\Egg;\nEgg::lay();\n",
    "new.php": "<?php\nuse App\\Nest;\nnew Nest();\n",
    "unused.php": "<?php\nuse App\\Cage;\n",
}


@pytest.mark.parametrize(
    ("old", "new", "broken", "siblings"),
    [
        ("getUrl", "getLink", {"spelled.php"}, set()),
        ("getUrl", "geturl", set(), set()),
        ("function hum", "function buzz", {"alias.php", "lib.php"}, set()),
        ("as sing", "as chirp", {"alias.php"}, set()),
        ("function breathe", "function inhale", set(), {"lib.php"}),
        ("class Egg", "class Seed", {"static.php"}, set()),
        ("class Nest {}", "", {"new.php"}, set()),
        ("class Nest", "class NEST", set(), {"new.php"}),
        ("class Cage {}", "", set(), {"unused.php"}),
    ],
)
def test_only_what_fails_when_it_runs_is_broken(blast, old, new, broken, siblings):
    report = blast({"lib.php": LIBRARY, **USERS}, {"lib.php": LIBRARY.replace(old, new)})
    assert {row["path"] for row in report["broken"]} == broken
    assert {row["path"] for row in report["siblings"]} >= siblings


def test_a_required_file_that_goes_is_broken(blast):
    files = {"lib.php": "<?php\necho 1;\n", "a.php": "<?php\nrequire __DIR__ . '/lib.php';\n"}
    report = blast(files, {"lib.php": None})
    assert "a.php" in {row["path"] for row in (*report["broken"], *report["siblings"])}
