/** Steps as stacked columns, and ranks as stacked rows. */
import type { Query } from "../api/client";
import { setView } from "../state/view";
import { Swatch } from "../ui/controls";
import { formatCount } from "../ui/format";
import {
  formatMicroseconds,
  type Overview,
  type Part,
  type Ranks,
  type Times,
  useProfile,
  workColor,
} from "./api";

const MOST_LABELS = 16;

const stacked = (times: Times, parts: Part[]): number =>
  parts.reduce((sum, { key }) => sum + Math.max(0, times[key] ?? 0), 0);

const extent = (times: Times, parts: Part[]): number =>
  Math.max(stacked(times, parts), times.duration_us ?? 0);

const describe = (times: Times, parts: Part[], whole = "Time"): string =>
  [{ key: "duration_us" as const, label: whole }, ...parts]
    .filter(({ key }) => times[key])
    .map(({ key, label }) => `${label}: ${formatMicroseconds(times[key])}`)
    .join("\n");

const Stack = ({ times, parts, longest }: { times: Times; parts: Part[]; longest: number }) => (
  <span class="stack">
    {parts.map(({ key }) => (
      <span
        key={key}
        style={{
          flexBasis: `${(100 * Math.max(0, times[key] ?? 0)) / longest}%`,
          background: workColor(key),
        }}
      />
    ))}
  </span>
);

const Legend = ({ parts, rows }: { parts: Part[]; rows: Times[] }) => (
  <>
    {parts
      .filter(({ key }) => rows.some((row) => row[key]))
      .map(({ key, label }) => (
        <span key={key}>
          <Swatch color={workColor(key)} />
          {label}
        </span>
      ))}
  </>
);

export function StepBars({ overview: { steps, parts, step_count } }: { overview: Overview }) {
  const hasIterations = parts.some(({ key }) => key === "fp_to_bp_us");
  const kept = steps.filter(({ left_out }) => !left_out);
  // A compiling iteration would dwarf the rest, so it is cut off at the top.
  const greatest = Math.max(
    1e-3,
    ...(kept.length ? kept : steps).map((step) => extent(step, parts)),
  );
  const unit = 2 * 10 ** Math.floor(Math.log10(greatest / 5));
  const longest = Math.ceil(greatest / unit) * unit;
  const stride = Math.ceil(steps.length / MOST_LABELS);
  return (
    <section class="card" aria-label="Step time">
      <header>
        <h2>Step time</h2>
        <Legend parts={parts} rows={steps} />
        {hasIterations && <span>— Iteration Time</span>}
        {step_count > steps.length && (
          <span class="muted">
            {steps.length} of {formatCount(step_count)} steps
          </span>
        )}
      </header>
      <div class="step-bars">
        <div class="scale">
          {[1, 0.5, 0].map((share) => (
            <span key={share}>{formatMicroseconds(Number((longest * share).toPrecision(3)))}</span>
          ))}
        </div>
        {steps.map((step, index) => (
          <div
            key={step}
            class={step.left_out ? "step left-out" : "step"}
            title={`Step ${step.step ?? ""}\n${describe(step, parts, hasIterations ? "Iteration Time" : "Time")}${step.left_out ? `\nLeft out: ${step.left_out}` : ""}`}
          >
            <Stack times={step} parts={parts} longest={longest} />
            {hasIterations && (
              <hr
                style={{ bottom: `${Math.min(100, (100 * (step.duration_us ?? 0)) / longest)}%` }}
              />
            )}
            {index % stride === 0 && <small>{step.step ?? "all"}</small>}
          </div>
        ))}
      </div>
    </section>
  );
}

export function RankBars({ query, shown }: { query: Query; shown: Overview }) {
  const { data, error } = useProfile<Ranks>("profile/ranks", query);
  const longest = Math.max(...(data?.ranks.map((rank) => extent(rank, data.parts)) ?? []));
  return (
    <section class="card" aria-label="Ranks">
      <header>
        <h2>Ranks</h2>
        <span>{error ?? data?.summary ?? "Reading the other ranks…"}</span>
      </header>
      {data?.notes.map((note) => (
        <p key={note} class="muted">
          {note}
        </p>
      ))}
      {data?.ranks.map((rank) => (
        <button
          key={rank}
          type="button"
          class={rank.straggler ? "rank straggler" : "rank"}
          aria-current={rank.id === shown.id && rank.device === shown.device}
          title={describe(rank, data.parts)}
          onClick={() => setView({ profile: rank.id, device: rank.device ?? "" })}
        >
          <span class="name">
            <bdi>
              {[rank.id, rank.device ?? [], rank.rank === null ? [] : `rank ${rank.rank}`]
                .flat()
                .join(" · ")}
            </bdi>
          </span>
          <Stack times={rank} parts={data.parts} longest={longest} />
          <span>{formatMicroseconds(rank.duration_us)}</span>
        </button>
      ))}
    </section>
  );
}
