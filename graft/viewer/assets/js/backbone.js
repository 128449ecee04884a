// Choosing the few links that show a level's shape, so that it is never a hairball.

const LINKS_PER_PART = 1.3;
const HUB_DISCOUNT = 0.3;

/** Links by weight, discounted for parts that everything uses or that use everything. */
function byAffinity(links) {
  const [outward, inward] = [new Map(), new Map()];
  for (const { from, to, weight } of links) {
    outward.set(from, (outward.get(from) ?? 0) + weight);
    inward.set(to, (inward.get(to) ?? 0) + weight);
  }
  const affinity = ({ from, to, weight }) =>
    weight / (outward.get(from) * inward.get(to)) ** HUB_DISCOUNT;
  return links.toSorted((a, b) => affinity(b) - affinity(a));
}

/**
 * Each part's closest link, then the closest of the rest. A link is passed over if it is the lighter
 * of a pair, closes a cycle, makes too long a chain, or only repeats a chain that is drawn.
 */
export function backbone(links, partCount, longestChain) {
  let chosen = [];
  const reaches = (part, goal, without) =>
    part === goal ||
    chosen.some((link) => link.from === part && link !== without && reaches(link.to, goal));
  const chain = (part, near, far) =>
    1 +
    Math.max(
      0,
      ...chosen.filter((link) => link[near] === part).map((link) => chain(link[far], near, far)),
    );
  const isOutweighed = ({ from, to, weight }) =>
    links.some((other) => other.from === to && other.to === from && other.weight > weight);
  const offer = (link) => {
    const { from, to } = link;
    if (reaches(from, to) || reaches(to, from) || isOutweighed(link)) return;
    if (chain(from, "to", "from") + chain(to, "from", "to") > longestChain) return;
    chosen.push(link);
    chosen = chosen.filter((other) => !reaches(other.from, other.to, other));
  };
  const isMet = (part) => chosen.some(({ from, to }) => from === part || to === part);
  const leadsOn = (part) => chosen.some(({ from }) => from === part);
  const candidates = byAffinity(links);
  for (const link of candidates) if (!leadsOn(link.from) || !isMet(link.to)) offer(link);
  for (const link of candidates) if (chosen.length < LINKS_PER_PART * partCount) offer(link);
  return new Set(chosen);
}
