/** Lays lanes out and draws them on a canvas. */
import type { Range } from "../state/view";
import { scale, ticks } from "../ui/scale";
import type { Block, Lanes } from "./api";

export const LABEL_WIDTH = 170;
const [AXIS_HEIGHT, ROW_HEIGHT, LANE_GAP] = [22, 15, 7];
const NARROWEST_LABELLED = 24;

/** The top of each lane, and then the bottom of the last. */
export function laneTops({ lanes }: Lanes): number[] {
  const tops = [AXIS_HEIGHT];
  for (const { blocks } of lanes) {
    const rows = blocks.reduce((most, [, , depth]) => Math.max(most, depth + 1), 1);
    tops.push((tops.at(-1) ?? 0) + rows * ROW_HEIGHT + LANE_GAP);
  }
  return tops;
}

/** `slack` is how far off, in time, still counts. */
export function blockAt(data: Lanes, time: number, y: number, slack: number): Block | undefined {
  const tops = laneTops(data);
  const lane = tops.findLastIndex((top) => top <= y);
  const row = Math.floor((y - (tops[lane] ?? 0)) / ROW_HEIGHT);
  return data.lanes[lane]?.blocks.findLast(
    ([start, duration, depth]) =>
      depth === row && time >= start - slack && time <= start + duration + slack,
  );
}

function paintAxis(
  context: CanvasRenderingContext2D,
  range: Range,
  width: number,
  height: number,
  color: (name: string) => string,
): void {
  const [unit, name] = range[1] >= 2e6 ? [1e6, "s"] : range[1] >= 2e3 ? [1e3, "ms"] : [1, "µs"];
  const inUnits: Range = [range[0] / unit, range[1] / unit];
  for (const { value, label } of ticks(inUnits)) {
    const x = Math.round(scale(inUnits, LABEL_WIDTH, width)(value));
    context.fillStyle = color("border");
    context.fillRect(x, 0, 1, height);
    context.fillStyle = color("muted");
    context.fillText(`${label} ${name}`, x + 4, 12);
  }
}

export function paintTimeline(
  canvas: HTMLCanvasElement,
  data: Lanes,
  range: Range,
  width: number,
): void {
  const tops = laneTops(data);
  const height = tops.at(-1) ?? 0;
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  canvas.style.height = `${height}px`;
  const context = canvas.getContext("2d");
  if (!context) return;
  const style = getComputedStyle(canvas);
  const color = (name: string) => style.getPropertyValue(`--${name}`);
  const fills = data.types.map(({ work }) => color(work));
  const x = scale(range, LABEL_WIDTH, width);
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = `11px ${style.fontFamily}`;
  paintAxis(context, range, width, height, color);
  const write = (text: string, left: number, top: number, room: number) =>
    context.fillText(text.slice(0, room / 6.4), left, top + 11, room);

  data.lanes.forEach(({ name, device, blocks }, lane) => {
    const top = tops[lane] ?? 0;
    context.fillStyle = color(device ? "text" : "muted");
    write(name, 0, top, LABEL_WIDTH - 8);
    for (const [start, duration, depth, type, count] of blocks) {
      const [left, right] = [Math.max(x(start), LABEL_WIDTH), Math.min(x(start + duration), width)];
      if (right < left) continue;
      const size = Math.max(1, right - left - (count > 1 ? 0 : 0.5));
      context.fillStyle = fills[type] ?? "";
      context.fillRect(left, top + depth * ROW_HEIGHT, size, ROW_HEIGHT - 1);
      context.fillStyle = "#10151b";
      if (size > NARROWEST_LABELLED)
        write(data.types[type]?.name ?? "", left + 3, top + depth * ROW_HEIGHT, size - 5);
    }
  });
}
