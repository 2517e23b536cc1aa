/** What the server holds: its runs, tags and findings, kept current. */
import { batch, computed, signal } from "@preact/signals";
import { getJson, serverTime } from "../api/client";
import type { Finding, Run, Status, Tag } from "../api/types";
import { coalesced, loadedPercent, onChange, startChanges } from "./changes";
import { restoreView } from "./view";

/** Writers flush every 120 s by default. */
const WRITING_SECONDS = 150;

/** Undefined until the first listing has arrived. */
export const status = signal<Status | undefined>(undefined);
export const allRuns = signal<Run[]>([]);
/** A run that add_hparams made goes wherever its parent does, and is not listed. */
export const runs = computed(() => allRuns.value.filter(({ record_of }) => !record_of));
const parents = computed(
  () => new Map(allRuns.value.map(({ run, record_of }) => [run, record_of])),
);
export const listedAs = (run: string): string => parents.value.get(run) ?? run;
export const tags = signal<Tag[]>([]);
export const findings = signal<Finding[] | undefined>(undefined);
/** When each run was last written, by the server's clock. */
export const writtenAt = signal<ReadonlyMap<string, number>>(new Map());

const now = signal(0);

export const isLoading = computed(() => !status.value || loadedPercent.value !== undefined);

export const isBeingWritten = (run: string): boolean =>
  now.value - (writtenAt.value.get(run) ?? 0) < WRITING_SECONDS;

const identity = (listed: Run[]): string =>
  listed.map(({ run, series, start, record_of }) => [run, series > 0, start, record_of]).join("\0");

function setRuns(listed: Run[]): void {
  // Times change all the while; what is drawn depends only on the rest.
  if (identity(listed) !== identity(allRuns.peek())) allRuns.value = listed;
  writtenAt.value = new Map(listed.map(({ run, modified }) => [run, modified]));
  now.value = serverTime();
}

const refreshListing = coalesced(async () => {
  const [server, listedRuns, listedTags] = await Promise.all([
    getJson<Status>("status"),
    getJson<{ runs: Run[] }>("runs"),
    getJson<{ tags: Tag[] }>("tags"),
  ]);
  batch(() => {
    if (status.peek()?.logdir !== server.logdir) restoreView(server.logdir);
    if (!status.peek() && server.loading) loadedPercent.value ??= 0;
    status.value = server;
    setRuns(listedRuns.runs);
    if (JSON.stringify(listedTags.tags) !== JSON.stringify(tags.peek()))
      tags.value = listedTags.tags;
  });
}, 300);

const refreshTimes = coalesced(async () => {
  setRuns((await getJson<{ runs: Run[] }>("runs")).runs);
}, 60_000);

const refreshFindings = coalesced(async () => {
  findings.value = (await getJson<{ findings: Finding[] }>("diagnosis")).findings;
}, 300);

function markWritten(names: string[]): void {
  const times = new Map(writtenAt.peek());
  for (const name of names) times.set(name, serverTime());
  writtenAt.value = times;
}

export function startCatalog(): void {
  refreshListing();
  onChange((change) => {
    if (change.everything || change.findings) refreshFindings();
    if (change.everything) refreshListing();
    else if (!change.runs) refreshTimes();
    else if (change.runs.length) markWritten(change.runs);
  });
  startChanges();
  setInterval(() => {
    now.value = serverTime();
  }, 10_000);
}
