// Where cards go. A scene is {cards, links, headings, note}; these functions add the coordinates.

export const CARD_HEIGHT = 48;
const CARD_CHROME = 62;
const GRID_GAP = 14;
const ruler = document.createElement("canvas").getContext("2d");

export function cardWidth({ title, detail, marks }, widest = 230) {
  const family = getComputedStyle(document.body).fontFamily;
  const measured = (text, font) => {
    ruler.font = `${font} ${family}`;
    return ruler.measureText(text).width;
  };
  const text = Math.max(measured(title, "600 13px"), measured(detail, "11.5px"));
  return Math.min(widest, Math.max(marks ? 150 : 112, Math.ceil(text) + CARD_CHROME));
}

function layered(cards, links, rankdir, ranker) {
  const graph = new dagre.graphlib.Graph();
  const across = rankdir === "LR";
  graph.setGraph({ rankdir, ranker, nodesep: across ? 16 : 20, edgesep: 10, ranksep: across ? 52 : 46 });
  for (const card of cards) graph.setNode(card.key, { width: card.width, height: CARD_HEIGHT });
  for (const link of links) graph.setEdge(link.from.key, link.to.key, {});
  dagre.layout(graph);
  return graph;
}

/** Rows of cards that have no link, centred below the others. Returns the height that they take. */
function shelve(cards, width, top, centre) {
  const cell = Math.max(...cards.map((card) => card.width));
  const perRow = Math.max(1, Math.floor((width + GRID_GAP) / (cell + GRID_GAP)));
  const columns = Math.ceil(cards.length / Math.ceil(cards.length / perRow));
  cards.forEach((card, n) => {
    card.width = cell;
    card.x = centre + ((n % columns) - (columns - 1) / 2) * (cell + GRID_GAP);
    card.y = top + CARD_HEIGHT / 2 + Math.floor(n / columns) * (CARD_HEIGHT + GRID_GAP);
  });
}

/** Users before what they use, in whichever direction lets the picture be drawn largest. */
export function placeInLayers(cards, links, room) {
  const linked = new Set(links.flatMap((link) => [link.from, link.to]));
  const loose = cards.filter((card) => !linked.has(card));
  const shelfWidth = Math.max(room.width - 120, 500);
  let [width, height] = [0, 0];
  if (linked.size) {
    const shelfHeight = Math.ceil(loose.length / (shelfWidth / 200)) * (CARD_HEIGHT + GRID_GAP);
    const scale = (graph) =>
      Math.min(1, room.width / graph.graph().width, room.height / (graph.graph().height + shelfHeight));
    const best = ["TB", "LR"]
      .flatMap((direction) => ["network-simplex", "longest-path"].map((ranker) => [direction, ranker]))
      .map((choice) => layered([...linked], links, ...choice))
      .reduce((chosen, other) => (scale(other) > scale(chosen) * 1.06 ? other : chosen));
    for (const card of linked) ({ x: card.x, y: card.y } = best.node(card.key));
    for (const link of links) link.points = best.edge(link.from.key, link.to.key).points.slice(1, -1);
    ({ width, height } = best.graph());
  }
  if (loose.length) shelve(loose, Math.max(width, shelfWidth), height + 40, width / 2);
}

/** Columns of {heading, tone, cards} from left to right, with S-shaped links between them. */
export function placeInColumns(columns, links, gap) {
  const step = CARD_HEIGHT + 8;
  const top = (-Math.max(...columns.map(({ cards }) => cards.length)) * step) / 2;
  const headings = [];
  let left = 0;
  for (const { heading, tone, cards, widest = 250 } of columns) {
    const width = Math.max(170, ...cards.map((card) => cardWidth(card, widest)));
    const x = left + width / 2;
    cards.forEach((card, n) => Object.assign(card, { width, x, y: (n - (cards.length - 1) / 2) * step }));
    if (heading) headings.push({ title: heading, tone, width, x, y: top - 20 });
    left += width + gap;
  }
  for (const link of links) {
    const { from, to } = link;
    const way = Math.sign(to.x - from.x);
    const [start, end] = [from.x + (way * from.width) / 2, to.x - (way * to.width) / 2];
    link.sides = way;
    link.points = [
      { x: start + way * gap * 0.42, y: from.y },
      { x: end - way * gap * 0.42, y: to.y },
    ];
  }
  return headings;
}
