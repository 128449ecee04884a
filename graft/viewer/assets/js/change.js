// The scene of a change: what changed on the left, then what it breaks, reaches and is tested by.

import { helping, nodeCard } from "./cards.js";
import { counted, number, sum } from "./format.js";
import { placeInColumns } from "./layout.js";
import { changeRows, data, isSymbol, shortName } from "./model.js";
import { eachEdge } from "./relations.js";
import { show, state } from "./state.js";

const ROWS_AT_FIRST = 12;
const CROWDED_COLUMN = 6;

/** Rows that share a card: a symbol's under its gravest status, and a file's tests if there are many. */
function bundledColumns() {
  const columns = ["Changed", "Direct users", "Further out", "Tests"].map((label) => ({
    label,
    bundles: [],
  }));
  const rowsOf = (status) => changeRows.filter((row) => row.status === status);
  const byFile = rowsOf("tests").length > ROWS_AT_FIRST;
  const [bundles, bundleOf] = [new Map(), new Map()];
  for (const row of ["changed", "broken", "tests", "impacted"].flatMap(rowsOf)) {
    const { status, path, name, depth } = row;
    if (status === "tests" && !state.tests) continue;
    const isGathered = byFile && status === "tests" && row.node;
    const key = JSON.stringify(isGathered ? [status, path] : [status === "changed", path, name]);
    if (!bundles.has(key)) {
      const column = { changed: 0, broken: 1, impacted: depth > 1 ? 2 : 1, tests: 3 }[status];
      const node = isGathered ? row.node.file : row.node;
      bundles.set(key, { key, status, column, node, isGathered, rows: [], causes: new Set() });
      columns[column].bundles.push(bundles.get(key));
    }
    bundles.get(key).rows.push(row);
    bundleOf.set(row, bundles.get(key));
  }
  connect(bundleOf);
  return columns.filter((column) => column.bundles.length);
}

/** A broken use has the cause that blast names; any other row, whatever it uses further left. */
function connect(bundleOf) {
  const link = (bundle, cause) => cause?.column < bundle.column && bundle.causes.add(cause);
  for (const [row, bundle] of bundleOf) {
    if (row.status === bundle.status)
      for (const n of row.causes) link(bundle, bundleOf.get(changeRows[n]));
  }
  const rowsAt = Map.groupBy(bundleOf.keys(), ({ node }) => node);
  eachEdge((source, target) => {
    const users = (rowsAt.get(source) ?? []).map((row) => bundleOf.get(row));
    for (const user of users.filter(({ status }) => status !== "broken")) {
      for (const used of rowsAt.get(target) ?? []) link(user, bundleOf.get(used));
    }
  });
}

function bundleCard({ key, status, node, isGathered, rows }) {
  const [{ name, path, label }] = rows;
  const owner = node && isSymbol(node) ? node.parent.name : path.split("/").at(node ? -2 : -1);
  const words = isGathered
    ? [counted(rows.length, "test")]
    : [["changed", "broken"].includes(status) && label, owner];
  const shared = {
    key,
    title: node ? shortName(node) : name,
    detail: words.filter(Boolean).join(" · "),
    tone: status,
  };
  return node
    ? nodeCard(node, { ...shared, open: () => show("neighbourhood", node) })
    : { ...shared, kind: "removed" };
}

/** Broken uses and their causes come first; then cards go beside their causes, so few links cross. */
function sortBundles(bundles, culprits) {
  const isGrave = (bundle) => bundle.status === "broken" || culprits.has(bundle);
  const level = ({ causes }) =>
    causes.size ? sum([...causes], (cause) => cause.level) / causes.size : 1;
  bundles.sort((a, b) => isGrave(b) - isGrave(a) || level(a) - level(b));
}

/** Links from the nearest column are drawn, unless they must squeeze through a crowded one. */
function linksTo(bundle, columnsBefore) {
  const distance = (cause) => Math.abs(cause.level - bundle.level);
  const causes = [...new Map([...bundle.causes].map((cause) => [cause.card, cause])).values()];
  causes.sort((a, b) => b.position - a.position || distance(a) - distance(b));
  return causes.map(({ card, position }, n) => {
    const passesCrowd = columnsBefore
      .slice(position + 1)
      .some(({ cards }) => cards.length > CROWDED_COLUMN);
    const faint = position < causes[0].position || passesCrowd || (bundle.isGathered && n > 0);
    return { from: card, to: bundle.card, weight: 1, tone: bundle.status, faint };
  });
}

const symbolsIn = ({ isGathered, rows }) => (isGathered ? rows.length : 1);

export function changeScene(_, room) {
  const bundled = bundledColumns();
  const broken = bundled
    .flatMap(({ bundles }) => bundles)
    .filter(({ status }) => status === "broken");
  const culprits = new Set(broken.flatMap(({ causes }) => [...causes]));
  const links = [];
  const columns = [];
  for (const { label, bundles } of bundled) {
    sortBundles(bundles, culprits);
    const cards = helping(label, bundles, ROWS_AT_FIRST, bundleCard);
    bundles.forEach((bundle, n) => {
      const row = Math.min(n, cards.length - 1);
      Object.assign(bundle, {
        card: cards[row],
        position: columns.length,
        level: (row + 0.5) / cards.length,
      });
      if (bundle.card.tone !== "more") links.push(...linksTo(bundle, columns));
    });
    columns.push({
      heading: `${label} · ${number(sum(bundles, symbolsIn))}`,
      tone: bundles[0].status,
      cards,
    });
  }
  const hint = links.some(({ faint }) => faint) ? " Select a card for all of its own." : "";
  return {
    headings: placeInColumns(columns, links, room),
    cards: columns.flatMap(({ cards }) => cards),
    links,
    toned: true,
    note: data.change.note || `Arrows follow the effect of the change.${hint}`,
    empty: "No symbol changed.",
  };
}
