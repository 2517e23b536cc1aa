/** Which tags get a chart. */
import { computed, effect, signal } from "@preact/signals";
import { getJson } from "../api/client";
import type { Tag } from "../api/types";
import { runs, tags } from "../state/catalog";
import { matcher, selectionQuery } from "../state/selection";
import { view } from "../state/view";

/** Undefined while all runs are selected, and until the server has said. */
const tagsOfSelection = signal<Set<string> | undefined>(undefined);

effect(() => {
  const query = selectionQuery.value;
  // Where every run has every tag, as in a sweep, there is nothing to ask.
  const differs = tags.value.some((tag) => tag.runs < runs.value.length);
  if (!differs || !Array.isArray(query.run) || !query.run.length) {
    tagsOfSelection.value = undefined;
    return undefined;
  }
  const controller = new AbortController();
  getJson<{ tags: Tag[] }>("tags", query, controller.signal).then(
    (answer) => {
      tagsOfSelection.value = new Set(answer.tags.map(({ tag }) => tag));
    },
    () => {
      if (!controller.signal.aborted) tagsOfSelection.value = undefined;
    },
  );
  return () => controller.abort();
});

export const listedTags = computed(() => {
  const matches = matcher(view.tagFilter.value);
  return tags.value
    .map(({ tag }) => tag)
    .filter((tag) => (tagsOfSelection.value?.has(tag) ?? true) && matches(tag));
});
