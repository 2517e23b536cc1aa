/** The rows of the comparison table: which there are, their figures, and their order. */
import { computed } from "@preact/signals";
import { getJson } from "../api/client";
import type { Goal, Summary } from "../api/types";
import { listedAs } from "../state/catalog";
import { trialOfRun } from "../state/hparams";
import { selectedNames, selectionQuery } from "../state/selection";
import { currentTab } from "../state/tabs";
import type { Source } from "../state/useLive";
import { type View, view } from "../state/view";
import { columns } from "./columns";
import { sortByHparam } from "./hparamColumns";
import { passesFilters } from "./hparamValues";

export type Field = "last" | "best";
export type Summaries = Map<string, Summary>;

export const FIELDS: Field[] = ["last", "best"];

export const cellKey = (run: string, tag: string): string => `${run}\0${tag}`;

export const listedRuns = computed(() =>
  [...selectedNames.value].filter(
    (run) =>
      listedAs(run) === run &&
      passesFilters.value(run) &&
      (currentTab.value !== "hparams" || trialOfRun.value.has(run)),
  ),
);

export function joinRows(summaries: Summaries | undefined): Summaries {
  return new Map(
    [...(summaries?.values() ?? [])].map((one) => [
      cellKey(listedAs(one.run), one.tag),
      { ...one, run: listedAs(one.run) },
    ]),
  );
}

export function summarySource(): Source<Summaries> {
  const [from, to] = view.steps.value?.map(Math.round) ?? [];
  const query = {
    ...selectionQuery.value,
    tag: columns.value,
    step_min: from === to ? undefined : from,
    step_max: to,
  };
  return {
    key: JSON.stringify(query),
    tags: columns.value,
    runs: selectedNames.value,
    async load(abort, update) {
      const asked = update ? { ...query, run: update.runs } : query;
      const { series } = await getJson<{ series: Summary[] }>("summary", asked, abort);
      const fresh = series.map((one): [string, Summary] => [cellKey(one.run, one.tag), one]);
      return new Map([...(update?.previous ?? []), ...fresh]);
    },
  };
}

export function read(
  summary: Summary | undefined,
  field: Field,
  goal: Goal,
): { value: number; step: number } | undefined {
  const name = field === "last" ? field : goal;
  const [value, step] = [summary?.[name] ?? null, summary?.[`${name}_step`] ?? null];
  return value === null || step === null ? undefined : { value: Number(value), step };
}

/** Best first; runs without a finite value last, whichever the direction. */
export function sortRuns(
  runs: string[],
  summaries: Summaries,
  tag: string,
  field: View["sortBy"],
  goal: Goal,
  reversed: boolean,
): string[] {
  if (field === "hparam") return sortByHparam(runs, tag, reversed);
  if (field === "name") return reversed ? runs.reverse() : runs;
  const sign = (goal === "min") !== reversed ? 1 : -1;
  const ranks = new Map(
    runs.map((run) => {
      const value = read(summaries.get(cellKey(run, tag)), field, goal)?.value ?? Number.NaN;
      return [run, Number.isFinite(value) ? sign * value : Number.MAX_VALUE];
    }),
  );
  return runs.sort((a, b) => Math.sign((ranks.get(a) ?? 0) - (ranks.get(b) ?? 0)));
}
