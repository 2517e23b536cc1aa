import { useLayoutEffect, useRef } from "preact/hooks";
import { Swatch } from "../ui/controls";
import { formatCount, formatDuration, formatTime, formatValue } from "../ui/format";
import { nearest, type Sample } from "./curve";
import type { Line, Scene } from "./scene";

const MOST_ROWS = 14;
const GAP = 14;
const TOOLBAR_BOTTOM = 80;

export interface Reading {
  line: Line;
  sample: Sample;
  smoothed: number;
}

/** Each line's sample nearest to x, highest first. */
export function readAt(scene: Scene, x: number): Reading[] {
  const rank = ({ smoothed }: Reading) =>
    Number.isNaN(smoothed) ? Number.POSITIVE_INFINITY : smoothed;
  return scene.lines
    .flatMap((line) => {
      const index = nearest(line.samples, x);
      const sample = line.samples[index];
      return sample ? [{ line, sample, smoothed: line.smoothed[index] ?? sample.y }] : [];
    })
    .sort((a, b) => rank(b) - rank(a) || 0);
}

interface Props {
  readings: Reading[];
  /** The one nearest to the pointer. */
  closest: number;
  scene: Scene;
  /** The crosshair, and the chart's edges, in the window. */
  anchor: { x: number; top: number; bottom: number };
}

const X_FORMATS = {
  step: formatCount,
  relative: formatDuration,
  wall_time: formatTime,
  tag: formatValue,
};

function describeBand({ low, high, deviation }: Sample): string {
  if (deviation !== undefined)
    return Number.isNaN(deviation) ? "" : `± ${formatValue(deviation, 3)}`;
  return low < high ? `${formatValue(low, 4)} – ${formatValue(high, 4)}` : "";
}

export function Tooltip({ readings, closest, scene: { isSmoothed, xKind }, anchor }: Props) {
  const box = useRef<HTMLDivElement>(null);
  // Below or above the chart where it fits, so that it does not cover what it describes.
  useLayoutEffect(() => {
    if (!box.current) return;
    const { offsetWidth: width, offsetHeight: height, style } = box.current;
    const fitsBelow = anchor.bottom + height < innerHeight;
    const fitsAbove = anchor.top - height > TOOLBAR_BOTTOM;
    const beside = anchor.x + GAP + width < innerWidth ? anchor.x + GAP : anchor.x - GAP - width;
    const left = fitsBelow || fitsAbove ? anchor.x - width / 2 : beside;
    style.left = `${Math.max(4, Math.min(left, innerWidth - width - 4))}px`;
    style.top = `${fitsBelow ? anchor.bottom : fitsAbove ? anchor.top - height : Math.max(4, anchor.top)}px`;
  });

  const first = Math.max(0, Math.min(closest - MOST_ROWS / 2, readings.length - MOST_ROWS));
  const isGrouped = readings.some(({ line }) => line.isGroup);
  const hasBand = readings.some(({ sample }) => sample.low < sample.high);
  return (
    <div ref={box} class="tooltip" role="tooltip">
      <table>
        <thead>
          <tr>
            <th>{isGrouped ? "Group" : "Run"}</th>
            {isSmoothed && <th>Smoothed</th>}
            <th>{hasBand ? "Mean" : "Value"}</th>
            {hasBand && <th>{isGrouped ? "Deviation" : "Range"}</th>}
            <th>{isGrouped ? "At" : "Step"}</th>
            <th>{isGrouped ? "Runs" : "Time"}</th>
          </tr>
        </thead>
        <tbody>
          {readings.slice(first, first + MOST_ROWS).map(({ line, sample, smoothed }, index) => (
            <tr key={line.label} class={first + index === closest ? "closest" : ""}>
              <td class="name">
                <Swatch color={line.color} />
                {line.label}
              </td>
              {isSmoothed && <td>{formatValue(smoothed)}</td>}
              <td>
                {formatValue(sample.y, 7)}
                {sample.nonFinite !== undefined &&
                  Number.isFinite(sample.y) &&
                  `, ${formatValue(sample.nonFinite)}`}
              </td>
              {hasBand && <td>{describeBand(sample)}</td>}
              <td>
                {sample.step === undefined ? X_FORMATS[xKind](sample.x) : formatCount(sample.step)}
              </td>
              <td>{sample.runs ?? (sample.time ? formatTime(sample.time) : "")}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {readings.length > MOST_ROWS && <p class="muted">and {readings.length - MOST_ROWS} more</p>}
    </div>
  );
}
