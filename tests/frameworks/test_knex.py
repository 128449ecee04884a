"""Knex's migrations declare tables and columns, and its queries use them."""

from support.applications import broken, review
from support.graphs import check, outline, split

from graft.extract.facts import extract
from graft.share import wire

FARM = """
    #- migrations/001_start.js
    exports.up = (knex) => knex.schema
      .createTable("coops", (table) => {
        table.increments();
        table.string("name");
      })
      .createTable("hens", (table) => {
        table.string("title").notNullable();
        table.integer("coop_id").references("id").inTable("coops");
        table.float("weight");
        table.timestamps(true, true);
      });
    exports.down = (knex) => knex.schema.dropTable("hens");
    #- migrations/002_names.js
    exports.up = (knex) => knex.schema.alterTable("hens", (table) => {
      table.renameColumn("title", "name");
      table.integer("weight").alter();
    });
    #- hens.js
    const knex = require("./knex");
    async function heavy(words) {
      const query = knex("hens as h")  #> references hens
        .join("coops", "coops.id", "h.coop_id")  #> references coops, references coops.id, references hens.coop_id
        .where("weight", ">", 3)  #> references hens.weight
        .select("h.name as bird", "total");  #> references hens.name
      query.orderBy("hens.created_at");  #> references hens.created_at
      await knex.insert({ name: "a" }).into("coops");  #> references coops, references coops.name
      return [words.join("hens"), Array.from("hens"), words.where("weight")];
    }
    """  # noqa: E501


def test_migrations_declare_what_is_left_after_them():
    assert [row.split()[1] for row in outline(FARM) if row.startswith(("table", "column"))] == [
        *("coops", "coops.id", "coops.name"),
        *("hens", "hens.coop_id", "hens.weight", "hens.created_at", "hens.updated_at", "hens.name"),
    ]


def test_queries_use_tables_and_columns():
    check(FARM)


def test_dropping_a_column_breaks_its_queries(folder):
    edit = ('table.integer("weight").alter()', 'table.dropColumn("weight")')
    assert broken(folder, FARM, "migrations/002_names.js", *edit) == ["hens.js:5"]


def test_a_helper_that_is_given_the_table_may_add_any_column(folder):
    edit = ('table.float("weight")', "addWeight(table)")
    report = review(folder, FARM, "migrations/001_start.js", *edit)
    assert report["broken"] == []
    assert ("hens.js", 5) in {(row["path"], row["line"]) for row in report["siblings"]}


def test_the_facts_of_implied_columns_can_be_shared():
    source = split(FARM)[0]["migrations/001_start.js"].encode()
    key, facts = ("0" * 40, "javascript"), extract("javascript", source)
    assert wire.decode(key, wire.encode(key, facts), source) == facts
