/** One canvas, drawn by Chart.js. */
import {
  Chart,
  type ChartDataset,
  LinearScale,
  LineController,
  LineElement,
  LogarithmicScale,
  PointElement,
  type Scale,
  type Tick,
} from "chart.js";
import type { Range } from "../state/view";
import { formatDuration, formatTick, formatTime } from "../ui/format";
import { stretches } from "./curve";
import { type Drawn, isDrawable, painter } from "./painter";
import type { Scene } from "./scene";

Chart.register(LineController, LineElement, PointElement, LinearScale, LogarithmicScale);

const TIME_SPACINGS = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600, 43200, 86400];

/** Jobs run one to a task, so that redrawing a screenful never blocks the page. */
const pending = new Map<Plot, () => void>();
const turn = new MessageChannel();
turn.port1.onmessage = () => {
  const [next] = pending;
  if (!next) return;
  pending.delete(next[0]);
  if (pending.size) turn.port2.postMessage(null);
  next[1]();
};

function schedule(plot: Plot, job: () => void): void {
  if (!pending.size) turn.port2.postMessage(null);
  pending.set(plot, job);
}

/** Round times, which Chart.js's decimal ticks are not. */
function timeTicks([from, to]: Range, most: number, origin: number): Tick[] | undefined {
  const least = (to - from) / most;
  if (least < 0.5) return undefined;
  const spacing = TIME_SPACINGS.find((size) => size >= least) ?? Math.ceil(least / 86400) * 86400;
  const first = Math.ceil((from - origin) / spacing) * spacing + origin;
  return Array.from({ length: Math.floor((to - first) / spacing) + 1 }, (_, i) => ({
    value: first + i * spacing,
  }));
}

/** Powers of ten, with their doubles and fives where there is room. */
function logTicks([from, to]: Range, most: number): Tick[] | undefined {
  const decades = Math.log10(to / from);
  if (!(decades >= 0.8)) return undefined;
  const multiples = decades * 3 <= most + 1 ? [1, 2, 5] : [1];
  const ticks: Tick[] = [];
  for (
    let power = Math.floor(Math.log10(from));
    10 ** power <= to;
    power += Math.ceil(decades / most)
  )
    for (const multiple of multiples) ticks.push({ value: Number(`${multiple}e${power}`) });
  return ticks.filter(({ value }) => value >= from && value <= to);
}

function logTimeTicks([from, to]: Range): Tick[] | undefined {
  const values = [0.001, 0.01, 0.1, 1, 10, 60, 600, 3600, 36_000, 864_000].filter(
    (value) => value >= from && value <= to,
  );
  return values.length > 1 ? values.map((value) => ({ value })) : undefined;
}

interface AxisStyle {
  range: Range;
  log: boolean;
  mostTicks: number;
  kind?: Scene["xKind"];
}

function axisOptions({ range, log, mostTicks, kind }: AxisStyle, style: CSSStyleDeclaration) {
  const isTime = kind === "relative" || kind === "wall_time";
  const format =
    kind === "relative" ? formatDuration : kind === "wall_time" ? formatTime : formatTick;
  const midnight = kind === "wall_time" ? new Date(range[0] * 1000).getTimezoneOffset() * 60 : 0;
  const chosen =
    (log && kind === "relative" && logTimeTicks(range)) ||
    (log && logTicks(range, mostTicks)) ||
    (isTime && timeTicks(range, mostTicks, midnight));
  return {
    type: log ? ("logarithmic" as const) : ("linear" as const),
    min: range[0],
    max: range[1],
    border: { display: false },
    grid: { color: style.getPropertyValue("--grid"), drawTicks: false },
    afterBuildTicks(scale: Scale) {
      // Chart.js adds a log axis's own ends, which are not round.
      const round = scale.ticks.filter(
        ({ value }) => !log || (value > range[0] && value < range[1]),
      );
      scale.ticks = chosen || (round.length > 1 ? round : scale.ticks);
    },
    ticks: {
      color: style.getPropertyValue("--muted"),
      font: { size: 10.5, family: style.fontFamily },
      padding: 6,
      maxRotation: 0,
      includeBounds: false,
      maxTicksLimit: mostTicks + 2,
      precision: kind === "step" ? 0 : undefined,
      callback(value: string | number, index: number, ticks: Tick[]): string {
        const neighbour = ticks[index ? index - 1 : 1]?.value ?? 0;
        const spacing = Math.abs(Number(value) - neighbour);
        return format(Number(value), log ? Math.min(spacing, Number(value)) : spacing);
      },
    },
  };
}

