/** A Chart.js plugin for all but the lines: bands, superseded branches, dots and edge marks. */
import type { Chart, Plugin } from "chart.js";
import { type Sample, stretches } from "./curve";
import type { Line, Scene } from "./scene";

export interface Drawn {
  scene?: Scene;
  /** The line behind each of the chart's datasets. */
  lineOfDataset: Line[];
  highlighted?: string;
}

const MARK = 3.5;
/** A canvas draws badly far outside itself. */
const FARTHEST_PIXEL = 1e5;

export const isDrawable = (y: number, scene: Scene): boolean =>
  Number.isFinite(y) && (!scene.logY || y > 0);

class Brush {
  private readonly context: CanvasRenderingContext2D;

  constructor(
    private readonly chart: Chart,
    private readonly scene: Scene,
  ) {
    this.context = chart.ctx;
  }

  private x(value: number): number {
    return this.chart.scales.x?.getPixelForValue(value) ?? 0;
  }

  private y(value: number): number {
    if (!isDrawable(value, this.scene)) return this.chart.chartArea.bottom;
    const pixel = this.chart.scales.y?.getPixelForValue(value) ?? 0;
    return Math.max(-FARTHEST_PIXEL, Math.min(FARTHEST_PIXEL, pixel));
  }

  private stretches(samples: Sample[]): Sample[][] {
    return stretches(samples, ({ y }) => isDrawable(y, this.scene));
  }

  use(color: string, opacity: number): void {
    Object.assign(this.context, {
      fillStyle: color,
      strokeStyle: color,
      globalAlpha: opacity,
      lineWidth: 1,
    });
  }

  band(samples: Sample[]): void {
    this.context.beginPath();
    for (const stretch of this.stretches(samples)) {
      stretch.forEach(({ x, high }, index) => {
        this.context[index ? "lineTo" : "moveTo"](this.x(x), this.y(high));
      });
      for (const { x, low } of stretch.reverse()) this.context.lineTo(this.x(x), this.y(low));
    }
    this.context.fill();
  }

  /** A bucket far taller than its neighbours holds a spike, which a faint band would hide. */
  spikes(samples: Sample[]): void {
    const heights = samples.map(({ low, high }) => this.y(low) - this.y(high));
    this.context.beginPath();
    samples.forEach(({ x, low, high }, index) => {
      const around = Math.max(heights[index - 1] ?? 0, heights[index + 1] ?? 0);
      if ((heights[index] ?? 0) <= 3 * around + 4) return;
      this.context.moveTo(this.x(x), this.y(low));
      this.context.lineTo(this.x(x), this.y(high));
    });
    this.context.stroke();
  }

  path(samples: Sample[], dash: number[] = []): void {
    this.context.setLineDash(dash);
    this.context.beginPath();
    for (const stretch of this.stretches(samples))
      stretch.forEach(({ x, y }, index) => {
        this.context[index ? "lineTo" : "moveTo"](this.x(x), this.y(y));
      });
    this.context.stroke();
    this.context.setLineDash([]);
  }

  private inView({ x }: Sample): boolean {
    return x >= this.scene.x[0] && x <= this.scene.x[1];
  }

  /** Whether every line's points are single, and far enough apart for a dot each. */
  isSparse(): boolean {
    return this.scene.lines.every(({ samples, exact }) => {
      const pixels = samples.filter((one) => this.inView(one)).map(({ x }) => this.x(x));
      return exact && 14 * (pixels.length - 1) <= Math.abs((pixels.at(-1) ?? 0) - (pixels[0] ?? 0));
    });
  }

  /** A ring where a run leaves its group, since the mean may jump there. */
  departures({ samples, smoothed }: Line): void {
    this.context.beginPath();
    samples.forEach(({ x, runs = 0 }, index) => {
      if ((samples[index + 1]?.runs ?? runs) >= runs) return;
      this.context.moveTo(this.x(x) + MARK, this.y(smoothed[index] ?? 0));
      this.context.arc(this.x(x), this.y(smoothed[index] ?? 0), MARK, 0, 2 * Math.PI);
    });
    this.context.stroke();
  }

