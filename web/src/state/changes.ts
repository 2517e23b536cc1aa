/** Turns notices into "what should be fetched again". Nothing happens while paused or hidden. */
import { effect, signal } from "@preact/signals";
import { NoticeStream, online } from "../api/notices";
import type { Notice } from "../api/types";

export interface Change {
  /** Runs or series came or went, or notices were missed: anything may differ. */
  everything: boolean;
  findings: boolean;
  /** Which have new points; null if too many to name. */
  runs: string[] | null;
  tags: string[] | null;
}

export const paused = signal(false);
/** Of the server's first load; undefined once that is over. */
export const loadedPercent = signal<number | undefined>(undefined);

const listeners = new Set<(change: Change) => void>();
let previous: Notice | undefined;

/** Returns a function that unsubscribes. */
export function onChange(listener: (change: Change) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function receive(notice: Notice): void {
  const known = online.peek() && previous?.instance === notice.instance ? previous : undefined;
  const moved = known?.version !== notice.version;
  const change = {
    everything: moved && (known?.version !== notice.since || known.listing !== notice.listing),
    findings: known?.findings !== notice.findings,
    runs: moved && notice.runs !== undefined ? notice.runs : [],
    tags: moved && notice.tags !== undefined ? notice.tags : [],
  };
  previous = notice;
  loadedPercent.value = notice.loaded_percent;
  if (moved || change.findings) for (const listener of listeners) listener(change);
}

export function startChanges(): void {
  const stream = new NoticeStream(receive);
  const visible = signal(!document.hidden);
  document.addEventListener("visibilitychange", () => {
    visible.value = !document.hidden;
  });
  addEventListener("pagehide", () => {
    visible.value = false;
  });
  addEventListener("pageshow", () => {
    visible.value = !document.hidden;
  });
  effect(() => stream.listen(visible.value && !paused.value));
}

/**
 * Returns a trigger for `job`, which never runs twice at once and rests between runs. Triggers in
 * between become one more run, so a slow link gets fewer updates rather than a queue of them.
 */
export function coalesced(job: () => Promise<unknown>, restMs: number): () => void {
  let busy = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (busy) return;
    busy = true;
    while (wanted) {
      wanted = false;
      // The client reports a broken connection, and its return repeats every job.
      await job().catch(() => undefined);
      await new Promise((resolve) => setTimeout(resolve, restMs));
    }
    busy = false;
  };
}
