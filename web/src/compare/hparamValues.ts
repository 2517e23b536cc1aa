/** Shows, orders and filters values of mixed types. */
import { computed } from "@preact/signals";
import type { HparamValue } from "../api/types";
import { hparamOf } from "../state/hparams";
import { matcher } from "../state/selection";
import { view } from "../state/view";
import { formatValue, naturally } from "../ui/format";

export const formatHparam = (value: HparamValue | undefined): string =>
  typeof value === "number" && !Number.isSafeInteger(value)
    ? formatValue(value, 6)
    : String(value ?? "–");

/** Numbers come first. */
export function compareValues(a: HparamValue, b: HparamValue): number {
  if (typeof a === "number" && typeof b === "number") return a - b;
  return Number(typeof b === "number") - Number(typeof a === "number") || naturally(`${a}`, `${b}`);
}

/** `>0.1`, `<=32`, `1e-4..1e-2`, a number, or else a regex. */
function parseFilter(text: string): (value: HparamValue | undefined) => boolean {
  const [, sign = "", rest = ""] = /^\s*([<>]=?)?(.*)$/s.exec(text) ?? [];
  const bounds = rest.split("..").map((part) => (part.trim() ? Number(part) : Number.NaN));
  const [from = Number.NaN, to = from] = bounds;
  if (sign && !rest.trim()) return () => true;
  if (bounds.some(Number.isNaN)) {
    const matches = matcher(text);
    return (value) => value !== undefined && matches(String(value));
  }
  return (value) => {
    if (typeof value !== "number") return value === text;
    if (!sign) return value >= from && value <= to;
    return value === from ? sign.endsWith("=") : value > from === sign.startsWith(">");
  };
}

export const passesFilters = computed(() => {
  const filters = view.hparamFilters.value.map(([name, text]) => ({
    name,
    test: parseFilter(text),
  }));
  return (run: string): boolean => filters.every(({ name, test }) => test(hparamOf(run, name)));
});
