// The cards that scenes are made of.

import { extentOf } from "./badges.js";
import { number } from "./format.js";
import { isSymbol } from "./model.js";
import { openNode, state, update } from "./state.js";

export function nodeCard(node, details = {}) {
  const detail = isSymbol(node) ? `${node.file.name}:${node.line}` : extentOf(node);
  const open = () => openNode(node);
  return { key: node.id, node, kind: node.kind, title: node.name, detail, open, ...details };
}

/** Stands for what a scene leaves out. Choosing it shows another helping. */
function moreCard(key, hidden) {
  const open = () => update({ more: state.more + 1 });
  return { key: `/more/${key}`, title: `${number(hidden)} more…`, detail: "", tone: "more", open };
}

/** The first cards of a list, and a card for the rest if there are any. */
export function helping(key, items, size, makeCard) {
  const limit = size * (state.more + 1);
  if (items.length <= limit) return items.map(makeCard);
  return [...items.slice(0, limit - 1).map(makeCard), moreCard(key, items.length - limit + 1)];
}
