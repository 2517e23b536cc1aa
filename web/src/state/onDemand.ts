import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { coalesced, onChange } from "./changes";

/** An answer that is fetched only while `wanted`, and again when one of `tags` is written. */
export function onDemand<T>(
  wanted: () => boolean,
  tags: string[],
  load: () => Promise<T>,
): ReadonlySignal<T | undefined> {
  const answer = signal<T | undefined>(undefined);
  const isWanted = computed(wanted);
  const refresh = coalesced(async () => {
    const fresh = await load();
    if (JSON.stringify(fresh) !== JSON.stringify(answer.peek())) answer.value = fresh;
  }, 2000);
  effect(() => {
    if (!isWanted.value) return undefined;
    refresh();
    return onChange((change) => {
      if (change.everything || tags.some((tag) => change.tags?.includes(tag))) refresh();
    });
  });
  return answer;
}
