/** Linear axes, for figures drawn without Chart.js. */
import type { Range } from "../state/view";
import { formatTick } from "./format";

export type Scale = (value: number) => number;

export function extent(values: number[]): Range {
  const finite = values.filter(Number.isFinite);
  const [low, high] = finite.length ? [Math.min(...finite), Math.max(...finite)] : [0, 0];
  return low < high ? [low, high] : [low - 0.5, high + 0.5];
}

export const scale =
  ([low, high]: Range, from: number, to: number): Scale =>
  (value) =>
    from + ((value - low) / (high - low)) * (to - from);

/** At round values, no closer than `least`. */
export function ticks([low, high]: Range, least = 0): { value: number; label: string }[] {
  const power = 10 ** Math.floor(Math.log10((high - low) / 4));
  const spacing = Math.max(
    least,
    power * ([1, 2, 5].find((size) => (high - low) / (size * power) <= 5) ?? 10),
  );
  const first = Math.ceil(low / spacing);
  return Array.from({ length: Math.floor(high / spacing) - first + 1 }, (_, index) => {
    const value = (first + index) * spacing;
    return { value, label: formatTick(value, spacing) };
  });
}

export const pointList = (points: number[][]): string =>
  points.filter((point) => point.every(Number.isFinite)).join(" ");
