/** The charts that runs have laid out themselves. Each goes by a key where others go by a tag. */
import { computed } from "@preact/signals";
import { getJson } from "../api/client";
import type { Layout, LayoutChart, MarginSeries } from "../api/types";
import { tags } from "../state/catalog";
import { onDemand } from "../state/onDemand";
import { compile } from "../state/selection";
import { currentTab } from "../state/tabs";
import type { Curve } from "./curve";

export interface CustomChart {
  title: string;
  tags: string[];
  margins: MarginSeries[];
}

export const layout = onDemand(
  () => currentTab.value === "custom_scalars",
  ["custom_scalars__config__"],
  () => getJson<Layout>("layouts"),
);

/** No tag that a writer would choose begins so. */
export const chartKey = (category: string, title: string): string => `\u2063${category}: ${title}`;

function resolve({ title, multiline, margin }: LayoutChart): CustomChart {
  const patterns = multiline?.tag.map((source) => compile(`^(?:${source})`)) ?? [];
  const margins = margin?.series ?? [];
  const matching = tags.value.filter(({ tag }) => patterns.some((pattern) => pattern?.test(tag)));
  return {
    title,
    margins,
    tags: [...margins.map(({ value }) => value), ...matching.map(({ tag }) => tag)],
  };
}

export const customCharts = computed(
  () =>
    new Map(
      layout.value?.category?.flatMap(({ title, chart }) =>
        chart.map((one): [string, CustomChart] => [chartKey(title, one.title), resolve(one)]),
      ),
    ),
);

/** Turns the curves of each margin's bounds into a band around its value. */
export function withMargins(curves: Curve[], margins: MarginSeries[], shown: string[]): Curve[] {
  return curves
    .filter(({ tag }) => shown.includes(tag))
    .map((curve) => {
      const margin = margins.find(({ value }) => value === curve.tag);
      if (!margin) return curve;
      const [lows, highs] = [margin.lower, margin.upper].map((bound) => {
        const found = curves.find(({ name, tag }) => name === curve.name && tag === bound);
        return new Map(found?.samples.map(({ x, y }) => [x, y]));
      });
      const samples = curve.samples.map((one) => ({
        ...one,
        low: lows?.get(one.x) ?? one.y,
        high: highs?.get(one.x) ?? one.y,
      }));
      return { ...curve, samples, hasMargin: true };
    });
}
