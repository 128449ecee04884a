// The small marks that say what a node is, wherever it appears.

import { el, svg } from "./dom.js";
import { counted, number } from "./format.js";
import { isSymbol } from "./model.js";
import { shownChildren, sizeOf } from "./state.js";

const FOLDER_SHAPE =
  "M4 7.5A1.5 1.5 0 0 1 5.5 6H10l2 2.5h6.5A1.5 1.5 0 0 1 20 10v7a1.5 1.5 0 0 1-1.5 1.5h-13A1.5 1.5 0 0 1 4 17z";
const SHAPES = {
  repository: FOLDER_SHAPE,
  folder: FOLDER_SHAPE,
  package: "M12 4l7 4v8l-7 4-7-4V8zM5 8l7 4 7-4M12 12v8",
  concept: "M12 4l2.2 5.8L20 12l-5.8 2.2L12 20l-2.2-5.8L4 12l5.8-2.2z",
  file: "M7 4.5h6.5L18 9v10.5H7zM13 4.5v5h5",
};
const FAMILIES = {
  group: ["repository", "folder", "package", "concept"],
  type: ["class", "interface", "struct", "enum", "trait", "type"],
  callable: ["function", "method", "constructor", "macro", "route"],
};
const LETTERS = new Map([
  ["constructor", "m"],
  ["removed", "×"],
]);
export const STATUSES = ["changed", "broken", "impacted", "tests"];

export function icon(kind) {
  const family = Object.keys(FAMILIES).find((name) => FAMILIES[name].includes(kind)) ?? "plain";
  const shape =
    Object.hasOwn(SHAPES, kind) &&
    svg("svg", { viewBox: "0 0 24 24" }, svg("path", { d: SHAPES[kind] }));
  const letter = family === "type" ? kind[0].toUpperCase() : (LETTERS.get(kind) ?? kind[0]);
  return el(
    `span.icon.${family}`,
    { title: kind, "aria-hidden": true, "data-letter": shape ? "" : letter },
    shape,
  );
}

/** On a blast page, how many rows of each status are at or below a node. */
export function statusMarks({ marks }) {
  const present = STATUSES.filter((status) => marks?.[status]);
  const mark = (status) => el(`span.mark.${status}`, { title: status }, number(marks[status]));
  return present.length > 0 && el("span.marks", present.map(mark));
}

export function extentOf(node) {
  const { files, symbols } = sizeOf(node);
  if (node.kind === "file") return counted(symbols, "symbol");
  if (!isSymbol(node)) return counted(files, "file");
  const members = shownChildren(node).length;
  return members ? counted(members, "member") : counted(node.end - node.start + 1, "line");
}
