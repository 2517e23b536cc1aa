import { Fragment } from "preact";
import { useState } from "preact/hooks";
import { encode, type Query } from "../api/client";
import { matcher } from "../state/selection";
import { Search, Toggle } from "../ui/controls";
import { formatCount } from "../ui/format";
import {
  formatMicroseconds,
  type Op,
  type Operations,
  type Overview,
  type Part,
  useProfile,
} from "./api";

const FIRST_ROWS = 12;
type Key = Part["key"] | "count" | "share";
const COLUMNS: [Key, string][] = [
  ["share", "Share"],
  ["count", "Count"],
  ["total_us", "Total"],
  ["self_us", "Self"],
  ["mean_us", "Mean"],
  ["min_us", "Min"],
  ["max_us", "Max"],
];
const COMPARED: [Key, string][] = [
  ["change_us", "Change"],
  ["per_step_us", "Each step"],
  ["baseline_per_step_us", "Baseline"],
  ["count", "Count"],
];

interface Props {
  overview: Overview;
  /** Without the baseline. */
  query: Query;
  baseline: string | undefined;
}

function Cell({ op, column }: { op: Op; column: Key }) {
  const value = op[column] ?? 0;
  if (column === "count") return <td>{formatCount(value)}</td>;
  if (column === "share")
    return (
      <td class="share" style={{ backgroundSize: `${100 * value}% 60%` }}>
        {(100 * value).toFixed(1)}%
      </td>
    );
  const trend = column !== "change_us" || !value ? "" : value > 0 ? "slower" : "faster";
  return (
    <td class={trend}>
      {trend === "slower" && "+"}
      {formatMicroseconds(op[column])}
    </td>
  );
}

function Singles({ query, type }: { query: Query; type: string }) {
  const { data, error } = useProfile<Operations>("profile/operations", {
    ...query,
    type,
    limit: 50,
  });
  if (!data?.count)
    return (
      <p class="muted">
        {error ?? (data ? "This capture lists no single operations of this type." : "Loading…")}
      </p>
    );
  return (
    <table aria-label={`Operations of ${type}`}>
      <thead>
        <tr>
          <th>
            {data.count > data.operations.length
              ? `The longest ${data.operations.length} of ${formatCount(data.count)}`
              : "Longest first"}
          </th>
          <th>Shapes</th>
          <th>On</th>
          <th>Step</th>
          <th>Time</th>
        </tr>
      </thead>
      <tbody>
        {data.operations.map((one) => (
          <tr key={one}>
            <th title={one.name}>{one.name}</th>
            <td class="shapes" title={one.shapes}>
              {one.shapes}
            </td>
            <td>{one.lane}</td>
            <td>{one.step}</td>
            <td>{formatMicroseconds(one.duration_us)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function OpsTable({ overview: { ops, op_count }, query, baseline }: Props) {
  const sides = [...new Set(ops.map(({ device }) => device))];
  const [wantsDevice, setWantsDevice] = useState(true);
  const [filter, setFilter] = useState("");
  const [sortBy, setSortBy] = useState<Key | undefined>(undefined);
  const [opened, setOpened] = useState<string | undefined>(undefined);
  const [showsAll, setShowsAll] = useState(false);
  const onDevice = sides.includes(wantsDevice) ? wantsDevice : sides[0];
  const matches = matcher(filter);
  const rows = ops.filter(
    ({ device, name, core }) => device === onDevice && matches(`${name} ${core}`),
  );
  if (sortBy) rows.sort((a, b) => (b[sortBy] ?? 0) - (a[sortBy] ?? 0));
  const columns = baseline ? COMPARED : COLUMNS;
  const hasCores = rows.some(({ core }) => core);
  return (
    <section class="card ops" aria-label="Operations">
      <header>
        <h2>Operations</h2>
        {sides.map((side) => (
          <Toggle
            key={side}
            label={side ? "Device" : "Host"}
            on={side === onDevice}
            set={() => setWantsDevice(side)}
          />
        ))}
        <Search label="Filter operations" value={filter} set={setFilter} />
        <a
          href={`api/v1/profile?${encode({ ...query, baseline, format: "csv" })}`}
          download="operations.csv"
        >
          {op_count > ops.length ? `CSV of all ${formatCount(op_count)}` : "CSV"}
        </a>
      </header>
      <table>
        <thead>
          <tr>
            <th>Type</th>
            {hasCores && <th class="core">Core</th>}
            {columns.map(([key, label]) => (
              <th key={key}>
                <button type="button" aria-pressed={key === sortBy} onClick={() => setSortBy(key)}>
                  {label}
                </button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, showsAll ? undefined : FIRST_ROWS).map((op) => {
            const key = `${op.name}\0${op.core}`;
            return (
              <Fragment key={key}>
                <tr>
                  <th title={op.name}>
                    <button
                      type="button"
                      aria-expanded={key === opened}
                      onClick={() => setOpened(key === opened ? undefined : key)}
                    >
                      {op.name}
                    </button>
                  </th>
                  {hasCores && <td class="core">{op.core}</td>}
                  {columns.map(([column]) => (
                    <Cell key={column} op={op} column={column} />
                  ))}
                </tr>
                {key === opened && (
                  <tr class="singles">
                    <td colSpan={columns.length + 2}>
                      <div>
                        <Singles query={query} type={op.name} />
                      </div>
                    </td>
                  </tr>
                )}
              </Fragment>
            );
          })}
        </tbody>
      </table>
      {rows.length > FIRST_ROWS && (
        <Toggle label={`Show all ${rows.length}`} on={showsAll} set={setShowsAll} />
      )}
    </section>
  );
}
