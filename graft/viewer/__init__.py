"""The page on which people explore the graph, a change and the savings report.

`document` turns a view into data, and `page` joins that with `assets/`. The scripts are ES modules
that it links into one scope, so their top-level names must differ. Format them and the style sheets
with Prettier, 100 columns wide.

Cytoscape.js draws and dagre lays out. Both are in `assets/vendor/` with their licences;
scripts/update-vendored replaces them. The browser tests need the programs of `.ci/setup/`.
"""
