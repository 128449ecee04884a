from support.graphs import check, outline


def test_modules_opens_and_shadowing():
    check("""
        #- lib/dune
        (library (public_name kit) (name kit))
        #- lib/text.ml
        let trim s = s
        let trim s = trim s                        #> trim@1
        let rec even n = odd n                     #> odd
        and odd n = even n
        module Case = struct let up s = s end
        #- lib/text.mli
        val trim : string -> string
        #- lib/list.ml
        let map f = f
        #- bin/dune
        (executable (name main))
        #- bin/main.ml
        open Kit
        module T = Text
        let run odd s =
          T.trim s;                                #> lib/text.ml:trim@2
          s |> Kit.Text.Case.up;                   #> Case.up
          Stdlib.List.map Text.even;               #> references even
          Text.(even 1);                           #> even
          let open Text in
          let even, _ = s in even 1;               #> nothing
          odd 1                                    #> nothing
    """)


def test_functors_and_classes():
    check("""
        #- a.ml
        module type S = sig val size : int -> int end
        module Make (X : S) = struct
          let twice n = X.size n                   #> S.size
        end
        module M = Make (struct let size n = n end)
        let go () = M.twice 1                      #> Make.twice
        class c = object (self)
          method a = self#b                        #> c.b
          method b = 1
        end
    """)


def test_symbols():
    assert outline("""
        #- a.ml
        type t = A and u = B
        let limit = 3
        let f x = let y = 1 in let g z = z in g y
        let%test "it works" = true
    """) == [
        "type t", "type u", "variable limit", "function f", "function f.g", "function it works",
    ]  # fmt: skip


def test_a_functor_without_a_parameter():
    check("""
        #- a.ml
        let base () = 1
        module Make () = struct let run () = base () end  #> base
    """)
