"""Where PHP's values get their types. Every sample has a second class with the same methods."""

import pytest
from support.graphs import check, graph_of, problems

ANIMALS = """
#- animals.php
<?php
interface Named { function name(); }
abstract class Animal { function feed() {} }
class Cat extends Animal { function feed() {} function speak() {} }
class Dog extends Animal { function feed() {} function speak() {} }
class Robot { function feed() {} function speak() {} function name() {} }
#- a.php
<?php
"""


@pytest.mark.parametrize(
    "spelling",
    [
        "Cat[]",
        "?Cat[]",
        "Cat[] | null",
        "(Cat|null)[]",
        "list<Cat>",
        "iterable<string, Cat>",
        "array<class-string<Dog>, Cat>",
        "array<int<0, max>, Cat&Countable>",
        "array<\n *     string,\n *     Cat,\n * >",
        "array{Cat, Cat}",
        r"\Generator<int, Cat, mixed, void>",
        r"\ArrayIterator<Cat>",
        r"\SplObjectStorage<Cat, Dog>",
        "($all is true ? list<Cat> : non-empty-array<Cat>)",
        "array\n * @phpstan-return list<Cat>",
    ],
)
def test_collections_in_doc_comments(spelling):
    check(f"""{ANIMALS}
/**
 * @return {spelling} the Dog of dog@example.org <Dog>
 */
function all($all) {{}}
foreach (all(true) as $each) {{
    $each->speak();  #> Cat.speak
}}
""")


def test_shapes_callables_and_aliases():
    check(f"""{ANIMALS}
/** @phpstan-type Pair array{{cat: Cat, 'dog'?: Dog}} */
class Home {{
    /** @param callable(Cat, int=): Dog $swap */
    function trade(callable $swap) {{
        $swap()->speak();                                 #> Dog.speak
    }}
    /** @return array{{0: Cat, 1: Dog}} */
    function both(): array {{}}
    /** @param Cat ...$cats */
    function adopt(...$cats) {{ $cats[0]->speak(); }}     #> Cat.speak
}}
/** @psalm-import-type Pair from Home as Pets */
class Visit {{
    /** @param Pets $pets */
    function make(array $pets, Home $home, $key) {{
        $pets['cat']->speak();                            #> Cat.speak
        $pets[$key]->speak();                             #> Cat.speak, Dog.speak
        ['dog' => $dog] = $pets;
        $dog->speak();                                    #> Dog.speak
        [, $second] = $home->both();
        $second->speak();                                 #> Dog.speak
        $home->trade(
            fn($given) => $given->speak()                 #> Cat.speak
        );
    }}
}}
""")


def test_a_type_parameter_has_its_bound_and_its_scope():
    check(f"""{ANIMALS}
/** @template T of Cat */
class Basket {{
    /** @var T */
    protected $pet;
    /** @return T */
    function pet() {{}}
    function shake() {{ $this->pet->speak(); }}           #> Cat.speak
}}
/** @template U */
trait Holds {{ /** @return U */
    function other() {{}}
    /** @return U */
    function held() {{}}
}}
class T {{ function speak() {{}} }}
class Kennel {{
    /** @use Holds<Dog> */
    use Holds;
    /** @param T $t */
    function open($t) {{
        $t->speak();                                      #> T.speak
        $this->held()->speak();                           #> Holds.held, Dog.speak
    }}
}}
""")


def test_an_override_inherits_documented_types():
    check(f"""{ANIMALS}
interface Shelter {{
    /**
     * @param Cat $one
     * @param Dog[] $many
     * @return Cat[]
     */
    function swap($one, array $many): array;
}}
class Town implements Shelter {{
    function swap($first, array $rest): array {{
        $first->speak();                                  #> Cat.speak
        $rest[0]->speak();                                #> Dog.speak
        return load();
    }}
    function other($first) {{ $first->speak(); }}         #> ?speak
}}
function visit(Town $town) {{
    $town->swap(1, [])[0]->speak();                       #> Town.swap, Cat.speak
}}
class Maker {{ function make() {{ return new Cat; }} }}
class DogMaker extends Maker {{ function make() {{ return new Dog; }} }}
function build(DogMaker $maker) {{ $maker->make()->speak(); }}  #> DogMaker.make, Dog.speak
""")


def test_a_bare_array_holds_what_the_code_puts_there():
    check(f"""{ANIMALS}
class Zoo implements IteratorAggregate {{
    private array $cats = [];
    function __construct(
        /** @var Dog[] */
        private array $dogs,
    ) {{}}
    function add(Cat $cat) {{ $this->cats[] = $cat; }}
    function cats(): array {{ return array_values($this->cats); }}
    function pair(Cat $cat, Dog $dog): array {{ return [$cat, $dog]; }}
    function walk(): \\Generator {{ yield from $this->dogs; }}
    function getIterator(): \\Traversable {{ return new \\ArrayIterator($this->cats); }}
}}
function visit(Zoo $zoo) {{
    foreach ($zoo->cats() as $cat) {{ $cat->speak(); }}   #> Zoo.cats, Cat.speak
    foreach ($zoo->walk() as $dog) {{ $dog->speak(); }}   #> Zoo.walk, Dog.speak
    foreach ($zoo as $key => $own) {{ $own->speak(); }}   #> Cat.speak
    $key->speak();                                        #> ?speak
    list($a, $b) = $zoo->pair(1, 2);
    $b->speak();                                          #> Dog.speak
}}
""")


