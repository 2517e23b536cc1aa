/** Asks the server for the curves of one chart. */
import { getJson, type Query } from "../api/client";
import type { Aggregate, Buckets, ChartSeries, GroupSeries } from "../api/types";
import { groupQuery } from "../state/grouping";
import { drawnNames, selectedNames, selectionQuery } from "../state/selection";
import type { Source } from "../state/useLive";
import { lookUp, type Range, setView, view, withPair } from "../state/view";
import { type Curve, type Sample, splice } from "./curve";
import { customCharts, withMargins } from "./layout";

const PIXELS_PER_BUCKET = 4;
/** Shared among a chart's curves, so that a hundred of them stay quick to fetch and draw. */
const SAMPLES_PER_PIXEL = 12;

/** A chart goes by its tag, or by the key of a custom chart. */
export const ownTags = (tag: string): string[] => customCharts.value.get(tag)?.tags ?? [tag];

export const titleOfChart = (tag: string): string => customCharts.value.get(tag)?.title ?? tag;

export const tagsOfChart = (tag: string): string[] => [
  ...ownTags(tag),
  ...(lookUp(view.overlays.value, tag) ?? []),
];

const zoomKey = (tag: string): string => (view.linkZoom.value ? "" : tag);

export function zoomOf(tag: string): Range | undefined {
  const range = lookUp(view.zoom.value, zoomKey(tag));
  return range && range[0] < range[1] ? range : undefined;
}

export function setZoom(tag: string, range: Range | undefined): void {
  setView({ zoom: withPair(view.zoom.value, zoomKey(tag), range) });
}

export const xTag = (): string | undefined =>
  view.x.value === "tag" && view.xTag.value ? view.xTag.value : undefined;

export const xKind = (): typeof view.x.value =>
  view.x.value === "tag" && !xTag() ? "step" : view.x.value;

export const axisQuery = (): Query => (xTag() ? { x_tag: xTag() } : { x: xKind() });

function toSamples(buckets: Buckets): Sample[] {
  return buckets.x.map((x, i) => ({
    x,
    y: Number(buckets.mean[i]),
    low: Number(buckets.min[i]),
    high: Number(buckets.max[i]),
    count: buckets.count[i] ?? 1,
    nonFinite: buckets.nan?.[i]
      ? Number.NaN
      : buckets.pos_inf?.[i]
        ? Number.POSITIVE_INFINITY
        : buckets.neg_inf?.[i]
          ? Number.NEGATIVE_INFINITY
          : undefined,
    step: buckets.step[i],
    time: Number(buckets.wall_time[i]),
  }));
}

const runCurve = (series: ChartSeries): Curve => ({
  name: series.run,
  tag: series.tag,
  runs: [series.run],
  samples: toSamples(series),
  superseded: series.superseded_branch ? toSamples(series.superseded_branch) : [],
  exact: series.exact && series.superseded_branch?.exact !== false,
  isGroup: false,
  byOrder: series.by_order ?? false,
});

function groupCurve(series: GroupSeries, runs: string[]): Curve {
  const count = series.points / series.x.length;
  const samples = series.x.map((x, i): Sample => {
    const [y, deviation] = [Number(series.mean[i]), Number(series.std[i])];
    const [low, high] = [y - (deviation || 0), y + (deviation || 0)];
    const nonFinite = series.non_finite[i] ? Number.NaN : undefined;
    return { x, y, low, high, count, nonFinite, runs: series.count[i], deviation };
  });
  const { group: name, tag, exact } = series;
  return { name, tag, runs, samples, superseded: [], exact, isGroup: true, byOrder: false };
}

async function loadGroups(query: Query, abort: AbortSignal): Promise<Curve[]> {
  const { series, groups } = await getJson<Aggregate>("aggregate", query, abort);
  return series.map((one) => groupCurve(one, groups[one.group] ?? []));
}

async function loadRuns(query: Query, abort: AbortSignal): Promise<Curve[]> {
  const asked = { ...query, x: query.x === "step" ? "auto" : query.x, superseded: 1, drawing: 1 };
  return (await getJson<{ series: ChartSeries[] }>("chart", asked, abort)).series.map(runCurve);
}

const identity = ({ name, tag }: Curve): string => `${name}\0${tag}`;

/** Keeps the order of `curves`, combining each with the same curve in `fresh`, if it is there. */
function merge(
  curves: Curve[],
  fresh: Curve[],
  combine: (old: Curve, fresh: Curve) => Curve,
): Curve[] {
  const byIdentity = new Map(fresh.map((curve) => [identity(curve), curve]));
  return curves.map((curve) => {
    const match = byIdentity.get(identity(curve));
    return match ? combine(curve, match) : curve;
  });
}

const withDetail =
  (zoom: Range) =>
  (whole: Curve, detail: Curve): Curve =>
    whole.exact
      ? whole
      : {
          ...detail,
          samples: splice(whole.samples, detail.samples, zoom),
          superseded: splice(whole.superseded, detail.superseded, zoom),
        };

export function chartSource(tag: string, width: number): Source<Curve[]> {
  const shown = tagsOfChart(tag);
  const margins = customCharts.value.get(tag)?.margins ?? [];
  // No tag at all would mean every tag.
  const tags = shown.length
    ? [...shown, ...margins.flatMap(({ lower, upper }) => [lower, upper])]
    : [tag];
  const zoom = zoomOf(tag);
  const groupBy = groupQuery.value;
  const drawn = drawnNames.value;
  // In steps, so that dragging the window's edge does not fetch at every pixel.
  const pixels = Math.ceil(width / 100) * 100;
  const share = Math.ceil(
    (SAMPLES_PER_PIXEL * pixels) / Math.max(1, groupBy ? 1 : drawn.length * tags.length),
  );
  const whole: Query = {
    tag: tags,
    ...(groupBy ? { ...selectionQuery.value, ...groupBy } : { run: drawn }),
    ...axisQuery(),
    x_scale: view.logX.value ? "log" : undefined,
    buckets: Math.min(Math.round(pixels / PIXELS_PER_BUCKET), share),
    exact: Math.min(Math.max(pixels, 1000), share),
    digits: 4,
  };
  const zoomed = zoom && { ...whole, x_min: zoom[0], x_max: zoom[1], digits: 7 };

  return {
    key: JSON.stringify(zoomed ?? whole),
    tags: [...tags, xTag() ?? tag],
    runs: groupBy ? selectedNames.value : new Set(drawn),
    async load(abort, update) {
      const fetchCurves = (query: Query, run: string[] | undefined) =>
        groupBy ? loadGroups(query, abort) : loadRuns({ ...query, run }, abort);
      let curves = await fetchCurves(whole, update?.runs ?? drawn);
      const long = curves.filter(({ exact }) => !exact).map(({ name }) => name);
      if (zoom && zoomed && long.length)
        curves = merge(curves, await fetchCurves(zoomed, long), withDetail(zoom));
      curves = withMargins(curves, margins, shown);
      return update && !groupBy ? merge(update.previous, curves, (_, fresh) => fresh) : curves;
    },
  };
}
