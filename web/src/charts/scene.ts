/** Combines a chart's curves with the view into everything that is to be drawn. */
import { groupColor, groupPattern, paletteColor, runColor, theme } from "../state/colors";
import { lookUp, type Range, view } from "../state/view";
import { type Curve, fitRange, type Sample, smooth } from "./curve";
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
function samplesInView({ samples }: Curve, [from, to]: Range): Sample[] {
  const inside = samples.filter(({ x }) => x >= from && x <= to);
  const after = samples.findIndex(({ x }) => x > to);
  return inside.length || after < 1 ? inside : samples.slice(after - 1, after + 1);
}

export function makeScene(tag: string, curves: Curve[]): Scene {
  const tags = tagsOfChart(tag);
  const byTag = tags.length > 1 && new Set(curves.map(({ name }) => name)).size === 1;
  const lines = curves.map((curve): Line => {
    const tagIndex = Math.max(0, tags.indexOf(curve.tag));
    return {
      ...curve,
      label: tags.length > 1 ? `${curve.name} · ${curve.tag}` : curve.name,
      color: byTag
        ? paletteColor(tagIndex)
        : (groupPattern.value ? groupColor : runColor)(curve.name),
      dash: (!byTag && DASHES[tagIndex % DASHES.length]) || [],
      smoothed: smooth(curve.samples, view.smoothing.value),
    };
  });

  const [logX, logY] = [view.logX.value, isLogY(tag)];
  const x = zoomOf(tag) ?? extent(curves, logX);
  const values = curves.map((curve) =>
    samplesInView(curve, x).flatMap(({ low, high }) => [low, high]),
  );
  const fitted = fitRange(values, logY, view.outliers.value);
  const bound = (fixed: number | undefined, otherwise: number): number =>
    fixed === undefined || (logY && fixed <= 0) ? otherwise : fixed;
  const y: Range = [
    bound(lookUp(view.yMin.value, tag), fitted[0]),
    bound(lookUp(view.yMax.value, tag), fitted[1]),
  ];
  return {
    lines,
    x,
    y: y[0] < y[1] ? y : fitted,
    xKind: xKind(),
    logX,
    logY,
    isSmoothed: view.smoothing.value > 0,
    theme: theme.value,
  };
}