def test_array_functions_keep_every_element():
    check(f"""{ANIMALS}
function sort_out(Cat $cat, Dog $dog, $flag) {{
    $pets = [];
    $pets[] = $cat;
    if ($flag) {{ $pets[] = $dog; }}
    array_shift($pets)->speak();                          #> Cat.speak, Dog.speak
    array_merge([$cat], [$dog])[0]->speak();              #> Cat.speak, Dog.speak
    if (!$flag instanceof Robot) {{ die('no'); }}
    $flag->speak();                                       #> Robot.speak
}}
""")


def test_instanceof_holds_only_where_it_was_tested():
    check(f"""{ANIMALS}
function care(Animal $pet, Cat|Dog $either, $any) {{
    if ($pet instanceof Cat && $pet->speak()) {{          #> Cat.speak
        $pet->feed();                                     #> Cat.feed
    }} elseif ($pet instanceof Named) {{
        $pet->name();                                     #> Named.name
        $pet->feed();                                     #> Animal.feed
    }} else {{
        $pet->feed();                                     #> Animal.feed
    }}
    $pet->feed();                                         #> Animal.feed
    $either instanceof Cat
        ? $either->speak()                                #> Cat.speak
        : $either->speak();                               #> Dog.speak
    if ($any instanceof Cat || $any instanceof Dog) {{
        $any->speak();                                    #> Cat.speak, Dog.speak
    }}
    !$any instanceof Robot || $any->speak();              #> Robot.speak
    match (true) {{
        $any instanceof Cat => $any->speak(),             #> Cat.speak
        default => $any->speak(),                         #> ?speak
    }};
    switch (true) {{
        case $any instanceof Cat:
        case $any instanceof Robot:
            $any->speak();                                #> Cat.speak, Robot.speak
            break;
        case $any instanceof Dog:
            $any->speak();                                #> Dog.speak
    }}
    $any->speak();                                        #> ?speak
    if ($any) {{ if (!$pet instanceof Dog) {{ return; }} }}
    $pet->feed();                                         #> Animal.feed
    $isCat = $pet instanceof Cat;
    if ($isCat) {{ $pet->feed(); }}                       #> Cat.feed
    $pet = $either;
    if ($isCat) {{ $pet->feed(); }}                       #> Cat.feed, Dog.feed
    if (!$any instanceof Dog) {{ throw new Exception(); }}
    $any->speak();                                        #> Dog.speak
}}
""")


def test_properties_getters_and_assertions_narrow_too():
    check(f"""{ANIMALS}
class Owner {{
    public Animal $pet;
    function pet(): Animal {{}}
    function play(Owner $other, $a, $b, $c, $d) {{
        if ($this->pet instanceof Cat) {{
            $this->pet->feed();                           #> Cat.feed
            $other->pet->feed();                          #> Animal.feed
            $this->pet = $a;
            $this->pet->feed();                           #> Animal.feed
        }}
        if ($other->pet() instanceof Dog) {{
            $other->pet()->speak();                       #> Owner.pet, Dog.speak
        }}
        assert($a instanceof Cat);
        $a->speak();                                      #> Cat.speak
        self::assertInstanceOf(Dog::class, $b);
        $b->speak();                                      #> Dog.speak
        $this->assertTrue($e instanceof Robot);
        $e->speak();                                      #> Robot.speak
        if (is_a($c, 'Robot')) {{ $c->speak(); }}         #> Robot.speak
        if (!$d instanceof Cat) {{ $d = new Cat; }}
        $d->speak();                                      #> Cat.speak
    }}
}}
""")


def test_variables_follow_branches_and_loops():
    check(f"""{ANIMALS}
function pick(Cat $cat, Dog $dog, Robot $robot, $flag) {{
    $pet = $robot;
    if ($flag) {{ $pet = $cat; }} else {{
        $pet->speak();                                    #> Robot.speak
        $pet = $dog;
    }}
    $pet->speak();                                        #> Cat.speak, Dog.speak
    $pet = $cat;
    if ($flag) {{ $pet = $dog; return; }}
    $pet->speak();                                        #> Cat.speak
    $last = $found = null;
    foreach ($flag as $each) {{
        $last?->speak();                                  #> Dog.speak
        if ($each) {{ $found = $robot; break; }}
        $last = $dog;
    }}
    $found->speak();                                      #> Robot.speak
    try {{ $pet = $dog; risk(); $pet = $robot; }} catch (Error) {{
        $pet->speak();                                    #> Cat.speak, Dog.speak, Robot.speak
        return;
    }}
    $pet->speak();                                        #> Robot.speak
    (match ($flag) {{ 1 => $cat, 2 => throw $flag }})->speak();  #> Cat.speak
    $make = function () use ($dog) {{ return $dog; }};
    $make()->speak();                                     #> Dog.speak
    $kind = Cat::class;
    (new $kind)->speak();                                 #> Cat.speak
}}
""")


