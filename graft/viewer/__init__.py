"""The page on which people explore the graph, a change and the savings report."""
