// What is shown. It lives in the address, so that every view has a link and Back works.

import { conceptRoot, data, findNode, isSymbol, root } from "./model.js";

export const VIEWS = [
  ...(data.report ? ["report"] : []),
  ...(data.change ? ["change"] : []),
  "architecture",
  "neighbourhood",
  "outline",
];
const DEFAULTS = {
  view: VIEWS[0],
  at: conceptRoot.children.length ? conceptRoot : root,
  selected: null,
  hidden: [],
  tests: Boolean(data.change) || root.own.files === 0,
  more: 0,
};
export const state = { ...DEFAULTS };
let onChange = () => {};

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  Object.assign(state, {
    view: VIEWS.includes(given.get("view")) ? given.get("view") : DEFAULTS.view,
    at: findNode(given.get("at")) ?? DEFAULTS.at,
    selected: findNode(given.get("selected")) ?? null,
    hidden: given.get("hidden")?.split(",") ?? [],
    tests: given.has("tests") ? given.get("tests") === "true" : DEFAULTS.tests,
    more: Math.max(0, parseInt(given.get("more")) || 0),
  });
}

function address() {
  const spell = (value) => String(value?.id ?? value ?? "").toWellFormed();
  const readable = (text) => encodeURIComponent(text).replace(/%2F|%3A|%2C/g, decodeURIComponent);
  const differing = Object.keys(state).filter((key) => spell(state[key]) !== spell(DEFAULTS[key]));
  return "#" + differing.map((key) => `${key}=${readable(spell(state[key]))}`).join("&");
}

export function watchState(listener) {
  onChange = listener;
  const follow = () => {
    readAddress();
    onChange();
  };
  addEventListener("popstate", follow);
  follow();
}

/** Only a move to another place makes an entry in the history. */
export function update(changes) {
  const moves = ["view", "at"].some((key) => key in changes && changes[key] !== state[key]);
  Object.assign(state, moves ? { more: 0 } : {}, changes);
  history[moves ? "pushState" : "replaceState"](null, "", address());
  onChange();
}

export const isShown = (node) => state.tests || !node.isTest;
export const sizeOf = (node) => (state.tests ? node.all : node.own);
export const shownChildren = (node) => node.children.filter(isShown);

export function show(view, at, selected = null) {
  update({ view, at, selected, tests: state.tests || Boolean((selected ?? at).isTest) });
}

/** Go into a node: to its parts if it has any, else to its neighbours. */
export function openNode(node) {
  show(node.children.length ? "architecture" : "neighbourhood", node);
}

/** Go to a node that was found by name, or followed from a list. */
export function reveal(node) {
  if (state.view === "outline") show("outline", state.at, node);
  else if (isSymbol(node)) show("neighbourhood", node);
  else openNode(node);
}

export function goUp() {
  if (state.at.parent) show("architecture", state.at.parent, state.at);
}

export function switchView(view) {
  const subject = state.selected ?? state.at;
  if (view === state.view) return;
  if (view === "neighbourhood") show(view, subject);
  else if (view === "outline") show(view, root, subject.parent && subject.path ? subject : null);
  else if (view === "architecture" && subject.parent) show(view, subject.parent, subject);
  else show(view, DEFAULTS.at);
}
