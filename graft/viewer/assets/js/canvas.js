// Draws a scene. Cytoscape draws the links and handles panning, zooming and dragging. The cards are
// buttons laid over its nodes, so that they have real text, focus and styles.

import { icon, statusMarks } from "./badges.js";
import { el, fill } from "./dom.js";
import { number } from "./format.js";
import { CARD_HEIGHT } from "./layout.js";
import { placeOf } from "./model.js";

const FIT_PADDING = 28;
const LARGEST_FIT = 1.15;
const SMALLEST_FIT = 0.6;
const TONES = ["users", "used", "broken", "impacted", "tests"];

/** Cytoscape places control points along and across the line between two centres. */
function curveOf({ from, to, points, sides }) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const length = Math.hypot(dx, dy);
  const offsets = points.map(({ x, y }) => [x - from.x, y - from.y]);
  return {
    "curve-style": "unbundled-bezier",
    "edge-distances": "node-position",
    "control-point-weights": offsets.map(([x, y]) => (x * dx + y * dy) / length ** 2),
    "control-point-distances": offsets.map(([x, y]) => (y * dx - x * dy) / length),
    "source-endpoint": `${(sides[0] * from.width) / 2}px 0px`,
    "target-endpoint": `${(sides[1] * to.width) / 2}px 0px`,
  };
}

function cardElement(card) {
  const place = card.node ? placeOf(card.node) : card.detail;
  return el(
    `button.card.${card.tone ?? ""}`,
    { title: `${card.title}\n${place}`, "data-id": card.node?.id },
    card.kind && icon(card.kind),
    el("span.words", el("b", card.title), el("small", card.detail)),
    statusMarks(card),
    el("span.marks.weights"),
  );
}

export class Canvas {
  /** `choose` gets the card that was clicked, or undefined for the background. */
  constructor(container, choose, interactive = true) {
    Object.assign(this, { container, choose, scene: { cards: [], links: [] } });
    this.cy = cytoscape({
      container,
      minZoom: 0.15,
      maxZoom: 2.5,
      boxSelectionEnabled: false,
      autounselectify: true,
      userZoomingEnabled: interactive,
      userPanningEnabled: interactive,
      autoungrabify: !interactive,
    });
    this.layer = el(".cards");
    this.message = el("p.empty");
    container.append(this.layer, this.message);
    this.restyle();
    addEventListener("themechange", () => this.restyle());
    this.listen();
    new ResizeObserver(() => this.fit()).observe(container);
  }

  get room() {
    const { clientWidth, clientHeight } = this.container;
    return { width: clientWidth - 2 * FIT_PADDING, height: clientHeight - 2 * FIT_PADDING };
  }

  listen() {
    const { cy } = this;
    const cardOf = (event) => event.target.scratch?.("card");
    cy.on("viewport", () => {
      this.layer.style.transform = `translate(${cy.pan().x}px, ${cy.pan().y}px) scale(${cy.zoom()})`;
    });
    cy.on("drag", "node", (event) =>
      this.position(Object.assign(cardOf(event), event.target.position())),
    );
    // Cytoscape remembers where it is on the page, which a section that unfolds above it changes.
    this.container.addEventListener("pointerdown", () => cy.resize(), true);
    cy.on("tap", (event) => event.target === cy && this.choose());
    cy.on("tap", "node", (event) => this.choose(cardOf(event)));
    cy.on("dbltap", "node", (event) => cardOf(event).node && cardOf(event).open());
    // Focusing a card that is out of sight must pan the picture, not scroll its box.
    this.container.addEventListener("scroll", () => this.container.scrollTo(0, 0));
  }

  restyle() {
    const theme = getComputedStyle(this.container);
    const colour = (name) => theme.getPropertyValue(`--${name}`).trim();
    const painted = (name) => ({ "line-color": colour(name), "target-arrow-color": colour(name) });
    const styles = {
      core: { "active-bg-opacity": 0 },
      node: {
        shape: "round-rectangle",
        width: "data(width)",
        height: CARD_HEIGHT,
        "background-opacity": 0,
        "overlay-opacity": 0,
      },
      edge: {
        ...painted("link"),
        width: "data(width)",
        "target-arrow-shape": "triangle",
        "arrow-scale": 0.8,
        events: "no",
      },
      ...Object.fromEntries(TONES.map((tone) => [`edge.${tone}`, painted(tone)])),
      "edge.faint": { display: "none" },
      "edge.dim": { opacity: 0.16 },
      "edge.lit": { display: "element", "z-index": 2 },
    };
    this.cy.style(Object.entries(styles).map(([selector, style]) => ({ selector, style })));
  }

  position(card) {
    const [left, top] = [card.x - card.width / 2, card.y - CARD_HEIGHT / 2];
    Object.assign(card.element.style, {
      left: `${left}px`,
      top: `${top}px`,
      width: `${card.width}px`,
    });
  }

