import { useEffect, useState } from "preact/hooks";
import { Refusal } from "../api/client";
import { type Change, coalesced, onChange } from "./changes";

const REST_MS = 700;

export interface Source<T> {
  /** Names the question: when it changes, the answer is fetched anew. */
  key: string;
  tags: string[];
  runs: ReadonlySet<string>;
  /** `update` is given when only some runs have changed since the last answer. */
  load(abort: AbortSignal, update?: { previous: T; runs: string[] }): Promise<T>;
}

export interface Live<T> {
  /** The last answer, which may be to an earlier question while `isCurrent` is false. */
  data?: T;
  error?: string;
  isCurrent: boolean;
}

/** Fetches an answer, and again whenever one of its tags changes in one of its runs. */
export function useLive<T>(source: Source<T>): Live<T> {
  const [state, setState] = useState<{ data?: T; error?: string; key?: string }>({});

  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    let previous: T | undefined;
    /** Undefined means all. */
    let staleRuns: Set<string> | undefined;

    const refresh = coalesced(async () => {
      if (signal.aborted) return;
      const update = previous && staleRuns ? { previous, runs: [...staleRuns] } : undefined;
      staleRuns = new Set();
      try {
        previous = await source.load(signal, update);
        if (!signal.aborted) setState({ data: previous, key: source.key });
      } catch (error) {
        staleRuns = undefined;
        if (error instanceof Refusal) setState({ error: error.message, key: source.key });
      }
    }, REST_MS);

    const unsubscribe = onChange(({ everything, runs, tags }: Change) => {
      const changed = runs?.filter((run) => source.runs.has(run));
      const concerns =
        changed?.length !== 0 && source.tags.some((tag) => tags?.includes(tag) ?? true);
      if (!everything && !concerns) return;
      staleRuns =
        everything || !changed || !staleRuns ? undefined : new Set([...staleRuns, ...changed]);
      refresh();
    });
    refresh();
    return () => {
      unsubscribe();
      controller.abort();
    };
  }, [source.key]);

  return { data: state.data, error: state.error, isCurrent: state.key === source.key };
}
