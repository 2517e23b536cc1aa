import { computed } from "@preact/signals";
import { findingByRun, inspected } from "../findings/Findings";
import { isBeingWritten, runs, writtenAt } from "../state/catalog";
import { runColor } from "../state/colors";
import { groupPattern, groupQuery, groupRanks, hasGroups } from "../state/grouping";
import { hasHparams } from "../state/hparams";
import {
  highlighted,
  MOST_DRAWN,
  matchingRuns,
  selectedNames,
  selectedRuns,
  selectRuns,
  showsOnlyRecent,
  soloRuns,
} from "../state/selection";
import { setView, toggled, view, withPair } from "../state/view";
import { Choice, Search } from "../ui/controls";
import { formatCount, plural } from "../ui/format";
import { Icon } from "../ui/Icon";
import { VirtualList } from "../ui/VirtualList";
import { HparamKeys } from "./HparamKeys";
import { type RunRow, runRow, treeRows } from "./rows";

const rows = computed(() => {
  const names = matchingRuns.value.map(({ run }) => run);
  if (view.runOrder.value === "name") return treeRows(names, new Set(view.folded.value));
  // By the minute, so that runs being written do not keep changing places.
  const minute = (run: string) => Math.floor((writtenAt.value.get(run) ?? 0) / 60);
  return names.sort((a, b) => minute(b) - minute(a)).map((run) => runRow(run));
});

const ColorPicker = ({ run }: { run: string }) => (
  <input
    type="color"
    aria-label={`Colour of ${run}`}
    value={runColor(run)}
    disabled={hasGroups.value}
    onChange={(event) =>
      setView({ colors: withPair(view.colors.value, run, event.currentTarget.value) })
    }
  />
);

const FoldButton = ({ path }: { path: string }) => (
  <button
    type="button"
    class="fold"
    aria-label={`Folder ${path}`}
    aria-expanded={!view.folded.value.includes(path)}
    onClick={() => setView({ folded: toggled(view.folded.value, path) })}
  >
    <Icon name="chevron" />
  </button>
);

function Marks({ run }: { run: string }) {
  const finding = findingByRun.value.get(run);
  return (
    <>
      {isBeingWritten(run) && (
        <span class="writing" title="Being written">
          live
        </span>
      )}
      {finding && (
        <button
          type="button"
          class={`badge ${finding.severity}`}
          aria-label={`Findings for ${run}`}
          title={finding.code}
          onClick={() => {
            inspected.value = { run };
          }}
        >
          {finding.severity === "note" ? "i" : "!"}
        </button>
      )}
    </>
  );
}

function ListRow({ row }: { row: RunRow }) {
  const selected = row.runs.filter((run) => selectedNames.value.has(run)).length;
  const highlight = (on: boolean) => () => {
    highlighted.value = on && !row.isFolder && selected ? row.path : undefined;
  };
  return (
    <div
      class={selected ? "run" : "run off"}
      style={{ paddingLeft: `${8 + 14 * row.depth}px` }}
      onPointerEnter={highlight(true)}
      onPointerLeave={highlight(false)}
      onFocusIn={highlight(true)}
      onFocusOut={highlight(false)}
    >
      {row.isFolder ? <FoldButton path={row.path} /> : <ColorPicker run={row.path} />}
      <label title={row.path}>
        <input
          type="checkbox"
          aria-label={row.path}
          checked={selected === row.runs.length}
          indeterminate={selected > 0 && selected < row.runs.length}
          onChange={(event) => selectRuns(row.runs, event.currentTarget.checked)}
        />
        <span class="name">
          <bdi>{row.label}</bdi>
        </span>
      </label>
      <button
        type="button"
        class="solo"
        aria-label={`Only ${row.path}`}
        onClick={() => soloRuns(row.runs)}
      >
        only
      </button>
      {row.isFolder ? <span class="count">{row.runs.length}</span> : <Marks run={row.path} />}
    </div>
  );
}

function hint(): string | undefined {
  const selected = selectedRuns.value.length;
  if (runs.value.length && !matchingRuns.value.length) return "No run matches the filter.";
  if (view.groupBy.value && !groupPattern.value) return "The grouping is not a whole regex yet.";
  if (showsOnlyRecent.value) return `Showing the ${selected} most recent runs.`;
  if (groupQuery.value)
    return `${plural(groupRanks.value.size, "group")}: mean ± standard deviation.`;
  if (selected > MOST_DRAWN) return `Drawing the ${MOST_DRAWN} most recent. Group runs to see all.`;
  return undefined;
}

export function RunList() {
  const told = hint();
  return (
    <aside class="runs" aria-label="Runs">
      <div class="run-controls">
        <Search
          label="Filter runs"
          value={view.runFilter.value}
          set={(runFilter) => setView({ runFilter })}
        />
        <Search
          label="Group runs"
          placeholder="Group runs, as in (.*)/seed"
          value={view.groupBy.value}
          set={(groupBy) => setView({ groupBy })}
        />
        {hasHparams.value && <HparamKeys />}
        <div class="run-actions">
          <span class="muted">
            {formatCount(selectedRuns.value.length)} of {formatCount(runs.value.length)}
          </span>
          <button type="button" onClick={() => setView({ show: "all", exceptions: [] })}>
            All
          </button>
          <button type="button" onClick={() => setView({ show: "none", exceptions: [] })}>
            None
          </button>
          <Choice
            label="Order of runs"
            value={view.runOrder.value}
            options={{ name: "By name", recent: "Recent" }}
            set={(runOrder) => setView({ runOrder })}
          />
        </div>
        {told && <p class="hint">{told}</p>}
      </div>
      <VirtualList class="run-rows" rows={rows.value}>
        {(row) => <ListRow row={row} />}
      </VirtualList>
    </aside>
  );
}
