from support.graphs import check, graph_of, problems

from graft.model import facts as f


def test_namespaces_and_imports():
    check(r"""
        #- src/Mail.php
        <?php
        namespace App\Post;
        function stamp() {}
        class Mailer { public static function make(): static {} public function send() {} }
        class Exception {}
        #- src/Old.php
        <?php
        function stamp() {}
        function seal() {}
        class Mailer { public function send() {} }
        #- src/Use.php
        <?php
        namespace App;
        use App\Post\{Mailer as Postman, function stamp};
        use Vendor\Mailer;
        require_once __DIR__ . '/Old.php';         #> imports src/Old.php
        function run(Mailer $outside, $any) {
            Postman::make()->send();               #> Mailer.make, src/Mail.php:Mailer.send
            (new \Mailer)->send();                 #> src/Old.php:Mailer, src/Old.php:Mailer.send
            stamp();                               #> src/Mail.php:stamp
            seal();                                #> seal
            $outside->send();                      #> nothing
            $any->send();                          #> ?send
            new \Exception;                        #> nothing
        }
    """)


def test_receivers():
    check("""
        #- a.php
        <?php
        interface Store { function put(); }
        trait Logs { function log() {} }
        class Base { function __construct() {} function run() {} }
        class Job extends Base {                   #> extends Base
            use Logs;
            /** @var Store[] */
            private $spares;
            function __construct(private Store $store) {
                parent::__construct();             #> Base.__construct
                $this->base = new Base;
            }
            function run() {                       #> overrides Base.run
                $this->store?->put();              #> Store.put
                $this->base->run();                #> Base.run
                foreach ($this->spares as $each) { $each->put(); }  #> Store.put
                $later = fn() => static::log();    #> Logs.log
                array_map([$this, 'log'], []);     #> references Logs.log
                echo "{$this->log()} run()";       #> Logs.log
            }
        }
    """)


def test_tests_and_docs():
    graph = graph_of("#- a.php\n<?php class A {\n/** Works. */\n#[Test]\nfunction it(): void {} }")
    node = graph.nodes("a.php")[1]
    assert graph.symbol(node).flags & f.TEST
    assert (graph.doc(node), graph.signature(node)) == ("Works.", "function it(): void")


def test_only_sure_problems_are_reported():
    assert set(problems("""
        #- a.php
        <?php
        class A { function f($a, $b = 1) {} }
        class B { function __call($name, $args) {} }
        (new A)->f(1, 2, 3); (new A)->f(a: 1); (new B)->any();
        (new A)->f();
        (new A)->gone();
    """)) == {("a.php", 5), ("a.php", 6)}  # fmt: skip


def test_a_class_with_a_trait_can_still_lack_a_method():
    assert set(problems("""
        #- a.php
        <?php
        trait T { function f() { $this->supplied(); self::supplied(); } }
        class A { use T; }
        (new A())->gone();
    """)) == {("a.php", 4)}  # fmt: skip


TRAITS = """
    #- traits.php
    <?php
    trait Loud { function say($what) {} function boot() {} }
    trait Quiet { function say() {} function hush(): static {} }
    class Base { function boot() {} }
    #- Speaker.php
    <?php
    class Speaker extends Base {
        use Loud, Quiet {
            Quiet::say insteadof Loud;             #> references Quiet.say
            Loud::say as protected shout;          #> references Loud.say
            hush as mute;
            boot as bootLoudly;
        }
        function boot() {
            parent::boot();                        #> Base.boot
            $this->bootLoudly();                   #> Loud.boot
        }
    }
    #- a.php
    <?php
    function run(Speaker $speaker) {
        $speaker->say();                           #> Quiet.say
        $speaker->shout(1);                        #> Loud.say
        $speaker->mute()->boot();                  #> Quiet.hush, Speaker.boot
"""


def test_trait_aliases_and_precedence():
    check(TRAITS + "    }")


def test_an_alias_is_checked_as_the_method_that_it_names():
    assert set(problems(TRAITS + "    $speaker->shout();\n    $speaker->gone(); }")) == {
        ("a.php", 6),
        ("a.php", 7),
    }


def test_names_in_another_case():
    graph = check(r"""
        #- lib.php
        <?php
        namespace App;
        class HttpClient { const GET = 1; public $url; function getUrl() {} }
        class Other { function getUrl() {} }
        class Route {}
        function makeUrl() {}
        #- sub.php
        <?php
        namespace App;
        class Cached extends HTTPClient {
            function getURL() {}                   #> overrides HttpClient.getUrl
        }
        #- a.php
        <?php
        namespace App;
        use App\Other as Second;
        function run(HttpClient $client, second $other, $any) {
            $client->GETURL();                     #> HttpClient.getUrl
            $other->geturl();                      #> Other.getUrl
            $any->getURL();                        #> ?getURL
            makeURL();                             #> makeUrl
            new \app\HTTPClient;                   #> HttpClient
            route();                               #> nothing
        }
    """)
    (method,) = (each for each in graph.nodes("lib.php") if graph.name(each) == "HttpClient.getUrl")
    assert [graph.name(each) for each in graph.overriders(method)] == ["Cached.getURL"]
    assert [site.line for site in graph.callers([method]).unresolved] == [7]


def test_properties_and_constants_keep_their_case():
    assert set(problems("""
        #- a.php
        <?php
        class A { const GET = 1; public $url; function run() {} }
        (new A)->RUN();
        A::Get;
        (new A)->URL;
    """)) == {("a.php", 4), ("a.php", 5)}  # fmt: skip


def test_a_trait_uses_the_members_of_its_classes():
    graph = check("""
        #- traits.php
        <?php
        trait Throttles {
            function key() {
                $this->username();                 #> Login.username, Base.username
                static::guard();                   #> Login.guard
                $this->tries;                      #> references Login.tries
                $this->nowhere();                  #> ?nowhere
            }
        }
        trait Guards { use Throttles; }
        #- a.php
        <?php
        class Base { function username() {} }
        class Login {
            use Throttles; public $tries; function username() {} static function guard() {}
        }
        class Reset extends Base { use Guards; }
        class Profile { public $tries; function username() {} function nowhere() {} }
    """)
    assert not [edge for edge in graph.edges("traits.php") if "Profile" in graph.name(edge.target)]
