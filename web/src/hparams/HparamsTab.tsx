import { getJson } from "../api/client";
import type { Hparams, Trial } from "../api/types";
import { CompareTable } from "../compare/CompareTable";
import { likeliestResults } from "../compare/columns";
import { passesFilters } from "../compare/hparamValues";
import { hparams, own } from "../state/hparams";
import { selectedNames, selectionQuery } from "../state/selection";
import { useLive } from "../state/useLive";
import { lookUp, setView, view } from "../state/view";
import { Blank } from "../ui/Blank";
import { Choice } from "../ui/controls";
import { plural } from "../ui/format";
import { hparamAxis, numberAxis } from "./axis";
import { type Mark, ParallelCoordinates, Scatter } from "./plots";

const MOST_AXES = 24;

/** From orange for the worst, to the accent for the best. */
const shade = (merit: number): string =>
  Number.isFinite(merit)
    ? `color-mix(in oklab, var(--accent) ${Math.round(100 * merit ** 2)}%, var(--worst))`
    : "var(--muted)";

function Plots({ table, metric }: { table: Hparams; metric: string }) {
  const { trials } = table;
  const metricOf = (trial: Trial) => Number(own(trial.metrics, metric));
  const differing = table.hparams.filter(({ differs }) => differs);
  const axes = differing.slice(0, MOST_AXES).map(({ name }) =>
    hparamAxis(
      name,
      trials.map((trial) => own(trial.hparams, name)),
    ),
  );
  if (!axes.length)
    return (
      <Blank
        title={trials.length ? "Nothing to plot" : "The selected runs have no hyperparameters"}
      >
        {trials.length > 0 && <p>Plots need trials whose hyperparameters differ.</p>}
      </Blank>
    );
  const axis = numberAxis(metric, trials.map(metricOf));
  const goal = lookUp(view.goals.value, metric) ?? table.metrics[0]?.goal;
  const merit = (value: number) => (goal === "min" ? 1 - axis.place(value) : axis.place(value));
  const marks = trials
    .map(
      (trial): Mark => ({
        trial,
        value: metricOf(trial),
        color: shade(merit(metricOf(trial))),
        isFilteredOut: !passesFilters.value(trial.run),
      }),
    )
    .sort((a, b) => (merit(a.value) || 0) - (merit(b.value) || 0));
  return (
    <div class="hparam-plots">
      <ParallelCoordinates marks={marks} axes={axes} metric={axis} />
      {metric &&
        axes.map((one) => (
          <Scatter key={one.name} marks={marks} axes={axes} metric={axis} axis={one} />
        ))}
      {differing.length > MOST_AXES && (
        <p class="muted">{differing.length - MOST_AXES} more differ; the table has them all.</p>
      )}
    </div>
  );
}

export function HparamsTab() {
  const names = hparams.value?.metrics.map(({ name }) => name) ?? [];
  const metric = names.includes(view.metric.value)
    ? view.metric.value
    : (likeliestResults(names)[0] ?? "");
  const query = { ...selectionQuery.value, tag: metric };
  const { data, error, isCurrent } = useLive({
    key: JSON.stringify(query),
    tags: [metric, metric.slice(metric.indexOf("/") + 1)],
    runs: selectedNames.value,
    load: (abort) => getJson<Hparams>("hparams", query, abort),
  });
  return (
    <>
      <div class="toolbar">
        {metric && (
          <Choice
            label="Metric"
            value={metric}
            options={Object.fromEntries(names.map((name) => [name, name]))}
            set={(chosen) => setView({ metric: chosen })}
          />
        )}
        <span class="muted">
          {data && plural(data.trials.length, "trial")}
          {metric
            ? ", by last value. Blue is best; a dashed line has no value."
            : ". None has a metric yet."}
        </span>
        <a class="download" href="api/v1/hparams?format=csv" download="hparams.csv">
          CSV
        </a>
      </div>
      {data && isCurrent ? (
        <Plots table={data} metric={metric} />
      ) : (
        <Blank title={error ?? "Loading…"} />
      )}
      <CompareTable />
    </>
  );
}
