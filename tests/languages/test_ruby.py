from support.graphs import check, graph_of, outline, problems


def test_constants_and_reopened_classes():
    check("""
        #- lib/farm/hive.rb
        module Farm
          class Hive
            def self.open; new.open; end  #> Farm.Hive, Farm.Hive.initialize, Farm.Hive.open@5
            def initialize; @queen = Queen.new; end
            def open; @queen.lay; end              #> Farm.Queen.lay
          end
          class Queen; def lay; end; end
        end
        class Queen; def lay; end; end
        #- lib/farm/more.rb
        class Farm::Hive
          def close; open; end                     #> Farm.Hive.open@5
        end
        #- bin/tend
        #!/usr/bin/env ruby
        require "farm/hive"                        #> imports lib/farm/hive.rb
        Farm::Hive.open                            #> Farm.Hive.open@3
        Queen.new.lay                              #> Queen, Queen.lay
        File.open("x") { |f| f.close }             #> ?close
    """)


def test_a_superclass_may_be_a_constant_that_the_outer_class_inherits():
    check("""
        #- a.rb
        class Row; def save; end; end
        class Table; class Row; def save; end; end; end
        class Sheet < Table
          class Line < Row; def run; save; end; end  #> Table.Row.save
        end
        class Page
          class Line < Row; def run; save; end; end  #> a.rb:Row.save
        end
    """)


def test_mixins_super_and_locals():
    check("""
        #- a.rb
        def helper; end
        module Loud; def shout; end; module ClassMethods; def build; end; end; end
        module Util
          module_function
          def tidy; end
        end
        class Base; def run; end; end
        class Job < Base                           #> extends Base
          include Loud
          attr_accessor :size
          before_run :check                        #> references Job.check
          def check; end
          def run                                  #> overrides Base.run
            super                                  #> Base.run
            [1].each { shout }                     #> Loud.shout
            self.size = size                       #> references Job.size
            helper                                 #> helper
            Util.tidy                              #> Util.tidy
            send(:check)                           #> Job.check
            puts <<~TEXT
              #{shout} check                       #> Loud.shout
            TEXT
            Job.build                              #> Loud.ClassMethods.build
            check = 1
            "#{check}"                             #> nothing
          end
        end
    """)


def test_symbols():
    sample = """
        #- a.rb
        module Shop
          # A basket.
          class Cart
            LIMIT = 3
            # Adds up.
            def total(tax = 0) = 1
            class << self
              private def build; end
            end
            alias sum total
          end
          Line = Struct.new(:a) do
            def price; end
          end
        end
    """
    assert outline(sample) == [
        "module Shop", "class Shop.Cart", "constant Shop.Cart.LIMIT", "method Shop.Cart.total",
        "method Shop.Cart.build", "method Shop.Cart.sum", "class Shop.Line",
        "method Shop.Line.price",
    ]  # fmt: skip
    graph = graph_of(sample)
    _, cart, _, total, *_ = graph.nodes("a.rb")
    assert (graph.doc(cart), graph.doc(total)) == ("A basket.", "Adds up.")
    assert graph.signature(total) == "def total(tax = 0)"


def test_only_sure_problems_are_reported():
    assert set(problems("""
        #- a.rb
        class A
          def f(a = 1, b); end
          def g(key:); end
          def run
            f(1); f(1, k: 2); f(k: 2); g(key: 1); puts 1
            f
            g(other: 1)
            gone
          end
        end
    """)) == {("a.rb", 6), ("a.rb", 7), ("a.rb", 8)}  # fmt: skip


def test_a_module_may_be_given_methods_but_has_only_its_own():
    assert set(problems("""
        #- a.rb
        module M
          def f = supplied
          def self.g; end
        end
        M.gone
    """)) == {("a.rb", 5)}  # fmt: skip


