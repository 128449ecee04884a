import pytest
from support.applications import create
from support.views import opened

from graft.application.areas import areas_of
from graft.application.overview import Overview
from graft.model.roles import role_of

FARM = """
    #- web/settings.py
    INSTALLED_APPS = ["farm"]
    ROOT_URLCONF = "web.urls"
    #- web/urls.py
    from django.urls import path
    from farm import views
    urlpatterns = [path("hens/", views.hens, name="hens"), path("hens/<int:pk>/", views.hen)]
    #- farm/models.py
    from django.db import models
    class Coop(models.Model): ...
    class Hen(models.Model):
        coop = models.ForeignKey(Coop, models.CASCADE)
    #- farm/views.py
    from django.shortcuts import render
    from .models import Hen
    def flock(): return Hen.objects.all()
    def hens(request): return render(request, "hens.html", {"hens": flock()})
    def hen(request, pk): return render(request, "hen.html")
    #- farm/templates/hens.html
    {% include "nav.html" %}
    #- farm/templates/nav.html
    <nav></nav>
    #- farm/templates/hen.html
    <a href="{% url 'hens' %}">all</a>
    #- farm/management/commands/feed.py
    from django.core.management import BaseCommand
    class Command(BaseCommand):
        def handle(self): ...
    #- farm/tests.py
    from django.test import TestCase
    class Pages(TestCase):
        def test_hens(self): self.client.get("/hens/")
    """


def test_a_route_has_its_handler_templates_models_and_clients(folder):
    with opened(create(folder, FARM)) as context:
        overview, name = Overview(context.view), context.view.graph.name
        hens, hen = overview.endpoints
        reach = overview.reach(hens)
        assert (hens.area, *map(name, hens.handlers)) == ("/hens", "hens")
        assert [*map(name, reach.templates)] == [
            f"farm/templates/{n}.html" for n in ("hens", "nav")
        ]
        assert [*map(name, reach.models)] == ["Hen"]
        assert [name(edge.source) for edge in reach.clients] == ["farm/templates/hen.html"]
        assert [name(edge.source) for edge in reach.tests] == ["Pages.test_hens"]
        # A link leads to another request.
        assert overview.reach(hen).models == []
        relations = [each for model in overview.models for each in overview.relations(model)]
        assert [(name(a), name(b), many) for a, b, many in relations] == [
            ("Hen.coop", "Coop", False)
        ]


def test_a_rails_model_is_its_class(folder):
    sample = """
        #- Gemfile
        gem "rails"
        #- app/models/coop.rb
        class Coop < ActiveRecord::Base
          has_many :hens
        end
        #- app/models/hen.rb
        class Hen < ActiveRecord::Base
        end
        """
    with opened(create(folder, sample)) as context:
        overview = Overview(context.view)
        coop, hen = overview.models
        assert [table.name for table in overview.models.values()] == ["coops", "hens"]
        assert [relation[1:] for relation in overview.relations(coop)] == [(hen, True)]


def test_tables_without_a_model_have_their_foreign_keys(folder):
    sample = """
        #- db/schema.sql
        CREATE TABLE coop (id INT);
        CREATE TABLE hen (id INT, coop_id INT REFERENCES coop (id));
        CREATE TABLE egg (
          hen_id INT,
          size INT,
          FOREIGN KEY (hen_id) REFERENCES hen (id)
        );
        CREATE TABLE nest (coop_id INT);
        ALTER TABLE ONLY public.nest
          ADD CONSTRAINT fk FOREIGN KEY ("coop_id") REFERENCES public.coop(id) ON DELETE CASCADE;
        ALTER TABLE nest ADD COLUMN egg_id INT NOT NULL REFERENCES egg (id), ADD size INT;
        #- tests/schema.sql
        CREATE TABLE sample (id INT);
        """
    with opened(create(folder, sample)) as context:
        overview, name = Overview(context.view), context.view.graph.name
        assert list(overview.tables) == ["coop", "hen", "egg", "nest"]
        keys = [
            key for (table,) in overview.tables.values() for key in overview.foreign_keys(table)
        ]
        assert [(name(a), name(b)) for a, b, _ in keys] == [
            ("hen.coop_id", "coop"),
            ("egg.hen_id", "hen"),
            ("nest.coop_id", "coop"),
            ("nest.egg_id", "egg"),
        ]


