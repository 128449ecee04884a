// The search box: every word must be in a node's name or path.

import { icon } from "./badges.js";
import { byId, el, fill } from "./dom.js";
import { number } from "./format.js";
import { nodes, placeOf, shortName } from "./model.js";
import { useCounts } from "./relations.js";
import { reveal } from "./state.js";

const MATCHES_SHOWN = 12;
let searchable;

function matchesFor(query) {
  searchable ??= nodes
    .filter((node) => node.parent)
    .map((node) => ({
      node,
      id: node.id.toLowerCase(),
      name: node.name.toLowerCase(),
      short: shortName(node).toLowerCase(),
    }));
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const uses = useCounts();
  const closeness = ({ name, short }, word) =>
    name === word || short === word ? 9 : short.startsWith(word) ? 5 : name.includes(word) ? 3 : 0;
  const score = (match) =>
    Math.max(...words.map((word) => closeness(match, word))) +
    (match.node.name === query.trim()) -
    3 * match.node.isTest +
    Math.log10(1 + uses[match.node.number] + match.node.all.files) / 2;
  return searchable
    .filter(({ id }) => words.every((word) => id.includes(word)))
    .map((match) => [score(match), match.node])
    .sort((a, b) => b[0] - a[0])
    .map(([, node]) => node);
}

export function startSearch() {
  const [input, list] = [byId("search"), byId("matches")];
  let [found, active] = [[], 0];

  const pick = (node) => {
    input.value = "";
    input.blur();
    reveal(node);
  };
  const option = (node, n) => {
    // A click would come after the box has lost focus and closed.
    const onmousedown = () => pick(node);
    const attributes = {
      id: `match-${n}`,
      role: "option",
      "aria-selected": n === active,
      onmousedown,
    };
    const words = el("span.words", el("b", node.name), el("small", placeOf(node)));
    return el(".entry", attributes, icon(node.kind), words);
  };
  const present = () => {
    list.hidden = !input.value.trim() || document.activeElement !== input;
    input.setAttribute("aria-expanded", !list.hidden);
    input.setAttribute("aria-activedescendant", `match-${active}`);
    const rest = found.length - MATCHES_SHOWN;
    const remark =
      rest > 0 ? `${number(rest)} more; add a word to narrow them` : !found.length && "No match";
    fill(list, found.slice(0, MATCHES_SHOWN).map(option), remark && el("p.absent", remark));
  };

  input.addEventListener("input", () => {
    [found, active] = [input.value.trim() ? matchesFor(input.value) : [], 0];
    present();
  });
  input.addEventListener("focus", present);
  input.addEventListener("blur", present);
  input.addEventListener("keydown", (event) => {
    const shown = Math.min(found.length, MATCHES_SHOWN);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") input.blur();
    else if (event.key === "Enter" && shown && !list.hidden) pick(found[active]);
    else if (step && shown) {
      event.preventDefault();
      active = (active + step + shown) % shown;
      present();
    }
  });
}
