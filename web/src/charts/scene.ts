/** Combines a chart's curves with the view into everything that is to be drawn. */
import { goalOf } from "../compare/columns";
import { listedAs } from "../state/catalog";
import { paletteColor, runColor, theme } from "../state/colors";
import { lookUp, type Range, view } from "../state/view";
import { beforeBlowUp, type Curve, fitRange, type Sample, smooth } from "./curve";
import { tagsOfChart, xKind, zoomOf } from "./source";

const DASHES = [[], [5, 3], [1.5, 2.5], [8, 3, 1.5, 3]];

export interface Line extends Curve {
  label: string;
  color: string;
  dash: number[];
  /** One for each sample. */
  smoothed: number[];
}

export interface Scene {
  lines: Line[];
  x: Range;
  y: Range;
  /** All that the curves cover. */
  wholeX: Range;
  xKind: typeof view.x.value;
  logX: boolean;
  logY: boolean;
  isSmoothed: boolean;
  theme: string;
}

export const isLogY = (tag: string): boolean =>
  lookUp(view.chartLogY.value, tag) ?? view.logY.value;

function extent(curves: Curve[], log: boolean): Range {
  let [low, high] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const { samples, superseded } of curves)
    for (const { x } of [...samples, ...superseded])
      [low, high] = [Math.min(low, x), Math.max(high, x)];
  if (low > high) return [log ? 1 : 0, 10];
  // A bucket lies at its middle, which would keep a run from seeming to start at 0.
  if (!log && low > 0 && low < high / 50) low = 0;
  return low < high ? [low, high] : log ? [low / 2, high * 2] : [low - 1, high + 1];
}

/** The samples in the range, or else those that a line across it is drawn from. */
function samplesInView(samples: Sample[], [from, to]: Range): Sample[] {
  const inside = samples.filter(({ x }) => x >= from && x <= to);
  const after = samples.findIndex(({ x }) => x > to);
  return inside.length || after < 1 ? inside : samples.slice(after - 1, after + 1);
}

export const hasPointsIn = (curves: Curve[], range: Range | undefined): boolean =>
  curves.some(({ samples, superseded }) =>
    [samples, superseded].some((part) => (range ? samplesInView(part, range) : part).length),
  );

/** Smooths one field, so that what is drawn around a smoothed line stays with it. */
function smoothField(samples: Sample[], field: "y" | "low" | "high"): Sample[] {
  const values = smooth(
    samples.map((one) => ({ y: one[field], count: one.count })),
    view.smoothing.value,
  );
  return samples.map((one, index) => ({ ...one, [field]: values[index] }));
}

function valuesToFit(line: Line, range: Range): number[] {
  const values = samplesInView(line.samples, range).flatMap(({ low, high }) => [low, high]);
  const mayDiverge =
    goalOf(line.tag) === "min" || line.samples.some(({ nonFinite }) => nonFinite !== undefined);
  return mayDiverge && !view.outliers.value ? beforeBlowUp(values) : values;
}

/** A fixed bound always holds; the free one gives way to it. */
function yRange(tag: string, [low, high]: Range, log: boolean): Range {
  const [from, to] = [view.yMin, view.yMax].map((bounds) => {
    const bound = lookUp(bounds.value, tag);
    return bound !== undefined && (bound > 0 || !log) ? bound : undefined;
  });
  if (from !== undefined && to !== undefined && from !== to)
    return [Math.min(from, to), Math.max(from, to)];
  if (from !== undefined) return [from, from < high ? high : log ? from * 10 : from + high - low];
  if (to !== undefined) return [to > low ? low : log ? to / 10 : to - (high - low), to];
  return [low, high];
}

export function makeScene(tag: string, curves: Curve[]): Scene {
  const tags = tagsOfChart(tag);
  const byTag = tags.length > 1 && new Set(curves.map(({ name }) => name)).size === 1;
  const lines = curves.map((curve): Line => {
    const tagIndex = Math.max(0, tags.indexOf(curve.tag));
    return {
      ...curve,
      label: tags.length > 1 ? `${listedAs(curve.name)} · ${curve.tag}` : listedAs(curve.name),
      color: byTag ? paletteColor(tagIndex) : runColor(curve.runs[0] ?? ""),
      dash: (!byTag && DASHES[tagIndex % DASHES.length]) || [],
      samples: curve.isGroup
        ? smoothField(smoothField(curve.samples, "low"), "high")
        : curve.samples,
      superseded: smoothField(curve.superseded, "y"),
      smoothed: smooth(curve.samples, view.smoothing.value),
    };
  });

  const [logX, logY] = [view.logX.value, isLogY(tag)];
  const wholeX = extent(curves, logX);
  const x = zoomOf(tag) ?? wholeX;
  const fitted = fitRange(
    lines.map((line) => valuesToFit(line, x)),
    logY,
    view.outliers.value,
  );
  return {
    lines,
    x,
    y: yRange(tag, fitted, logY),
    wholeX,
    xKind: xKind(),
    logX,
    logY,
    isSmoothed: view.smoothing.value > 0,
    theme: theme.value,
  };
}
