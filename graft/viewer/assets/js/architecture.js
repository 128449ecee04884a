// The scene of one level: the parts of a folder, file or class, and the strongest links among them.

import { extentOf } from "./badges.js";
import { helping, nodeCard } from "./cards.js";
import { counted, number } from "./format.js";
import { cardWidth, placeInLayers } from "./layout.js";
import { isSymbol, shortName } from "./model.js";
import { linksAmong } from "./relations.js";
import { shownChildren, sizeOf } from "./state.js";

const PARTS_AT_FIRST = 20;
const LINKS_PER_PART = 1.35;
const DOMINANT_SHARE = 0.6;

const bulk = (node) => sizeOf(node).symbols + sizeOf(node).files;

/** A folder that is most of the repository, or only a shelf of packages, gives way to its parts. */
function partsOf(container) {
  const isTop = container.parent === null;
  const isWrapper = (part, parts) =>
    ["folder", "package"].includes(part.kind) &&
    (parts.length === 1 ||
      (isTop && part.kind === "folder" && part.children.some(({ kind }) => kind === "package")) ||
      (isTop && !hasPackages(parts) && bulk(part) > DOMINANT_SHARE * bulk(container)));
  const hasPackages = (parts) => parts.filter(({ kind }) => kind === "package").length > 2;
  let parts = shownChildren(container);
  for (let wrapper; (wrapper = parts.find((part) => isWrapper(part, parts))); ) {
    parts = parts.flatMap((part) => (part === wrapper ? shownChildren(part) : [part]));
  }
  return parts;
}

/** Each part's heaviest link, then the heaviest of the rest. None closes a cycle, so layers exist. */
function backbone(links, partCount) {
  const chosen = new Set();
  const next = new Map();
  const reaches = (from, goal, seen = new Set()) =>
    from === goal ||
    (!seen.has(from) && seen.add(from) && (next.get(from) ?? []).some((to) => reaches(to, goal, seen)));
  const take = (link) => {
    if (chosen.has(link) || reaches(link.to, link.from)) return;
    chosen.add(link);
    next.set(link.from, [...(next.get(link.from) ?? []), link.to]);
  };
  const met = new Set();
  for (const link of links) {
    if (!met.has(link.from) || !met.has(link.to)) take(link);
    met.add(link.from).add(link.to);
  }
  for (const link of links) if (chosen.size < LINKS_PER_PART * partCount) take(link);
  return chosen;
}

function partCard(part, container) {
  const card = nodeCard(part, { title: shortName(part), detail: extentOf(part), marks: part.marks });
  if (!isSymbol(part) && part.path && part.parent !== container) {
    card.detail += ` in ${part.parent.name}`;
  }
  return Object.assign(card, part.packageName && { title: part.packageName });
}

export function architectureScene(container, room) {
  const parts = partsOf(container);
  const among = linksAmong(parts);
  const interest = (part) =>
    (part.marks ? 1e6 : 0) + Math.sqrt(bulk(part)) + Math.sqrt(among.traffic.get(part));
  parts.sort((a, b) => interest(b) - interest(a));
  const cards = helping("parts", parts, PARTS_AT_FIRST, (part) => partCard(part, container));
  for (const card of cards) card.width = cardWidth(card);
  const cardOf = new Map(cards.map((card) => [card.node, card]));
  const links = among.links
    .map(({ from, to, weight }) => ({ from: cardOf.get(from), to: cardOf.get(to), weight }))
    .filter(({ from, to }) => from && to);
  const drawn = backbone(links, cards.length);
  for (const link of links) link.faint = !drawn.has(link);
  placeInLayers(cards, [...drawn], room);
  const note =
    drawn.size < links.length
      ? `${number(drawn.size)} of ${counted(links.length, "link")} drawn. Select a card for all of its own.`
      : "Double-click a card to open it.";
  const empty = container.parent ? "Nothing is defined in here." : "graft found no source files.";
  return { cards, links, note: cards.length ? note : "", empty };
}
