import { computed, signal } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import { getJson } from "../api/client";
import type { Finding } from "../api/types";
import { findings } from "../state/catalog";
import { selectedRuns } from "../state/selection";
import { IconButton } from "../ui/Icon";

const EXPLAINS_EMPTY_RUN = new Set([
  "no_data_yet",
  "no_scalars",
  "not_an_event_file",
  "profile_empty",
  "unreadable",
]);

/** What the dialog shows: one run's findings, or all. */
export const inspected = signal<{ run?: string } | undefined>(undefined);

/** The gravest finding of each run. */
export const findingByRun = computed(() => {
  const gravest = new Map<string, Finding>();
  for (const finding of [...(findings.value ?? [])].reverse())
    for (const run of finding.runs) gravest.set(run, finding);
  return gravest;
});

/** Text between backticks is code. */
export const WithCode = ({ text }: { text: string }) => (
  <>{text.split("`").map((part, index) => (index % 2 ? <code key={part}>{part}</code> : part))}</>
);

export const FindingList = ({ shown }: { shown: Finding[] }) => (
  <>
    {shown.map((finding) => (
      <article key={finding.message} class={`finding ${finding.severity}`}>
        <p>
          <span class="code">{finding.code}</span> {finding.message}
        </p>
        <p class="fix">
          <WithCode text={finding.fix} />
        </p>
      </article>
    ))}
  </>
);

/** Above the charts: errors, and why a selected run has no line. */
export function FindingBanner() {
  const empty = new Set(selectedRuns.value.flatMap(({ run, series }) => (series ? [] : [run])));
  const shown = (findings.value ?? []).filter(
    ({ code, severity, runs }) =>
      severity === "error" || (EXPLAINS_EMPTY_RUN.has(code) && runs.some((run) => empty.has(run))),
  );
  return (
    <div class="banners" role="status">
      {shown.map((finding) => (
        <details key={finding.code + finding.fix} class={`banner ${finding.severity}`}>
          <summary>{finding.message}</summary>
          <WithCode text={finding.fix} />
        </details>
      ))}
    </div>
  );
}

export function FindingDialog({ run }: { run?: string }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [shown, setShown] = useState<Finding[] | undefined>(undefined);
  useEffect(() => {
    dialog.current?.showModal();
    getJson<{ findings: Finding[] }>("diagnosis", { run }).then(
      (answer) => setShown(answer.findings),
      () => setShown(findings.value),
    );
  }, [run]);
  const close = () => {
    inspected.value = undefined;
  };
  return (
    <dialog ref={dialog} class="findings" aria-label="Findings" onClose={close}>
      <header>
        <h2>{run === undefined ? "Findings" : `Findings for ${run}`}</h2>
        <IconButton icon="close" label="Close" onClick={() => dialog.current?.close()} />
      </header>
      {shown?.length === 0 ? <p>All is well.</p> : <FindingList shown={shown ?? []} />}
    </dialog>
  );
}
