"""How an object gets from where it is made to a call. `Cow` is the decoy throughout."""

import pytest
from support.graphs import check, graph_of

ANIMALS = """#- a.rb
class Hen; def feed; end; def self.breed; end; def to_s; end; end
class Cow; def feed; end; def self.breed; end; def to_s; end; end
"""
FED = "def tend(one) = one.feed #> Hen.feed\n"
ROUTES = {
    "rest parameter": """
        def tend(first, *all) = all.each(&:feed)       #> Hen.feed
        tend(Cow.new, 1, Hen.new)
    """,
    "options": """
        def tend(options = {}) = options[:a].feed      #> Hen.feed
        def keep(**options) = options.fetch(:a).feed   #> Hen.feed
        def hand_on(**options) = keep(**options)
        tend(a: Hen.new, b: Cow.new)
        hand_on(:a => Hen.new, b: Cow.new)
    """,
    "splat": FED + "def pass(skipped, *all) = tend(*all)\npass(Cow.new, Hen.new, Cow.new)",
    "spread array": FED + "all = [Hen.new]\ntend(*all)",
    "forwarding": FED + "def pass(...) = tend(...)\npass(Hen.new, Cow.new)",
    "send": FED + "send(:tend, Hen.new)",
    "call in a block": FED + "it('runs') { tend(Hen.new) }",
    "alias": """
        class Farm
          def tend(one) = one.feed                     #> Hen.feed
          alias keep tend
        end
        Farm.new.keep(Hen.new)
    """,
    "operators": """
        class Farm
          def <<(one) = one.feed                       #> Hen.feed
          def []=(key, one); one.feed; end             #> Hen.feed
          def self.[](one) = one.feed                  #> Cow.feed
        end
        Farm.new << Hen.new
        Farm.new[Cow.new] = Hen.new
        Farm[Cow.new]
    """,
    "several results": """
        def pair; return Hen.new, Cow.new; end
        first, second = pair
        first.feed                                     #> Hen.feed
        second.feed                                    #> Cow.feed
        [[Cow.new, Hen.new]].each { |a, b| b.feed }    #> Cow, Hen, Hen.feed
    """,
    "class of a value": """
        hen = Hen.new
        hen.class.breed                                #> Hen.breed
        hen.class.new.feed                             #> Hen.feed
    """,
    "class in a variable": """
        class Farm; def initialize(one) = one.feed; end  #> Hen.feed
        class Yard; def initialize(one) = one.feed; end  #> ?feed
        def build(kind) = kind.new(Hen.new)
        build(Farm)
    """,
    "result of a block": """
        def quietly = yield
        quietly { Hen.new }.feed                       #> quietly, Hen, Hen.feed
        quietly { Cow.new }.feed                       #> quietly, Cow, Cow.feed
        def hatch(eggs) = eggs.map { Hen.new }
        hatch(1).each(&:feed)                          #> hatch, Hen.feed
    """,
    "builder": """
        class Plan
          def self.draw(&) = new(&)
          def initialize(&block) = instance_eval(&block)
          def row(&block) = Hen.new.instance_exec(&block)
        end
        class Plain; def self.draw = yield; def row; end; end
        Plan.draw do
          row { feed }                                 #> Plan.row, Hen.feed
        end
        Plain.draw { row }                             #> Plain.draw, ?row
    """,
    "field that is filled first": """
        class Farm
          def tend = @all.each(&:feed)                 #> Hen.feed
          def add = @all.push(Hen.new, Hen.new)
          def clear; @all = []; @others = [Cow.new]; end
        end
    """,
    "field of a subclass": """
        class Farm
          def tend = @one.feed                         #> Hen.feed
          def spoil = @pet.feed                        #> Hen.feed
          def clear; @pet = nil; end
        end
        class Coop < Farm; def stock; @one = @pet = Hen.new; end; end
        class Shed; def stock; @one = @pet = Cow.new; end; end
    """,
    "collections": """
        hen, grown = Hen.new, []
        grown += [hen]
        grown.first.feed                               #> Hen.feed
        Array(hen).each(&:feed)                        #> Hen.feed
        [[hen]].flatten.each(&:feed)                   #> Hen.feed
        [hen].first(2).each(&:feed)                    #> Hen.feed
        [hen][1..].each.with_index { |a, i| a.feed }   #> Hen.feed
        Hash.new { |all, k| all[k] = hen }[1].feed     #> Hen.feed
    """,
    "own enumerable": """
        class Flock; include Enumerable; def each = yield(Hen.new); end
        Flock.new.select { |one| one.feed }            #> Flock, Hen.feed
    """,
    "struct": """
        Pair = Struct.new(:left, :right)
        class Pen < Data.define(:pet); end
        Pair.new(Cow.new, Hen.new)
        Pen.new(pet: Hen.new)
        Pair.new.right.feed                            #> Pair, Hen.feed
        Pen.new.pet.feed                               #> Pen, Hen.feed
    """,
    "anonymous class": """
        kind = Class.new(Hen) do
          def peck = feed                              #> Hen.feed
        end
        kind.new.peck                                  #> peck
    """,
    "tests of a class": """
        def one(x) = (x.feed if Hen === x)             #> Hen.feed
        def two(x)
          return if !x.is_a?(Hen)
          x.feed                                       #> Hen.feed
        end
        def three(x)
          case x
          in Hen => hen then hen.feed                  #> Hen.feed
          end
        end
        class Hen
          def same(x) = x.is_a?(self.class) && x.feed  #> ?is_a?, Hen.feed
          def copy = dup.feed                          #> Hen.feed
        end
    """,
    "searches by class": """
        def tend(all)
          all.find { |one| one.is_a?(Hen) }.feed       #> ?find, ?is_a?, Hen.feed
          all.select { |a| Hen === a }.first.feed      #> ?select, Hen.feed
          all.grep(Hen).each(&:feed)                   #> ?grep, Hen.feed
          all.reject { |a| Hen === a }.first.feed      #> ?reject, ?first, ?feed
          assert_raises(Hen) { all }.feed              #> ?assert_raises, Hen.feed
        end
    """,
    "member of a subtype": """
        class Bird; end
        class Duck < Bird; def swim; end; def call; end; end
        class Crow < Bird; def call; end; end
        # @param bird [Bird]
        def watch(bird)
          bird.swim                                    #> Duck.swim
          bird.call                                    #> ?call
        end
    """,
    "helper among examples": """
        describe "a farm" do
          before { @pet = Hen.new }
          def tend = @pet.feed                         #> Hen.feed
        end
    """,
    "overridden factory": """
        class Farm
          def animal = Hen.new
          def tend = animal.feed                       #> Farm.animal, Hen.feed, Cow.feed
        end
        class Dairy < Farm; def animal = Cow.new; end
        class Coop
          def animal = Hen.new
          def tend = animal.feed                       #> Coop.animal, Hen.feed
        end
    """,
}


