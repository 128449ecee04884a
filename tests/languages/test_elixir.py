from support.graphs import check, graph_of, outline, problems


def test_aliases_imports_and_arities():
    check("""
        #- lib/tea.ex
        defmodule Tea.Pot do
          def brew(a), do: brew(a, 1)              #> Tea.Pot.brew@3
          def brew(a, b), do: a
          def pour(a, b \\\\ 1), do: a
          def length(a, b), do: length(a)          #> nothing
          defmodule Lid do
            def lift, do: 1
          end
          def open, do: Lid.lift()                 #> Tea.Pot.Lid.lift
        end
        #- lib/shop.ex
        defmodule Shop do
          alias Tea.{Pot}
          import Tea.Pot, only: [pour: 1]
          defdelegate make(a), to: Pot, as: :brew  #> Tea.Pot.brew@2
          def count(all), do: Enum.count(all)      #> nothing
          def serve(cup, module) do
            cup |> Pot.brew(2) |> pour             #> Tea.Pot.brew@3, Tea.Pot.pour
            Enum.map(cup, &count/1)                #> Shop.count
            cup.count                              #> nothing
            module.brew(1)                         #> ?brew
          end
        end
    """)


def test_what_use_brings():
    check("""
        #- a.ex
        defmodule Conn do
          def halt(conn), do: conn
        end
        defmodule Builder do
          defmacro __using__(_) do
            quote do
              import Conn
              def init(options), do: options
            end
          end
        end
        defmodule Router do
          defmacro __using__(_), do: quote(do: use(Builder))
        end
        defmodule Site do
          use Router
          def run(conn), do: conn |> halt() |> init()  #> Conn.halt, Builder.__using__.init
        end
    """)


def test_protocols_and_behaviours():
    check("""
        #- a.ex
        defprotocol Size do
          def size(data)
        end
        defimpl Size, for: Map do
          def size(map), do: 1                     #> overrides Size.size
        end
        defmodule Plug do
          @callback call(term) :: term
        end
        defmodule Gate do
          @behaviour Plug
          def call(x), do: Size.size(x)            #> Size.size, overrides Plug.call
        end
    """)


def test_clauses_are_one_symbol():
    sample = """
        #- a_test.exs
        defmodule Sum do
          @limit 3
          @doc "Adds up."
          def of([]), do: 0
          def of([h | t]) when h < @limit do
            h
          end
          test "it adds" do
          end
        end
    """
    assert outline(sample) == [
        "module Sum", "constant Sum.limit", "function Sum.of", "function Sum.it adds",
    ]  # fmt: skip
    graph = graph_of(sample)
    node = graph.nodes("a_test.exs")[2]
    assert (graph.doc(node), graph.symbol(node).end_line) == ("Adds up.", 7)


def test_only_sure_problems_are_reported():
    assert set(problems("""
        #- a.ex
        defmodule A do
          def f(a \\\\ 1, b), do: 1
        end
        defmodule B do
          use Outside.Kit
          def run do
            A.f(1); 1 |> A.f(2); given()
            A.f()
            A.gone()
          end
        end
    """)) == {("a.ex", 8), ("a.ex", 9)}  # fmt: skip
