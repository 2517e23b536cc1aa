import { useEffect } from "preact/hooks";
import { online } from "../api/notices";
import { inspected } from "../findings/Findings";
import { findings, status } from "../state/catalog";
import { loadedPercent, paused } from "../state/changes";
import { theme } from "../state/colors";
import { setView } from "../state/view";
import { plural } from "../ui/format";
import { IconButton } from "../ui/Icon";

function Activity() {
  if (paused.value) return <span class="activity">Paused</span>;
  if (loadedPercent.value === undefined) return null;
  return (
    <label class="activity">
      Loading <progress max={100} value={loadedPercent.value} />
    </label>
  );
}

export function Header({ toggleRuns }: { toggleRuns: () => void }) {
  const { host, logdir, title } = status.value ?? {};
  useEffect(() => {
    if (logdir) document.title = title || `${logdir.split("/").at(-1)} · ${host} · tbserve`;
  }, [host, logdir, title]);
  const found = findings.value ?? [];
  return (
    <header class="top">
      <IconButton class="narrow-only" icon="menu" label="Runs" onClick={toggleRuns} />
      <h1 class="wide-only">tbserve</h1>
      <span class="place name" title={logdir}>
        <bdi>
          {host && <span class="muted">{host}:</span>}
          {logdir}
        </bdi>
      </span>
      <Activity />
      {found[0] && (
        <button
          type="button"
          class={`chip ${found[0].severity}`}
          onClick={() => {
            inspected.value = {};
          }}
        >
          {plural(found.length, found[0].severity === "note" ? "note" : "finding")}
        </button>
      )}
      <IconButton
        icon={paused.value ? "play" : "pause"}
        label={paused.value ? "Resume updates" : "Pause updates"}
        onClick={() => {
          paused.value = !paused.value;
        }}
      />
      <IconButton
        icon="theme"
        label={theme.value === "dark" ? "Light theme" : "Dark theme"}
        onClick={() => setView({ theme: theme.value === "dark" ? "light" : "dark" })}
      />
    </header>
  );
}

export const OfflineNotice = () =>
  online.value ? null : (
    <p class="offline" role="alert">
      The server is not answering. Check your SSH tunnel; this page reconnects by itself.
    </p>
  );