def test_a_request_belongs_to_one_path_of_a_router_that_is_mounted_twice(folder):
    sample = """
        #- server.js
        const express = require("express");
        const app = express(), api = express.Router();
        api.get("/hens", (request, response) => response.end());
        app.use("/api", api);
        app.use("/api/v2", api);
        #- page.js
        fetch("/api/hens");
        fetch("/api/v2/hens");
        """
    with opened(create(folder, sample)) as context:
        overview = Overview(context.view)
        assert {
            each.route.path: [edge.line for edge in overview.reach(each).clients]
            for each in overview.endpoints
        } == {"/api/hens": [1], "/api/v2/hens": [2]}


def test_an_rpc_s_route_has_its_server_and_its_clients(folder):
    sample = """
        #- proto/farm.proto
        syntax = "proto3";
        package farm;
        service Farm {
          rpc GetHen(Ask) returns (Hen) {
            option (google.api.http) = {get: "/v1/{name=hens/*}"};
          }
        }
        message Ask {}
        message Hen {}
        #- server.py
        import farm_pb2_grpc
        class Server(farm_pb2_grpc.FarmServicer):
            def GetHen(self, request, context): ...
        #- client.py
        import farm_pb2_grpc
        def fetch(channel): return farm_pb2_grpc.FarmStub(channel).GetHen(None)
        """
    with opened(create(folder, sample)) as context:
        overview, name = Overview(context.view), context.view.graph.name
        (endpoint,) = overview.endpoints
        assert [*map(name, endpoint.handlers)] == ["Farm.GetHen", "Server.GetHen"]
        assert [name(edge.source) for edge in overview.reach(endpoint).clients] == ["fetch"]


def test_the_map_describes_the_application_and_follows_edits(folder):
    repo = create(folder, FARM)
    assert (
        "Routes (2), by area:\n"
        "  ANY /hens/  farm/views.py:4 hens\n"
        "  ANY /hens/<int:pk>/  farm/views.py:5 hen\n"
        "Models (2) in farm/models.py: Hen, Coop\n"
        "Templates: 3 files in farm/templates/\n"
        "Jobs (1): feed\n"
    ) in repo.text("map")
    assert "Routes" not in repo.text("map", scope="farm/templates")
    repo.write({"farm/management/commands/feed.py": ""})
    assert "Jobs" not in repo.text("map")


def test_a_session_starts_with_the_stored_description(folder):
    repo = create(folder, FARM)
    repo.write({f"farm/m{n}.py": f"N = {n}\n" for n in range(70)})
    repo.ask("build")
    repo.write({"farm/m0.py": "N = -1\n"})
    assert "Routes (2)" in str(repo.hook("SessionStart", source="startup"))


def test_areas_pass_over_bases_versions_and_parameters():
    paths = ["/api/v1/hens", "/api/v1/hens/:id", "/:lang/help/a", "/:lang/help/b", "/login"]
    assert areas_of(paths) == [*["/api/v1/hens"] * 2, *["/:lang/help"] * 2, "/"]
    rpcs = ["/v1/{name=hens/*}", "/v1/{parent=hens/*}/eggs", "/v1/hens:count", "/health"]
    assert areas_of(rpcs) == [*["/v1/hens"] * 3, "/"]
    assert set(areas_of(["/farm/a/1", "/farm/a/2", "/farm/b/1", "/farm/b"])) == {
        "/farm/a",
        "/farm/b",
    }


@pytest.mark.parametrize(
    ("path", "role"),
    [
        ("cypress/support/commands.ts", "test"),
        ("apps/web/playwright/login.ts", "test"),
        ("packages/e2e-tests/login.ts", "test"),
        ("app/src/androidTest/Login.kt", "test"),
        ("src/test/java/org/samples/Config.java", "test"),
        ("src/Button.cy.tsx", "test"),
        ("packages/playwright/src/page.ts", "production"),
    ],
)
def test_end_to_end_folders_hold_tests(path, role):
    assert role_of(path) == role
