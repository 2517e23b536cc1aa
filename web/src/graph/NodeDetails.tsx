import type { GraphNode } from "../api/types";

interface Props {
  nodes: GraphNode[];
  name: string;
  reveal: (name: string) => void;
}

const formatShapes = (node: GraphNode | undefined): string =>
  node?.shapes
    .map((shape) => (shape ? shape.map((size) => size ?? "?").join(" × ") || "scalar" : "?"))
    .join(", ") ?? "";

export function NodeDetails({ nodes, name, reveal }: Props) {
  const node = nodes.find((one) => one.name === name);
  if (!node)
    return (
      <aside class="node-details muted">Click a scope to open it, or a node to inspect it.</aside>
    );
  const neighbours = {
    Inputs: [...new Set(node.inputs)],
    Outputs: nodes.filter(({ inputs }) => inputs.includes(name)).map((one) => one.name),
  };
  return (
    <aside class="node-details" aria-label="Node">
      <h2>{name}</h2>
      <dl>
        <dt>Op</dt>
        <dd>{node.op}</dd>
        <dt>Shape</dt>
        <dd>{formatShapes(node) || "not recorded"}</dd>
        {Object.entries(node.attributes).map(([key, value]) => [
          <dt key={key}>{key}</dt>,
          <dd key={`${key} value`}>{typeof value === "string" ? value : JSON.stringify(value)}</dd>,
        ])}
      </dl>
      {Object.entries(neighbours).map(
        ([heading, names]) =>
          names.length > 0 && (
            <section key={heading} aria-label={heading}>
              <h3>{heading}</h3>
              {names.map((other) => (
                <button key={other} type="button" onClick={() => reveal(other)}>
                  {other} <small>{formatShapes(nodes.find((one) => one.name === other))}</small>
                </button>
              ))}
            </section>
          ),
      )}
    </aside>
  );
}
