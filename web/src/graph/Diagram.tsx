import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { GraphNode } from "../api/types";
import { Toggle } from "../ui/controls";
import { plural } from "../ui/format";
import { NodeDetails } from "./NodeDetails";
import {
  type Box,
  buildScopes,
  firstOpen,
  LONGEST_LABEL,
  layOut,
  type Part,
  TITLE_HEIGHT,
} from "./scopes";

interface BoxProps {
  box: Box;
  selected: string;
  activate: (part: Part) => void;
}

/** A curve through the middles of the line's segments, with its corners as handles. */
function smoothPath(points: Box["lines"][number]): string {
  const steps = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (!index || !next) return `${index ? "L" : "M"}${x} ${y}`;
    return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  return steps.join("");
}

function Title({ box: { part, width, inside }, selected, activate }: BoxProps) {
  const cut = (text: string) =>
    text.length > LONGEST_LABEL ? `${text.slice(0, LONGEST_LABEL - 1)}…` : text;
  return (
    // biome-ignore lint/a11y/useSemanticElements: SVG has no button.
    <g
      role="button"
      tabindex={0}
      aria-label={part.path}
      aria-expanded={part.node ? undefined : inside.length > 0}
      aria-current={part.path === selected}
      onClick={() => activate(part)}
      onKeyDown={(event) => event.key === "Enter" && activate(part)}
    >
      <rect width={width} height={TITLE_HEIGHT} rx={part.node ? 15 : 6} />
      <text x={width / 2} y={15}>
        {cut(part.label)}
      </text>
      <text class="op" x={width / 2} y={27}>
        {cut(part.node?.op ?? `${inside.length ? "−" : "+"} ${plural(part.nodeCount, "node")}`)}
      </text>
    </g>
  );
}

function Drawn({ box, selected, activate }: BoxProps) {
  const { part, x, y, width, height, inside, lines } = box;
  return (
    <g transform={`translate(${x} ${y})`}>
      {part.path && inside.length > 0 && (
        <rect class="scope" width={width} height={height} rx={6} />
      )}
      {part.path && <Title box={box} selected={selected} activate={activate} />}
      {lines.map((points) => (
        <path key={points} class="link" d={smoothPath(points)} marker-end="url(#arrow)" />
      ))}
      {inside.map((child) => (
        <Drawn key={child.part.path} box={child} selected={selected} activate={activate} />
      ))}
    </g>
  );
}

export function Diagram({ nodes }: { nodes: GraphNode[] }) {
  const [withClutter, setWithClutter] = useState(false);
  const root = useMemo(() => buildScopes(nodes, withClutter), [nodes, withClutter]);
  const [open, setOpen] = useState(() => firstOpen(root));
  const [selected, setSelected] = useState("");
  const [zoom, setZoom] = useState(1);
  const box = useMemo(() => layOut(root, open), [root, open]);
  const frame = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    frame.current
      ?.querySelector('[aria-current="true"]')
      ?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [box, selected, zoom]);

  const activate = ({ path, node }: Part) => {
    setSelected(path);
    if (node) return;
    const changed = new Set(open);
    if (!changed.delete(path)) changed.add(path);
    setOpen(changed);
  };
  const reveal = (name: string) => {
    const scopes = [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index + 1));
    setOpen(new Set([...open, ...scopes]));
    setSelected(name);
  };
  const fit = () => {
    const { clientWidth = 1, clientHeight = 1 } = frame.current ?? {};
    setZoom(Math.min(1, clientWidth / box.width, clientHeight / box.height));
  };
  return (
    <div class="diagram">
      <div class="diagram-controls">
        <Toggle label="Constants" on={withClutter} set={setWithClutter} />
        <button type="button" aria-label="Zoom out" onClick={() => setZoom(zoom / 1.4)}>
          −
        </button>
        <button type="button" aria-label="Zoom in" onClick={() => setZoom(zoom * 1.4)}>
          +
        </button>
        <button type="button" onClick={fit}>
          Fit
        </button>
      </div>
      <div ref={frame} class="diagram-frame">
        <svg
          width={box.width * zoom}
          height={box.height * zoom}
          viewBox={`0 0 ${box.width} ${box.height}`}
        >
          <title>Model graph</title>
          <marker
            id="arrow"
            viewBox="0 0 6 6"
            refX={6}
            refY={3}
            markerWidth={6}
            markerHeight={6}
            orient="auto"
          >
            <path d="M0 0l6 3-6 3z" />
          </marker>
          <Drawn box={box} selected={selected} activate={activate} />
        </svg>
      </div>
      <NodeDetails nodes={nodes} name={selected} reveal={reveal} />
    </div>
  );
}
