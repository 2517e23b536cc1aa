/** Sorts runs into groups, by a regex on their names or by their hyperparameters. */
import { computed } from "@preact/signals";
import type { Query } from "../api/client";
import { hparamOf } from "./hparams";
import { compile, matchingRuns } from "./selection";
import { view } from "./view";

const keys = computed(() => (view.hparamUse.value === "off" ? [] : view.hparamKeys.value));

export const groupPattern = computed(() =>
  view.groupBy.value ? compile(view.groupBy.value) : undefined,
);

/** Runs take their group's colour. */
export const hasGroups = computed(() => keys.value.length > 0 || groupPattern.value !== undefined);

/** How the server is to group; undefined while each run is drawn by itself. */
export const groupQuery = computed((): Query | undefined => {
  if (groupPattern.value) return { group_by: view.groupBy.value };
  return keys.value.length && view.hparamUse.value === "group"
    ? { group_by_hparam: keys.value }
    : undefined;
});

export function groupOf(run: string): string | undefined {
  if (groupPattern.value) {
    const match = groupPattern.value.exec(run);
    return match ? (match.length > 1 ? match.slice(1).join("/") : match[0]) : undefined;
  }
  const known = keys.value.filter((name) => hparamOf(run, name) !== undefined);
  return known.map((name) => `${name}=${hparamOf(run, name)}`).join(", ") || undefined;
}

export const groupRanks = computed(() => {
  const groups = new Set(matchingRuns.value.flatMap(({ run }) => groupOf(run) ?? []));
  return new Map([...groups].map((group, index) => [group, index]));
});
