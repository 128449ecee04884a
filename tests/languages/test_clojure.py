from support.graphs import check, graph_of, problems


def test_namespaces_and_locals():
    check("""
        #- src/tea_shop/pot.clj
        (ns tea-shop.pot)
        (defn brew [leaves] leaves)
        (defn pour [cup n] cup)
        (defn join [a] a)
        (defprotocol Hot (heat [this]))
        (defrecord Kettle [size]
          Hot                                      #> implements Hot
          (heat [this] (brew size)))               #> brew, overrides Hot.heat
        #- src/tea_shop/core.clj
        (ns tea-shop.core
          (:require [tea-shop.pot :as pot :refer [pour]]
                    [clojure.string :as str]))
        (defn serve [{:keys [cup]}]
          (-> cup pot/brew (pour 1))               #> brew, pour
          (map pot/brew cup)                       #> references brew
          (str/join cup)                           #> nothing
          (pot/heat (pot/->Kettle 1))              #> Hot.heat, Kettle
          '(pour 1)                                #> nothing
          #_(pour 1)                               #> nothing
          (let [pour inc] (pour 1)))               #> nothing
    """)


def test_docs_and_problems():
    sample = """
        #- a.clj
        (defn- ^String two "Takes two." [a b] a)
        (defn many ([] 1) ([a & more] 2))
        (defn run []
          (-> 1 (two 2)) (many 1 2 3) (cond-> 1 true (two 2))
          (two 1))
    """
    graph = graph_of(sample)
    node = graph.nodes("a.clj")[0]
    assert (graph.name(node), graph.doc(node)) == ("two", "Takes two.")
    assert set(problems(sample)) == {("a.clj", 5)}
