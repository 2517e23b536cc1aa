/** The last and best values of the selected runs. Its rows are virtual, so roles stand in for tags. */
// biome-ignore-all lint/a11y/useSemanticElements: see above.
// biome-ignore-all lint/a11y/useFocusableInteractive: a table's rows and headers take no focus.

import { useMemo } from "preact/hooks";

import type { Goal, Summary } from "../api/types";
import { runColor } from "../state/colors";
import { groupQuery } from "../state/grouping";
import { differingNames, hparams } from "../state/hparams";
import { highlighted, selectedNames, selectedRuns, soloRuns } from "../state/selection";
import { currentTab } from "../state/tabs";
import { useLive } from "../state/useLive";
import { setView, toggled, view, withPair } from "../state/view";
import { Swatch, TagPicker, Toggle } from "../ui/controls";
import { formatCount, formatValue } from "../ui/format";
import { IconButton } from "../ui/Icon";
import { VirtualList } from "../ui/VirtualList";
import { columns, goalOf, showTable } from "./columns";
import { GroupCell, groupRuns } from "./GroupCells";
import { HparamCell, HparamHeader, hparamColumns } from "./hparamColumns";
import { passesFilters } from "./hparamValues";
import { SortButton } from "./SortButton";
import {
  cellKey,
  FIELDS,
  type Field,
  joinRows,
  listedRuns,
  read,
  sortRuns,
  summarySource,
} from "./summaries";

const ROW_HEIGHT = 26;

function ColumnHeader({ tag }: { tag: string }) {
  const goal = goalOf(tag);
  return (
    <div role="columnheader" class="column">
      <div class="title">
        <span class="name" title={tag}>
          <bdi>{tag}</bdi>
        </span>
        <button
          type="button"
          class="goal"
          aria-label={`Best of ${tag} is its ${goal}`}
          title="Which value is best"
          onClick={() =>
            setView({ goals: withPair(view.goals.value, tag, goal === "min" ? "max" : "min") })
          }
        >
          {goal}
        </button>
        {columns.value.length > 1 && (
          <IconButton
            icon="close"
            label={`Remove ${tag}`}
            onClick={() => setView({ columns: toggled(columns.value, tag) })}
          />
        )}
      </div>
      <SortButton tag={tag} field="last" label="last" />
      <SortButton tag={tag} field="best" label="best" />
    </div>
  );
}

interface Column {
  tag: string;
  goal: Goal;
  /** The runs that lead it, by last and by best value. */
  leaders: (string | undefined)[];
}

function Cell({
  summary,
  column: { goal, leaders },
}: {
  summary: Summary | undefined;
  column: Column;
}) {
  return (
    <div role="cell" class="column">
      {FIELDS.map((field, index) => {
        const found = read(summary, field, goal);
        return (
          <span key={field} class={found && leaders[index] === summary?.run ? "leader" : ""}>
            {found ? formatValue(found.value) : "–"}{" "}
            {found && <small>@{formatCount(found.step)}</small>}
          </span>
        );
      })}
    </div>
  );
}

function describeSteps(): string {
  const [from, to] = view.steps.value?.map(formatCount) ?? [];
  if (to === undefined) return "Click or shift-drag on a chart to compare there.";
  return from === to ? `Up to step ${to}` : `Steps ${from} to ${to}`;
}

function HparamControls() {
  const alike = (hparams.value?.hparams.length ?? 0) - differingNames.value.length;
  const passing = selectedRuns.value.map(({ run }) => run).filter(passesFilters.value);
  return (
    <>
      {alike > 0 && differingNames.value.length > 0 && (
        <Toggle
          label="All hyperparameters"
          title="Also those that are the same in all runs"
          on={view.allHparams.value}
          set={(allHparams) => setView({ allHparams })}
        />
      )}
      {passing.length > 0 && passing.length < selectedRuns.value.length && (
        <button type="button" onClick={() => soloRuns(passing)}>
          Chart only these
        </button>
      )}
    </>
  );
}

export function CompareTable() {
  const { data: summaries, error, isCurrent } = useLive(summarySource());
  const data = useMemo(() => joinRows(summaries), [summaries, selectedNames.value]);
  const besideCharts = currentTab.value !== "hparams";
  const [runs, tag, field, reversed] = [
    listedRuns.value,
    view.sortTag.value,
    view.sortBy.value,
    view.sortReversed.value,
  ];
  const goal = goalOf(tag);
  const sorted = useMemo(
    () => sortRuns([...runs], data, tag, field, goal, reversed),
    [runs, data, tag, field, goal, reversed],
  );
  const rows = [
    ...(groupQuery.value ? groupRuns(sorted) : []).map(([name, members]) => ({
      key: `\0${name}`,
      name: `${name} (${members.length})`,
      members,
    })),
    ...sorted.map((name) => ({ key: name, name, members: undefined })),
  ].map((row) => ({ ...row, height: ROW_HEIGHT }));
  const shown = columns.value.map((tag): Column => {
    const leader = (by: Field) => sortRuns([...runs], data, tag, by, goalOf(tag), false)[0];
    return { tag, goal: goalOf(tag), leaders: FIELDS.map(leader) };
  });
  const highlight = (run?: string) => () => {
    highlighted.value = run;
  };
  const header = (
    <div role="row" class="table-row table-head">
      <div role="columnheader" class="run-name">
        <SortButton tag="" field="name" label="run" />
      </div>
      {hparamColumns.value.map((name) => (
        <HparamHeader key={name} name={name} />
      ))}
      {columns.value.map((one) => (
        <ColumnHeader key={one} tag={one} />
      ))}
    </div>
  );
  return (
    <section class="compare" aria-label="Comparison" aria-busy={!isCurrent}>
      <header>
        <h2>Compare</h2>
        <span class={view.steps.value ? "" : "muted wide-only"}>
          {error ?? ((besideCharts || view.steps.value) && describeSteps())}
        </span>
        {view.steps.value && (
          <button type="button" onClick={() => setView({ steps: null })}>
            All steps
          </button>
        )}
        <HparamControls />
        <TagPicker
          label="Add a column"
          pick={(added) => setView({ columns: [...new Set([...columns.value, added])] })}
        />
        {besideCharts && (
          <IconButton icon="close" label="Close the comparison" onClick={() => showTable(false)} />
        )}
      </header>
      <div
        role="table"
        aria-rowcount={rows.length + 1}
        style={{
          "--columns": columns.value.length,
          "--hparams": hparamColumns.value.length,
          "--rows": rows.length,
        }}
      >
        <VirtualList class="table-rows" rows={rows} header={header}>
          {({ name: run, members }) => (
            <div
              role="row"
              class={members ? "table-row group-row" : "table-row"}
              onPointerEnter={highlight(members ? undefined : run)}
              onPointerLeave={highlight()}
            >
              <div role="rowheader" class="run-name" title={run}>
                <Swatch color={runColor(members?.[0] ?? run)} />
                <span class="name">
                  <bdi>{run}</bdi>
                </span>
              </div>
              {hparamColumns.value.map((name) => (
                <HparamCell key={name} run={run} name={name} />
              ))}
              {shown.map((column) =>
                members ? (
                  <GroupCell key={column.tag} runs={members} tag={column.tag} data={data} />
                ) : (
                  <Cell
                    key={column.tag}
                    summary={data.get(cellKey(run, column.tag))}
                    column={column}
                  />
                ),
              )}
            </div>
          )}
        </VirtualList>
      </div>
    </section>
  );
}
