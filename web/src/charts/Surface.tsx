/** The layer over a plot that takes the pointer and the keyboard. Moving them redraws no canvas. */
import { signal } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import { compareAt } from "../compare/columns";
import { type Range, view } from "../state/view";
import type { Plot } from "./Plot";
import type { Scene } from "./scene";
import { ownTags, setZoom, zoomOf } from "./source";
import { readAt, Tooltip } from "./Tooltip";

const SHORTEST_DRAG = 6;
const DOUBLE_CLICK_MS = 450;

/** Shared by all charts. `owner` is the plot under the pointer, and `pixelY` the height in it. */
const crosshair = signal<{ x: number; owner: Plot; pixelY?: number } | undefined>(undefined);

interface Props {
  tag: string;
  plot: Plot;
  scene: Scene;
}

/** The step of the point nearest to x, among the lines that reach that far if any does. */
function stepAt(scene: Scene, x: number): number | undefined {
  const readings = readAt(scene, x).sort(
    (a, b) => Math.abs(a.sample.x - x) - Math.abs(b.sample.x - x),
  );
  const closest =
    readings.find(({ line }) => line.samples.some((one) => one.x >= x)) ?? readings[0];
  return (
    closest?.sample.step ??
    (scene.xKind === "step" ? Math.round(closest?.sample.x ?? x) : undefined)
  );
}

/** The x that lies `count` points before or after this one, within the view. */
function pointsAway({ lines, x: [from, to] }: Scene, x: number, count: number): number {
  const ahead = new Set(lines.flatMap(({ samples }) => samples.map((one) => one.x)));
  const inOrder = [...ahead]
    .filter((other) => other >= from && other <= to && (other - x) * count > 0)
    .sort((a, b) => (a - b) * count);
  return inOrder.slice(0, Math.abs(count)).at(-1) ?? x;
}

function compare({ tag, scene }: Props, range: Range): void {
  const [from, to] = range.map((x) => stepAt(scene, x));
  if (from !== undefined && to !== undefined)
    compareAt(ownTags(tag)[0] ?? tag, [Math.min(from, to), Math.max(from, to)]);
}

/** Keeps the digits that the range's width needs, for a short link. */
function zoomTo(tag: string, [from, to]: Range): void {
  const unit = 10 ** Math.floor(Math.log10(Math.min(to - from, Math.abs(from) || to) / 1000));
  const tidy = (x: number) =>
    unit > 0 ? Number((Math.round(x / unit) * unit).toPrecision(15)) : x;
  if (tidy(from) < tidy(to)) setZoom(tag, [tidy(from), tidy(to)]);
}

function Readout({ plot, scene }: Omit<Props, "tag">) {
  const at = crosshair.value;
  const area = plot.area;
  if (!at || !area || at.x < scene.x[0] || at.x > scene.x[1]) return null;
  const line = (
    <div class="crosshair" style={{ left: `${plot.pixelOf("x", at.x) - area.left}px` }} />
  );
  const readings = at.owner === plot ? readAt(scene, at.x) : [];
  if (!readings.length) return line;

  const places = readings.map(({ sample, smoothed }) => ({
    left: plot.pixelOf("x", sample.x) - area.left,
    top: plot.pixelOf("y", smoothed) - area.top,
  }));
  const distances = places.map(({ left, top }) => {
    const distance = Math.hypot(left + area.left - plot.pixelOf("x", at.x), top - (at.pixelY ?? 0));
    return Number.isFinite(distance) ? distance : Number.MAX_VALUE;
  });
  const { left, top, bottom } = plot.canvas.getBoundingClientRect();
  return (
    <>
      {line}
      {places.map(
        (place, index) =>
          place.left >= 0 &&
          place.left <= area.width &&
          place.top >= 0 &&
          place.top <= area.height && (
            <div
              key={readings[index]?.line.label}
              class="dot"
              style={{
                left: `${place.left}px`,
                top: `${place.top}px`,
                background: readings[index]?.line.color,
              }}
            />
          ),
      )}
      <Tooltip
        readings={readings}
        closest={distances.indexOf(Math.min(...distances))}
        scene={scene}
        anchor={{ x: left + plot.pixelOf("x", at.x), top: top - 28, bottom }}
      />
    </>
  );
}

