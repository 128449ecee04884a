// The scene of a change: what changed on the left, then what it breaks, reaches and is tested by.

import { helping, nodeCard } from "./cards.js";
import { number, sum } from "./format.js";
import { placeInColumns } from "./layout.js";
import { changeRows, data } from "./model.js";
import { eachEdge } from "./relations.js";
import { show, state } from "./state.js";

const ROWS_AT_FIRST = 12;

function rowCard(row) {
  const title = row.node?.name ?? row.name;
  const detail = `${row.label} · ${row.path.split("/").pop()}:${row.line}`;
  const shared = { key: `${row.status} ${row.path}:${row.name}:${row.line}`, row, title, detail, tone: row.status };
  if (!row.node) return { ...shared, kind: "removed" };
  return nodeCard(row.node, { ...shared, open: () => show("neighbourhood", row.node) });
}

/** A symbol has one card, under the gravest of its statuses; only a broken use may repeat one. */
function groupedRows() {
  const seen = new Set();
  const take = (wanted) =>
    changeRows.filter(wanted).filter((row) => {
      const identity = `${row.status === "broken"} ${row.path}:${row.name}`;
      if (seen.has(identity)) return false;
      return seen.add(identity).add(`false ${row.path}:${row.name}`);
    });
  const changed = take(({ status }) => status === "changed");
  const broken = take(({ status }) => status === "broken");
  const tests = take(({ status }) => status === "tests");
  const direct = take(({ status, depth }) => status === "impacted" && depth <= 1);
  const further = take(({ status }) => status === "impacted");
  const culprits = new Set(broken.flatMap(({ causes }) => causes.map((n) => changeRows[n])));
  changed.sort((a, b) => culprits.has(b) - culprits.has(a));
  const near = [broken.length && "Broken", direct.length && "Impacted"].filter(Boolean);
  return [
    { label: "Changed", tone: "changed", rows: changed },
    { label: near.join(" or ").replace(" I", " i"), tone: near[0]?.toLowerCase(), rows: [...broken, ...direct] },
    { label: "Further out", tone: "impacted", rows: further },
    { label: "Tests", tone: "tests", rows: state.tests ? tests : [] },
  ].filter(({ rows }) => rows.length);
}

/** For each row, the rows of earlier groups that it uses. */
function causesOf(groups) {
  const rowsOf = Map.groupBy(groups.flatMap(({ rows }) => rows), ({ node }) => node);
  const rank = new Map(groups.flatMap(({ rows }, n) => rows.map((row) => [row, n])));
  const causes = new Map([...rank.keys()].map((row) => [row, new Set(row.causes.map((n) => changeRows[n]))]));
  eachEdge((source, target) => {
    for (const user of rowsOf.get(source) ?? []) {
      for (const used of rowsOf.get(target) ?? []) {
        if (rank.get(used) < rank.get(user)) causes.get(user).add(used);
      }
    }
  });
  return causes;
}

export function changeScene(_, room) {
  const groups = groupedRows();
  const causes = causesOf(groups);
  const cardOf = new Map();
  const links = [];
  const columns = groups.map(({ label, tone, rows }, column) => {
    const drawnCauses = (row) => [...causes.get(row)].map((cause) => cardOf.get(cause)).filter(Boolean);
    // Rows go beside their causes, so that few links cross.
    const level = (row) => {
      const known = drawnCauses(row);
      return known.length ? sum(known, (card) => card.level) / known.length : 2;
    };
    const isBroken = (row) => row.status === "broken";
    if (column) rows.sort((a, b) => isBroken(b) - isBroken(a) || level(a) - level(b));
    const cards = helping(label, rows, ROWS_AT_FIRST, rowCard);
    cards.forEach((card, n) => {
      if (!card.row) return;
      const known = drawnCauses(card.row);
      const nearest = Math.max(...known.map((cause) => cause.column));
      for (const from of known) {
        links.push({ from, to: card, weight: 1, tone: card.tone, faint: from.column < nearest });
      }
      cardOf.set(card.row, Object.assign(card, { column, level: (n + 0.5) / cards.length }));
    });
    return { heading: `${label} · ${number(rows.length)}`, tone, cards };
  });
  return {
    headings: placeInColumns(columns, links, room),
    cards: columns.flatMap(({ cards }) => cards),
    links,
    toned: true,
    note: data.change.note || "Arrows follow the effect of the change.",
    empty: "No symbol changed.",
  };
}
