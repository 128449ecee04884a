// The document that graft/viewer/document.py wrote, as a tree of folders, files and symbols.

import { byId } from "./dom.js";

export const data = JSON.parse(byId("data").textContent);

/** Files and symbols come first, in the order by which edges number them. */
export const nodes = [];
const nodesById = new Map();

function addNode(id, kind, name, parent, details = {}) {
  // Overloads share a name.
  let unique = id;
  for (let n = 2; nodesById.has(unique); n++) unique = `${id}#${n}`;
  const node = { id: unique, number: nodes.length, kind, name, parent, children: [], ...details };
  nodesById.set(unique, node);
  nodes.push(node);
  parent?.children.push(node);
  return node;
}

function addFile({ path, role, language, symbols }) {
  const file = addNode(path, "file", path.split("/").pop(), null, { path, role, language });
  Object.assign(file, { file, isTest: role === "test" });
  for (const [name, kind, line, start, end, owner, isTest] of symbols) {
    const parent = nodes[file.number + 1 + owner];
    const details = { path, file, line, start, end, isTest: parent.isTest || Boolean(isTest) };
    addNode(`${path}:${name}`, kind, name, parent, details);
  }
  return file;
}

const files = data.files.map(addFile);
export const root = addNode("/", "repository", data.title, null, { path: "" });

function folderAround(path) {
  const folder = path.slice(0, Math.max(0, path.lastIndexOf("/")));
  if (!folder) return root;
  const packageName = Object.hasOwn(data.packages, folder) ? data.packages[folder] : "";
  const kind = packageName ? "package" : "folder";
  const name = folder.split("/").pop();
  return (
    nodesById.get(`${folder}/`) ??
    addNode(`${folder}/`, kind, name, folderAround(folder), { path: folder, packageName })
  );
}

for (const file of files) {
  file.parent = folderAround(file.path);
  file.parent.children.push(file);
}

/** A second root, whose groups hold the same files. A file's parent stays its folder. */
export const conceptRoot = addNode("/concepts", "repository", data.title, null, { path: "" });
for (const { name, summary, paths } of data.concepts) {
  const children = paths.map((path) => nodesById.get(path));
  addNode(`/concepts/${name}`, "concept", name, conceptRoot, { summary, children });
}
for (const [position, summary] of data.summaries) nodes[position].summary = summary;

/** Totals with tests and without them. */
function measure(node) {
  if (node.all) return;
  node.all = { files: Number(node.kind === "file"), symbols: Number(isSymbol(node)) };
  node.own = node.isTest ? { files: 0, symbols: 0 } : { ...node.all };
  for (const child of node.children) {
    measure(child);
    for (const total of ["all", "own"]) {
      node[total].files += child[total].files;
      node[total].symbols += child[total].symbols;
    }
  }
  node.isTest ??= node.parent !== null && node.own.files === 0;
}
measure(root);
measure(conceptRoot);

export const findNode = (id) => nodesById.get(id);

export function isSymbol(node) {
  return node.line !== undefined;
}

/** A symbol's name without its owner's. */
export function shortName(node) {
  const prefix = `${node.parent?.name}.`;
  const isOwned = isSymbol(node) && isSymbol(node.parent) && node.name.startsWith(prefix);
  return isOwned ? node.name.slice(prefix.length) : node.name;
}

export const placeOf = (node) => (isSymbol(node) ? `${node.path}:${node.line}` : (node.path ?? ""));

/** From the root down to the node itself. */
export const lineage = (node) => (node.parent ? [...lineage(node.parent), node] : [node]);

export function visit(node, action) {
  action(node);
  for (const child of node.children) visit(child, action);
}

/** The rows of a blast page. `marks` counts the statuses at or below a node. */
export const changeRows = (data.change?.rows ?? []).map((row) => ({
  ...row,
  node: nodes[row.node],
}));
for (const row of changeRows) {
  if (!row.node) continue;
  row.node.status ??= row.status;
  for (const around of lineage(row.node)) {
    around.marks ??= {};
    around.marks[row.status] = (around.marks[row.status] ?? 0) + 1;
  }
}