export class Plot {
  private readonly drawn: Drawn = { lineOfDataset: [] };
  private chart: Chart<"line"> | undefined;
  private next: (() => void) | undefined;

  constructor(readonly canvas: HTMLCanvasElement) {}

  show(scene: Scene, width: number, height: number, shown: () => void): void {
    this.next = () => {
      this.update(scene, width, height);
      shown();
    };
    this.redraw();
  }

  highlight(run: string | undefined): void {
    if (run === this.drawn.highlighted) return;
    this.drawn.highlighted = run;
    this.redraw();
  }

  private redraw(): void {
    schedule(this, () => {
      if (this.next) this.next();
      else this.chart?.draw();
      this.next = undefined;
    });
  }

  private update(scene: Scene, width: number, height: number): void {
    this.drawn.scene = scene;
    this.drawn.lineOfDataset = [];
    const datasets = scene.lines.flatMap((line) => {
      const points = line.samples.map(({ x }, index) => ({ x, y: line.smoothed[index] ?? 0 }));
      return stretches(points, ({ y }) => isDrawable(y, scene)).map(
        (data): ChartDataset<"line"> => {
          this.drawn.lineOfDataset.push(line);
          const isDense = line.exact && !scene.isSmoothed && 2 * points.length > width;
          const borderWidth = isDense ? 0.75 : scene.lines.length > 20 ? 1 : 1.5;
          return { data, borderColor: line.color, borderDash: line.dash, borderWidth, clip: 1 };
        },
      );
    });

    const style = getComputedStyle(this.canvas);
    const options = {
      animation: false as const,
      parsing: false as const,
      responsive: false,
      maintainAspectRatio: false,
      events: [],
      layout: { autoPadding: false, padding: { top: 9, right: 10 } },
      elements: {
        point: { radius: 0 },
        line: { borderJoinStyle: "round" as const },
      },
      scales: {
        x: axisOptions(
          { range: scene.x, log: scene.logX, mostTicks: Math.ceil(width / 85), kind: scene.xKind },
          style,
        ),
        y: axisOptions(
          { range: scene.y, log: scene.logY, mostTicks: Math.ceil(height / 45) },
          style,
        ),
      },
    };
    // Sized while empty, so that the lines are laid out only once.
    this.chart ??= new Chart(this.canvas, {
      type: "line",
      data: { datasets: [] },
      options,
      plugins: [painter(this.drawn)],
    });
    if (this.chart.width !== width || this.chart.height !== height) {
      this.chart.data.datasets = [];
      this.chart.resize(width, height);
    }
    this.chart.options = options;
    this.chart.data.datasets = datasets;
    this.chart.update("none");
  }

  /** Undefined before the first drawing. */
  get area(): { left: number; top: number; width: number; height: number } | undefined {
    return this.chart?.chartArea;
  }

  pixelOf(axis: "x" | "y", value: number): number {
    return this.chart?.scales[axis]?.getPixelForValue(value) ?? 0;
  }

  valueAt(pixel: number): number {
    return this.chart?.scales.x?.getValueForPixel(pixel) ?? 0;
  }

  destroy(): void {
    pending.delete(this);
    this.chart?.destroy();
  }
}
