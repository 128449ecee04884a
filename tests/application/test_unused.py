import pytest
from support.applications import create


def unused(folder, sample, **options):
    return [row["name"] for row in create(folder, sample).ask("unused", **options)["symbols"]]


SHOP = """
    #- shop/cart.py
    def total(): return tax()
    def tax(): ...
    def countdown(n):
        '''Calls countdown again.'''
        return countdown(n - 1)
    def tested(): ...
    def configured(): ...
    def documented(): ...
    class Basket:
        def add(self): return Basket()
    class Till:
        def ring(self): ...
        def untyped(self): ...
        def jam(self): ...
    #- shop/run.py
    from .cart import Till, total
    Till().ring(total())
    print(lambda till: till.untyped())
    #- jobs.yml
    run: configured
    #- README.md
    Call documented.
    #- tests/test_cart.py
    from shop.cart import tested
    def helper(): ...
    def test_it(): tested()
    """


def test_what_has_no_use_and_no_mention_is_listed_and_what_tests_use_is_apart(folder):
    assert create(folder, SHOP).text("unused") == (
        "Unused (4):\n"
        "  shop/cart.py:3 countdown  function, 3 lines\n"
        "  shop/cart.py:8 documented  function, 1 line\n"
        "  shop/cart.py:9 Basket  class, 2 lines\n"
        "  shop/cart.py:14 Till.jam  method, 1 line\n"
        "Used only by tests (1):\n"
        "  shop/cart.py:6 tested  function, 1 line"
    )


def test_a_limit_and_a_scope_narrow_the_list(folder):
    assert create(folder, SHOP).ask("unused", limit=1)["omitted"] == 3
    assert folder.text("unused", scope="tests") == "nothing is surely unused"


def test_a_template_is_dead_unless_a_name_even_a_computed_one_reaches_it(folder):
    sample = """
        #- farm/views.py
        from django.shortcuts import render
        def page(request, kind):
            name = "farm/mail-" + kind + ".html"
            return render(request, "farm/page.html"), name, "chosen"
        #- farm/urls.py
        from . import views
        urlpatterns = [views.page]
        #- farm/templates/farm/page.html
        {% extends "farm/base.html" %}<p>An old page</p>
        #- farm/templates/farm/base.html
        {% block body %}{% endblock %}
        #- farm/templates/farm/old.html
        {% extends "farm/base.html" %}{% block body %}{% endblock %}
        #- farm/templates/farm/mail-hello.html
        #- farm/templates/farm/chosen.html
        #- farm/templates/404.html
        #- static/about.html
        #- app/views/hens/show.html.erb
        <%= render "hens/egg" %>
        #- app/views/hens/_egg.html.erb
        #- .env.erb
        """
    dead = ["app/views/hens/show.html.erb", "farm/templates/farm/old.html"]
    assert unused(folder, sample) == dead


LIVING = {
    "a computed name": """
        #- walk.py
        class Walk:
            def go(self, kind): return getattr(self, f"visit_{kind}")()
            def visit_name(self): ...
            def dead(self): ...
        Walk().go("name")
        """,
    "a registering decorator": """
        #- jobs.py
        def job(function): JOBS.append(function)
        @job
        def nightly(): ...
        def dead(): ...
        """,
    "an object that a library drives": """
        #- mail.py
        from smtp import Server
        class Handler:
            def handle_DATA(self): ...
        Server(Handler())
        def dead(): ...
        """,
    "a mixin of a library's subclass": """
        #- views.py
        from web import View
        class Timed:
            def before_request(self): ...
        class Page(Timed, View): ...
        def dead(): ...
        """,
    "a base that lists its subclasses": """
        #- rules.py
        class Rule: ...
        class Spelling(Rule): ...
        RULES = Rule.__subclasses__()
        def dead(): ...
        """,
    "a module that is searched": """
        #- steps.py
        def first(): ...
        #- run.py
        import sys, steps
        getattr(steps, sys.argv[1])()
        def dead(): ...
        """,
    "a library's interface": """
        #- Users.php
        <?php
        use Auth\\Provider;
        class Users implements Provider { public function byToken() {} }
        function dead() {}
        """,
    "a namespace import and a glob": """
        #- icons/hen.js
        export function Hen() {}
        #- icons/index.js
        export * from "./hen.js";
        #- themes/dark.js
        export function colours() {}
        #- app.js
        import * as icons from "./icons/index.js";
        show(icons, import.meta.glob("./themes/*.js"));
        function dead() {}
        """,
    "a patch of a library's class": """
        #- lib/fixes.rb
        class Logger
          def format_message; end
        end
        Logger.new
        #- lib/tool.rb
        module Tool
          def self.dead; end
        end
        Tool
        """,
    "an implied interface": """
        #- go.mod
        module farm
        #- main.go
        package main
        import "lib/markdown"
        type ext struct{}
        func (ext) Extend() {}
        func dead() {}
        func main() { markdown.Use(ext{}) }
        """,
    "a serialiser": """
        #- App.java
        public class App {
          public static void main(String[] args) { new App().run(); }
          void run() {}
          public int getPort() { return 1; }
          private void dead() {}
        }
        """,
    "a library's users": """
        #- pyproject.toml
        [build-system]
        [project]
        name = "hens"
        #- hens/text.py
        def slugify(): ...
        #- hens/_inner.py
        def dead(): ...
        """,
}


