import { showTable } from "../compare/columns";
import { status } from "../state/catalog";
import { currentTab, showsCharts, TAB_NAMES, tabs } from "../state/tabs";
import { setView, view } from "../state/view";
import { Choice, Search, TagPicker, Toggle } from "../ui/controls";

const WITH_OWN_TOOLBAR = ["hparams", "graphs", "profiles"];

const AXES = {
  step: "Step",
  relative: "Relative time",
  wall_time: "Wall time",
  tag: "Another tag",
};

function Smoothing() {
  const set = (weight: number) => {
    if (weight >= 0 && weight < 1) setView({ smoothing: weight });
  };
  return (
    <span class="smoothing">
      <label>
        Smoothing
        <input
          type="range"
          min={0}
          max={0.99}
          step={0.01}
          value={view.smoothing.value}
          onInput={(event) => set(event.currentTarget.valueAsNumber)}
        />
      </label>
      <input
        type="number"
        aria-label="Smoothing weight"
        min={0}
        max={0.999}
        step="any"
        value={view.smoothing.value}
        onChange={(event) => set(event.currentTarget.valueAsNumber)}
      />
    </span>
  );
}

/** A zoom is a range of one axis, so it goes when the axis changes. */
const ChartControls = () => (
  <>
    <Smoothing />
    <Choice
      label="X axis"
      value={view.x.value}
      options={AXES}
      set={(x) => setView({ x, zoom: [] })}
    />
    {view.x.value === "tag" && (
      <TagPicker
        label="Tag for the x axis"
        value={view.xTag.value}
        pick={(xTag) => setView({ xTag, zoom: [] })}
      />
    )}
    <Toggle label="Log x" on={view.logX.value} set={(logX) => setView({ logX, zoom: [] })} />
    <Toggle label="Log y" on={view.logY.value} set={(logY) => setView({ logY, chartLogY: [] })} />
    <Toggle
      label="Fit outliers"
      title="Otherwise they are marked at the chart's edge"
      on={view.outliers.value}
      set={(outliers) => setView({ outliers })}
    />
    <Toggle
      label="Link zoom"
      on={view.linkZoom.value}
      set={(linkZoom) => setView({ linkZoom, zoom: [] })}
    />
    <Choice
      label="What dragging does; Shift does the other"
      value={view.drag.value}
      options={{ zoom: "Drag zooms", compare: "Drag compares" }}
      set={(drag) => setView({ drag })}
    />
    <Toggle label="Compare" on={view.table.value} set={showTable} />
  </>
);

export const Toolbar = () => (
  <>
    <nav class="tabs" aria-label="Kinds of data">
      {tabs.value.map((tab) => (
        <button
          key={tab}
          type="button"
          aria-current={tab === currentTab.value}
          onClick={() => setView({ tab, expanded: "" })}
        >
          {TAB_NAMES[tab]}
        </button>
      ))}
    </nav>
    {!!status.value?.kinds.length && !WITH_OWN_TOOLBAR.includes(currentTab.value) && (
      <div class="toolbar">
        <Search
          label="Filter tags"
          value={view.tagFilter.value}
          set={(tagFilter) => setView({ tagFilter })}
        />
        {showsCharts.value && <ChartControls />}{" "}
      </div>
    )}
  </>
);
