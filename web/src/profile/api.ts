/** The profile routes, which answer with their progress until a capture has been read. */
import { signal } from "@preact/signals";
import { getJson, type Query } from "../api/client";
import { type Live, useLive } from "../state/useLive";

const POLL_MS = 250;

export interface Capture {
  id: string;
  run: string;

  recording: number;
}

export interface Part {
  key: `${string}_us`;
  label: string;
}

export type Times = Record<Part["key"], number | null>;

export interface Step extends Times {
  step: number | null;
  left_out: string | null;
}

export interface Op extends Times {
  name: string;
  device: boolean;
  core: string;
  count: number;
  share: number | null;
}

export interface Overview {
  id: string;
  verdict: { bound: string; summary: string; advice: string };
  notes: string[];
  devices: string[];
  device: string | null;
  models: { model: number; steps: number }[];
  model: number | null;
  length_us: number | null;
  parts: Part[];
  step_count: number;
  steps: Step[];
  op_count: number;
  ops: Op[];
}

export interface Operations {
  count: number;
  operations: ({ name: string; shapes: string; lane: string; step: number | null } & Times)[];
}

export interface Ranks {
  summary: string;
  notes: string[];
  parts: Part[];
  ranks: ({ id: string; rank: number | null; device: string | null; straggler: boolean } & Times)[];
}

/** Start, duration, depth, type, and how many spans it stands for. */
export type Block = [number, number, number, number, number];

export interface Lanes {
  lane_count: number;
  lanes: { name: string; device: boolean; blocks: Block[] }[];
  types: { name: string; work: string }[];
}

interface Progress {
  loading?: true;
  bytes_loaded: number;
  bytes_total: number;
}

/** How much of the capture that is being waited for has been read, from 0 to 1. */
export const progress = signal(0);

export function useProfile<T>(route: string, query: Query = {}): Live<T> {
  return useLive({
    key: JSON.stringify([route, query]),
    tags: [],
    runs: new Set(),
    async load(abort) {
      for (;;) {
        const answer = await getJson<T & Progress>(route, query, abort);
        progress.value = answer.loading ? answer.bytes_loaded / (answer.bytes_total || 1) : 0;
        if (!answer.loading) return answer;
        await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      }
    },
  });
}

export function formatMicroseconds(time: number | null | undefined): string {
  if (time === null || time === undefined) return "–";
  const size = Math.abs(time);
  const [unit, name] = size >= 1e6 ? [1e6, "s"] : size >= 1e3 ? [1e3, "ms"] : [1, "µs"];
  return `${Number((time / unit).toPrecision(4))} ${name}`;
}

/** The CSS colour of a part of a step, or of a kind of work. */
export const workColor = (key: string): string => `var(--${key.replace(/_us$/, "")})`;