@pytest.mark.parametrize("sample", LIVING.values(), ids=LIVING)
def test_what_may_be_run_without_its_name_is_not_listed(folder, sample):
    assert [name.rpartition(".")[2] for name in unused(folder, sample)] == ["dead"]


def test_what_a_generic_view_or_a_markdown_template_may_use_is_not_dead(folder):
    sample = """
        #- farm/models.py
        from django.db import models
        class Hen(models.Model):
            def egg_rate(self): ...
            def egg_size(self): ...
        #- farm/urls.py
        from django.urls import path
        from django.views.generic import DetailView
        from .models import Hen
        urlpatterns = [
            path("<pk>/", DetailView.as_view(model=Hen)),
            path("<pk>/eggs/", DetailView.as_view(model=Hen, template_name="farm/eggs.html")),
        ]
        #- farm/templates/farm/eggs.html
        <p>Eggs</p>
        #- farm/templates/farm/hen_detail.html
        <p>A hen</p>
        #- farm/templates/farm/duck_detail.html
        <p>A duck</p>
        #- farm/templates/farm/report.md
        ## {{ hen.egg_rate }}
        #- README.md
        See hen.egg_size.
        """
    assert unused(folder, sample) == ["Hen.egg_size", "farm/templates/farm/duck_detail.html"]


def test_the_templates_that_rails_or_a_gem_finds_by_a_name_are_not_dead(folder):
    sample = """
        #- Gemfile
        gem "rails"
        gem "doorkeeper"
        #- app/controllers/hens_controller.rb
        class HensController < ActionController::Base
          def index; end
        end
        #- app/models/speckled_hen.rb
        class SpeckledHen; end
        #- app/components/card.rb
        class Card < ViewComponent::Base; end
        #- app/components/card.html.erb
        <p></p>
        #- app/views/hens/index.html.erb
        <%= render flock %>
        #- app/views/hens/_leftover.html.erb
        <p></p>
        #- app/views/speckled_hens/_speckled_hen.html.erb
        <p></p>
        #- app/views/doorkeeper/authorizations/form_post.html.erb
        <p></p>
        """
    templates = [name for name in unused(folder, sample) if name.endswith(".erb")]
    assert templates == ["app/views/hens/_leftover.html.erb"]


def test_added_types_generated_code_and_a_collections_accessors_are_not_dead(folder):
    sample = """
        #- auth.ts
        declare module "tokens" {
          interface Claims { id: string }
        }
        interface Spare { id: string }
        #- client.ts
        // Generated by a tool. Do not edit.
        function isPayload() {}
        #- Post.php
        <?php
        class Post {
            public function title() {}
            public function addTag($tag) {}
            public function removeTag($tag) {}
            public function removeAll() {}
        }
        #- index.php
        <?php
        (new Post())->title();
        """
    assert unused(folder, sample) == ["Post.removeAll", "Spare"]


@pytest.mark.parametrize(
    ("call", "dead"),
    [('"set_up_$1"', []), ("for n in a; do set_up_$n; done", []), ('"$@"', []), ("", ["set_up_a"])],
)
def test_a_shell_function_may_be_called_by_a_computed_name(folder, call, dead):
    assert unused(folder, f"#- setup.sh\nset_up_a() {{ :; }}\n{call}\n") == dead
