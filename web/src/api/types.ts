/** The parts of /api/v1 that the page reads. docs/openapi.yaml has the whole of it. */

/** A number, or "NaN", "Infinity" or "-Infinity". `Number()` reads both. */
export type Float = number | string;

export interface Status {
  host: string;
  logdir: string;
  title: string;
  kinds: string[];
  loading: boolean;
}

export interface Run {
  run: string;
  series: number;
  start: number | null;
  modified: number;
  /** The run whose add_hparams made this one. */
  record_of?: string;
}

export type Goal = "min" | "max";

export interface Tag {
  tag: string;
  runs: number;
  goal: Goal;
}

export type Severity = "error" | "warning" | "note";

export interface Finding {
  code: string;
  severity: Severity;
  message: string;
  fix: string;
  runs: string[];
}

export interface Buckets {
  exact: boolean;
  x: number[];
  min: Float[];
  max: Float[];
  mean: Float[];
  count: number[];
  step: number[];
  wall_time: Float[];
  nan?: number[];
  pos_inf?: number[];
  neg_inf?: number[];
}

export interface ChartSeries extends Buckets {
  run: string;
  tag: string;
  by_order?: boolean;
  superseded_branch?: Buckets;
}

export interface GroupSeries {
  group: string;
  tag: string;
  points: number;
  exact: boolean;
  x: number[];
  mean: Float[];
  std: Float[];
  count: number[];
  non_finite: number[];
}

export interface Aggregate {
  series: GroupSeries[];
  groups: Record<string, string[]>;
}

export interface Summary {
  run: string;
  tag: string;
  last: Float | null;
  last_step: number | null;
  min: number | null;
  min_step: number | null;
  max: number | null;
  max_step: number | null;
}

export interface Notice {
  instance: string;
  version: number;
  since: number;
  listing: number;
  findings: number;
  loaded_percent?: number;
  /** What changed between `since` and `version`; null if too many to name. */
  runs?: string[] | null;
  tags?: string[] | null;
}

export interface MediaItem {
  step: number;
  blob_keys?: string[];
  html?: string;
  /** Equal parts of the range from the first percentile to the last. */
  bins?: Float[];
  percentiles?: [number, Float][];
  precision?: Float[];
  recall?: Float[];
}

export interface MediaSeries {
  run: string;
  tag: string;
  count: number;
  index?: number;
  items: MediaItem[];
}

export type HparamValue = number | string | boolean | null;

export interface Trial {
  run: string;
  runs: string[];

  hparams: Record<string, HparamValue>;
  metrics: Record<string, Float>;
}

export interface Hparams {
  hparams: { name: string; differs: boolean }[];
  metrics: { name: string; goal: Goal }[];
  trials: Trial[];
}

export interface MarginSeries {
  value: string;
  lower: string;
  upper: string;
}

export interface LayoutChart {
  title: string;
  multiline?: { tag: string[] };
  margin?: { series: MarginSeries[] };
}

export interface Layout {
  category?: { title: string; closed: boolean; chart: LayoutChart[] }[];
}

export interface GraphName {
  run: string;
  tag: string;
}

export interface GraphNode {
  name: string;
  op: string;
  inputs: string[];
  shapes: ((number | null)[] | null)[];
  attributes: Record<string, unknown>;
}