def test_a_parameter_holds_what_its_callers_pass():
    check("""
        #- lib/farm.rb
        class Hen; def feed; end; def [](key); end; end
        class Cow; def feed; end; end
        class Decoy; def feed; end; def new; end; end
        class Keeper
          attr_accessor :favourite
          def initialize(animal, spare: nil)
            @animal = animal
            spare.feed                             #> Cow.feed
          end
          def tend; @animal.feed; end              #> Hen.feed
          def spoil; favourite.feed; end           #> Cow.feed
          def round(all); all.each(&:feed); end    #> Hen.feed, Cow.feed
          def breed(kind); kind.new.feed; end      #> ?new, Cow.feed
          def ask(one); one[:name]; end            #> Hen.[]
          def never_called(one); one.feed; end     #> ?feed
          def last(first = nil, one); one.feed; end  #> ?feed
        end
        class Vet < Keeper
          def initialize(patient); super; end
        end
        #- bin/run.rb
        def hire(animal) = Vet.new(animal)
        keeper = hire(Hen.new)
        Keeper.new(nil, spare: Cow.new)
        keeper.favourite = Cow.new
        keeper.round([Hen.new, Cow.new])
        keeper.breed(Cow)
        keeper.ask(Hen.new)
        keeper.last(Decoy.new, nil)
    """)


def test_what_callers_pass_proves_nothing_wrong():
    sample = """
        #- a.rb
        class Hen; def feed(grain); end; def [](key); end; end
        def tend(animal) = [animal.feed, animal.milk]
        def look(table) = table[1]
        tend(Hen.new)
    """
    assert problems(sample) == {}
    graph = graph_of(sample)
    _, feed, item, *_ = graph.nodes("a.rb")
    found = graph.callers([feed])
    assert [edge.confidence for edge in found.edges] == ["inferred"]
    assert [site.line for site in graph.callers([item]).unresolved] == [3]


def test_values_that_go_round_in_a_circle():
    check("""
        #- a.rb
        class Ping; def hit(other); other.hit(self); end; end      #> Pong.hit
        class Pong; def hit(other); other.hit(self); end; end      #> Ping.hit
        Ping.new.hit(Pong.new)
    """)


def test_prepended_modules_come_first():
    check("""
        #- a.rb
        class Base; def save; end; end
        module Audit
          def save; super; end                     #> Order.save, Bill.save
        end
        class Order < Base
          prepend Audit
          def self.save; end
          def save; super; end                     #> Base.save
        end
        class Rush < Order
          def save; super; end                     #> Audit.save
        end
        class Bill; def save; end; end
        Bill.prepend(Audit)
        Order.new.save                             #> Order, Audit.save
        Order.save                                 #> Order.save@7
        Bill.new.save                              #> Bill, Audit.save
    """)


def test_members_that_come_from_elsewhere():
    check("""
        #- a.rb
        module Report; def print_all; rows; end; end               #> Sales.rows
        class Sales; include Report; def rows; end; end
        class Decoy; def rows; end; end
        module Search; def find; end; end
        module Listed
          def self.included(base); base.extend(Search); end
        end
        class Shop
          include Listed, Singleton
          def self.open; new; end
          def lock; end
        end
        class Stall < Shop; def fold; end; end
        class Object; def to_feed; end; end
        class Array; end
        def run(anything)
          Shop.find                                #> Search.find
          Shop.instance.lock                       #> Shop.lock
          Stall.open.fold                          #> Shop.open, Stall.fold
          Sales.new.instance_eval { rows }         #> Sales, Sales.rows
          Object.new.extend(Search).find           #> Object, Search.find
          anything.to_feed                         #> Object.to_feed
          Array(anything)                          #> nothing
        end
        #- test/helper.rb
        class ActiveSupport::TestCase; def sign_in; end; end
        class ShopTest < ActionDispatch::IntegrationTest
          def test_it; sign_in; end                #> ActiveSupport.TestCase.sign_in
        end
    """)


def test_blocks_that_are_called_or_handed_on():
    check("""
        #- a.rb
        class Hen; def feed; end; end
        class Cow; def feed; end; end
        class Farm
          def initialize; @hens, @cow = [Hen.new], Cow.new; end
          def each_hen(&block) = @hens.each(&block)
          def with_cow(&block) = block.call(@cow)
          def run
            each_hen { |one| one.feed }            #> Farm.each_hen, Hen.feed
            with_cow { |one| one.feed }            #> Farm.with_cow, Cow.feed
          end
        end
    """)


def test_an_anonymous_block_at_the_end_of_a_line_takes_no_operand():
    sample = """
        #- a.rb
        def tag(name); end
        def link(&)
          tag :a, &                                #> tag
        end
        def list(&)
          tag :ul,                                 #> tag
            & # the items
        end
    """
    check(sample)
    assert not graph_of(sample).view.has_errors("a.rb")
