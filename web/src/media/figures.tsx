/** Histograms and PR curves, as SVG. */
import type { ComponentChildren } from "preact";
import type { MediaItem } from "../api/types";
import type { Range } from "../state/view";
import { extent, pointList, type Scale, scale, ticks } from "../ui/scale";

const [WIDTH, HEIGHT] = [360, 190];
const AREA = { left: 50, right: WIDTH - 18, top: 8, bottom: HEIGHT - 20 };
const RIDGE_HEIGHT = 50;

interface Props {
  items: MediaItem[];
  color: string;
}

interface FigureProps {
  label: string;
  x: Range;
  y: Range;
  /** Which axis counts steps. Down the y axis, it leaves room above for the first ridge. */
  steps?: "x" | "y";
  children: (x: Scale, y: Scale) => ComponentChildren;
}

function Figure({ label, x, y, steps, children }: FigureProps) {
  const toX = scale(x, AREA.left, AREA.right);
  const toY =
    steps === "y"
      ? scale(y, AREA.top + RIDGE_HEIGHT, AREA.bottom)
      : scale(y, AREA.bottom, AREA.top);
  return (
    <svg class="figure" role="img" aria-label={label} viewBox={`0 0 ${WIDTH} ${HEIGHT}`}>
      {ticks(x, steps === "x" ? 1 : 0).map(({ value, label }) => (
        <g key={value}>
          <path class="rule" d={`M${toX(value)} ${AREA.top}V${AREA.bottom}`} />
          <text x={toX(value)} y={HEIGHT - 6} text-anchor="middle">
            {label}
          </text>
        </g>
      ))}
      {ticks(y, steps === "y" ? 1 : 0).map(({ value, label }) => (
        <g key={value}>
          <path class="rule" d={`M${AREA.left} ${toY(value)}H${AREA.right}`} />
          <text x={AREA.left - 6} y={toY(value) + 3} text-anchor="end">
            {label}
          </text>
        </g>
      ))}
      {children(toX, toY)}
    </svg>
  );
}

const percentile = (item: MediaItem, index: number): number =>
  Number(item.percentiles?.at(index)?.[1]);
const valueRange = (items: MediaItem[]): Range =>
  extent(items.flatMap((item) => [percentile(item, 0), percentile(item, -1)]));

/** Each step's shape, scaled to its own peak; later steps lie in front. */
export const Ridges = ({ items, color }: Props) => (
  <Figure
    label="Histogram at each step"
    x={valueRange(items)}
    y={extent(items.map(({ step }) => step))}
    steps="y"
  >
    {(x, y) =>
      items.map((item) => {
        const [low, high, base] = [x(percentile(item, 0)), x(percentile(item, -1)), y(item.step)];
        const bins = item.bins?.map(Number) ?? [];
        const peak = Math.max(...bins) || 1;
        const outline = bins.map((count, bin) => [
          low + ((high - low) * (bin + 0.5)) / bins.length,
          base - (RIDGE_HEIGHT * count) / peak,
        ]);
        return (
          <polygon
            key={item}
            class="ridge"
            style={{ color }}
            points={pointList([[low, base], ...outline, [high, base]])}
          >
            <title>step {item.step}</title>
          </polygon>
        );
      })
    }
  </Figure>
);

/** The median within bands of a half, one and one and a half deviations, and the extremes. */
export function Percentiles({ items, color }: Props) {
  // One step alone would have no width.
  const placed =
    items.length === 1
      ? items.flatMap((item) => [-0.5, 0.5].map((by) => ({ ...item, step: item.step + by })))
      : items;
  return (
    <Figure
      label="Percentiles by step"
      x={extent(placed.map(({ step }) => step))}
      y={valueRange(items)}
      steps="x"
    >
      {(x, y) => {
        const line = (index: number) =>
          placed.map((item) => [x(item.step), y(percentile(item, index))]);
        return (
          <>
            {[0, 1, 2, 3].map((index) => (
              <polygon
                key={index}
                fill={color}
                opacity={0.16}
                points={pointList([...line(index), ...line(-1 - index).reverse()])}
              />
            ))}
            <polyline fill="none" stroke={color} points={pointList(line(4))} />
          </>
        );
      }}
    </Figure>
  );
}

export const PrCurve = ({ items: [item], color }: Props) => (
  <Figure label="Precision against recall" x={[0, 1]} y={[0, 1]}>
    {(x, y) => (
      <polyline
        fill="none"
        stroke={color}
        stroke-width={1.5}
        points={pointList(
          item?.recall?.map((recall, index) => [
            x(Number(recall)),
            y(Number(item.precision?.[index])),
          ]) ?? [],
        )}
      />
    )}
  </Figure>
);
