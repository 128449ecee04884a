// Where cards go, and the curves of links. Every picture reads from left to right.

export const CARD_HEIGHT = 48;
const CARD_CHROME = 60;
const GRID_GAP = 14;
const [NARROWEST_GAP, WIDEST_GAP] = [48, 130];
const MOST_STRETCH = 1.25;
const NARROWEST_SHELF = 500;
const BEND = 0.42;
const ruler = document.createElement("canvas").getContext("2d");

function cardWidth({ title, detail }) {
  const family = getComputedStyle(document.body).fontFamily;
  const measured = (text, font) => {
    ruler.font = `${font} ${family}`;
    return ruler.measureText(text).width;
  };
  return Math.ceil(Math.max(measured(title, "600 13px"), measured(detail, "11.5px"))) + CARD_CHROME;
}

const sharedWidth = (cards, widest) => Math.min(widest, Math.max(128, ...cards.map(cardWidth)));

/** Leave and enter by a side, with an S in each gap. `lanes` are places between other cards. */
function route(link, gap, lanes = []) {
  const { from, to } = link;
  const way = Math.sign(Math.round(to.x - from.x));
  if (!way) {
    const side = Math.sign(to.y - from.y);
    const x =
      from.x + side * (from.width / 2 + Math.min(gap * 0.7, 18 + Math.abs(to.y - from.y) / 8));
    return Object.assign(link, {
      sides: [side, side],
      points: [
        { x, y: from.y },
        { x, y: to.y },
      ],
    });
  }
  const stops = [from, ...lanes, to];
  const points = stops.slice(1).flatMap((next, n) => {
    const [start, end] = [stops[n].x + (way * stops[n].width) / 2, next.x - (way * next.width) / 2];
    const bend = (end - start) * BEND;
    const corners = [
      [start, stops[n].y],
      [start + bend, stops[n].y],
      [end - bend, next.y],
      [end, next.y],
    ];
    return corners.map(([x, y]) => ({ x, y }));
  });
  return Object.assign(link, { sides: [way, -way], points: points.slice(1, -1) });
}

/** For a link that was given no lane: in each column that it passes, the nearest gap between cards. */
function freeLanes({ from, to }, columns) {
  const clearance = CARD_HEIGHT / 2 + 4;
  const passed = columns.filter(({ x }) => (x - from.x) * (to.x - x) > 1);
  return (from.x < to.x ? passed : passed.reverse()).map((column) => {
    const direct = from.y + ((to.y - from.y) * (column.x - from.x)) / (to.x - from.x);
    const [y] = [
      direct,
      ...column.members.flatMap((card) => [card.y - clearance - 4, card.y + clearance + 4]),
    ]
      .filter((height) => column.members.every((card) => Math.abs(card.y - height) >= clearance))
      .sort((a, b) => Math.abs(a - direct) - Math.abs(b - direct));
    return { ...column, y };
  });
}

/** Rows of cards that have no link, centred below the others. */
function shelve(cards, width, top, centre) {
  const cell = sharedWidth(cards, 240);
  const perRow = Math.max(1, Math.floor((width + GRID_GAP) / (cell + GRID_GAP)));
  const columns = Math.ceil(cards.length / Math.ceil(cards.length / perRow));
  cards.forEach((card, n) => {
    card.width = cell;
    card.x = centre + ((n % columns) - (columns - 1) / 2) * (cell + GRID_GAP);
    card.y = top + CARD_HEIGHT / 2 + Math.floor(n / columns) * (CARD_HEIGHT + GRID_GAP);
  });
}

/** Dagre chooses each card's column and height. The columns are then spread to fill the room. */
export function placeInLayers(cards, links, room) {
  const drawn = links.filter(({ faint }) => !faint);
  const linked = [...new Set(drawn.flatMap(({ from, to }) => [from, to]))];
  const graph = new dagre.graphlib.Graph().setGraph({ rankdir: "LR", nodesep: 16, edgesep: 8 });
  linked.forEach((_, n) => graph.setNode(n, { width: 100, height: CARD_HEIGHT }));
  const ends = ({ from, to }) => [linked.indexOf(from), linked.indexOf(to)];
  for (const link of drawn) graph.setEdge(...ends(link), {});
  if (linked.length) dagre.layout(graph);
  const stretch = Math.max(1, Math.min(MOST_STRETCH, (room.height - 120) / graph.graph().height));
  linked.forEach((card, n) =>
    Object.assign(card, { rank: graph.node(n).x, y: graph.node(n).y * stretch }),
  );

  const columns = [...Map.groupBy(linked, ({ rank }) => rank)]
    .sort(([a], [b]) => a - b)
    .map(([rank, members]) => ({ rank, members, width: sharedWidth(members, 220) }));
  const spare = columns.reduce((left, { width }) => left - width, room.width);
  const gap = Math.min(WIDEST_GAP, Math.max(NARROWEST_GAP, spare / (columns.length - 1)));
  let right = -gap;
  for (const column of columns) {
    column.x = right + gap + column.width / 2;
    right += gap + column.width;
    for (const card of column.members) Object.assign(card, { x: column.x, width: column.width });
  }

  const loose = cards.filter((card) => !linked.includes(card));
  const bottom = Math.max(0, ...linked.map(({ y }) => y + CARD_HEIGHT / 2));
  if (loose.length)
    shelve(loose, Math.max(right, room.width, NARROWEST_SHELF), bottom + 36, right / 2);
  for (const link of links) {
    const passed = link.faint ? [] : graph.edge(...ends(link)).points;
    const laneAt = ({ x, y }) =>
      columns.filter(({ rank }) => rank === x).map((column) => ({ ...column, y: y * stretch }));
    route(link, gap, link.faint ? freeLanes(link, columns) : passed.flatMap(laneAt));
  }
}

/** Columns of {heading, tone, cards}, each centred on the same line. Returns the headings. */
export function placeInColumns(columns, links, room) {
  const step = CARD_HEIGHT + 8;
  const widest = Math.max(
    190,
    Math.min(300, (room.width + NARROWEST_GAP) / columns.length - NARROWEST_GAP),
  );
  const widths = columns.map(({ cards }) => sharedWidth(cards, widest));
  const spare = widths.reduce((left, width) => left - width, room.width);
  const gap = Math.min(WIDEST_GAP, Math.max(NARROWEST_GAP, spare / (columns.length - 1)));
  let left = 0;
  const headings = columns.map(({ heading, tone, cards }, column) => {
    const [width, x] = [widths[column], left + widths[column] / 2];
    cards.forEach((card, n) =>
      Object.assign(card, { width, x, y: (n - (cards.length - 1) / 2) * step }),
    );
    left += width + gap;
    return { title: heading, tone, width, x, y: cards.length ? cards[0].y - 42 : 0 };
  });
  const placed = headings.map(({ x, width }, n) => ({ x, width, members: columns[n].cards }));
  for (const link of links) route(link, gap, freeLanes(link, placed));
  return headings.filter(({ title }) => title);
}
