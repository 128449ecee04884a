from support.graphs import MemoryView

from graft.resolve.graph import Graph

SOURCE = """function make() {}
it("works", () => {
  const schema = make();
  type schema = typeof schema;
  schema.parse();
});
"""


def test_a_type_named_after_the_variable_that_it_describes():
    graph = Graph(MemoryView({"a.ts": SOURCE}))
    assert "make" in {graph.name(edge.target) for edge in graph.edges("a.ts")}
