"""A template that reads what its view no longer passes is a sibling."""

import pytest

VIEW = """
    from flask import render_template
    def page(hens, coop):
        return render_template("page.html", hens=hens, title="Hens", size=3, egg=None)
    """
FLASK = {
    "app.py": VIEW,
    "templates/page.html": """
        <h1 title="title">{{ "title" }} {{ coop.size }} {{ coop|size }}</h1>
        {% block title %}{% include "rows.html" %}{% endblock title %}
        {% for egg in eggs %}{{ egg }}{% endfor %}
        """,
    "templates/rows.html": "<ul>\n{% for hen in hens %}{{ hen }}{% endfor %} {{ hens|length }}\n",
    "templates/other.html": "{{ hens }} {{ title }}\n",
}
EXPRESS = {
    "app.js": """
        const express = require("express");
        const app = express();
        app.get("/", (request, response) => response.render("page", { hens, title: "Hens" }));
        """,
    "views/page.ejs": "<h1>Hens</h1>\n<% hens.forEach(show) %>\n",
}
LARAVEL = {
    "composer.json": '{"require": {"laravel/framework": "^11.0"}}',
    "app/pages.php": "<?php\nfunction page($hens) { return view('page', compact('hens')); }\n",
    "resources/views/page.blade.php": "<ul>\n@foreach ($hens as $hen) {{ $hen }} @endforeach\n",
}
RAILS = {
    "Gemfile": 'gem "rails"\n',
    "app/views/hens/index.html.erb": '<%= render "hens/list", hens: @hens %>\n',
    "app/views/hens/_list.html.erb": "<ul>\n<%= hens.size %>\n",
}


@pytest.mark.parametrize(
    ("files", "edit", "template"),
    [
        (FLASK, {"app.py": ("hens=hens", "birds=hens")}, "templates/rows.html"),
        (
            RAILS,
            {"app/views/hens/index.html.erb": (" hens:", " birds:")},
            "app/views/hens/_list.html.erb",
        ),
        (EXPRESS, {"app.js": ("{ hens,", "{ birds: hens,")}, "views/page.ejs"),
        (
            LARAVEL,
            {"app/pages.php": ("compact('hens')", "['birds' => $hens]")},
            "resources/views/page.blade.php",
        ),
    ],
)
def test_the_first_read_in_each_template_that_it_reaches(blast, files, edit, template):
    (row,) = blast(files, edit)["siblings"]
    assert (row["path"], row["line"]) == (template, 2)
    assert row["reason"].startswith("reads hens, which ")


def test_text_members_filters_and_the_templates_own_variables_are_no_reads(blast):
    assert blast(FLASK, {"app.py": (', title="Hens", size=3, egg=None', "")})["siblings"] == []


def test_a_variable_that_moves_to_a_helper_is_still_passed(blast):
    view = VIEW.replace("hens=hens,", "**more(hens),") + "def more(hens): return {'hens': hens}\n"
    assert blast(FLASK, {"app.py": view})["siblings"] == []


@pytest.mark.parametrize(
    ("files", "edit"),
    [
        (
            {"app.py": VIEW.replace('"page.html"', 'f"hens/{coop}.html"')},
            {"app.py": ("hens=hens", "birds=hens")},
        ),
        (
            {
                **LARAVEL,
                "app/pages.php": "<?php\nfunction f($k) { view('hens.' . $k, ['hens' => 1]); }",
            },
            {"app/pages.php": ("'hens' =>", "'birds' =>")},
        ),
    ],
)
def test_a_computed_name_means_the_templates_of_its_folder(blast, files, edit):
    name = "templates/{}/list.html" if "app.py" in files else "resources/views/{}/list.blade.php"
    text = "{{ hens }}\n" if "app.py" in files else "{{ $hens }}\n"
    files = files | {name.format(folder): text for folder in ("hens", "kitchens", "admin/hens")}
    assert [row["path"] for row in blast(files, edit)["siblings"]] == [name.format("hens")]


def test_a_comment_reads_nothing(blast):
    files = RAILS | {"app/views/hens/_list.html.erb": "<% # all the hens %>\n"}
    assert blast(files, {"app/views/hens/index.html.erb": (" hens:", " birds:")})["siblings"] == []


def test_the_value_of_an_option_is_not_passed(blast):
    page = '<%= render "hens/list", kind: "hens", size: 1 %>\n'
    files = RAILS | {"app/views/hens/index.html.erb": page}
    assert blast(files, {"app/views/hens/index.html.erb": ('"hens",', '"all",')})["siblings"] == []
