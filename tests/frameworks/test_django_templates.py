import pytest
from support.applications import broken, review
from support.graphs import check, graph_of, split

SITE = """
    #- manage.py
    #- web/settings.py
    INSTALLED_APPS = ["ranch", "shop"]
    TEMPLATES = [{"DIRS": [BASE / "pages"], "OPTIONS": {
        "builtins": ["ranch.everywhere"], "context_processors": ["ranch.views.star"]}}]
    #- pages/base.html
    {% block body %}{% endblock %}
    {{ star.lay }} #> Hen.lay
    {{ hen.coop.sign|loud }} #> Coop.sign, references loud
    #- shop/__init__.py
    import django
    #- shop/templates/base.html
    {{ hen.lay }} #> nothing
    #- ranch/__init__.py
    #- ranch/everywhere.py
    from django.template import Library
    register = Library()
    def loud(text): ...
    register.filter("loud", loud)
    #- ranch/models.py
    from django.db import models
    class Coop(models.Model):
        def sign(self): ...
        def __str__(self): ...
        def best(self) -> "Hen": ...
    class Hen(models.Model):
        coop = models.ForeignKey(Coop, models.CASCADE)
        def lay(self): ...
    class Duck:
        def lay(self): ...
    #- ranch/urls.py
    from django.urls import path
    from . import views
    urlpatterns = [path("hens/", views.hen, name="hens")]
    #- ranch/views.py
    from django.shortcuts import render
    from django.template.loader import render_to_string
    from django.views.generic import DetailView, ListView
    from .models import Coop, Hen
    def star(request):
        return {"star": Hen()}
    def hen(request, widget):
        ctx = {"hen": Hen.objects.get()}
        ctx["coops"] = Coop.objects.all()
        widget.render("name", "ranch/hen.html")
        return render(request, "ranch/hen.html", ctx)  #> references ranch/templates/ranch/hen.html
    def mail(name, ctx):
        return render_to_string(f"mail/{name}.txt", ctx)
    def greet(ctx):
        mail("hello", ctx)              #> mail, references ranch/templates/mail/hello.txt
    def welcome():
        greet(None)
        ctx = {"bird": Hen()}
        greet(ctx)
    class Hens(ListView):               #> references ranch/templates/ranch/hen_list.html
        model = Hen
    class OfHens:
        def get_queryset(self):
            return Hen.objects.all()
    class Layers(OfHens, ListView): ...  #> references ranch/templates/ranch/hen_list.html
    class CoopPage(DetailView):
        model = Coop
        template_name = "ranch/coop.html"  #> references ranch/templates/ranch/coop.html
        def get_context_data(self, **kwargs):
            context = super().get_context_data(**kwargs)
            context["oldest"] = Hen.objects.first()
            return context
    #- ranch/templatetags/eggs.py
    from django import template
    from ranch.models import Hen
    register = template.Library()
    @register.filter(name="dozens")
    def in_dozens(count) -> list[Hen]: ...
    @register.inclusion_tag("ranch/badge.html")  #> references ranch/templates/ranch/badge.html
    def badge(hen: Hen):
        return {"shown": hen}
    #- ranch/templatetags/unloaded.py
    from django import template
    register = template.Library()
    @register.filter
    def dozens(count): ...
    #- ranch/templates/ranch/hen.html
    {% extends "base.html" %} #> references pages/base.html
    {% load humanize eggs %} #> references ranch/templatetags/eggs.py
    {% block body %} #> references body
    {{ 3|dozens|intcomma }} #> references in_dozens
    {% badge hen %} #> references badge
    {% for coop in coops %}
    {% include "./row.html" with bird=coop.best %} #> Coop.best
    {% endfor %}
    {{ coop.sign }} #> nothing
    {# {{ hen.lay }} #}{% comment %}{{ hen.lay }}{% endcomment %} #> nothing
    <a href="{% url 'hens' %}"> #> references ANY /hens/
    {% for each in 3|dozens %}{{ each.coop }}{% endfor %} #> Coop.__str__
    {% regroup coops by best as groups %} #> Coop.best
    {% for bird, homes in groups %}{{ bird.lay }}{{ homes.0.sign }} #> Hen.lay, Coop.sign
    {% endfor %}{% endblock %}
    #- ranch/templates/ranch/row.html
    {% with other=bird.coop %}{{ other.sign }}{% endwith %} #> Coop.sign
    {% if coop.hen_set.all.0.lay and hen %}{% endif %} #> Hen.lay, references Hen.coop
    #- ranch/templates/ranch/badge.html
    {{ shown.lay }} #> Hen.lay
    #- ranch/templates/ranch/hen_list.html
    {% for each in hen_list %}{{ each.lay }}{% endfor %} #> Hen.lay
    #- ranch/templates/ranch/coop.html
    {{ object.sign }}{{ oldest.lay }} #> Coop.sign, Hen.lay
    #- ranch/templates/mail/hello.txt
    {{ bird.lay }} #> Hen.lay
"""
PAGE = "ranch/templates/ranch/hen.html"


