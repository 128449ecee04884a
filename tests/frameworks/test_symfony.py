"""Twig's templates, and Symfony's routes, messages, events and services."""

# ruff: noqa: E501 (a sample has its expectations on the line of its code)

import pytest
from support.applications import broken, entries, routes
from support.graphs import check, graph_of

MANIFEST = r"""
#- composer.json
{"require": {"symfony/framework-bundle": "^7", "symfony/twig-bundle": "^7"}, "autoload": {"psr-4": {"App\\": "src/"}}}
"""

TEMPLATES = (
    MANIFEST
    + r"""
#- config/packages/twig.yaml
twig:
    paths:
        '%kernel.project_dir%/mail': Mail
#- mail/hello.twig
#- src/Hen.php
<?php
namespace App;
class Egg { public int $size; public const BIG = 1; }
class Cow { public function getName() {} }
class Hen {
    private string $name;
    public function getName() {}
    public function isLaying() {}
    /** @return Egg[] */
    public function getEggs(): array {}
}
#- src/Pages.php
<?php
namespace App;
class Pages extends \Symfony\Bundle\FrameworkBundle\Controller\AbstractController {
    public function show(Hen $hen) {
        return $this->render('hen/show.html.twig', ['hen' => $hen]); #> references templates/hen/show.html.twig
    }
    public function mail() { return '@Mail/hello.twig'; } #> references mail/hello.twig
}
#- src/Extension.php
<?php
namespace App;
use Twig\{Attribute\AsTwigFilter, TwigFunction};
class Extension extends \Twig\Extension\AbstractExtension {
    public function getFunctions() {
        return [new TwigFunction('best_hen', [$this, 'best'])]; #> references Extension.best
    }
    public function best(): Hen {}
    #[AsTwigFilter('shout')]
    public function loud($text) {}
}
#- src/Twig/Components/Nest.php
<?php
namespace App\Twig\Components;
#[\Symfony\UX\TwigComponent\Attribute\AsTwigComponent]
class Nest { public \App\Egg $egg; }
#- templates/components/Nest.html.twig
{{ egg.size }} #> references Egg.size
#- templates/base.html.twig
{% block body %}{% endblock %}
#- templates/other.html.twig
{% block body %}{% endblock %}
#- templates/macros.html.twig
{% macro weigh(unit = 'g', egg = null) %}
{{ egg.size }} #> references Egg.size
{% endmacro %}
#- templates/hen/show.html.twig
{% extends 'base.html.twig' %} #> references templates/base.html.twig
{% from 'macros.html.twig' import weigh as scale %}{% import 'macros.html.twig' as m %}
{% block body %} #> references templates/base.html.twig:body
{{ hen.name|shout }} #> references Hen.getName, references shout
{% for egg in hen.eggs|filter(e => e.size > 1) %} #> references Hen.getEggs, references Egg.size
{{- include('hen/_egg.html.twig', {bird: hen}) -}} #> references templates/hen/_egg.html.twig
{{ scale('g', egg) }} #> references weigh
{% endfor %}
{{ m.weigh() ~ "is #{best_hen().laying}" }} #> references weigh, references best_hen, references Hen.isLaying
{# {{ hen.name }} #}{% verbatim %}{{ hen.name }}{% endverbatim %} #> nothing
{% include 'hen/_alone.html.twig' only %}{% include 'hen/_extra.html.twig' ignore missing %}
<twig:Nest /> #> references Nest, references templates/components/Nest.html.twig
{{ constant('App\\Egg::BIG') }} #> references Egg.BIG
{{ hen.name is defined }}
{% endblock %}
#- templates/hen/_egg.html.twig
{{ egg.size ~ bird.laying ~ hen.name }} #> references Egg.size, references Hen.isLaying, references Hen.getName
#- templates/hen/_alone.html.twig
{{ hen.name }}
{# @var cow \App\Cow #}{{ cow.name }} #> references Cow.getName
#- templates/hen/_extra.html.twig
#- templates/old/hen/_egg.html.twig
"""
)
SHOW = "templates/hen/show.html.twig"


def at(path, *lines):
    return sorted(f"{path}:{line}" for line in lines)


