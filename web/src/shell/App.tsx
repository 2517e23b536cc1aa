import { useState } from "preact/hooks";
import { ChartGrid, ExpandedChart } from "../charts/ChartGrid";
import { CustomCharts } from "../charts/CustomCharts";
import { listedTags } from "../charts/listed";
import { CompareTable } from "../compare/CompareTable";
import { FindingBanner, FindingDialog, FindingList, inspected } from "../findings/Findings";
import { RunList } from "../runs/RunList";
import { findings, isLoading, runs, status, tags } from "../state/catalog";
import { selectedNames, selectedRuns } from "../state/selection";
import { currentTab, showsCharts } from "../state/tabs";
import { setView, view } from "../state/view";
import { Blank } from "../ui/Blank";
import { lazy } from "../ui/lazy";
import { useEscape } from "../ui/useEscape";
import { Header, OfflineNotice } from "./Header";
import { Toolbar } from "./Toolbar";

const MediaGrid = lazy(async () => (await import("../media/MediaGrid")).MediaGrid);
const HparamsTab = lazy(async () => (await import("../hparams/HparamsTab")).HparamsTab);
const ProfileTab = lazy(async () => (await import("../profile/ProfileTab")).ProfileTab);
const GraphTab = lazy(async () => (await import("../graph/GraphTab")).GraphTab);

/** The charts, or why there are none. */
function Content() {
  if (currentTab.value === "profiles") return <ProfileTab />;
  const selected = selectedRuns.value;
  if (runs.value.length && !selected.length)
    return (
      <Blank title="No run selected">
        <button
          type="button"
          onClick={() => setView({ runFilter: "", show: "auto", exceptions: [] })}
        >
          Show runs
        </button>
      </Blank>
    );
  if (currentTab.value === "hparams") return <HparamsTab />;
  if (currentTab.value === "graphs") return <GraphTab />;
  if (!showsCharts.value) return <MediaGrid key={currentTab.value} tab={currentTab.value} />;
  if (!selected.some(({ series }) => series)) {
    if (isLoading.value || !findings.value) return <Blank title="Loading…" />;
    const relevant = findings.value.filter(
      (finding) => !tags.value.length || finding.runs.some((run) => selectedNames.value.has(run)),
    );
    return (
      <Blank
        title={tags.value.length ? "The selected runs have no scalars" : "Nothing to draw yet"}
      >
        <FindingList shown={relevant} />
        <p class="muted">This page updates by itself.</p>
      </Blank>
    );
  }
  return (
    <>
      <FindingBanner />
      {view.expanded.value ? (
        <ExpandedChart tag={view.expanded.value} />
      ) : currentTab.value === "custom_scalars" ? (
        <CustomCharts />
      ) : listedTags.value.length ? (
        <ChartGrid />
      ) : (
        <Blank title={view.tagFilter.value ? "No tag matches" : "Loading…"}>
          {view.tagFilter.value && (
            <button type="button" onClick={() => setView({ tagFilter: "" })}>
              Clear the filter
            </button>
          )}
        </Blank>
      )}
      {view.table.value && listedTags.value.length > 0 && <CompareTable />}
    </>
  );
}

export function App() {
  const [showsRuns, setShowsRuns] = useState(false);
  useEscape(showsRuns, () => setShowsRuns(false));
  return (
    <div
      class="app"
      data-runs-open={showsRuns}
      data-expanded={view.expanded.value !== "" && showsCharts.value}
    >
      <Header toggleRuns={() => setShowsRuns(!showsRuns)} />
      <OfflineNotice />
      <div class="body">
        {runs.value.length > 0 && currentTab.value !== "profiles" && <RunList />}
        <main>
          {status.value && <Toolbar />}
          <Content />
        </main>
      </div>
      {inspected.value && <FindingDialog run={inspected.value.run} />}
    </div>
  );
}
