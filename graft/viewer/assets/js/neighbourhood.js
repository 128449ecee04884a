// The scene of one node: what uses it on the left, what it uses on the right.

import { helping, nodeCard } from "./cards.js";
import { number } from "./format.js";
import { placeInColumns } from "./layout.js";
import { isSymbol } from "./model.js";
import { neighboursOf } from "./relations.js";
import { show } from "./state.js";

const NEIGHBOURS_AT_FIRST = 12;

function neighbourCard({ node, weight, kinds }, tone) {
  const card = nodeCard(node, { key: `${tone} ${node.id}`, tone, weight });
  const place = isSymbol(node) ? card.detail : node.parent.path;
  card.detail = [
    isSymbol(node) || kinds.size === 1 ? [...kinds].join(", ") : `${number(weight)} uses`,
    place,
  ]
    .filter(Boolean)
    .join(" · ");
  card.open = () => show("neighbourhood", node);
  return card;
}

export function neighbourhoodScene(subject, room) {
  const { users, used } = neighboursOf(subject);
  const centre = nodeCard(subject, { tone: "centre" });
  const column = (label, tone, neighbours) => ({
    heading: `${label} · ${neighbours.length ? number(neighbours.length) : "none found"}`,
    tone,
    cards: helping(tone, neighbours, NEIGHBOURS_AT_FIRST, (one) => neighbourCard(one, tone)),
  });
  const columns = [
    column("Used by", "users", users),
    { cards: [centre] },
    column("Uses", "used", used),
  ];
  const real = ({ cards }) => cards.filter((card) => card.node);
  const links = [
    ...real(columns[0]).map((from) => ({ from, to: centre, weight: from.weight, tone: "users" })),
    ...real(columns[2]).map((to) => ({ from: centre, to, weight: to.weight, tone: "used" })),
  ];
  return {
    headings: placeInColumns(columns, links, room),
    cards: columns.flatMap(({ cards }) => cards),
    links,
    steady: true,
    note: "Double-click a neighbour to centre on it.",
  };
}