def test_a_var_comment_is_about_the_next_statement():
    check(f"""{ANIMALS}
function load(Dog $dog) {{
    /** @var Cat */
    $pet = find();
    $pet->speak();                                        #> Cat.speak
    /* @var $each Robot */
    foreach (find() as $each) {{ $each->speak(); }}       #> Robot.speak
    $each = $dog;
    $each->speak();                                       #> Dog.speak
    $other = find();
    $other->speak();                                      #> ?speak
}}
""")


def test_test_doubles_stand_for_their_class():
    check(f"""{ANIMALS}
class PetTest extends \\PHPUnit\\Framework\\TestCase {{
    function testIt() {{
        $this->getMockForAbstractClass('Animal')->feed();  #> Animal.feed
        $builder = $this->getMockBuilder(Cat::class)->onlyMethods([]);
        $builder->disableOriginalConstructor()->getMock()->speak();  #> Cat.speak
        $this->prophesize(Dog::class)->reveal()->speak();  #> Dog.speak
        $this->get('Cat')->speak();                       #> ?speak
    }}
}}
""")


def test_documented_methods_and_mixins():
    check(f"""{ANIMALS}
/**
 * @method Dog find(int $id)
 * @method static static fresh()
 * @mixin Cat
 */
class Proxy {{ function __call($name, $arguments) {{}} function own() {{}} }}
function run(Proxy $proxy) {{
    $proxy->speak();                                      #> Cat.speak
    $proxy->find(1)->speak();                             #> Dog.speak, ?find
    Proxy::fresh()->own();                                #> Proxy.own
    $proxy->name();                                       #> ?name
}}
""")


def test_a_pair_is_a_callable_only_where_one_is_expected():
    graph = check(f"""{ANIMALS}
function run(Cat $cat, Dog $dog) {{
    array_map([$cat, 'speak'], []);                       #> references Cat.speak
    return [$dog, 'speak'];
}}
""")
    assert "Dog.speak" not in {graph.name(edge.target) for edge in graph.edges("a.php")}


def test_a_narrowed_value_can_lack_a_method():
    found = problems(f"""{ANIMALS}
function care($any, Animal $pet) {{
    if ($any instanceof Cat) {{ $any->gone(); }}
    $any->gone();
    if ($pet instanceof Vendor\\Sized) {{ $pet->count(); }}
}}
""")
    assert set(found) == {("a.php", 4)}


@pytest.mark.parametrize(
    "spelling", ["array<" * 5000, "(" * 5000, "Cat" + "[]" * 5000, "A|" * 5000]
)
def test_endless_types_cost_only_themselves(spelling):
    graph = graph_of(f"#- a.php\n<?php\n/** @return {spelling} */\nfunction f() {{}}\nf()->g();")
    assert [graph.name(edge.target) for edge in graph.edges("a.php")] == ["f"]


def test_a_directive_narrows_in_a_template():
    check(f"""{ANIMALS}
#- resources/views/pet.blade.php
@if ($shown && $pet instanceof Cat)
    {{{{ $pet->speak() }}}}                               #> Cat.speak
@endif
""")


def test_the_comment_of_a_property_says_nothing_of_the_next_method():
    check(f"""{ANIMALS}
class Home {{
    /** @var Cat */
    private $cat;
    function visit() {{
        $guest = find();
        $guest->speak();                                  #> ?speak
        /** @var Dog */
    }}
}}
$other = find();
$other->speak();                                          #> ?speak
""")


def test_other_ways_to_state_and_test_a_type():
    check(f"""{ANIMALS}
class Home {{
    public Cat $cat {{ set(Cat $new) {{ $new->speak(); }} }}  #> Cat.speak
    /** @var Dog */

    private $apart;
    #[Pure]
    /** @return Robot */
    function late() {{}}
    function visit((Cat&Countable)|null $cat, $a, $b, $c) {{
        $cat->speak();                                    #> Cat.speak
        $this->apart->speak();                            #> Dog.speak
        $this->late()->speak();                           #> Home.late, Robot.speak
        array_push($all, $this->apart);
        $all[0]->speak();                                 #> Dog.speak
        if (Dog::class === get_class($a)) {{ $a->speak(); }}  #> Dog.speak
        if ($b::class !== Cat::class) {{ $b->speak(); return; }}  #> ?speak
        $b->speak();                                      #> Cat.speak
        if (false === $c instanceof Robot) {{ return; }}
        $c->speak();                                      #> Robot.speak
    }}
}}
""")