def test_twig_binds_templates_blocks_macros_extensions_and_members():
    graph = check(TEMPLATES)
    alone = graph.key_uses("templates/hen/_alone.html.twig")
    assert [use.unresolved for use in alone] == [True, False]


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        (SHOW, None, None, ["src/Pages.php:5"]),
        ("templates/hen/_egg.html.twig", None, None, at(SHOW, 6)),
        ("templates/hen/_extra.html.twig", None, None, []),
        ("templates/base.html.twig", "body", "main", at(SHOW, 3)),
        ("templates/macros.html.twig", "weigh", "measure", at(SHOW, 7, 9)),
        ("src/Extension.php", "'shout'", "'yell'", at(SHOW, 4)),
        ("src/Extension.php", "function best", "function top", ["src/Extension.php:6"]),
        (
            "src/Hen.php",
            "    public function getName() {}\n",
            "",
            ["templates/hen/_egg.html.twig:1", *at(SHOW, 4)],
        ),
        ("src/Hen.php", "isLaying", "getLaying", []),
    ],
)
def test_a_change_breaks_the_templates_that_use_it(folder, path, old, new, expected):
    assert broken(folder, TEMPLATES, path, old, new) == expected


def test_what_a_repository_finds_reaches_a_template_whose_name_is_computed():
    check(r"""
        #- composer.json
        {"require": {"doctrine/orm": "^3"}}
        #- src/page.php
        <?php
        class Hen { public $name; }
        class Cow { public $name; }
        class Hens extends Doctrine\ORM\EntityRepository {
            function __construct($registry) { parent::__construct($registry, Hen::class); }
        }
        function page($twig, $manager, Hens $hens, $format) {
            $cow = $manager->getRepository(Cow::class)->find(1);
            $twig->render("farm/list.$format.twig", ['hens' => $hens->findAll(), 'cow' => $cow]);
        }
        #- templates/farm/list.html.twig
        {% for hen in hens %}{{ hen.name }}{% endfor %} #> references Hen.name
        {{ cow.name }} #> references Cow.name
    """)


def test_twig_without_symfony():
    check("""
        #- src/page.php
        <?php
        class Hen { public $name; }
        function page($view, $response) { $view->render($response, 'hen.twig', ['hen' => new Hen]); } #> Hen, ?render, references site/views/hen.twig
        #- site/views/hen.twig
        {{ hen.name }} #> references Hen.name
    """)


@pytest.mark.parametrize(
    "piece",
    [
        "{{ (",
        "{% if [{",
        '{{ "#{',
        "{# ",
        "{{ a|",
        "{% macro a(",
        "{% for ",
        "{{ '",
        "{{ a ? ",
        "{% block a %}",
        "{% set a = a ~ a %}",
    ],
)
def test_damaged_twig_is_read(piece):
    sample = (
        "#- templates/a.twig\n{% include 'b.twig' %}\n" + piece * 1500 + "\n#- templates/b.twig\n"
    )
    assert graph_of(sample).key_uses("templates/a.twig")[0].targets


def test_a_string_that_doubles_is_given_up():
    doubled = "".join(f"{{% set a{n + 1} = a{n} ~ a{n} %}}" for n in range(80))
    sample = "#- templates/a.twig\n{% set a0 = 'b' %}" + doubled + "{% include a1 ~ '.twig' %}\n"
    (use,) = graph_of(sample + "#- templates/bb.twig\n").key_uses("templates/a.twig")
    assert use.targets


ROUTES = (
    MANIFEST
    + r"""
#- config/routes.yaml
home:
    path: /
    controller: App\Old\BarnController::list #> references BarnController.list
controllers:
    resource:
        path: ../src/Controller/
    prefix: /{_locale}
#- src/Controller/HenController.php
<?php
namespace App\Controller;
use Symfony\Component\Routing\Attribute\Route;
#[Route('/hens', name: 'hen_')]
class HenController {
    #[Route('/{page<\d+>}', name: 'list', methods: ['GET'])] #> references HenController.index
    public function index(int $page = 1) {}
    #[Route(path: '/{id:hen}/feed', name: 'feed', methods: 'POST')]
    public function feed() {
        $this->redirectToRoute('hen_list'); #> ?redirectToRoute, references GET /{_locale}/hens/{page<\d+>}
        $this->passwords->generate('hen_list');
    }
}
#- src/Old/BarnController.php
<?php
namespace App\Old;
use Symfony\Component\Routing\Annotation\Route;
class BarnController {
    /** @Route("/barns", methods={"GET", "HEAD"}) */
    public function list() {}
    #[\Other\Route('/decoy')]
    public function decoy() {}
}
#- templates/a.html.twig
{{ path('hen_feed', {id: 1}) }} #> references POST /{_locale}/hens/{id:hen}/feed
{{ url('app_old_barn_list') }} #> references GET|HEAD /barns
{{ 'hen.fed'|trans }} #> references translations/messages+intl-icu.en.xlf:hen.fed
{{ 'hen.fed'|trans({}, 'mail') }} #> references translations/mail.en.yaml:hen.fed
#- translations/messages+intl-icu.en.xlf
<xliff><trans-unit id="a1"><source>hen.fed</source><target>Fed</target></trans-unit></xliff>
#- translations/mail.en.yaml
hen: {fed: Fed}
#- tests/HenTest.php
<?php
class HenTest { function testList($client) { $client->request('GET', '/' . ltrim('/en/hens', '/')); } } #> ?request, references GET /{_locale}/hens/{page<\d+>}
"""
)