  /** Lone points, or all if they are `sparse`. */
  dots(samples: Sample[], sparse: boolean): void {
    this.context.beginPath();
    for (const stretch of this.stretches(samples)) {
      const isLone = stretch[0]?.x === stretch.at(-1)?.x;
      for (const sample of isLone || sparse ? stretch : []) {
        if (!this.inView(sample) || sample.y < this.scene.y[0] || sample.y > this.scene.y[1])
          continue;
        this.context.moveTo(this.x(sample.x), this.y(sample.y));
        this.context.arc(this.x(sample.x), this.y(sample.y), isLone ? 3 : 2, 0, 2 * Math.PI);
      }
    }
    this.context.fill();
  }

  private arrow(x: number, pointsUp: boolean): void {
    const { top, bottom } = this.chart.chartArea;
    const [tip, base] = pointsUp ? [top - 1.5 * MARK, top] : [bottom, bottom - 1.5 * MARK];
    this.context.moveTo(x, tip);
    this.context.lineTo(x - MARK, base);
    this.context.lineTo(x + MARK, base);
    this.context.closePath();
  }

  /** A cross for NaN, a hollow arrow for an infinity, a solid one for a value off the scale. */
  edgeMarks(samples: Sample[]): void {
    const { top } = this.chart.chartArea;
    /** Where the last mark of each kind is, so that they do not pile up. */
    const previous = new Map<string, number>();
    for (const sample of samples) {
      const [above, below] = [sample.high > this.scene.y[1], sample.low < this.scene.y[0]];
      if (!this.inView(sample) || (sample.nonFinite === undefined && !above && !below)) continue;
      const x = this.x(sample.x);
      const kind = String(sample.nonFinite ?? [above, below]);
      if (Math.abs(x - (previous.get(kind) ?? -FARTHEST_PIXEL)) < 2.5 * MARK) continue;
      previous.set(kind, x);
      this.context.beginPath();
      if (sample.nonFinite === undefined) {
        if (above) this.arrow(x, true);
        if (below) this.arrow(x, false);
        this.context.fill();
        continue;
      }
      if (Number.isNaN(sample.nonFinite)) {
        for (const side of [-MARK, MARK]) {
          this.context.moveTo(x - side, top - 2 * MARK);
          this.context.lineTo(x + side, top);
        }
      } else {
        this.arrow(x, sample.nonFinite > 0);
      }
      this.context.lineWidth = 1.5;
      this.context.stroke();
    }
  }
}

export function painter(drawn: Drawn): Plugin<"line"> {
  const emphasis = (line: Line | undefined): number =>
    drawn.highlighted === undefined || line?.runs.includes(drawn.highlighted) ? 1 : 0.12;

  return {
    id: "painter",
    beforeDatasetsDraw(chart) {
      const { scene } = drawn;
      if (!scene) return;
      const brush = new Brush(chart, scene);
      const { left, top, width, height } = chart.chartArea;
      // Overlapping bands add up, so each is fainter the more there are.
      const bandOpacity =
        0.24 / Math.sqrt(drawn.highlighted === undefined ? scene.lines.length : 1);
      chart.ctx.save();
      chart.ctx.beginPath();
      chart.ctx.rect(left - 1, top, width + 2, height);
      chart.ctx.clip();
      for (const line of scene.lines) {
        brush.use(line.color, bandOpacity * emphasis(line) ** 2);
        if (!line.exact || line.isGroup || line.hasMargin) brush.band(line.samples);
        brush.use(line.color, 0.28 * emphasis(line));
        brush.path(line.superseded, [4, 3]);
        brush.dots(line.superseded, false);
        if (scene.isSmoothed && line.exact) brush.path(line.samples);
        brush.use(line.color, 0.8 * emphasis(line));
        if (line.isGroup) brush.departures(line);
        else if (!line.exact && !line.hasMargin) brush.spikes(line.samples);
      }
      chart.ctx.restore();
    },
    beforeDatasetDraw(chart, { index }) {
      chart.ctx.globalAlpha = emphasis(drawn.lineOfDataset[index]);
    },
    afterDatasetsDraw(chart) {
      const { scene } = drawn;
      if (!scene) return;
      const brush = new Brush(chart, scene);
      const sparse = brush.isSparse();
      for (const line of scene.lines) {
        brush.use(line.color, 0.28 * emphasis(line));
        brush.edgeMarks(line.superseded);
        brush.use(line.color, emphasis(line));
        brush.dots(line.samples, sparse);
        brush.edgeMarks(line.samples);
      }
      chart.ctx.globalAlpha = 1;
    },
  };
}
