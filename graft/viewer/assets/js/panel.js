// The details of the selection: what it is, its source, and its neighbours as lists.

import { icon, STATUSES } from "./badges.js";
import { byId, el, fill } from "./dom.js";
import { counted, number } from "./format.js";
import { changeRows, data, isSymbol, placeOf } from "./model.js";
import { hubsOf, neighboursOf } from "./relations.js";
import { sourceBlock } from "./source.js";
import { reveal, show, sizeOf, state, update } from "./state.js";

const LISTED_AT_FIRST = 8;
const STATUS_TITLES = {
  changed: "Changed",
  broken: "Broken uses",
  impacted: "Impacted",
  tests: "Tests to run",
};

function entry({ kind, name, place, aside, onclick }) {
  const words = el("span.words", el("b", name), place && el("small", place));
  return el("button.entry", { onclick, title: place }, icon(kind), words, el("span.aside", aside));
}

function neighbourEntry({ node, weight }) {
  const place = isSymbol(node) ? placeOf(node) : node.parent.path;
  return entry({
    kind: node.kind,
    name: node.name,
    place,
    aside: number(weight),
    onclick: () => reveal(node),
  });
}

function changeEntry({ node, name, path, line, label, status }) {
  const onclick = () => node && update({ selected: node });
  return entry({
    kind: node?.kind ?? "removed",
    name,
    place: `${path}:${line}`,
    aside: status !== "broken" && label,
    onclick,
  });
}

function listSection(title, tone, items, makeEntry) {
  if (!items.length) return null;
  const list = el(".list");
  const present = (limit) => {
    const rest = items.length - limit;
    const more =
      rest > 0 && el("button.rest", { onclick: () => present(limit * 5) }, `${number(rest)} more`);
    fill(list, items.slice(0, limit).map(makeEntry), more);
  };
  present(LISTED_AT_FIRST);
  return el(`section.${tone}`, el("h3", title, tone && el("span", number(items.length))), list);
}

function figures(pairs) {
  return el(
    ".figures",
    pairs.map(([value, label, tone = ""]) => el(`.${tone}`, el("b", number(value)), label)),
  );
}

async function copyLink({ target }) {
  const copied = await navigator.clipboard?.writeText(location.href).then(
    () => true,
    () => false,
  );
  target.textContent = copied ? "Copied" : "Copy it from the address bar";
}

function actions(node) {
  const action = (label, view) =>
    (state.view !== view || state.at !== node) &&
    el("button", { onclick: () => show(view, node) }, label);
  return el(
    ".actions",
    node.children.length > 0 && action("Open", "architecture"),
    action("Neighbourhood", "neighbourhood"),
    el("button", { onclick: copyLink }, "Copy link"),
  );
}

function introduction(node) {
  const traits = [node.kind, node.file?.language, node.isTest && "test", node.packageName];
  const all = changeRows.filter((row) => row.node === node);
  const rows = all.filter(({ status }) => status !== "impacted" || all.length === 1);
  return el(
    "section.introduction",
    el(".title", icon(node.kind), el("h2", node.name)),
    el("p.place", [node.parent && placeOf(node), ...traits].filter(Boolean).join(" · ")),
    rows.map(({ status, explanation }) => el(`p.verdict.${status}`, explanation)),
    node.summary && el("p.summary", node.summary, el("small", " Model-written.")),
    node.parent && actions(node),
  );
}

function nodeDetails(node) {
  const { users, used } = neighboursOf(node);
  const marked = new Map(used.flatMap(({ lines }) => lines.map((line) => [line, "used"])));
  for (const line of new Map(data.change?.edits).get(node.path) ?? []) marked.set(line, "changed");
  for (const { status, path, line } of changeRows) {
    if (status === "broken" && path === node.path) marked.set(line, "broken");
  }
  const { files, symbols } = sizeOf(node);
  const source = node.file && el("section", el("h3", "Source"), sourceBlock(node, marked));
  const lists = [
    listSection("Used by", "users", users, neighbourEntry),
    listSection("Uses", "used", used, neighbourEntry),
  ];
  const tests = changeRows.filter((row) => row.status === "tests" && row.node?.file === node);
  if (source)
    return [
      introduction(node),
      listSection(STATUS_TITLES.tests, "tests", tests, changeEntry),
      source,
      lists,
    ];
  return [
    introduction(node),
    figures([
      [files, files === 1 ? "file" : "files"],
      [symbols, symbols === 1 ? "symbol" : "symbols"],
    ]),
    !state.tests &&
      node.all.files > files &&
      el("p.aside", `Without ${counted(node.all.files - files, "test file")}.`),
    lists,
    listSection("Most used", "", hubsOf(node, 40), neighbourEntry),
  ];
}

function changeDetails() {
  const rowsOf = (status) => changeRows.filter((row) => row.status === status);
  return [
    el(
      "section.introduction",
      el(".title", el("h2", "This change")),
      el("p.place", data.change.compared),
    ),
    figures(STATUSES.map((status) => [rowsOf(status).length, status, status])),
    ["broken", "changed", "impacted", "tests"].map((status) =>
      listSection(STATUS_TITLES[status], status, rowsOf(status), changeEntry),
    ),
  ];
}

export function renderPanel(subject) {
  const isOverview = state.view === "change" && !state.selected;
  fill(byId("panel"), isOverview ? changeDetails() : nodeDetails(subject));
  byId("panel").scrollTop = 0;
}