def test_routes_have_their_whole_paths_and_names():
    check(ROUTES)
    assert sorted(routes(ROUTES)) == [
        "ANY /",
        r"GET /{_locale}/hens/{page<\d+>}",
        "GET|HEAD /barns",
        "POST /{_locale}/hens/{id:hen}/feed",
    ]


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("src/Controller/HenController.php", "'feed'", "'eat'", ["templates/a.html.twig:1"]),
        ("src/Controller/HenController.php", "'/hens'", "'/birds'", ["tests/HenTest.php:2"]),
        (
            "src/Old/BarnController.php",
            "list",
            "all",
            ["config/routes.yaml:3", "templates/a.html.twig:2"],
        ),
        (
            "translations/messages+intl-icu.en.xlf",
            "hen.fed",
            "hen.fed.well",
            ["templates/a.html.twig:3"],
        ),
    ],
)
def test_a_change_to_a_route_or_a_message_breaks_its_uses(folder, path, old, new, expected):
    assert broken(folder, ROUTES, path, old, new) == expected


SERVICES = (
    MANIFEST
    + r"""
#- src/services.php
<?php
namespace App;
use Symfony\Component\EventDispatcher\{Attribute\AsEventListener, EventSubscriberInterface};
class Laid {}
class Fed {}
class Count implements EventSubscriberInterface {
    public static function getSubscribedEvents() {
        return [Laid::class => ['add', 10], 'barn.swept' => 'clear'];
    }
    public function add() {}
    public function clear() {}
    #[AsEventListener]
    public function cheer(Fed $event) {}
}
class Sweep extends \Symfony\Component\Console\Command\Command {
    protected function execute($events) {
        $events->dispatch(new Laid()); #> ?dispatch, Laid, references Count.add
        $events->dispatch(new Laid(), 'barn.swept'); #> ?dispatch, Laid, references Count.clear
        $events->dispatch(new Fed()); #> ?dispatch, Fed, references Count.cheer
    }
    public function unused() {}
}
"""
)


def test_events_reach_their_listeners(folder):
    check(SERVICES)
    assert broken(folder, SERVICES, "src/services.php", "function add", "function put") == [
        "src/services.php:8"
    ]


def test_a_form_uses_the_properties_of_its_data():
    check(
        MANIFEST
        + r"""
#- src/form.php
<?php
class Hen { function getEggSize() {} function setEggSize() {} function getNote() {} }
class HenType {
    function buildForm(FormBuilderInterface $builder) {
        $builder->add('egg_size'); #> references Hen.getEggSize, references Hen.setEggSize
        $builder->add('note', null, ['mapped' => false]); #> nothing
    }
    function configureOptions($resolver) { $resolver->setDefaults(['data_class' => Hen::class]); }
}
"""
    )


def test_a_controller_and_a_template_use_the_fields_of_their_form():
    check(
        MANIFEST
        + r"""
#- src/form.php
<?php
class HenType { function buildForm(FormBuilderInterface $builder) { $builder->add('title'); } }
class CowType { function buildForm(FormBuilderInterface $builder) { $builder->add('title'); } }
#- src/edit.php
<?php
class Hens extends Symfony\Bundle\FrameworkBundle\Controller\AbstractController {
    function edit() {
        $form = $this->createForm(HenType::class);
        $form->get('title'); #> references HenType.title
        return $this->render('edit.html.twig', ['form' => $form->createView()]);
    }
}
#- templates/edit.html.twig
{{ form_row(form.title) }} #> references HenType.title
{{ form.vars }} #> nothing
{{ form.note is defined }} #> nothing
"""
    )


def test_what_symfony_runs_is_an_entry():
    assert entries(SERVICES) == {
        "Count",
        "Count.getSubscribedEvents",
        "Count.cheer",
        "Sweep",
        "Sweep.execute",
    }
