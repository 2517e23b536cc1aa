/** Which tags the comparison table shows, and at which steps. */
import { computed } from "@preact/signals";
import type { Goal } from "../api/types";
import { listedTags } from "../charts/listed";
import { tags } from "../state/catalog";
import { lookUp, type Range, setView, view } from "../state/view";

const DEFAULT_COLUMNS = 4;

export const columns = computed(() => {
  const chosen = view.columns.value.length ? view.columns.value : view.pins.value;
  return chosen.length ? chosen : listedTags.value.slice(0, DEFAULT_COLUMNS);
});

export const goalOf = (name: string): Goal =>
  lookUp(view.goals.value, name) ?? tags.value.find(({ tag }) => tag === name)?.goal ?? "max";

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
