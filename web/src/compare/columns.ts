/** Which tags the comparison table shows, and at which steps. */
import { computed } from "@preact/signals";
import type { Goal } from "../api/types";
import { listedTags } from "../charts/listed";
import { tags } from "../state/catalog";
import { lookUp, type Range, setView, view } from "../state/view";

const DEFAULT_COLUMNS = 3;
/** Tags that runs are likely to be judged by, unlike an epoch or a learning rate. */
const RESULT = /loss|acc|reward|score|error|perplexity|f1|auc/i;

/** The likeliest first. */
export const likeliestResults = (names: string[]): string[] => [
  ...new Set([...names.filter((name) => RESULT.test(name)), ...names]),
];

export const columns = computed(() => {
  const chosen = view.columns.value.length ? view.columns.value : view.pins.value;
  if (chosen.length) return chosen;
  // Lightning logs this one as a placeholder.
  const listed = listedTags.value.filter((tag, _, all) => tag !== "hp_metric" || all.length === 1);
  const likely = [
    ...listed.filter((tag) => tag === view.expanded.value),
    ...likeliestResults(listed),
  ];
  return [...new Set(likely)].slice(0, DEFAULT_COLUMNS);
});

const guessedGoals = computed(() => new Map(tags.value.map(({ tag, goal }) => [tag, goal])));

export const goalOf = (tag: string): Goal =>
  lookUp(view.goals.value, tag) ?? guessedGoals.value.get(tag) ?? "max";

export const showTable = (table: boolean): void => setView({ table, steps: null });

export function compareAt(tag: string, steps: Range): void {
  const shown = columns.value.includes(tag) ? view.columns.value : [tag, ...columns.value];
  setView({
    table: true,
    steps,
    columns: shown,
    sortTag: tag,
    sortBy: "last",
    sortReversed: false,
  });
}
