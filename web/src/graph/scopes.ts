/** Gathers a graph's nodes into scopes by the slashes in their names, and lays those out. */
import dagre from "@dagrejs/dagre";
import type { GraphNode } from "../api/types";

/** These feed nearly everything and say little. They are listed among a node's inputs. */
const CLUTTER = /^(Const|NoOp|ReadVariableOp|prim::(Constant|GetAttr|ListConstruct))$/;
/** Layout takes seconds beyond this many boxes or links in one scope; they then stand in rows. */
const MOST_LAID_OUT = 800;
const PADDING = 12;
export const TITLE_HEIGHT = 34;
export const LONGEST_LABEL = 34;

export interface Part {
  /** A scope's ends with a slash, since a node may have the same name. */
  path: string;
  label: string;
  node?: GraphNode;
  children: Map<string, Part>;
  /** By child, the children that it feeds. */
  links: Map<Part, Set<Part>>;
  nodeCount: number;
}

export interface Box {
  part: Part;
  /** Of its top left corner, within its parent. */
  x: number;
  y: number;
  width: number;
  height: number;
  inside: Box[];
  lines: { x: number; y: number }[][];
}

const newPart = (path: string, label: string): Part => ({
  path,
  label,
  children: new Map(),
  links: new Map(),
  nodeCount: 0,
});

/** Each node's inputs, looking through the hidden ones to what feeds those. */
function visibleInputs(node: GraphNode, hidden: Map<string, GraphNode>): string[] {
  const seen = new Set(node.inputs);
  for (const name of seen) for (const input of hidden.get(name)?.inputs ?? []) seen.add(input);
  return [...seen];
}

export function buildScopes(nodes: GraphNode[], withClutter: boolean): Part {
  const hidden = new Map(
    nodes.filter(({ op }) => !withClutter && CLUTTER.test(op)).map((node) => [node.name, node]),
  );
  const root = newPart("", "");
  const lineage = new Map<string, Part[]>();
  for (const node of nodes.filter(({ name }) => !hidden.has(name))) {
    const chain = [root];
    let part = root;
    for (const step of node.name.match(/[^/]*\/|[^/]+/g) ?? []) {
      const child = part.children.get(step) ?? newPart(part.path + step, step.replace("/", ""));
      part.children.set(step, child);
      part.nodeCount++;
      chain.push(child);
      part = child;
    }
    part.node = node;
    lineage.set(node.name, chain);
  }
  for (const node of nodes) {
    const target = lineage.get(node.name);
    for (const input of target ? visibleInputs(node, hidden) : []) {
      const source = lineage.get(input) ?? [];
      const depth = source.findIndex((part, index) => part !== target?.[index]);
      const [scope, from, to] = [source[depth - 1], source[depth], target?.[depth]];
      if (scope && from && to) scope.links.set(from, (scope.links.get(from) ?? new Set()).add(to));
    }
  }
  return root;
}

/** The scopes to open at first: the largest in turn, until there is something to see. */
export function firstOpen(root: Part): Set<string> {
  const open = new Set([root.path]);
  for (let part = root, shown = root.children.size; shown < 6; shown += part.children.size) {
    const [largest] = [...part.children.values()].sort((a, b) => b.nodeCount - a.nodeCount);
    if (!largest?.children.size) break;
    part = largest;
    open.add(part.path);
  }
  return open;
}

function arrangeInRows(boxes: Box[]): void {
  let [x, y, bottom] = [0, 0, 0];
  for (const box of boxes) {
    if (x > 1200) [x, y] = [0, bottom + PADDING];
    Object.assign(box, { x, y });
    x += box.width + PADDING;
    bottom = Math.max(bottom, y + box.height);
  }
}

function arrangeByLinks(boxes: Box[], links: [Part, Part][]): Box["lines"] {
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ nodesep: 14, ranksep: 26, edgesep: 8 });
  // Numbers for names, which the library keeps in plain objects.
  const ids = new Map(boxes.map(({ part }, index) => [part, String(index)]));
  boxes.forEach(({ width, height }, index) => {
    graph.setNode(String(index), { width, height });
  });
  for (const [from, to] of links) graph.setEdge(ids.get(from) ?? "", ids.get(to) ?? "", {});
  dagre.layout(graph);
  boxes.forEach((box, index) => {
    const { x, y } = graph.node(String(index));
    Object.assign(box, { x: x - box.width / 2, y: y - box.height / 2 });
  });
  return graph.edges().map((edge) => graph.edge(edge).points);
}

export function layOut(part: Part, open: ReadonlySet<string>): Box {
  const letters = Math.min(
    LONGEST_LABEL,
    Math.max(part.label.length, part.node?.op.length ?? 0, 8),
  );
  const closed = { part, x: 0, y: 0, width: 7 * letters + 28, height: TITLE_HEIGHT };
  if (!open.has(part.path) || !part.children.size) return { ...closed, inside: [], lines: [] };

  const inside = [...part.children.values()].map((child) => layOut(child, open));
  const links = [...part.links].flatMap(([from, targets]) =>
    [...targets].map((to): [Part, Part] => [from, to]),
  );
  let lines: Box["lines"] = [];
  if (Math.max(inside.length, links.length) > MOST_LAID_OUT) arrangeInRows(inside);
  else lines = arrangeByLinks(inside, links);
  const points = [...inside, ...lines.flat()];
  const left = points.reduce((least, { x }) => Math.min(least, x), 0);
  for (const point of points) {
    point.x += PADDING - left;
    point.y += part.path ? TITLE_HEIGHT + 4 : PADDING;
  }
  const corners = [
    ...lines.flat(),
    ...inside.map((box) => ({ x: box.x + box.width, y: box.y + box.height })),
  ];
  const width = corners.reduce((most, { x }) => Math.max(most, x + PADDING), closed.width);
  const height = corners.reduce((most, { y }) => Math.max(most, y + PADDING), 0);
  return { ...closed, width, height, inside, lines };
}
