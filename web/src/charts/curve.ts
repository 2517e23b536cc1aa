/** What a chart draws for one run or group, and the arithmetic on it. No DOM here. */

export interface Sample {
  x: number;
  /** The value, or a bucket's mean. */
  y: number;
  /** The band. */
  low: number;
  high: number;
  /** How many points it stands for. */
  count: number;
  /** NaN or an infinity, if any of those points is one. */
  nonFinite?: number;
  step?: number;
  time?: number;
  /** For a group: how many runs reach this x, and their standard deviation. */
  runs?: number;
  deviation?: number;
}

export interface Curve {
  /** The run or group. */
  name: string;
  tag: string;
  runs: string[];
  samples: Sample[];
  superseded: Sample[];
  /** The samples in view are single points. */
  exact: boolean;
  isGroup: boolean;
  /** The band is between two other tags. */
  hasMargin?: boolean;
  byOrder: boolean;
}

/** TensorBoard smooths at most this many points, however long the series. */
const TENSORBOARD_POINTS = 1000;

/**
 * TensorBoard's debiased exponential moving average. On a longer series each point decays less,
 * so that a weight looks as it does on TensorBoard's sample of it.
 */
export function smooth(samples: Pick<Sample, "y" | "count">[], weight: number): number[] {
  const points = samples.reduce((sum, { count }) => sum + count, 0);
  const pace = Math.min(1, TENSORBOARD_POINTS / points);
  let average = 0;
  let mass = 0;
  return samples.map(({ y, count }) => {
    if (!weight || !Number.isFinite(y)) return y;
    const decay = weight ** (count * pace);
    average = average * decay + (1 - decay) * y;
    mass = mass * decay + (1 - decay);
    return average / mass;
  });
}

/** Splits where x goes back and around points that cannot be drawn, so no line crosses there. */
export function stretches<T extends { x: number }>(
  points: T[],
  drawable: (point: T) => boolean,
): T[][] {
  const found: T[][] = [];
  let current: T[] = [];
  for (const point of points) {
    if (!drawable(point) || point.x < (current.at(-1)?.x ?? point.x)) current = [];
    if (!drawable(point)) continue;
    if (!current.length) found.push(current);
    current.push(point);
  }
  return found;
}

/** The index of the sample nearest to x; the latest, where steps repeat. -1 if there is none. */
export function nearest(samples: Sample[], x: number): number {
  let best = -1;
  let distance = Number.POSITIVE_INFINITY;
  samples.forEach((sample, index) => {
    if (Math.abs(sample.x - x) > distance) return;
    distance = Math.abs(sample.x - x);
    best = index;
  });
  return best;
}

/** Puts zoomed detail in place within the whole curve, so that smoothing does not depend on zoom. */
export function splice(whole: Sample[], detail: Sample[], [from, to]: [number, number]): Sample[] {
  const first = detail.reduce((least, { x }) => Math.min(least, x), from);
  const last = detail.reduce((most, { x }) => Math.max(most, x), to);
  return [...whole.filter(({ x }) => x < first), ...detail, ...whole.filter(({ x }) => x > last)];
}

/** Leaves out what a diverging curve does once it is far above where it began. */
export function beforeBlowUp(values: number[]): number[] {
  const finite = values.filter(Number.isFinite);
  const early = Math.max(...finite.slice(0, Math.ceil(finite.length / 4)).map(Math.abs));
  const blowsUp = finite.length >= 20 && early > 0 && finite.some((value) => value > 10 * early);
  return blowsUp ? finite.filter((value) => value <= 1.5 * early) : finite;
}

/** Of sorted values. */
const quantile = (sorted: Float64Array, share: number): number =>
  sorted[Math.round(share * (sorted.length - 1))] ?? 0;

/**
 * The y range for the values of each curve. Unless outliers are kept, a value far outside its own
 * curve's middle 90% is left out: a run that merely differs from the others still fits.
 */
export function fitRange(
  curves: number[][],
  log: boolean,
  keepOutliers: boolean,
): [number, number] {
  let low = Number.POSITIVE_INFINITY;
  let high = Number.NEGATIVE_INFINITY;
  for (const values of curves) {
    const sorted = Float64Array.from(values, (value) => (log ? Math.log10(value) : value))
      .filter(Number.isFinite)
      .sort();
    const [bottom, top] = [quantile(sorted, 0.05), quantile(sorted, 0.95)];
    const reach = keepOutliers || top === bottom ? Number.POSITIVE_INFINITY : 3 * (top - bottom);
    low = Math.min(low, sorted.find((value) => value >= bottom - reach) ?? low);
    high = Math.max(high, sorted.findLast((value) => value <= top + reach) ?? high);
  }
  if (low > high) [low, high] = [0, 1];
  const margin = 0.05 * (high - low) || 0.1 * Math.abs(low) || 1;
  return log ? [10 ** (low - margin), 10 ** (high + margin)] : [low - margin, high + margin];
}