  draw(scene) {
    const { cy } = this;
    const { cards, links, headings = [] } = (this.scene = scene);
    const heaviest = Math.max(8, ...links.map(({ weight }) => weight));
    cy.elements().remove();
    cards.forEach((card, n) => {
      card.shape = cy.add({
        data: { id: `c${n}`, width: card.width },
        position: { x: card.x, y: card.y },
      });
      card.shape.scratch("card", card);
      card.element = cardElement(card);
      card.element.addEventListener("pointerenter", () => this.highlight(card));
      card.element.addEventListener("pointerleave", () => this.highlight(this.selected));
      // The pointer's clicks come through Cytoscape, which tells them from drags.
      card.element.addEventListener("click", (event) => event.detail === 0 && this.choose(card));
    });
    for (const link of links) {
      const [source, target] = [link.from.shape.id(), link.to.shape.id()];
      const width = 1.1 + 2.1 * Math.sqrt((link.weight - 1) / heaviest);
      link.shape = cy.add({ data: { source, target, width } }).style(curveOf(link));
    }
    for (const heading of headings) heading.element = el(`.heading.${heading.tone}`, heading.title);
    for (const item of [...cards, ...headings]) this.position(item);
    fill(
      this.layer,
      [...headings, ...cards].map(({ element }) => element),
    );
    fill(this.message, !cards.length && scene.empty);
    this.select(null);
    this.fit();
  }

  select(node) {
    const { cards } = this.scene;
    if (this.selected?.node !== node || !cards.includes(this.selected)) {
      this.selected = cards.find((card) => node && card.node === node);
    }
    for (const card of cards) card.element.setAttribute("aria-pressed", card === this.selected);
    this.highlight(this.selected);
  }

  /** Show all of a card's links, in one colour for each direction, and dim the rest. */
  highlight(card) {
    const { cards, links, steady, toned } = this.scene;
    const focus = steady || !card?.node ? null : card;
    const near = new Map([[focus, { users: 0, used: 0 }]]);
    const sideOf = ({ from, to }) =>
      from === focus ? [to, "used"] : to === focus ? [from, "users"] : [];
    for (const link of links) {
      const [other, side] = sideOf(link);
      if (other) near.set(other, { users: 0, used: 0, ...near.get(other), [side]: link.weight });
    }
    this.cy.batch(() => {
      for (const link of links) {
        const [other, side] = sideOf(link);
        // Links both ways would lie on one another, so the heavier stands for both.
        const heavier = other && (near.get(other).users > near.get(other).used ? "users" : "used");
        const unlit = [link.tone, (link.faint || other) && "faint", focus && "dim"].filter(Boolean);
        link.shape.classes(other && side === heavier ? ["lit", toned ? link.tone : side] : unlit);
      }
    });
    for (const other of cards) {
      const weights = toned
        ? []
        : Object.entries(near.get(other) ?? {}).filter(([, weight]) => weight);
      other.element.classList.toggle("dim", Boolean(focus) && !near.has(other));
      fill(
        other.element.lastChild,
        weights.map(([side, weight]) => el(`span.mark.${side}`, number(weight))),
      );
    }
  }

  /** A picture too large to read whole is shown in part, at a size that can be read. */
  fit(smallest = SMALLEST_FIT) {
    const { cy, room } = this;
    const items = [...this.scene.cards, ...(this.scene.headings ?? [])];
    cy.resize();
    if (!items.length || room.width <= 0) return;
    const bends = this.scene.links.filter(({ faint }) => !faint).flatMap(({ points }) => points);
    const xs = [
      ...items.flatMap(({ x, width }) => [x - width / 2, x + width / 2]),
      ...bends.map(({ x }) => x),
    ];
    const ys = [
      ...items.flatMap(({ y }) => [y - CARD_HEIGHT / 2, y + CARD_HEIGHT / 2]),
      ...bends.map(({ y }) => y),
    ];
    const [left, right, top, bottom] = [
      Math.min(...xs),
      Math.max(...xs),
      Math.min(...ys),
      Math.max(...ys),
    ];
    const whole = Math.min(LARGEST_FIT, room.width / (right - left), room.height / (bottom - top));
    const zoom = Math.max(whole, cy.userPanningEnabled() ? smallest : 0, cy.minZoom());
    const pan = {
      x: (cy.width() - zoom * (left + right)) / 2,
      y: (cy.height() - zoom * (top + bottom)) / 2,
    };
    if (!this.scene.headings) pan.y = Math.max(pan.y, FIT_PADDING - zoom * top);
    cy.viewport({ zoom, pan });
  }

  zoom(way) {
    const { cy } = this;
    if (way === "fit") return this.fit(0);
    const renderedPosition = { x: cy.width() / 2, y: cy.height() / 2 };
    cy.zoom({ level: cy.zoom() * (way === "in" ? 1.25 : 0.8), renderedPosition });
  }

  /** Choose the nearest card in a direction, as the arrow keys do. */
  step(dx, dy) {
    const cards = this.scene.cards.filter(({ node }) => node);
    const from = this.selected ?? cards.find(({ tone }) => tone === "centre");
    const cost = ({ x, y }) => {
      if (!from) return 0;
      const [ahead, aside] = [
        (x - from.x) * dx + (y - from.y) * dy,
        (x - from.x) * dy + (y - from.y) * dx,
      ];
      return ahead > 1 ? ahead + 2 * Math.abs(aside) : Infinity;
    };
    const [next] = cards.filter((card) => cost(card) < Infinity).sort((a, b) => cost(a) - cost(b));
    if (!next) return;
    this.choose(next);
    next.element.focus({ preventScroll: true });
    const { x, y } = next.shape.renderedPosition();
    if (x < 0 || y < 0 || x > this.cy.width() || y > this.cy.height()) this.cy.center(next.shape);
  }
}
