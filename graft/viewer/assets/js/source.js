// A node's source. Each file is stored deflated, and unpacked only when it is looked at.

import { byId, el, fill } from "./dom.js";
import { counted } from "./format.js";

const LINES_AT_FIRST = 200;
const LONGEST_LINE = 400;
const HASH_COMMENTS = /^(python|ruby|r|bash|elixir)$/;
const KEYWORDS = `and as async await break case catch class const continue def defer do elif else end
  enum except export extends false False final finally fn for from func function if impl implements
  import in interface is lambda let match mut new nil None not null or package private protected pub
  public raise return self static struct super switch this throw trait true True try type use val var
  void while with yield`;
const TOKEN_CLASSES = ["comment", "string", "keyword"];
let packedSources;

async function textOf(path) {
  packedSources ??= new Map(JSON.parse(byId("sources").textContent));
  if (!packedSources.has(path)) return null;
  const bytes = Uint8Array.from(atob(packedSources.get(path)), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).text();
}

/** Comments, strings and keywords, by rules that are near enough for every language. */
function colouredLines(text, language) {
  const comment = HASH_COMMENTS.test(language) ? /#.*/ : /\/\/.*|\/\*[^]*?(?:\*\/|$)/;
  const string = /"""[^]*?(?:"""|$)|`[^`]*`|"(?:\\.|[^"\\\n])*"|(?<![&<])'(?:\\.|[^'\\\n])*'/;
  const keyword = `(?<![.\\w])(?:${KEYWORDS.split(/\s+/).join("|")})\\b`;
  const lines = [[]];
  text
    .split(new RegExp(`(${comment.source})|(${string.source})|(${keyword})`))
    .forEach((piece, n) => {
      const name = TOKEN_CLASSES[(n % 4) - 1];
      piece?.split("\n").forEach((part, breaks) => {
        if (breaks) lines.push([]);
        lines.at(-1).push(name ? el(`span.${name}`, part) : part);
      });
    });
  return lines;
}

/** `marked` maps a line's number to a tone. */
export function sourceBlock(node, marked) {
  const block = el(".source", { tabindex: 0 });
  const present = (all, limit) => {
    const first = node.start ?? 1;
    const lines = all.slice(first - 1, node.end);
    const shown = lines.slice(0, limit);
    const indent = Math.min(
      ...shown.filter((line) => line.trim()).map((line) => line.search(/\S/)),
    );
    const clipped = (line) =>
      line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line;
    const text = shown.map((line) => clipped(line.slice(indent))).join("\n");
    const row = (pieces, n) =>
      el(`.line.${marked.get(first + n) ?? ""}`, { "data-line": first + n }, pieces);
    const onclick = () => present(all, limit * 5);
    fill(
      block,
      el("pre", colouredLines(text, node.file.language).map(row)),
      lines.length > limit &&
        el("button.rest", { onclick }, `${counted(lines.length - limit, "line")} more`),
    );
  };
  textOf(node.path).then((text) => {
    if (text === null)
      fill(block, el("p.absent", "This file's source was left out to keep the page small."));
    else present(text.trimEnd().split("\n"), LINES_AT_FIRST);
  });
  return block;
}
