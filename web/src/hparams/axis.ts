/** An axis for values of any type. Places run from 0 to 1. */
import type { HparamValue } from "../api/types";
import { compareValues, formatHparam } from "../compare/hparamValues";
import { extent, scale, ticks } from "../ui/scale";

/** With no more distinct numbers than this, as in a grid search, each gets a tick of its own. */
const FEW = 6;
const MOST_TICKS = 12;

export interface Axis {
  name: string;
  ticks: { at: number; label: string }[];
  /** NaN for a value that has no place. */
  place(value: HparamValue | undefined): number;
}

function categories(name: string, distinct: HparamValue[]): Axis {
  const places = new Map(distinct.map((value, index) => [value, (index + 0.5) / distinct.length]));
  const stride = Math.ceil(distinct.length / MOST_TICKS);
  return {
    name,
    ticks: [...places]
      .filter((_, index) => index % stride === 0)
      .map(([value, at]) => ({ at, label: formatHparam(value) })),
    place: (value) => (value === undefined ? undefined : places.get(value)) ?? Number.NaN,
  };
}

/** Logarithmic where the values span two orders of magnitude. */
export function numberAxis(name: string, values: number[]): Axis {
  const [low, high] = extent(values);
  const isLog = low > 0 && high / low >= 100;
  const transform = isLog ? Math.log10 : Number;
  const range: [number, number] = [transform(low), transform(high)];
  const toPlace = scale(range, 0.04, 0.96);
  return {
    name,
    ticks: ticks(range, isLog ? 1 : 0).map(({ value, label }) => ({
      at: toPlace(value),
      label: isLog ? formatHparam(10 ** value) : label,
    })),
    place: (value) => (typeof value === "number" ? toPlace(transform(value)) : Number.NaN),
  };
}

export function hparamAxis(name: string, values: (HparamValue | undefined)[]): Axis {
  const distinct = [...new Set(values)].filter((value) => value !== undefined).sort(compareValues);
  return distinct.length > FEW && distinct.every((value) => typeof value === "number")
    ? numberAxis(name, distinct)
    : categories(name, distinct);
}