export function Surface(props: Props) {
  const { tag, plot, scene } = props;
  const [drag, setDrag] = useState<Range | undefined>(undefined);
  const clickTimer = useRef<ReturnType<typeof setTimeout> | undefined>(undefined);
  const leave = () => {
    if (crosshair.peek()?.owner === plot) crosshair.value = undefined;
  };
  useEffect(() => leave, []);
  const area = plot.area;
  if (!area) return null;

  const xAt = (pixel: number) => plot.valueAt(area.left + pixel);
  const pixelAt = (x: number) =>
    Math.max(0, Math.min(area.width, plot.pixelOf("x", x) - area.left));
  const pointerPixel = (event: MouseEvent) =>
    Math.max(
      0,
      Math.min(area.width, event.clientX - plot.canvas.getBoundingClientRect().left - area.left),
    );
  const zoomAround = (pixel: number, factor: number) => {
    const from = Math.max(scene.wholeX[0], xAt(pixel - pixel * factor));
    const to = Math.min(scene.wholeX[1], xAt(pixel + (area.width - pixel) * factor));
    if (from > scene.wholeX[0] || to < scene.wholeX[1]) zoomTo(tag, [from, to]);
    else reset();
  };

  const onPointerMove = (event: PointerEvent) => {
    const pixelY = event.clientY - plot.canvas.getBoundingClientRect().top - area.top;
    // Rounding can put the very edge outside the range.
    const x = Math.max(scene.x[0], Math.min(scene.x[1], xAt(pointerPixel(event))));
    crosshair.value = { x, owner: plot, pixelY };
    if (drag) setDrag([drag[0], pointerPixel(event)]);
  };
  const onPointerDown = (event: PointerEvent) => {
    if (event.button) return;
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    onPointerMove(event);
    setDrag([pointerPixel(event), pointerPixel(event)]);
  };
  const onPointerUp = (event: PointerEvent) => {
    if (!drag) return;
    setDrag(undefined);
    clearTimeout(clickTimer.current);
    const [from, to] = [
      Math.min(drag[0], pointerPixel(event)),
      Math.max(drag[0], pointerPixel(event)),
    ];
    const compares = (view.drag.value === "compare") !== event.shiftKey;
    if (to - from >= SHORTEST_DRAG) {
      if (compares) compare(props, [xAt(from), xAt(to)]);
      else zoomTo(tag, [xAt(from), xAt(to)]);
    } else if (event.pointerType !== "touch" || compares) {
      // In a zoomed chart, it may be half of a double click.
      clickTimer.current = setTimeout(
        () => compare(props, [xAt(from), xAt(from)]),
        zoomOf(tag) ? DOUBLE_CLICK_MS : 0,
      );
    }
  };
  const reset = () => {
    clearTimeout(clickTimer.current);
    if (zoomOf(tag)) setZoom(tag, undefined);
  };
  const onWheel = (event: WheelEvent) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoomAround(pointerPixel(event), event.deltaY > 0 ? 1.25 : 0.8);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const pixel = crosshair.value ? pixelAt(crosshair.value.x) : area.width / 2;
    const move = (by: number) => {
      const x = pointsAway(scene, crosshair.value?.x ?? xAt(pixel), event.shiftKey ? 10 * by : by);
      crosshair.value = { x, owner: plot };
    };
    const action = new Map<string, () => void>([
      ["ArrowLeft", () => move(-1)],
      ["ArrowRight", () => move(1)],
      ["+", () => zoomAround(pixel, 0.5)],
      ["-", () => zoomAround(pixel, 2)],
      ["0", reset],
      ["Enter", () => compare(props, [xAt(pixel), xAt(pixel)])],
    ]).get(event.key);
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  };

  const steps = view.table.value && scene.xKind === "step" ? view.steps.value : null;
  const compared = steps && steps[1] >= scene.x[0] && steps[0] <= scene.x[1] ? steps : null;
  const shade = (name: string, from: number, to: number) => (
    <div
      class={name}
      style={{ left: `${Math.min(from, to)}px`, width: `${Math.abs(to - from)}px` }}
    />
  );
  return (
    <div
      class="surface"
      role="application"
      aria-label={`Chart of ${tag}. Arrows move, plus and minus zoom, 0 resets, Enter compares.`}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it handles keys of its own.
      tabIndex={0}
      style={{
        left: `${area.left}px`,
        top: `${area.top}px`,
        width: `${area.width}px`,
        height: `${area.height}px`,
      }}
      onPointerDown={onPointerDown}
      onPointerMove={onPointerMove}
      onPointerUp={onPointerUp}
      onPointerCancel={() => {
        setDrag(undefined);
        leave();
      }}
      onPointerLeave={(event) => event.pointerType !== "touch" && leave()}
      onBlur={leave}
      onDblClick={reset}
      onWheel={onWheel}
      onKeyDown={onKeyDown}
    >
      {compared && shade("compared", pixelAt(compared[0]), pixelAt(compared[1]))}
      {drag && shade("dragged", drag[0], drag[1])}
      <Readout plot={plot} scene={scene} />
    </div>
  );
}