@pytest.mark.parametrize("route", ROUTES)
def test_a_value_reaches_its_call(route):
    check(ANIMALS + ROUTES[route])


def test_an_update_calls_the_reader_the_operator_and_the_writer():
    check("""
        #- a.rb
        class Sum; def +(other); end; def -@; end; end
        class Till; def sum = Sum.new; def sum=(value); end; end
        class Till; def [](key); end; def []=(key, value); end; end
        class Decoy; def sum; end; def +(other); end; end
        till = Till.new
        till.sum += 1                              #> Till.sum, Sum.+, Till.sum=
        till[1] ||= 2                              #> Till.[], Till.[]=
        -till.sum                                  #> Till.sum, Sum.-@
    """)


def test_calls_that_cannot_be_bound_are_still_listed():
    check(
        ANIMALS
        + """
        def tend = $pet.feed                       #> ?feed
        describe "a farm" do
          def feed = super                         #> ?feed
        end
        def show(one) = one.to_s                   #> ?to_s
        show(Hen.new)
        """
    )


def test_a_call_that_many_methods_fit_is_left_unresolved():
    kinds = "".join(f"class {name}; def feed; end; end\ntend({name}.new)\n" for name in "ABCD")
    graph = graph_of(f"#- a.rb\ndef tend(one) = one.feed\n{kinds}")
    assert [(site.line, site.name) for site in graph.unresolved("a.rb")] == [(1, "feed")]


def test_a_read_of_an_attribute_is_listed_for_a_method_that_replaces_it():
    graph = graph_of("""
        #- a.rb
        class Node; attr_reader :name; def show = name; end
        class Root < Node; def name; end; end
        class Decoy; attr_reader :name; def show = name; end
    """)
    (method,) = (node for node in graph.nodes("a.rb") if graph.name(node) == "Root.name")
    assert [site.line for site in graph.callers([method]).unresolved] == [1]


def test_a_method_of_one_object_serves_no_other():
    check("""
        #- config.rb
        class << Rails.application; def domain; end; end
        #- a.rb
        class Parser < Grammar; def rule = domain; end  #> nothing
    """)