def test_templates_tags_and_variables_are_bound():
    graph = check(SITE)
    assert not [use for path in graph.view.files for use in graph.key_uses(path) if use.missing]


@pytest.mark.parametrize(
    "path, old, new, expected",
    [
        (PAGE, None, None, ["ranch/views.py:11"]),
        ("ranch/templates/mail/hello.txt", None, None, ["ranch/views.py:15"]),
        (
            "ranch/templates/ranch/hen_list.html",
            None,
            None,
            ["ranch/views.py:20", "ranch/views.py:25"],
        ),
        ("ranch/templates/ranch/row.html", None, None, [f"{PAGE}:7"]),
        ("ranch/templatetags/eggs.py", '"dozens"', '"boxes"', [f"{PAGE}:12", f"{PAGE}:4"]),
        ("ranch/urls.py", '"hens")', '"flock")', [f"{PAGE}:11"]),
        ("ranch/models.py", "def best", "def first", [f"{PAGE}:13", f"{PAGE}:7"]),
        ("pages/base.html", "block body", "block main", [f"{PAGE}:3"]),
        ("pages/base.html", None, None, [f"{PAGE}:3"]),
    ],
)
def test_what_a_change_breaks(folder, path, old, new, expected):
    assert broken(folder, SITE, path, old, new) == expected


def test_a_link_to_a_page_does_not_run_its_view(folder):
    sample = """
        #- manage.py
        #- settings.py
        ROOT_URLCONF = "urls"
        #- urls.py
        from django.shortcuts import redirect, render
        from django.urls import path
        def eggs(request):
            return 1
        def home(request):
            return redirect("eggs") or render(request, "home.html")
        urlpatterns = [path("eggs/", eggs, name="eggs"), path("home/", home)]
        #- templates/home.html
        <a href="/eggs/">{% url "eggs" %}</a>
        #- tests.py
        def test_eggs(client):
            client.get("/eggs/")
        def test_home(client):
            client.get("/home/")
    """
    rows = review(folder, sample, "urls.py", "return 1", "return 2")["tests"]
    assert [row["name"] for row in rows] == ["test_eggs"]
    files = split(sample)[0]
    folder.create(files).ask("build")
    folder.write({"urls.py": files["urls.py"].replace("return 1", "return 2")})
    assert folder.ask("blast")["tests"] == rows


def test_a_filter_that_a_library_from_outside_may_have_is_not_broken(folder):
    sample = SITE.replace("load humanize", "load humanize other")
    assert broken(folder, sample, "ranch/templatetags/eggs.py", '"dozens"', '"boxes"') == []


def test_another_engines_templates_are_left_alone():
    graph = graph_of(
        SITE
        + """
    #- tool/app.py
    import flask
    #- tool/templates/page.html
    {% extends "base.html" %}{% block body %}{% url "hens" %}
    """
    )
    assert not graph.edges("tool/templates/page.html")


@pytest.mark.parametrize("text", ["{{" * 50_000, "{% for %}{% for in %}{% with a= %}{% include '"])
def test_half_typed_text_is_read(text):
    tags = "{% block %} {{ a. |}} {% load %} {% url %}"
    assert graph_of(f"#- templates/a.html\n{text} {tags}").edges("templates/a.html") == []


def test_class_views_pass_values_to_their_own_templates():
    check("""
        #- settings.py
        ROOT_URLCONF = "urls"
        #- ranch/models.py
        from django.db import models
        class Hen(models.Model):
            name = models.CharField()
        class Fox(models.Model):
            name = models.CharField()
        #- ranch/views.py
        from django.shortcuts import render
        from django.views.generic import TemplateView
        from django_filters.views import FilterView
        from .models import Fox, Hen
        class Flock(FilterView):
            model = Hen
            template_name = "flock.html"
        class Page(TemplateView):
            template_name = "hen.html"
            def get(self, request):
                return self.render_to_response({"first": Hen()})
            def post(self, request):
                return render(request, self.template_name, {"second": Hen()})
            def put(self, request):
                return render(request, "fox.html", {"first": Fox()})
        #- ranch/templates/flock.html
        {% for hen in object_list %}{{ hen.name }}{% endfor %} #> references Hen.name
        #- ranch/templates/hen.html
        {{ first.name }} #> references Hen.name
        {{ second.name }} #> references Hen.name
    """)
