/** Which runs are listed, selected and drawn. */
import { computed, signal } from "@preact/signals";
import type { Query } from "../api/client";
import type { Run } from "../api/types";
import { allRuns, listedAs, runs } from "./catalog";
import { setView, view } from "./view";

/** With more runs than this, the page starts with the most recent. */
const MOST_SHOWN_AT_FIRST = 40;
const RECENT_RUNS = 10;
/** More lines than this can be neither told apart nor drawn quickly. */
export const MOST_DRAWN = 100;

/** The run under the pointer in the list or the table. */
export const highlighted = signal<string | undefined>(undefined);

export function compile(source: string, flags = ""): RegExp | undefined {
  try {
    return new RegExp(source, flags);
  } catch {
    return undefined;
  }
}

/** Text that is not yet a whole regular expression is searched for as it is. */
export function matcher(source: string): (name: string) => boolean {
  const pattern = compile(source, "i");
  return (name) => pattern?.test(name) ?? name.toLowerCase().includes(source.toLowerCase());
}

const names = (listed: Run[]): string[] => listed.map(({ run }) => run);

function mostRecent(listed: Run[], count: number): Run[] {
  if (listed.length <= count) return listed;
  const byRecency = [...listed].sort(
    (a, b) => Math.sign(b.series) - Math.sign(a.series) || b.modified - a.modified,
  );
  const kept = new Set(byRecency.slice(0, count));
  return listed.filter((run) => kept.has(run));
}

export const matchingRuns = computed(() => {
  const matches = matcher(view.runFilter.value);
  return runs.value.filter(({ run }) => matches(run));
});

/** Only lines, one for each run, get crowded. */
const drawsEachRun = computed(
  () => !["hparams", "graphs"].includes(view.tab.value) && view.hparamUse.value !== "group",
);

export const showsOnlyRecent = computed(
  () =>
    view.show.value === "auto" &&
    drawsEachRun.value &&
    matchingRuns.value.length > MOST_SHOWN_AT_FIRST,
);

export const selectedRuns = computed(() => {
  if (showsOnlyRecent.value) return mostRecent(matchingRuns.value, RECENT_RUNS);
  const exceptions = new Set(view.exceptions.value);
  const byDefault = view.show.value !== "none";
  return matchingRuns.value.filter(({ run }) => exceptions.has(run) !== byDefault);
});

function withRecords(listed: Run[]): string[] {
  const wanted = new Set(names(listed));
  return names(allRuns.value).filter((run) => wanted.has(listedAs(run)));
}

export const selectedNames = computed(() => new Set(withRecords(selectedRuns.value)));

export const drawnNames = computed(() => withRecords(mostRecent(selectedRuns.value, MOST_DRAWN)));

/** Selects exactly the selected runs, in as few bytes as possible. */
export const selectionQuery = computed((): Query => {
  const selected = selectedRuns.value;
  return selected.length === runs.value.length ? {} : { run: [...selectedNames.value] };
});

export function selectRuns(changed: string[], selected: boolean): void {
  const show = showsOnlyRecent.value || view.show.value === "none" ? "none" : "all";
  const exceptions = new Set(showsOnlyRecent.value ? selectedNames.value : view.exceptions.value);
  for (const name of changed) exceptions[selected === (show === "none") ? "add" : "delete"](name);
  setView({ show, exceptions: [...exceptions] });
}

/** Shows only these runs; or, if they alone are shown already, goes back to the default. */
export function soloRuns(only: string[]): void {
  const isSolo =
    selectedRuns.value.length === only.length && only.every((run) => selectedNames.value.has(run));
  setView(isSolo ? { show: "auto", exceptions: [] } : { show: "none", exceptions: only });
}
